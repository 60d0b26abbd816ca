//! The JSON that Aseprite's Export Sprite Sheet writes, as far as a sheet needs it.

use std::fmt;

use serde::de::{IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

use crate::diagnostics::{Fault, SourceText};

/// Parts that an error may be about are left as text, which knows its place in the file.
#[derive(Deserialize)]
#[serde(expecting = "an object with `frames` and `meta`")]
pub struct Document<'a> {
    #[serde(borrow, deserialize_with = "in_file_order")]
    pub frames: Vec<&'a RawValue>,
    #[serde(borrow)]
    pub meta: Meta<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object")]
pub struct Meta<'a> {
    #[serde(borrow)]
    pub image: Option<&'a RawValue>,
    #[serde(borrow)]
    pub size: Option<&'a RawValue>,
    #[serde(borrow, default)]
    pub frame_tags: Vec<&'a RawValue>,
    #[serde(default)]
    pub slices: Vec<Slice>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a frame")]
pub struct Frame {
    /// In the image, with any inner padding.
    pub frame: Rect<u16>,
    #[serde(default)]
    pub rotated: bool,
    /// What trimming has left of the canvas.
    pub sprite_source_size: Option<Rect<i16>>,
    /// The canvas.
    pub source_size: Option<Size>,
    /// In milliseconds.
    pub duration: u32,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "an object with `x`, `y`, `w` and `h`")]
pub struct Rect<Corner> {
    pub x: Corner,
    pub y: Corner,
    pub w: u16,
    pub h: u16,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "an object with `w` and `h`")]
pub struct Size {
    pub w: u16,
    pub h: u16,
}

#[derive(Deserialize)]
#[serde(expecting = "a tag")]
pub struct Tag {
    pub name: String,
    pub from: u32,
    pub to: u32,
    #[serde(default)]
    pub direction: Direction,
    /// Aseprite writes the number in quotes, and leaves out 0, which is for ever.
    pub repeat: Option<serde_json::Value>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    #[default]
    Forward,
    Reverse,
    Pingpong,
    PingpongReverse,
}

#[derive(Deserialize)]
#[serde(expecting = "a slice")]
pub struct Slice {
    pub name: String,
    #[serde(default)]
    pub keys: Vec<SliceKey>,
}

/// A slice from this frame until its next key.
#[derive(Deserialize)]
#[serde(expecting = "a slice's key")]
pub struct SliceKey {
    pub frame: usize,
    pub bounds: Point,
    /// From the corner of `bounds`.
    pub pivot: Option<Point>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(expecting = "an object with `x` and `y`")]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// The items of an array or the values of a hash. A hash's keys do not sort into the frames' order,
/// and may all be the same.
fn in_file_order<'de, D: Deserializer<'de>>(frames: D) -> Result<Vec<&'de RawValue>, D::Error> {
    struct Either;

    impl<'de> Visitor<'de> for Either {
        type Value = Vec<&'de RawValue>;

        fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            formatter.write_str("a hash or an array of frames")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| items.next_element().transpose()).collect()
        }

        fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
            let entries = std::iter::from_fn(|| entries.next_entry().transpose());
            entries.map(|entry| entry.map(|(IgnoredAny, value)| value)).collect()
        }
    }

    frames.deserialize_any(Either)
}

/// Reads `part`, which is a slice of `source`'s text.
pub fn parse<'a, T: Deserialize<'a>>(source: SourceText, part: &'a str) -> Result<T, Fault> {
    serde_json::from_str(part).map_err(|error| {
        let lines_before = source.text[..source.span_of(part).start].matches('\n').count();
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(&*cause, |(cause, _)| cause);
        let cause = cause
            .replace("u16", "a whole number from 0 to 65535")
            .replace("u32", "a whole number, 0 or more")
            .replace("usize", "a whole number, 0 or more")
            .replace("i16", "a whole number from -32768 to 32767")
            .replace("i32", "a whole number");
        let what = if error.is_data() { "not as Aseprite exports it" } else { "not valid JSON" };
        source.fault_on_line((lines_before + error.line()) as u32, format!("{what}: {cause}"))
    })
}
