//! A Windows bundle opens no console, so what it prints may reach nobody. Elsewhere these do nothing.
#![allow(unsafe_code)]

#[cfg(windows)]
mod system {
    use std::ffi::c_void;
    use std::io::{stderr, stdout};
    use std::os::windows::io::AsRawHandle;

    const ATTACH_PARENT_PROCESS: u32 = u32::MAX;
    const MB_ICONERROR: u32 = 0x10;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        safe fn AttachConsole(process: u32) -> i32;
    }

    #[link(name = "user32")]
    unsafe extern "system" {
        fn MessageBoxW(owner: *mut c_void, text: *const u16, title: *const u16, kind: u32) -> i32;
    }

    /// Prints to the console that started this program, unless the output is piped.
    pub fn attach() {
        if stdout().as_raw_handle().is_null() {
            AttachConsole(ATTACH_PARENT_PROCESS);
        }
    }

    pub fn is_missing() -> bool {
        stderr().as_raw_handle().is_null()
    }

    /// Shows a message in a box, and returns when that is closed.
    pub fn alert(text: &str) {
        let text: Vec<u16> = text.encode_utf16().chain([0]).collect();
        // SAFETY: the text ends with a zero, and the owner and the title may be null.
        unsafe { MessageBoxW(std::ptr::null_mut(), text.as_ptr(), std::ptr::null(), MB_ICONERROR) };
    }
}

#[cfg(not(windows))]
mod system {
    pub fn attach() {}

    pub fn is_missing() -> bool {
        false
    }

    pub fn alert(_: &str) {}
}

pub use system::{alert, attach, is_missing};
