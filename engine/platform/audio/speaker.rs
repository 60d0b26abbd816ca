//! Feeds a mixer to a web page, a little ahead of what is heard.

use super::Mixer;
use crate::assets::sound::Stereo;
use crate::platform::browser;

pub struct Speaker {
    mixer: Mixer,
    frames: Vec<Stereo>,
}

impl Speaker {
    pub fn new(mixer: Mixer) -> Self {
        Self { mixer, frames: Vec::new() }
    }

    /// `wanted` is a number of frames and their rate, or `None` while the browser allows no sound.
    pub fn feed(&mut self, wanted: Option<(usize, u32)>) {
        let Some((count, rate)) = wanted else { return self.mixer.drop_effects() };
        if count > 0 {
            self.frames.resize(count, [0.0; 2]);
            self.mixer.fill(&mut self.frames, rate);
            // Sound that the browser refuses is only not heard.
            let _ = browser::call(c"play", "", bytemuck::cast_slice(&self.frames));
        }
    }
}
