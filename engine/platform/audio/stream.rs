//! A file's frames, decoded as they are needed, once or in a loop.

use crate::assets::Bytes;
use crate::assets::sound::{Decoder, Stereo};

/// A loop of up to so many frames is kept, since opening its file on each pass would cost more
/// than playing it.
const KEPT_FRAMES: usize = 1 << 16;

pub struct Stream {
    file: Bytes,
    /// `None` once `frames` holds the whole of a loop.
    decoder: Option<Decoder>,
    frames: Vec<Stereo>,
    /// The place in `frames` of the next one.
    next: usize,
    /// Whether `frames` begins with the file's first.
    has_start: bool,
    pub loops: bool,
    /// Frames a second.
    pub rate: u32,
}

impl Stream {
    pub fn once(file: &Bytes) -> Option<Self> {
        let decoder = Decoder::open(file).ok()?;
        let (file, rate, decoder) = (file.clone(), decoder.rate(), Some(decoder));
        Some(Self {
            file,
            decoder,
            frames: Vec::new(),
            next: 0,
            has_start: true,
            loops: false,
            rate,
        })
    }

    /// The file's first frame comes straight after its last.
    pub fn looping(file: &Bytes) -> Option<Self> {
        Some(Self { loops: true, ..Self::once(file)? })
    }

    /// Says whether there are more frames.
    fn decode_more(&mut self) -> bool {
        let Some(decoder) = &mut self.decoder else { return false };
        if !self.loops || !self.has_start || self.frames.len() > KEPT_FRAMES {
            self.frames.clear();
            (self.next, self.has_start) = (0, false);
        }
        let has_more = decoder.read(&mut self.frames);
        self.rate = decoder.rate();
        has_more
    }

    fn start_over(&mut self) -> Option<()> {
        if self.has_start {
            (self.decoder, self.next) = (None, 0);
        } else {
            *self = Self::looping(&self.file)?;
            self.decode_more();
        }
        Some(())
    }
}

impl Iterator for Stream {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        if self.next == self.frames.len() && !self.decode_more() && self.loops {
            self.start_over()?;
        }
        let frame = *self.frames.get(self.next)?;
        self.next += 1;
        Some(frame)
    }
}
