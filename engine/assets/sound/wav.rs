//! Finds the samples in a WAV file: RIFF, RIFX, RF64 or Wave64.
//!
//! symphonia's own reader takes only RIFF, and refuses the wrong lengths and odd headers that
//! sound generators and recorders often write and other players accept.

use std::ops::Range;

use symphonia::core::audio::{Channels, Position};
use symphonia::core::codecs::audio::{AudioCodecId, AudioCodecParameters, well_known as codecs};
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::{damaged, unsupported};
use crate::assets::Bytes;

/// For samples that are not compressed in blocks.
const FRAMES_PER_PACKET: usize = 1024;

const PCM: usize = 1;
const MS_ADPCM: usize = 2;
const FLOAT: usize = 3;
const A_LAW: usize = 6;
const MU_LAW: usize = 7;
const IMA_ADPCM: usize = 0x11;
const MPEG: [usize; 2] = [0x50, 0x55];
const EXTENSIBLE: usize = 0xfffe;

/// How a kind of WAV file lays out its chunks.
#[derive(Clone, Copy)]
struct Layout {
    is_big_endian: bool,
    /// Its chunks have longer names and lengths, count their own headers, and align to 8 bytes.
    is_wave64: bool,
}

impl Layout {
    fn number(self, bytes: &[u8], range: Range<usize>) -> Option<usize> {
        let (bytes, push) =
            (bytes.get(range)?.iter(), |sum: u64, byte: &u8| sum << 8 | u64::from(*byte));
        let number = if self.is_big_endian { bytes.fold(0, push) } else { bytes.rfold(0, push) };
        Some(number.try_into().unwrap_or(usize::MAX))
    }

    /// Where a chunk's content is. One that claims to pass the end of the file ends there.
    fn find(self, bytes: &[u8], name: &[u8; 4]) -> Option<Range<usize>> {
        let (mut at, name_size, header, counted, alignment) =
            if self.is_wave64 { (40, 16, 24, 24, 8) } else { (12, 4, 8, 0, 2) };
        loop {
            let start = at + header;
            let length = self.number(bytes, at + name_size..start)?.saturating_sub(counted);
            let length = length.min(bytes.len() - start);
            if bytes[at..].starts_with(name) {
                return Some(start..start + length);
            }
            at = start + length.next_multiple_of(alignment);
        }
    }

    fn codec(self, tag: usize, sample_size: usize) -> Option<AudioCodecId> {
        let (little, big) = match (tag, sample_size) {
            (MS_ADPCM, _) => return Some(codecs::CODEC_ID_ADPCM_MS),
            (IMA_ADPCM, _) => return Some(codecs::CODEC_ID_ADPCM_IMA_WAV),
            (A_LAW, 1) => return Some(codecs::CODEC_ID_PCM_ALAW),
            (MU_LAW, 1) => return Some(codecs::CODEC_ID_PCM_MULAW),
            (PCM, 1) => return Some(codecs::CODEC_ID_PCM_U8),
            (PCM, 2) => (codecs::CODEC_ID_PCM_S16LE, codecs::CODEC_ID_PCM_S16BE),
            (PCM, 3) => (codecs::CODEC_ID_PCM_S24LE, codecs::CODEC_ID_PCM_S24BE),
            (PCM, 4..=8) => (codecs::CODEC_ID_PCM_S32LE, codecs::CODEC_ID_PCM_S32BE),
            (FLOAT, 4) => (codecs::CODEC_ID_PCM_F32LE, codecs::CODEC_ID_PCM_F32BE),
            (FLOAT, 8) => (codecs::CODEC_ID_PCM_F64LE, codecs::CODEC_ID_PCM_F64BE),
            _ => return None,
        };
        Some(if self.is_big_endian { big } else { little })
    }
}

/// The fields of a `fmt ` chunk.
struct Format {
    tag: usize,
    channels: usize,
    rate: usize,
    block_size: usize,
    bits: usize,
    speakers: Option<Position>,
}

impl Format {
    fn read(layout: Layout, chunk: &[u8]) -> Option<Self> {
        let field = |range| layout.number(chunk, range);
        let (tag, mask) = match field(0..2)? {
            EXTENSIBLE => (field(24..26)?, field(20..24)?),
            tag => (tag, 0),
        };
        let channels = field(2..4).filter(|count| *count > 0)?;
        let speakers = Position::from_wave_channel_mask(mask as u32)
            .filter(|speakers| speakers.iter().count() == channels)
            .or_else(|| Position::from_count(channels as u32));
        let (rate, block_size, bits) = (field(4..8)?, field(12..14)?, field(14..16)?);
        Some(Self { tag, channels, rate, block_size, bits, speakers })
    }

    /// The bits are believed before the block size, unless they are no whole number of bytes.
    fn sample_size(&self) -> usize {
        match self.bits {
            bits if bits > 0 && bits.is_multiple_of(8) => bits / 8,
            _ => self.block_size / self.channels,
        }
    }

