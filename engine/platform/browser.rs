//! The boundary with a web page's JavaScript, which is in the folder of the same name.
#![allow(unsafe_code)]

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};

unsafe extern "C" {
    // These are in `library.js`.
    fn volley_call(
        name: *const c_char,
        text: *const u8,
        text_length: usize,
        bytes: *const u8,
        length: usize,
    ) -> isize;
    fn volley_take_answer(into: *mut u8);
    safe fn volley_give_turn(turn: extern "C" fn());
    safe fn volley_open_webgl() -> bool;

    fn emscripten_webgl_get_proc_address(name: *const c_char) -> *const c_void;
}

/// Calls one of the `services` in `page.js`. `Err` holds what it threw.
pub fn call(name: &CStr, text: &str, bytes: &[u8]) -> Result<Option<Vec<u8>>, String> {
    // SAFETY: each pointer comes with its length, or ends with a zero, and is only read meanwhile.
    let code = unsafe {
        volley_call(name.as_ptr(), text.as_ptr(), text.len(), bytes.as_ptr(), bytes.len())
    };
    // It is 0 for no answer, and otherwise one more than the length, negative for a failure.
    let Some(length) = code.unsigned_abs().checked_sub(1) else { return Ok(None) };
    let mut answer = vec![0; length];
    // SAFETY: it writes that many bytes.
    unsafe { volley_take_answer(answer.as_mut_ptr()) };
    if code < 0 { Err(String::from_utf8_lossy(&answer).into()) } else { Ok(Some(answer)) }
}

/// Calls a service that has no answer, with a value as JSON.
pub fn tell(name: &CStr, value: impl serde::Serialize) {
    if let Err(why) = call(name, &serde_json::json!(value).to_string(), &[]) {
        super::terminal::say(format!("error: {why}"));
    }
}

/// The page calls `turn` for each frame, once `main` has returned.
pub fn take_turns(turn: impl FnMut() + 'static) {
    thread_local! {
        static TURN: RefCell<Box<dyn FnMut()>> = RefCell::new(Box::new(|| ()));
    }
    extern "C" fn run() {
        TURN.with_borrow_mut(|turn| turn());
    }
    TURN.set(Box::new(turn));
    volley_give_turn(run);
}

/// `None` without WebGL 2. It stays current.
pub fn open_webgl() -> Option<glow::Context> {
    // SAFETY: the context is current, and Emscripten gives its functions or null.
    volley_open_webgl().then(|| unsafe {
        glow::Context::from_loader_function_cstr(|name| {
            emscripten_webgl_get_proc_address(name.as_ptr())
        })
    })
}
