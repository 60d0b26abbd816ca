//! Plays the sounds that ticks ask for, and the world's music.
//!
//! The game's thread only leaves requests. The mixer decodes and mixes on the device's thread, so
//! neither a long file nor a device that hangs can hold up a tick.

#[cfg(not(target_os = "emscripten"))]
mod device;
mod fade;
mod mixer;
#[cfg(target_os = "emscripten")]
mod speaker;
mod stream;
mod voice;

use std::sync::{Arc, Mutex};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

#[cfg(feature = "internals")]
pub use mixer::MAX_VOICES;
pub use mixer::Mixer;
#[cfg(target_os = "emscripten")]
pub use speaker::Speaker;

use crate::assets::Bytes;
use crate::events::{Cue, Event};
use crate::platform::sync::lock;
use crate::scene::Sound;
use crate::schema::Text;
use crate::world::World;
use mixer::{Effect, Music, Requests};

/// How far to one side a sound at the screen's edge is heard.
const WIDEST_PAN: f32 = 0.5;

/// The default one is heard by nobody. Dropping it closes its device.
pub struct Audio {
    requests: Arc<Mutex<Requests>>,
    /// The newest copy of the music's file, so that most ticks compare only an address.
    music_file: Option<Bytes>,
    pitches: Pcg32,
}

impl Default for Audio {
    fn default() -> Self {
        Self { requests: Arc::default(), music_file: None, pitches: Pcg32::seed_from_u64(0) }
    }
}

impl Audio {
    /// On the system's device. It returns at once; with no device it is silent, and says so.
    #[cfg(not(target_os = "emscripten"))]
    pub fn open() -> Self {
        let audio = Self::default();
        device::start(audio.mixer());
        audio
    }

    /// What a device reads to hear this. Make only one.
    pub fn mixer(&self) -> Mixer {
        Mixer::new(Arc::downgrade(&self.requests))
    }

    /// Takes in a tick that has just run. A sound starts once, however often the tick asks for it.
    pub fn observe(&mut self, world: &World, events: &[Event]) {
        let (scene, view) = (world.scene(), world.view());
        let mut started = Vec::new();
        for event in events {
            let (found, volume, pitch, side) = match event {
                Event::Cue(Cue::Sound { name, volume, pitch }) => {
                    (scene.settings.sounds.get_key_value(name), *volume, *pitch, 0.0)
                }
                Event::Cue(Cue::Effect { name, position, .. }) => {
                    let side = 2.0 * (position.x - view.min.x) / view.size().x - 1.0;
                    (scene.sound_of(name), 1.0, 1.0, side)
                }
                _ => continue,
            };
            if let Some((name, sound)) = found.filter(|(name, _)| !started.contains(name)) {
                started.push(name);
                self.play(world, name, sound, [volume, pitch, side]);
            }
        }
        self.follow_music(world);
    }

    /// Pausing holds the music where it is, and lets effects ring out.
    pub fn set_paused(&mut self, is_paused: bool) {
        lock(&self.requests).is_paused = is_paused;
    }

    /// The player's own volumes, each from 0 to 1. They last through `stop`.
    pub fn set_volumes(&mut self, music: f32, effects: f32) {
        let share = |volume: f32| if volume > 0.0 { volume.min(1.0) } else { 0.0 };
        lock(&self.requests).volumes = Some([music, effects].map(share));
    }

    /// Ends everything, as for a restart.
    pub fn stop(&mut self) {
        lock(&self.requests).stop();
        self.music_file = None;
    }

    fn play(&mut self, world: &World, name: &Text, sound: &Sound, manner: [f32; 3]) -> Option<()> {
        let [volume, pitch, side] =
            Some(manner).filter(|all| all.iter().all(|it| it.is_finite()))?;
        let file = world.scene().media.sounds.get(&sound.file)?.clone();
        let variation = 1.0 + sound.vary * (2.0 * self.pitches.random::<f32>() - 1.0);
        lock(&self.requests).play(Effect {
            name: name.clone(),
            file,
            voices: sound.voices as usize,
            volume: (volume * sound.volume).clamp(0.0, 4.0),
            pitch: (pitch * variation).clamp(0.1, 8.0),
            pan: side.clamp(-1.0, 1.0) * WIDEST_PAN,
        });
        Some(())
    }

    /// Music goes on through reloads and from scene to scene, unless its file has changed.
    fn follow_music(&mut self, world: &World) {
        // It waits for the first tick, on which a script may ask for it to fade in.
        let name = world.music().filter(|_| world.clock().tick > 0);
        let sound = name.and_then(|name| world.scene().settings.sounds.get(name));
        let file = sound.and_then(|sound| world.scene().media.sounds.get(&sound.file));
        let goes_on = (self.music_file.as_ref().zip(file))
            .is_some_and(|(old, new)| Arc::ptr_eq(old, new) || old == new);
        self.music_file = file.cloned();
        let mut requests = lock(&self.requests);
        let playing = requests.music.take().filter(|_| goes_on);
        requests.music = sound.zip(file).map(|(sound, file)| Music {
            file: playing.map_or_else(|| file.clone(), |music| music.file),
            volume: sound.volume,
            points: sound.loop_points(),
        });
        // A guest has this number from a server.
        requests.music_fade = world.music_fade().filter(|seconds| seconds.is_finite());
    }
}
