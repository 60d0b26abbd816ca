//! What a kernel can do to a column. Each has one definition, for a single value and for many, so
//! folding a constant and every width of vector give the same bits.

use super::word::{ALL, FALSE, NONE, UNKNOWN, Word, is_number};
use crate::math::{branchless, pcg, trig};

#[inline(always)]
fn number(word: Word) -> f64 {
    f64::from_bits(word)
}

#[inline(always)]
fn mask(holds: bool) -> Word {
    if holds { ALL } else { NONE }
}

macro_rules! ops {
    ($($(#[$note:meta])* $name:ident($a:pat, $b:pat, $c:pat) => $result:expr,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Op {
            $($(#[$note])* $name,)*
            /// Of `a`, or of `a` and `b`, where the mask `c` is set.
            Call(Function),
        }

        impl Op {
            pub fn apply(self, operands: [Word; 3]) -> Word {
                match self {
                    $(Self::$name => {
                        let [$a, $b, $c] = operands;
                        $result
                    })*
                    Self::Call(function) => {
                        function.apply(number(operands[0]), number(operands[1])).to_bits()
                    }
                }
            }

            /// It is inlined so that it is compiled for each set of vector instructions.
            #[inline(always)]
            pub fn apply_to_lanes(self, results: &mut [Word], operands: [&[Word]; 3]) {
                let count = results.len();
                let (a, b, c) = (&operands[0][..count], &operands[1][..count], &operands[2][..count]);
                match self {
                    $(Self::$name => {
                        for lane in 0..count {
                            let ($a, $b, $c) = (a[lane], b[lane], c[lane]);
                            results[lane] = $result;
                        }
                    })*
                    Self::Call(function) => function.apply_to_lanes(results, a, b, c),
                }
            }
        }
    };
}

ops! {
    Add(a, b, _) => (number(a) + number(b)).to_bits(),
    Subtract(a, b, _) => (number(a) - number(b)).to_bits(),
    Multiply(a, b, _) => (number(a) * number(b)).to_bits(),
    Divide(a, b, _) => (number(a) / number(b)).to_bits(),
    Negate(a, _, _) => (-number(a)).to_bits(),
    Abs(a, _, _) => number(a).abs().to_bits(),
    CopySign(a, b, _) => number(a).copysign(number(b)).to_bits(),
    Sqrt(a, _, _) => number(a).sqrt().to_bits(),
    Floor(a, _, _) => number(a).floor().to_bits(),
    Ceil(a, _, _) => number(a).ceil().to_bits(),
    Trunc(a, _, _) => number(a).trunc().to_bits(),
    Round(a, _, _) => number(a).round().to_bits(),
    /// To the nearest `f32`.
    Narrow(a, _, _) => f64::from(number(a) as f32).to_bits(),
    /// These three take a state of the random generator.
    NextState(a, _, _) => pcg::next(a),
    Fraction(a, _, _) => pcg::fraction(a).to_bits(),
    Below(a, b, _) => f64::from(pcg::below(a, number(b) as u32)).to_bits(),
    /// Like Luau's, it keeps the first of two that are equal or cannot be compared.
    Min(a, b, _) => if number(b) < number(a) { b } else { a },
    Max(a, b, _) => if number(b) > number(a) { b } else { a },
    Less(a, b, _) => mask(number(a) < number(b)),
    LessOrEqual(a, b, _) => mask(number(a) <= number(b)),
    /// False where either is no number.
    EqualNumbers(a, b, _) => mask(number(a) == number(b)),
    SameBits(a, b, _) => mask(a == b),
    IsNumber(a, _, _) => mask(is_number(a)),
    IsTruthy(a, _, _) => mask(a | 1 != FALSE),
    And(a, b, _) => a & b,
    Or(a, b, _) => a | b,
    Not(a, _, _) => !a,
    /// `b` where the mask `a` is set, and else `c`.
    Select(a, b, c) => a & b | !a & c,
}

impl Op {
    /// Whether its result is a number whatever its operands are. A mask is none.
    pub fn gives_number(self) -> bool {
        use Op::*;
        !matches!(self, Less | LessOrEqual | EqualNumbers | SameBits | IsNumber | IsTruthy)
            && !matches!(self, And | Or | Not | Select | NextState)
    }
}

/// Those that are too slow to run where their result is not wanted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Log,
    Log2,
    Log10,
    Pow,
    /// `^`, which is `Pow` only in the `volley` binary.
    Caret,
    Fmod,
    Ldexp,
    Mantissa,
    Exponent,
}

impl Function {
    fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::Sin => trig::sin(a),
            Self::Cos => trig::cos(a),
            Self::Tan => libm::tan(a),
            Self::Asin => libm::asin(a),
            Self::Acos => libm::acos(a),
            Self::Atan => libm::atan(a),
            Self::Atan2 => libm::atan2(a, b),
            Self::Sinh => libm::sinh(a),
            Self::Cosh => libm::cosh(a),
            Self::Tanh => libm::tanh(a),
            Self::Exp => libm::exp(a),
            Self::Log => libm::log(a),
            Self::Log2 => libm::log2(a),
            Self::Log10 => libm::log10(a),
            Self::Pow => libm::pow(a, b),
            #[expect(clippy::disallowed_methods, reason = "it is the C function that Luau calls")]
            Self::Caret => a.powf(b),
            Self::Fmod => a % b,
            Self::Ldexp => libm::ldexp(a, b as i32),
            Self::Mantissa => libm::frexp(a).0,
            Self::Exponent => libm::frexp(a).1.into(),
        }
    }

    #[inline(always)]
    fn apply_to_lanes(self, results: &mut [Word], a: &[Word], b: &[Word], wanted: &[Word]) {
        if wanted.iter().fold(NONE, |any, mask| any | mask) == NONE {
            return;
        }
        let is_done = match self {
            Self::Sin => try_lanes(results, a, b, sine::<false>),
            Self::Cos => try_lanes(results, a, b, sine::<true>),
            Self::Atan2 => try_lanes(results, a, b, branchless::atan2),
            Self::Exp => try_lanes(results, a, b, exponential),
            _ => try_lanes(results, a, b, |_, _| (0.0, false)),
        };
        if !is_done {
            self.finish_lanes(results, [a, b, wanted]);
        }
    }

    #[inline(never)]
    fn finish_lanes(self, results: &mut [Word], [a, b, wanted]: [&[Word]; 3]) {
        for (lane, result) in results.iter_mut().enumerate() {
            if *result == UNKNOWN && wanted[lane] != NONE {
                *result = self.apply(number(a[lane]), number(b[lane])).to_bits();
            }
        }
    }
}

#[inline(always)]
fn sine<const IS_COSINE: bool>(angle: f64, _: f64) -> (f64, bool) {
    (trig::quick_sine(angle, IS_COSINE), trig::is_quick(angle))
}

#[inline(always)]
fn exponential(power: f64, _: f64) -> (f64, bool) {
    branchless::exp(power)
}

/// Leaves `UNKNOWN` in the lanes that a quick way does not serve. Says whether it served them all.
#[inline(always)]
fn try_lanes(
    results: &mut [Word],
    a: &[Word],
    b: &[Word],
    quick: impl Fn(f64, f64) -> (f64, bool),
) -> bool {
    for ((result, a), b) in results.iter_mut().zip(a).zip(b) {
        let (value, is_good) = quick(number(*a), number(*b));
        *result = if is_good { value.to_bits() } else { UNKNOWN };
    }
    // In the loop above, this would keep it from being vectorised.
    results.iter().map(|result| u32::from(*result == UNKNOWN)).sum::<u32>() == 0
}
