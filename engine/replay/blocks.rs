//! The file's framing: blocks that are each compressed, checksummed and written whole.
//!
//! A block is its length, that length inverted, a checksum, and then so many bytes of deflate. The
//! second length tells a damaged block from one that a killed process left unfinished. Each
//! checksum takes in the one before, so that no block can go missing or move unnoticed.

use std::io::Read;

use flate2::Compression;
use flate2::bufread::{DeflateDecoder, DeflateEncoder};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The most that a block holds once inflated.
pub const MAX_BLOCK_BYTES: usize = 1 << 20;

/// The last block's checksum.
#[derive(Clone, Copy, Default)]
pub struct Chain(u32);

pub enum Block {
    Whole(Vec<u8>),
    /// The file ends here, or within this block.
    Absent,
    Damaged,
}

impl Chain {
    fn add(&mut self, packed: &[u8]) -> u32 {
        self.0 = xxh3_64_with_seed(packed, self.0.into()) as u32;
        self.0
    }

    pub fn write(&mut self, content: &[u8], file: &mut Vec<u8>) {
        for part in content.chunks(MAX_BLOCK_BYTES) {
            let mut packed = Vec::new();
            // Memory to memory cannot fail.
            let _ = DeflateEncoder::new(part, Compression::default()).read_to_end(&mut packed);
            let length = packed.len() as u32;
            file.extend([length, !length, self.add(&packed)].map(u32::to_le_bytes).as_flattened());
            file.extend(packed);
        }
    }

    /// Takes a block off the front of `file`.
    pub fn read(&mut self, file: &mut &[u8]) -> Block {
        let Some((header, rest)) = file.split_first_chunk::<12>() else { return Block::Absent };
        let [length, inverted, checksum] =
            [0, 1, 2].map(|word| u32::from_le_bytes(header.as_chunks().0[word]));
        if length != !inverted {
            return Block::Damaged;
        }
        let Some((packed, rest)) = rest.split_at_checked(length as usize) else {
            return Block::Absent;
        };
        *file = rest;
        let mut content = Vec::new();
        let is_sound = self.add(packed) == checksum
            && DeflateDecoder::new(packed)
                .take(MAX_BLOCK_BYTES as u64 + 1)
                .read_to_end(&mut content)
                .is_ok_and(|length| length <= MAX_BLOCK_BYTES);
        if is_sound { Block::Whole(content) } else { Block::Damaged }
    }
}
