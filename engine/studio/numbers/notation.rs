//! The ways in which Lua and RON write a number, so that a new value is written as the old one was.

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    /// `has_point` keeps `2.0` from becoming `3`.
    Decimal { has_point: bool },
    /// With its `e` or `E`.
    Exponent(char),
    /// Such as `0x0F`, with the letter after its 0.
    Radix { letter: char, digits: usize, is_upper: bool },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Notation {
    form: Form,
    /// How many digits follow the last `_`, if it has one before any point.
    group: Option<usize>,
    /// How many places after the point its last digit is.
    pub decimals: usize,
    /// RON's `f32` or `f64`.
    suffix: &'static str,
}

fn radix_of(letter: char) -> Option<u32> {
    match letter.to_ascii_lowercase() {
        'x' => Some(16),
        'o' => Some(8),
        'b' => Some(2),
        _ => None,
    }
}

impl Notation {
    /// A literal's value and notation. `None` unless it is a finite number.
    pub fn read(literal: &str) -> Option<(f64, Self)> {
        let unsigned = literal.strip_prefix(['-', '+']).unwrap_or(literal);
        let whole = unsigned.split('.').next().unwrap_or_default();
        let group = whole.rsplit_once('_').map(|(_, last)| last.len()).filter(|size| *size > 1);
        let plain = unsigned.replace('_', "");
        let letter = plain.strip_prefix('0').and_then(|rest| rest.chars().next());
        let (size, notation) = match letter.and_then(|letter| Some((letter, radix_of(letter)?))) {
            Some((letter, radix)) => {
                let digits = &plain[2..];
                let is_upper = !digits.contains(|digit: char| digit.is_ascii_lowercase());
                let form = Form::Radix { letter, digits: digits.len(), is_upper };
                let size = u64::from_str_radix(digits, radix).ok()? as f64;
                (size, Self { form, group, decimals: 0, suffix: "" })
            }
            None => {
                let suffix =
                    ["f32", "f64"].into_iter().find(|it| plain.ends_with(it)).unwrap_or("");
                let plain = plain.trim_end_matches(suffix);
                let (digits, power) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));
                let places = digits.split_once('.').map_or(0, |(_, fraction)| fraction.len());
                let decimals = (places as i64).saturating_sub(power.parse().ok()?).clamp(0, 15);
                let form = match plain.chars().find(|letter| matches!(letter, 'e' | 'E')) {
                    Some(letter) => Form::Exponent(letter),
                    None => Form::Decimal { has_point: plain.contains('.') },
                };
                let group = group.filter(|_| suffix.is_empty());
                (plain.parse().ok()?, Self { form, group, decimals: decimals as usize, suffix })
            }
        };
        let value = if literal.starts_with('-') { -size } else { size };
        value.is_finite().then_some((value, notation))
    }

    /// Whether it cannot write a fraction.
    pub fn is_whole(self) -> bool {
        matches!(self.form, Form::Radix { .. })
    }

    /// Whether it is written with no point and no fraction.
    pub fn looks_whole(self) -> bool {
        self.decimals == 0 && self.form != Form::Decimal { has_point: true }
    }

    pub fn write(self, value: f64) -> String {
        let (sign, size) = (if value < 0.0 { "-" } else { "" }, value.abs());
        let unsigned = match self.form {
            Form::Radix { letter, digits, is_upper } => {
                let whole = size.round() as u64;
                let digits = match radix_of(letter) {
                    Some(16) if is_upper => format!("{whole:0digits$X}"),
                    Some(16) => format!("{whole:0digits$x}"),
                    Some(8) => format!("{whole:0digits$o}"),
                    _ => format!("{whole:0digits$b}"),
                };
                format!("0{letter}{}", self.grouped(&digits))
            }
            Form::Exponent(letter) => format!("{size:e}").replace('e', &letter.to_string()),
            // RON has no whole numbers this large.
            Form::Decimal { .. } if size >= 1e15 => format!("{size:e}"),
            Form::Decimal { has_point } => match size.to_string().split_once('.') {
                Some((whole, fraction)) => format!("{}.{fraction}", self.grouped(whole)),
                None => self.grouped(&size.to_string()) + if has_point { ".0" } else { "" },
            },
        };
        format!("{sign}{unsigned}{}", self.suffix)
    }

    fn grouped(self, digits: &str) -> String {
        let groups = digits.as_bytes().rchunks(self.group.unwrap_or(usize::MAX)).rev();
        groups.map(String::from_utf8_lossy).collect::<Vec<_>>().join("_")
    }
}
