//! The lines that make entities, so that clicking a bullet can show where it was fired.

use rustc_hash::FxHashMap;

use crate::schema::Text;

#[derive(Clone, Default)]
pub struct CallSites {
    /// Finding a script's line takes time, so it is done only while somebody may ask.
    pub enabled: bool,
    places: Vec<(Text, u32)>,
    numbers: FxHashMap<(Text, u32), u32>,
}

impl CallSites {
    /// The number for `Origin::call_site`, which is never 0.
    pub fn number(&mut self, file: &str, line: u32) -> u32 {
        *self.numbers.entry((file.into(), line)).or_insert_with_key(|place| {
            self.places.push(place.clone());
            self.places.len() as u32
        })
    }

    /// The file and line.
    pub fn place(&self, number: u32) -> Option<&(Text, u32)> {
        self.places.get(number.checked_sub(1)? as usize)
    }
}
