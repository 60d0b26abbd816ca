//! Trigonometry that gives the same bits on every platform.

use std::f64::consts::FRAC_2_PI;

use super::Vec2;

/// π/2 in three parts. The first two have 33 bits, so their multiples within `QUICK` are exact.
const QUARTER_TURN: [f64; 3] =
    [1.570_796_326_734_125_6, 6.077_100_506_303_966e-11, 2.022_266_248_795_950_6e-21];
/// The sizes of angle that the series serve. The rest go to `libm`, which is slower.
const QUICK: std::ops::Range<f64> = 1e-100..1e6;
/// Adding this rounds to a whole number, and leaves that number in the low bits.
const ROUNDER: f64 = (3_u64 << 51) as f64;

/// Taylor's series for the sine and the cosine, after their first terms.
static SERIES: [[f64; 8]; 2] = [series_after(1.0), series_after(0.0)];

const fn series_after(mut power: f64) -> [f64; 8] {
    let (mut terms, mut factorial, mut index) = ([0.0; 8], 1.0, 0);
    while index < terms.len() {
        factorial *= -(power + 1.0) * (power + 2.0);
        (terms[index], power, index) = (1.0 / factorial, power + 2.0, index + 1);
    }
    terms
}

/// The nearest number of quarter turns, in the low bits, and the radians left over.
#[inline(always)]
fn in_quarters(angle: f64) -> (u64, f64) {
    let rounded = angle * FRAC_2_PI + ROUNDER;
    (
        rounded.to_bits(),
        QUARTER_TURN.iter().fold(angle, |rest, part| rest - (rounded - ROUNDER) * part),
    )
}

/// It has no branch, since a game's angles are as good as random.
#[inline]
fn sine_of(quarters: u64, rest: f64) -> f64 {
    let is_cosine = (quarters & 1) as usize;
    sum_series(SERIES[is_cosine], [rest, 1.0][is_cosine], quarters, rest)
}

#[inline(always)]
fn sum_series([a, b, c, d, e, f, g, h]: [f64; 8], first: f64, quarters: u64, rest: f64) -> f64 {
    let square = rest * rest;
    let fourth = square * square;
    let low = (a + b * square) + (c + d * square) * fourth;
    let high = (e + f * square) + (g + h * square) * fourth;
    let size = first + first * square * (low + high * (fourth * fourth));
    f64::from_bits(size.to_bits() ^ (quarters & 2) << 62)
}

/// Whether `quick_sine` serves an angle.
#[inline(always)]
pub fn is_quick(angle: f64) -> bool {
    (angle.abs() >= QUICK.start) & (angle.abs() < QUICK.end)
}

/// `sin` or `cos`, bit for bit, with choices that vector instructions can make.
#[inline(always)]
pub fn quick_sine(angle: f64, is_cosine: bool) -> f64 {
    let (quarters, rest) = in_quarters(angle);
    let quarters = quarters.wrapping_add(is_cosine.into());
    let pick = |sine: f64, cosine: f64| if quarters & 1 == 0 { sine } else { cosine };
    let term = |index: usize| pick(SERIES[0][index], SERIES[1][index]);
    let terms = [term(0), term(1), term(2), term(3), term(4), term(5), term(6), term(7)];
    sum_series(terms, pick(rest, 1.0), quarters, rest)
}

#[inline]
pub fn sin(angle: f64) -> f64 {
    let (quarters, rest) = in_quarters(angle);
    if QUICK.contains(&angle.abs()) { sine_of(quarters, rest) } else { libm::sin(angle) }
}

#[inline]
pub fn cos(angle: f64) -> f64 {
    let (quarters, rest) = in_quarters(angle);
    if QUICK.contains(&angle.abs()) { sine_of(quarters + 1, rest) } else { libm::cos(angle) }
}

#[inline]
pub fn sin_cos(angle: f64) -> (f64, f64) {
    (sin(angle), cos(angle))
}

/// The unit vector at an angle.
pub fn direction(angle: impl Into<f64>) -> Vec2 {
    let (sin, cos) = sin_cos(angle.into());
    Vec2::new(cos as f32, sin as f32)
}

/// The angle of a vector, from -π to π.
pub fn angle_of(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}
