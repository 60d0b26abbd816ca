//! Room for code that recurses over a syntax tree.

/// Luau allows 1,000 levels of nesting, and at each a chain of operators that is nearly as long, so
/// a tree can be 500,000 deep. Only the part that is touched takes memory.
const STACK_BYTES: usize = 256 << 20;

/// `None` if the thread cannot be started, or `work` panics.
pub fn on_large_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    // A web page has one thread, whose stack is the browser's to size.
    if cfg!(target_os = "emscripten") {
        return Some(work());
    }
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
        thread.spawn_scoped(scope, work).ok()?.join().ok()
    })
}
