//! Splits a pass over many entities among threads.
//!
//! Blocks have one size whatever the number of threads, and results are gathered in block order,
//! so nothing depends on that number.

use std::sync::Mutex;

/// Rows in a block.
pub const BLOCK: usize = 8192;
/// With fewer rows, waking another thread takes longer than it saves.
const THREADED_FROM: usize = 4 * BLOCK;

/// Runs loops that are inlined into `work` with AVX2, if the processor has it. The bits are the
/// same. AVX-512 is slower over a column of structs, since the compiler then gathers each field.
#[inline(always)]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = fearless_simd::Level::new().as_avx2() {
        return fearless_simd::Simd::vectorize(avx2, work);
    }
    work()
}

/// Does `work` on each block, with the row at which it starts, and passes the results to `gather`.
pub fn in_blocks<B: Send, R: Send>(
    blocks: impl ExactSizeIterator<Item = B> + Send,
    work: impl Fn(usize, B) -> R + Sync,
    gather: impl FnMut(R),
) {
    share_out(blocks.len() * BLOCK, blocks, |index, block| work(index * BLOCK, block), gather);
}

/// Does `work` on each block, with its index. `rows` says how much work they come to in all.
pub fn share_out<B: Send, R: Send>(
    rows: usize,
    blocks: impl ExactSizeIterator<Item = B> + Send,
    work: impl Fn(usize, B) -> R + Sync,
    gather: impl FnMut(R),
) {
    let (count, numbered) = (blocks.len(), blocks.enumerate());
    if rows <= THREADED_FROM {
        return numbered.map(|(index, block)| work(index, block)).for_each(gather);
    }
    let (queue, results) = (Mutex::new(numbered), Mutex::new(Vec::with_capacity(count)));
    let drain = || {
        while let Some((index, block)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            let result = work(index, block);
            if let Ok(mut results) = results.lock() {
                results.push((index, result));
            }
        }
    };
    // This thread works too, so a helper that is slow to wake delays nothing but its own exit.
    rayon::in_place_scope(|scope| {
        (1..rayon::current_num_threads().min(count / 2)).for_each(|_| scope.spawn(|_| drain()));
        drain();
    });
    let mut results = results.into_inner().unwrap_or_default();
    results.sort_unstable_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).for_each(gather);
}
