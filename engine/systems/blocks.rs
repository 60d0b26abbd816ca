//! Splits a pass over many entities among threads.
//!
//! Blocks have one size whatever the number of threads, and results are gathered in block order,
//! so nothing depends on that number.

use std::sync::Mutex;

/// Rows in a block.
pub const BLOCK: usize = 8192;
/// With fewer rows, waking another thread takes longer than it saves.
const THREADED_FROM: usize = 4 * BLOCK;

/// Does `work` on each block, with the row at which it starts, and passes the results to `gather`.
pub fn in_blocks<B: Send, R: Send>(
    blocks: impl ExactSizeIterator<Item = B> + Send,
    work: impl Fn(usize, B) -> R + Sync,
    gather: impl FnMut(R),
) {
    let count = blocks.len();
    let numbered = (0..).step_by(BLOCK).zip(blocks);
    if count * BLOCK <= THREADED_FROM {
        return numbered.map(|(first, block)| work(first, block)).for_each(gather);
    }
    let (queue, results) = (Mutex::new(numbered), Mutex::new(Vec::with_capacity(count)));
    let drain = || {
        while let Some((first, block)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let result = work(first, block);
            if let Ok(mut results) = results.lock() {
                results.push((first, result));
            }
        }
    };
    // This thread works too, so a helper that is slow to wake delays nothing but its own exit.
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads().min(count / 2)).for_each(|_| scope.spawn(|_| drain()));
        drain();
    });
    let mut results = results.into_inner().unwrap_or_default();
    results.sort_unstable_by_key(|(first, _)| *first);
    results.into_iter().map(|(_, result)| result).for_each(gather);
}
