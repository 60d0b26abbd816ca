//! Colours, written as `"#rgb"`, `"#rrggbb"` or `"#rrggbbaa"`.

use std::fmt;

use serde::{Deserialize, Serialize};

/// Red, green, blue and opacity, in sRGB and not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Color(pub [u8; 4]);

impl Color {
    pub const WHITE: Self = Self([255; 4]);

    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#')?.chars().map(|digit| Some(digit.to_digit(16)? as u8));
        let digits: Vec<u8> = digits.take(9).collect::<Option<_>>()?;
        let mut channels = [255; 4];
        match digits.len() {
            3 => channels.iter_mut().zip(digits).for_each(|(channel, digit)| *channel = digit * 17),
            6 | 8 => (channels.iter_mut().zip(digits.chunks(2)))
                .for_each(|(channel, pair)| *channel = pair[0] * 16 + pair[1]),
            _ => return None,
        }
        Some(Self(channels))
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, opacity] = self.0;
        write!(out, "#{red:02x}{green:02x}{blue:02x}")?;
        if opacity == 255 { Ok(()) } else { write!(out, "{opacity:02x}") }
    }
}
