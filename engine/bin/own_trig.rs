//! Makes the engine's sine and cosine this program's C `sin` and `cos`, which opens Luau's quick
//! path to them. The names are hidden, so a graphics driver keeps the C library's. This file is part
//! of the binary alone, so a program that links the library keeps them too.
#![allow(unsafe_code)]

#[cfg(target_os = "linux")]
mod symbols {
    use volley::binary::trig;

    std::arch::global_asm!(".hidden sin", ".hidden cos");

    // SAFETY: it has the C function's type and meaning, and the linker prefers it to the C library's.
    #[unsafe(no_mangle)]
    extern "C" fn sin(angle: f64) -> f64 {
        trig::sin(angle)
    }

    // SAFETY: as above.
    #[unsafe(no_mangle)]
    extern "C" fn cos(angle: f64) -> f64 {
        trig::cos(angle)
    }
}

pub fn install() {
    if cfg!(target_os = "linux") {
        volley::binary::note_own_trig();
    }
}
