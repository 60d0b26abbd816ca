//! Sound files as stereo frames, decoded a packet at a time. No device is opened.

mod downmix;
mod ogg;
mod unsupported;
mod wav;

use std::io::Cursor;
use std::ops::RangeInclusive;

use symphonia::core::codecs::audio::well_known::CODEC_ID_MP3;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::formats::FormatReader;
use symphonia::core::io::{MediaSource, MediaSourceStream, ReadOnlySource};
use symphonia::core::packet::Packet;
use symphonia::default::{get_codecs, get_probe};

use super::Bytes;
use crate::diagnostics::panics::catch_quietly;
use ogg::MendedOgg;
use wav::Wav;

/// A sample for the left ear and one for the right, from -1 to 1.
pub type Stereo = [f32; 2];

/// Samples a second. The upper limit bounds the work that one second of a sound can take.
const RATES: RangeInclusive<u32> = 1..=768_000;
/// A sound ends where this many packets in a row give no samples.
const MAX_EMPTY_PACKETS: usize = 256;

/// `Err` is a message to follow the file's name. Only the start of the file is decoded.
pub fn check(bytes: &Bytes) -> Result<(), String> {
    match Decoder::open(bytes)?.read(&mut Vec::new()) {
        true => Ok(()),
        false => Err("the sound has no samples".into()),
    }
}

enum Packets {
    Wav(Wav),
    /// A file, and the id of its track that is played.
    Track(Box<dyn FormatReader>, u32),
}

pub struct Decoder {
    packets: Packets,
    codec: Box<dyn AudioDecoder>,
    rate: u32,
    /// The last packet's samples, with all their channels.
    samples: Vec<f32>,
}

impl Decoder {
    /// `Err` is a message to follow the file's name.
    pub fn open(bytes: &Bytes) -> Result<Self, String> {
        // symphonia panics on some damaged Vorbis headers.
        let opened = catch_quietly(|| Self::find_sound(bytes));
        let (packets, codec) = opened.unwrap_or_else(|| Err(damaged("it cannot be decoded")))?;
        let rate = codec.codec_params().sample_rate.unwrap_or(0);
        if !RATES.contains(&rate) {
            let (least, most) = RATES.into_inner();
            return Err(format!("the sound has {rate} samples a second, not {least} to {most}"));
        }
        Ok(Self { packets, codec, rate, samples: Vec::new() })
    }

    fn find_sound(bytes: &Bytes) -> Result<(Packets, Box<dyn AudioDecoder>), String> {
        if let Some((wav, parameters)) = Wav::open(bytes)? {
            return Ok((Packets::Wav(wav), codec_for(&parameters).map_err(damaged)?));
        }
        // Asked first, since the probe would find the start of an MP3 in almost any bytes.
        unsupported::refuse(bytes)?;
        let source: Box<dyn MediaSource> = if bytes.starts_with(b"OggS") {
            Box::new(ReadOnlySource::new(MendedOgg::new(bytes.clone())))
        } else {
            Box::new(Cursor::new(bytes.clone()))
        };
        let stream = MediaSourceStream::new(source, Default::default());
        let (hint, format, metadata) = Default::default();
        let is_known =
            [&b"OggS"[..], b"fLaC", b"FORM", b"ID3"].iter().any(|it| bytes.starts_with(it));
        let found = get_probe().probe(&hint, stream, format, metadata).and_then(|file| {
            let (track, codec) = first_sound(&*file)?;
            Ok((Packets::Track(file, track), codec))
        });
        found.map_err(|why| match is_known {
            true => damaged(why),
            false => "the file is not a WAV or Ogg Vorbis sound, nor FLAC, MP3 or AIFF".into(),
        })
    }

    /// Samples a second, of the frames that were last read.
    pub fn rate(&self) -> u32 {
        self.rate
    }

    /// Adds at least one frame, or says that the sound has ended. Damaged packets are left out.
    pub fn read(&mut self, frames: &mut Vec<Stereo>) -> bool {
        let before = frames.len();
        for _ in 0..MAX_EMPTY_PACKETS {
            match catch_quietly(|| self.read_packet(frames)).flatten() {
                Some(()) if frames.len() > before => return true,
                Some(()) => {}
                None => break,
            }
        }
        false
    }

    /// How many frames are left. Compressed packets are counted without being decoded.
    pub fn length(mut self) -> u64 {
        let (mut length, mut frames) = (0_u64, Vec::new());
        if matches!(self.packets, Packets::Wav(_)) {
            while self.read(&mut frames) {
                length += frames.drain(..).len() as u64;
            }
        } else {
            // symphonia leaves what is trimmed in an MP3 packet's duration, and in no other's.
            let is_mp3 = self.codec.codec_params().codec == CODEC_ID_MP3;
            while let Some(packet) = catch_quietly(|| self.next_packet()).flatten() {
                let trimmed = packet.trim_start.get().saturating_add(packet.trim_end.get());
                let kept = packet.dur.get().saturating_sub(if is_mp3 { trimmed } else { 0 });
                length = length.saturating_add(kept);
            }
        }
        length
    }

    /// `None` at the end.
    fn read_packet(&mut self, frames: &mut Vec<Stereo>) -> Option<()> {
        let packet = self.next_packet()?;
        if let Ok(decoded) = self.codec.decode(&packet) {
            self.rate = Some(decoded.spec().rate()).filter(|rate| RATES.contains(rate))?;
            decoded.copy_to_vec_interleaved(&mut self.samples);
            if let Packets::Wav(wav) = &mut self.packets {
                let kept = decoded.frames().min(wav.frames_left);
                wav.frames_left -= kept;
                self.samples.truncate(kept * decoded.num_planes());
            }
            downmix::to_stereo(&self.samples, decoded.spec().channels(), frames);
        }
        Some(())
    }

    fn next_packet(&mut self) -> Option<Packet> {
        let (file, track) = match &mut self.packets {
            Packets::Wav(wav) => return wav.next_packet(),
            Packets::Track(file, track) => (file, track),
        };
        loop {
            match file.next_packet() {
                Ok(Some(packet)) if packet.track_id == *track => return Some(packet),
                Ok(Some(_)) => {}
                // Ogg files may be joined end to end.
                Err(Error::ResetRequired) => (*track, self.codec) = first_sound(&**file).ok()?,
                Ok(None) | Err(_) => return None,
            }
        }
    }
}

fn codec_for(parameters: &AudioCodecParameters) -> Result<Box<dyn AudioDecoder>, Error> {
    get_codecs().make_audio_decoder(parameters, &Default::default())
}

/// A cover is a track too, and may come first.
fn first_sound(file: &dyn FormatReader) -> Result<(u32, Box<dyn AudioDecoder>), Error> {
    let mut found = Err(Error::Unsupported("no track is a sound"));
    for track in file.tracks() {
        if let Some(parameters) = track.codec_params.as_ref().and_then(|any| any.audio()) {
            found = found.or_else(|_| Ok((track.id, codec_for(parameters)?)));
        }
    }
    found
}

fn damaged(why: impl std::fmt::Display) -> String {
    format!("the sound is damaged or cut short ({why}); export it again")
}
