//! A file's frames, decoded as they are needed, once or in a loop.

use std::ops::Range;

use crate::assets::Bytes;
use crate::assets::sound::{Decoder, Stereo};
use crate::scene::LoopPoints;

/// A loop of up to so many frames is kept, since opening its file on each pass would cost more
/// than playing it.
const KEPT_FRAMES: u64 = 1 << 16;
/// How many frames of the intro are passed over for each frame of the loop that plays. A loop that
/// is too short for that is kept too.
const INTRO_PACE: u64 = 8;

/// A place in a file. It only goes forward, since seeking is not exact in every format.
struct Reader {
    /// `None` at the end.
    decoder: Option<Decoder>,
    packet: Vec<Stereo>,
    /// The place in `packet` of the next frame.
    next: usize,
    /// Its place in the file.
    position: u64,
    rate: u32,
}

impl Reader {
    fn open(file: &Bytes) -> Option<Self> {
        let decoder = Decoder::open(file).ok()?;
        let rate = decoder.rate();
        Some(Self { decoder: Some(decoder), packet: Vec::new(), next: 0, position: 0, rate })
    }

    /// Passes over at least one frame and at most `most`, and gives the first. `None` at the end.
    fn advance(&mut self, most: u64) -> Option<Stereo> {
        if self.next == self.packet.len() {
            let mut decoder = self.decoder.take()?;
            self.packet.clear();
            self.next = 0;
            decoder.read(&mut self.packet).then_some(())?;
            (self.rate, self.decoder) = (decoder.rate(), Some(decoder));
        }
        let (first, count) =
            (self.packet[self.next], most.min((self.packet.len() - self.next) as u64));
        self.next += count as usize;
        self.position += count;
        Some(first)
    }

    fn skip_to(&mut self, position: u64) {
        while self.position < position && self.advance(position - self.position).is_some() {}
    }
}

pub struct Stream {
    file: Bytes,
    reader: Reader,
    /// The frames that loop, if any do.
    looped: Option<Range<u64>>,
    /// It works through the intro while the loop plays, so that the seam has nothing to wait for.
    next_pass: Option<Reader>,
    /// The loop's first frames, from `kept_from` on.
    kept: Vec<Stereo>,
    kept_from: u64,
    /// Those of `kept` that are to play before `reader` goes on.
    replaying: Range<usize>,
}

impl Stream {
    /// It plays once, unless it is given a loop.
    pub fn open(file: &Bytes) -> Option<Self> {
        Some(Self {
            file: file.clone(),
            reader: Reader::open(file)?,
            looped: None,
            next_pass: None,
            kept: Vec::new(),
            kept_from: 0,
            replaying: 0..0,
        })
    }

    /// It goes on from where it is, or from the loop's start if that is past the loop's end.
    pub fn set_loop(&mut self, points: LoopPoints) {
        self.looped = Some(points.samples(self.reader.rate));
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        self.reader.rate
    }

    /// Whether `kept` has every frame from `start` up to `position`.
    fn has_kept(&self, start: u64, position: u64) -> bool {
        self.kept_from == start && start + self.kept.len() as u64 == position
    }

    /// `None` at the end of the loop or of the file.
    fn read(&mut self) -> Option<Stereo> {
        if let Some(index) = self.replaying.next() {
            return Some(self.kept[index]);
        }
        let Some(Range { start, end }) = self.looped else { return self.reader.advance(1) };
        let position = Some(self.reader.position).filter(|position| *position < end)?;
        let frame = self.reader.advance(1)?;
        let Some(played) = position.checked_sub(start) else { return Some(frame) };
        if played == 0 {
            self.kept.clear();
            self.kept_from = start;
        }
        if self.has_kept(start, position) && played < KEPT_FRAMES.max(start / INTRO_PACE) {
            self.kept.push(frame);
        }
        if start > 0 {
            self.next_pass = self.next_pass.take().or_else(|| Reader::open(&self.file));
            self.next_pass.as_mut()?.skip_to(start.min((played + 1) * INTRO_PACE));
        }
        Some(frame)
    }

    fn go_back(&mut self) -> Option<()> {
        let (Range { start, end }, position) = (self.looped.clone()?, self.reader.position);
        let next_pass = self.next_pass.take().filter(|it| it.position <= start);
        if self.has_kept(start, position) && position <= end {
            self.replaying = 0..self.kept.len();
        } else {
            self.reader = next_pass.or_else(|| Reader::open(&self.file))?;
            self.reader.skip_to(start);
        }
        Some(())
    }
}

impl Iterator for Stream {
    type Item = Stereo;

    fn next(&mut self) -> Option<Stereo> {
        self.read().or_else(|| {
            self.go_back()?;
            self.read()
        })
    }
}
