//! `libm`'s `atan2` and `exp` for their usual arguments, bit for bit, with choices that vector
//! instructions can make. The polynomials and the order of operations are FDLIBM's, as `libm`'s are.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4, LOG2_E, PI};

/// What is left of π after its nearest `f64`.
const REST_OF_PI: f64 = 1.224_646_799_147_353_2e-16;
/// The arctangent's odd powers from the third, with their signs turned.
const ARCTANGENT: [f64; 11] = [
    0.333_333_333_333_329_3,
    -0.199_999_999_998_764_83,
    0.142_857_142_725_034_66,
    -0.111_111_104_054_623_56,
    0.090_908_871_334_365_07,
    -0.076_918_762_050_448_3,
    0.066_610_731_373_875_31,
    -0.058_335_701_337_905_735,
    0.049_768_779_946_159_324,
    -0.036_531_572_744_216_916,
    0.016_285_820_115_365_782,
];

/// ln 2 in two parts. The first has so few bits that its multiples are exact.
const LN_2: [f64; 2] = [0.693_147_180_369_123_8, 1.908_214_929_270_587_7e-10];
/// Where `libm` takes a half and one and a half of ln 2 to lie.
const HALVES_OF_LN_2: [f64; 2] =
    [f64::from_bits(0x3fd6_2e43 << 32), f64::from_bits(0x3ff0_a2b2 << 32)];
const EXPONENTIAL: [f64; 5] = [
    0.166_666_666_666_666_02,
    -0.002_777_777_777_701_559_3,
    6.613_756_321_437_934e-5,
    -1.653_390_220_546_525_2e-6,
    4.138_136_797_057_238_5e-8,
];
/// Added to a whole number, it leaves that power of two's exponent in the low bits.
const BIAS: f64 = ((3_u64 << 51) + 1023) as f64;

/// The result, and whether it is good.
#[inline(always)]
pub fn atan2(y: f64, x: f64) -> (f64, bool) {
    let slope = (y / x).abs();
    let by_range = |[a, b, c, d, e]: [f64; 5]| {
        let pick = |limit: f64, below: f64, above: f64| if slope < limit { below } else { above };
        pick(0.4375, a, pick(0.6875, b, pick(1.1875, c, pick(2.4375, d, e))))
    };
    // The slope is turned back by a known angle: that of 0, a half, 1, one and a half, or infinity.
    let (run, rise) = (by_range([1.0, 2.0, 1.0, 1.0, 0.0]), by_range([0.0, 1.0, 1.0, 1.5, 1.0]));
    let known =
        by_range([0.0, 0.463_647_609_000_806_1, FRAC_PI_4, 0.982_793_723_247_329, FRAC_PI_2]);
    let rest_of_known = by_range([
        0.0,
        2.269_877_745_296_168_7e-17,
        REST_OF_PI / 4.0,
        1.390_331_103_123_099_8e-17,
        REST_OF_PI / 2.0,
    ]);
    let left = (run * slope - rise) / (run + rise * slope);
    let square = left * left;
    let (fourth, [a, b, c, d, e, f, g, h, i, j, k]) = (square * square, ARCTANGENT);
    let odd = a + fourth * (c + fourth * (e + fourth * (g + fourth * (i + fourth * k))));
    let even = b + fourth * (d + fourth * (f + fourth * (h + fourth * j)));
    let acute = known - (left * (square * odd + fourth * even) - rest_of_known - left);
    let size = if x < 0.0 { PI - (acute - REST_OF_PI) } else { acute };
    (size.copysign(y), (slope > 1e-8) & (slope < 1e18))
}

/// The result, and whether it is good.
#[inline(always)]
pub fn exp(x: f64) -> (f64, bool) {
    let size = x.abs();
    let many = (LOG2_E * size + 0.5).trunc();
    let some = if size < HALVES_OF_LN_2[1] { 1.0 } else { many };
    let doublings = if size < HALVES_OF_LN_2[0] { 0.0 } else { some.copysign(x) };
    let (high, low) = (x - doublings * LN_2[0], doublings * LN_2[1]);
    let (left, [a, b, c, d, e]) = (high - low, EXPONENTIAL);
    let square = left * left;
    let series = left - square * (a + square * (b + square * (c + square * (d + square * e))));
    let near_one = 1.0 + (left * series / (2.0 - series) - low + high);
    (near_one * f64::from_bits((doublings + BIAS).to_bits() << 52), (size > 1e-8) & (size < 700.0))
}
