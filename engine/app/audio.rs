//! Plays the sounds that ticks ask for, and the world's music.

use std::collections::VecDeque;
use std::sync::Arc;

use maudio::backend::Backend;
use maudio::context::ContextBuilder;
use maudio::data_source::sources::decoder::{Decoder, DecoderBuilder, Owned};
use maudio::engine::Engine;
use maudio::engine::engine_builder::EngineBuilder;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::terminal::say;
use crate::assets::Bytes;
use crate::events::{Cue, Event};
use crate::scene::Sound;
use crate::schema::Text;
use crate::world::World;

/// Sound effects at once. One more cuts off the oldest.
pub const MAX_VOICES: usize = 32;
const MUSIC_FADE_MILLIS: u64 = 400;
/// How far to one side a sound at the screen's edge is heard.
const WIDEST_PAN: f32 = 0.5;
/// Leaves room for many voices to add up.
const MASTER_VOLUME: f32 = 0.7;
/// Every real one. Left to itself, miniaudio would settle for its null device and say nothing.
const BACKENDS: [Backend; 10] = [
    Backend::Wasapi,
    Backend::DSound,
    Backend::WinMm,
    Backend::CoreAudio,
    Backend::Sndio,
    Backend::Audio4,
    Backend::Oss,
    Backend::PulseAudio,
    Backend::Alsa,
    Backend::Jack,
];

struct Voice {
    // The sound reads from the decoder on the audio thread, so it must be dropped first.
    sound: maudio::sound::Sound,
    _decoder: Decoder<f32, Owned>,
    name: Text,
    file: Bytes,
}

pub struct Audio {
    /// Oldest first.
    voices: VecDeque<Voice>,
    music: Option<Voice>,
    fading_music: Option<Voice>,
    is_paused: bool,
    pitches: Pcg32,
    engine: Option<Engine>,
}

impl Audio {
    /// On the system's device. With none it is silent, and says so.
    pub fn open() -> Self {
        // With no sound card, ALSA prints pages of complaints before it gives up.
        let has_card = std::path::Path::new("/dev/snd").exists();
        let backends = BACKENDS.into_iter().filter(|it| has_card || !matches!(it, Backend::Alsa));
        let context = ContextBuilder::new().preferred_backends(backends).build();
        let engine = context.and_then(|context| EngineBuilder::new().context(&context).build());
        if engine.is_err() {
            say("no audio device: the game runs silent");
        }
        Self::with(engine.ok())
    }

    /// `None` is silent.
    pub fn with(engine: Option<Engine>) -> Self {
        let engine = engine.filter(|engine| engine.set_volume(MASTER_VOLUME).is_ok());
        let (voices, pitches) = (VecDeque::new(), Pcg32::seed_from_u64(0));
        Self { voices, music: None, fading_music: None, is_paused: false, pitches, engine }
    }

    /// Takes in a tick that has just run. A sound starts once, however often the tick asks for it.
    pub fn observe(&mut self, world: &World, events: &[Event]) {
        self.voices.retain(|voice| !voice.sound.ended());
        let (scene, view) = (&world.scene, world.view());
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
        if std::mem::replace(&mut self.is_paused, is_paused) != is_paused
            && let Some(Voice { sound, .. }) = &self.music
        {
            // Neither can fail on a sound that exists.
            let _ = if is_paused { sound.stop_sound() } else { sound.play_sound() };
        }
    }

    /// Ends everything, as for a restart.
    pub fn stop(&mut self) {
        self.voices.clear();
        (self.music, self.fading_music) = (None, None);
    }

    fn voice(&self, world: &World, name: &Text, sound: &Sound) -> Option<Voice> {
        let (engine, file) = (self.engine.as_ref()?, world.scene.media.sounds.get(&sound.file)?);
        let decoder = DecoderBuilder::new_f32().copy_memory(file.clone()).ok()?;
        let sound = engine.new_sound_from_source(&decoder).ok()?;
        sound.set_spatialization(false);
        Some(Voice { sound, _decoder: decoder, name: name.clone(), file: file.clone() })
    }

    fn play(&mut self, world: &World, name: &Text, sound: &Sound, manner: [f32; 3]) -> Option<()> {
        let [volume, pitch, side] =
            Some(manner).filter(|all| all.iter().all(|it| it.is_finite()))?;
        let voice = self.voice(world, name, sound)?;
        let is_copy = |voice: &Voice| voice.name == *name;
        if self.voices.iter().filter(|voice| is_copy(voice)).count() >= sound.voices as usize {
            self.voices.remove(self.voices.iter().position(is_copy)?);
        } else if self.voices.len() >= MAX_VOICES {
            self.voices.pop_front();
        }
        let variation = 1.0 + sound.vary * (2.0 * self.pitches.random::<f32>() - 1.0);
        voice.sound.set_volume((volume * sound.volume).clamp(0.0, 4.0));
        voice.sound.set_pitch((pitch * variation).clamp(0.1, 8.0));
        voice.sound.set_pan(side.clamp(-1.0, 1.0) * WIDEST_PAN);
        voice.sound.play_sound().ok()?;
        self.voices.push_back(voice);
        Some(())
    }

    /// Music goes on through reloads and from scene to scene, unless its file has changed.
    fn follow_music(&mut self, world: &World) {
        let wanted = world.music().and_then(|name| world.scene.settings.sounds.get_key_value(name));
        let file = wanted.and_then(|(_, sound)| world.scene.media.sounds.get(&sound.file));
        match (&mut self.music, file) {
            (Some(playing), Some(file)) if Arc::ptr_eq(&playing.file, file) => {}
            (Some(playing), Some(file)) if playing.file == *file => playing.file = file.clone(),
            (None, None) => {}
            _ => {
                let next = wanted.and_then(|(name, sound)| self.voice(world, name, sound));
                if let Some(old) = std::mem::replace(&mut self.music, next) {
                    let _ = old.sound.stop_with_fade_millis(MUSIC_FADE_MILLIS);
                    self.fading_music = Some(old);
                }
            }
        }
        if let (Some(Voice { sound: playing, .. }), Some((_, sound))) = (&self.music, wanted) {
            playing.set_volume(sound.volume);
            if !playing.looping() {
                playing.set_looping(true);
                let _ = (!self.is_paused).then(|| playing.play_sound());
            }
        }
    }
}
