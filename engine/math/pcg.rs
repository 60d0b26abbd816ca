//! The generator behind `math.random`: PCG32, as Luau sets it up. Its state is a plain number, so
//! a kernel can give each entity the one that it would have come to.

const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
const INCREMENT: u64 = 105;

pub fn seeded(seed: u64) -> u64 {
    next(next(0).wrapping_add(seed))
}

#[inline(always)]
pub fn next(state: u64) -> u64 {
    state.wrapping_mul(MULTIPLIER).wrapping_add(INCREMENT)
}

#[inline(always)]
fn bits(state: u64) -> u64 {
    (((state >> 18 ^ state) >> 27) as u32).rotate_right((state >> 59) as u32).into()
}

/// From 0 to 1. It uses up two states.
#[inline(always)]
pub fn fraction(state: u64) -> f64 {
    (bits(state) | bits(next(state)) << 32) as f64 / 18_446_744_073_709_551_616.0
}

/// It uses up one state.
#[inline(always)]
pub fn below(state: u64, count: u32) -> u32 {
    ((u64::from(count) * bits(state)) >> 32) as u32
}