    /// The frames in so many bytes, which are at most one block if the samples are compressed.
    fn frames_in(&self, bytes: usize) -> usize {
        let after_header = |size| (bytes / self.channels).checked_sub(size);
        match self.tag {
            MS_ADPCM => after_header(7).map_or(0, |rest| 2 + 2 * rest),
            IMA_ADPCM => after_header(4).map_or(0, |rest| 1 + 2 * rest),
            _ => bytes / (self.sample_size() * self.channels),
        }
    }

    fn is_compressed(&self) -> bool {
        matches!(self.tag, MS_ADPCM | IMA_ADPCM)
    }

    fn packet_size(&self) -> usize {
        match self.is_compressed() {
            true => self.block_size,
            false => FRAMES_PER_PACKET * self.sample_size() * self.channels,
        }
    }

    fn name(&self) -> String {
        match self.tag {
            PCM | FLOAT | A_LAW | MU_LAW => format!("a WAV of {}-bit samples", self.bits),
            0x31 => "GSM in a WAV".into(),
            tag => format!("a WAV of compression type {tag:#06x}"),
        }
    }
}

pub struct Wav {
    bytes: Bytes,
    layout: Layout,
    format: Format,
    unread: Range<usize>,
    /// Compressed samples are padded to fill their last block, which a loop must not play.
    pub frames_left: usize,
}

impl Wav {
    /// `None` if it is another kind of file, or an MP3 with a WAV's header before it.
    pub fn open(bytes: &Bytes) -> Result<Option<(Self, AudioCodecParameters)>, String> {
        let (is_big_endian, is_wave64) = match (bytes.get(..4), bytes.get(8..12)) {
            (Some(b"RIFF" | b"RF64" | b"BW64"), Some(b"WAVE")) => (false, false),
            (Some(b"RIFX"), Some(b"WAVE")) => (true, false),
            (Some(b"riff"), _) => (false, true),
            _ => return Ok(None),
        };
        let layout = Layout { is_big_endian, is_wave64 };
        let chunk = |name| layout.find(bytes, name).map(|range| &bytes[range]);
        let format = chunk(b"fmt ").and_then(|chunk| Format::read(layout, chunk));
        let format = format.ok_or_else(|| damaged("it does not say how its samples are stored"))?;
        if MPEG.contains(&format.tag) {
            return Ok(None);
        }
        let codec = layout.codec(format.tag, format.sample_size());
        let codec = codec.ok_or_else(|| unsupported::message(&format.name()))?;
        let mut unread = layout.find(bytes, b"data").unwrap_or_default();
        if let Some(length) = chunk(b"ds64").and_then(|chunk| layout.number(chunk, 8..16)) {
            // A recorder that could not go back to its header has left 0 there.
            unread.end = unread.start + unread.len().min(if length > 0 { length } else { !0 });
        }
        let frames = format.frames_in(format.packet_size());
        let counted = chunk(b"fact").and_then(|chunk| layout.number(chunk, 0..4));
        // The count is often wrong, so it may shorten only the last block.
        let stored = unread.len().div_ceil(format.packet_size().max(1)) * frames;
        let is_credible =
            |count: &usize| format.is_compressed() && stored.abs_diff(*count) < frames;
        let frames_left = counted.filter(is_credible).unwrap_or(usize::MAX);
        let mut parameters = AudioCodecParameters::new();
        let channels = format.speakers.map(Channels::Positioned);
        parameters
            .for_codec(codec)
            .with_sample_rate(format.rate as u32)
            .with_channels(channels.unwrap_or(Channels::Discrete(format.channels as u16)));
        if format.is_compressed() {
            parameters
                .with_frames_per_block(frames as u64)
                .with_max_frames_per_packet(frames as u64);
        }
        Ok(Some((Self { bytes: bytes.clone(), layout, format, unread, frames_left }, parameters)))
    }

    pub fn next_packet(&mut self) -> Option<Packet> {
        let (whole, sample_size) = (self.format.packet_size(), self.format.sample_size());
        let mut data = self.bytes[self.unread.clone()].chunks(whole).next()?.to_vec();
        self.unread.start += data.len();
        if self.format.is_compressed() {
            if data.len() < whole {
                self.frames_left = self.frames_left.min(self.format.frames_in(data.len()));
            }
            data.resize(whole, 0);
        }
        let frames = self.format.frames_in(data.len()) as u64;
        if self.format.tag == PCM && sample_size > 4 {
            // No codec takes more than 32 bits, and no ear misses the rest.
            let top = if self.layout.is_big_endian { 0 } else { sample_size - 4 };
            data =
                data.chunks_exact(sample_size).flat_map(|it| &it[top..top + 4]).copied().collect();
        }
        Some(Packet::new(0, Timestamp::ZERO, frames.into(), data))
    }
}
