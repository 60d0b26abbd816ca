//! Frames as a small GIF: each holds only the pixels that have visibly changed.

use std::io::Write;

use gif::{DisposalMethod, Encoder, EncodingError, Frame, Repeat};

/// A pixel that is this near to what is wanted, summed over its colours, is left as it is.
const TOLERANCE: u32 = 10;
/// About how many pixels a palette is learnt from. With fewer, dim colours come out wrong.
const SAMPLES: usize = 30_000;

type Rgb = [u8; 3];

pub struct AnimatedGif<W: Write> {
    encoder: Encoder<W>,
    width: u16,
    height: u16,
    /// Each pixel as a viewer now has it. One that a palette served badly is written again.
    shown: Vec<Rgb>,
}

fn distance(a: Rgb, b: Rgb) -> u32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(b))).sum()
}

impl<W: Write> AnimatedGif<W> {
    pub fn new(out: W, width: u16, height: u16) -> Result<Self, EncodingError> {
        let mut encoder = Encoder::new(out, width, height, &[])?;
        encoder.set_repeat(Repeat::Infinite)?;
        Ok(Self { encoder, width, height, shown: Vec::new() })
    }

    /// `background` is kept exact, so that nothing leaves a trace on it. `delay` is in 1/100 s.
    pub fn add(&mut self, rgba: &[u8], background: Rgb, delay: u16) -> Result<(), EncodingError> {
        let pixels: Vec<Rgb> = rgba.as_chunks().0.iter().map(|&[r, g, b, _]| [r, g, b]).collect();
        let is_stale = |at: &usize| {
            let (wanted, Some(&shown)) = (pixels[*at], self.shown.get(*at)) else { return true };
            distance(wanted, shown) > if wanted == background { 0 } else { TOLERANCE }
        };
        let (cleared, painted): (Vec<usize>, Vec<usize>) =
            (0..pixels.len()).filter(is_stale).partition(|at| pixels[*at] == background);
        let (mut palette, indexes) = self.quantize(painted.iter().map(|at| pixels[*at]).collect());

        // The two least used colours make way for the background and for "unchanged".
        let mut uses = [0_u32; 256];
        indexes.iter().for_each(|index| uses[usize::from(*index)] += 1);
        let mut ranked: Vec<u8> = (0..=u8::MAX).collect();
        ranked.sort_by_key(|index| uses[usize::from(*index)]);
        let (unchanged, blank) = (ranked[0], ranked[1]);
        let mut replacement: [u8; 256] = std::array::from_fn(|index| index as u8);
        for gone in [unchanged, blank].map(usize::from) {
            let off = |other: &&u8| distance(palette[usize::from(**other)], palette[gone]);
            replacement[gone] = ranked[2..].iter().min_by_key(off).copied().unwrap_or(blank);
        }
        palette[usize::from(blank)] = background;

        let mut buffer = vec![unchanged; pixels.len()];
        self.shown.resize(pixels.len(), background);
        let repainted = painted.iter().zip(indexes.iter().map(|it| replacement[usize::from(*it)]));
        for (at, index) in repainted.chain(cleared.iter().map(|at| (at, blank))) {
            (buffer[*at], self.shown[*at]) = (index, palette[usize::from(index)]);
        }
        let (width, height, palette) = (self.width, self.height, palette.into_flattened());
        let frame = Frame::from_palette_pixels(width, height, buffer, palette, Some(unchanged));
        self.encoder.write_frame(&Frame { delay, dispose: DisposalMethod::Keep, ..frame })
    }

    /// A palette of 256 colours, and each colour's index in it.
    fn quantize(&self, colors: Vec<Rgb>) -> (Vec<Rgb>, Vec<u8>) {
        // The library takes a whole picture, so the colours are repeated to fill one.
        let rows = colors.len().div_ceil(self.width.into());
        let filled = colors.iter().cycle().take(rows * usize::from(self.width));
        let picture: Vec<u8> = filled.flatten().copied().collect();
        let one_in = (colors.len() / SAMPLES).clamp(1, 30) as i32;
        let frame = Frame::from_rgb_speed(self.width, rows as u16, &picture, one_in);
        let mut palette = frame.palette.unwrap_or_default().as_chunks().0.to_vec();
        palette.resize(256, [0; 3]);
        (palette, frame.buffer[..colors.len()].to_vec())
    }

    pub fn finish(self) -> Result<W, EncodingError> {
        self.encoder.into_inner()
    }
}
