//! The functions that kernels run with vector instructions give `libm`'s bits.

use rand::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use volley::internals::math::branchless;

/// Both signs of: a game's numbers, any bits at all, and those about each place where the method changes.
fn arguments(edges: &[f64]) -> Vec<f64> {
    let mut random = Pcg32::seed_from_u64(17);
    let mut all = vec![0.0, f64::INFINITY, f64::NAN, f64::MIN_POSITIVE, 5e-324, f64::MAX];
    for _ in 0..20_000 {
        let share = random.next_u64() as f64 / u64::MAX as f64;
        all.extend([share * 3.0, share * 750.0, f64::from_bits(random.next_u64())]);
    }
    for edge in edges.iter().map(|edge| edge.to_bits() >> 32 << 32) {
        let near = (0..3).flat_map(|high| (0..3).map(move |low| edge + (high << 32) + low));
        all.extend(near.map(|bits| f64::from_bits(bits - (1 << 32) - 1)));
    }
    all.iter().flat_map(|it| [*it, -it]).collect()
}

#[test]
fn atan2_without_branches_is_libms() {
    let numbers = arguments(&[1e-8, 0.4375, 0.6875, 1.1875, 2.4375, 1e18]);
    let mut served = 0;
    for (y, other) in numbers.iter().zip(numbers.iter().rev()) {
        for x in [1.0, -1.0, 0.0, -0.0, f64::INFINITY, 37.25, *other, -other] {
            if let (angle, true) = branchless::atan2(*y, x) {
                assert_eq!(angle.to_bits(), libm::atan2(*y, x).to_bits(), "of {y:e} and {x:e}");
                served += 1;
            }
        }
    }
    assert!(served > 2 * numbers.len(), "{served}");
}

#[test]
fn exp_without_branches_is_libms() {
    let ln_2 = std::f64::consts::LN_2;
    let numbers = arguments(&[1e-8, 0.5 * ln_2, 1.5 * ln_2, 2.5 * ln_2, 700.0]);
    let mut served = 0;
    for power in &numbers {
        if let (result, true) = branchless::exp(*power) {
            assert_eq!(result.to_bits(), libm::exp(*power).to_bits(), "of {power:e}");
            served += 1;
        }
    }
    assert!(served > numbers.len() / 2, "{served}");
}
