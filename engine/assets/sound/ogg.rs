//! An Ogg file with its pages made whole, as it is read.
//!
//! symphonia refuses a file whose first pages have a wrong checksum, as some tag editors leave
//! them, or are cut short. Other players play what is there.

use std::io::{self, Cursor, Read};

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use crate::assets::Bytes;

/// Its last byte counts the page's segments, whose lengths follow it.
pub const HEADER_BYTES: usize = 27;
const CHECKSUM: std::ops::Range<usize> = 22..26;

pub struct MendedOgg {
    file: Bytes,
    /// Where the search for the next page begins.
    next: usize,
    page: Cursor<Vec<u8>>,
}

impl MendedOgg {
    pub fn new(file: Bytes) -> Self {
        Self { file, next: 0, page: Cursor::default() }
    }

    fn next_page(&mut self) -> Option<Vec<u8>> {
        self.next += self.file[self.next..].windows(4).position(|four| four == b"OggS")?;
        let (header, rest) = self.file[self.next..].split_first_chunk::<HEADER_BYTES>()?;
        let (mut lengths, body) = rest.split_at_checked(header[HEADER_BYTES - 1].into())?;
        let sum = |lengths: &[u8]| lengths.iter().copied().map(usize::from).sum::<usize>();
        self.next += HEADER_BYTES + lengths.len() + sum(lengths).min(body.len());
        while sum(lengths) > body.len() {
            lengths = lengths.split_last()?.1;
        }
        let mut page = [header, lengths, &body[..sum(lengths)]].concat();
        page[HEADER_BYTES - 1] = lengths.len() as u8;
        page[CHECKSUM].fill(0);
        let mut checksum = Crc32::new(0);
        checksum.process_buf_bytes(&page);
        page[CHECKSUM].copy_from_slice(&checksum.crc().to_le_bytes());
        Some(page)
    }
}

impl Read for MendedOgg {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.page.position() == self.page.get_ref().len() as u64 {
            self.page = Cursor::new(self.next_page().unwrap_or_default());
        }
        self.page.read(buffer)
    }
}
