//! Makes the engine's maths functions this program's C `sin`, `pow` and so on, so that Luau's compiler,
//! interpreter and native code give the same bits on every target. On Linux the names are hidden, so a
//! graphics driver keeps the C library's. This file is part of the binary alone, so a program that
//! links the library keeps them too.
#![allow(unsafe_code)]

#[cfg(any(target_os = "linux", target_os = "emscripten", all(windows, target_env = "gnu")))]
mod symbols {
    use volley::binary::trig;

    macro_rules! define {
        ($name:ident($($argument:ident),*) $body:block) => {
            #[cfg(target_os = "linux")]
            std::arch::global_asm!(concat!(".hidden ", stringify!($name)));

            // SAFETY: it has the C function's type and meaning, and the linker prefers it to the C library's.
            #[unsafe(no_mangle)]
            extern "C" fn $name($($argument: f64),*) -> f64 $body
        };
    }

    /// A recording in format 1 was made with the C library's, and verifies only with those.
    macro_rules! define_from_libm {
        ($($name:ident($($argument:ident),*))*) => {$(define!($name($($argument),*) {
            #[cfg(target_os = "linux")]
            if volley::binary::uses_system_maths() {
                type Function = extern "C" fn($($argument: f64),*) -> f64;
                static SYSTEM: std::sync::LazyLock<Option<Function>> = std::sync::LazyLock::new(|| {
                    let name = concat!(stringify!($name), "\0").as_ptr().cast();
                    // SAFETY: the name ends with a zero, and gives null or C's function of this type.
                    unsafe { std::mem::transmute(libc::dlsym(libc::RTLD_NEXT, name)) }
                });
                if let Some(system) = *SYSTEM {
                    return system($($argument),*);
                }
            }
            libm::$name($($argument),*)
        });)*};
    }

    define!(sin(angle) { trig::sin(angle) });
    define!(cos(angle) { trig::cos(angle) });
    define_from_libm! {
        tan(x) asin(x) acos(x) atan(x) atan2(y, x) sinh(x) cosh(x) tanh(x)
        exp(x) log(x) log2(x) log10(x) pow(x, y)
    }
}

pub fn install() {
    if cfg!(any(target_os = "linux", target_os = "emscripten", all(windows, target_env = "gnu"))) {
        volley::binary::note_own_maths();
    }
}
