//! The mixing behind the world's hash: a word at a time, because there are millions of fields.

use xxhash_rust::xxh3::xxh3_64;

const ODD_CONSTANT: u64 = 0x9e37_79b9_7f4a_7c15;

#[derive(Clone, Copy)]
pub struct StateHasher(u64);

impl StateHasher {
    pub fn named(name: &str) -> Self {
        Self(xxh3_64(name.as_bytes()))
    }

    #[inline]
    pub fn word(&mut self, word: u64) {
        self.0 = (self.0.rotate_left(23) ^ word).wrapping_mul(ODD_CONSTANT);
    }

    pub fn text(&mut self, text: &str) {
        self.word(xxh3_64(text.as_bytes()));
    }

    #[inline]
    pub fn finish(self) -> u64 {
        xxh3_64(&self.0.to_le_bytes())
    }
}
