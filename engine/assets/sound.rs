//! Whether a file is a sound that can be played. No device is opened.

use maudio::data_source::sources::decoder::{DecoderBuilder, DecoderOps};

/// `Err` is a message to follow the file's name.
pub fn check(bytes: &[u8]) -> Result<(), String> {
    let mut decoder = (DecoderBuilder::new_f32().from_memory(bytes))
        .map_err(|_| "the file is not a WAV or Ogg Vorbis sound")?;
    match decoder.read_pcm_frames(1) {
        Ok(first) if first.frames() > 0 => Ok(()),
        _ => Err("the sound has no samples".into()),
    }
}
