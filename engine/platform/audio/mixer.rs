//! Adds up the music and the sound effects. It knows no device and no clock.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, Weak};

use super::fade::Fade;
use super::stream::Stream;
use super::voice::Voice;
use crate::assets::Bytes;
use crate::assets::sound::Stereo;
use crate::platform::sync::lock;
use crate::scene::LoopPoints;
use crate::schema::Text;

/// Sound effects at once. One more cuts off the oldest.
pub const MAX_VOICES: usize = 32;
/// How long old music takes to go when no fade is asked for.
const MUSIC_FADE_SECONDS: f32 = 0.4;
/// Pieces of music that fade out at once. One more cuts off the oldest.
const MAX_OLD_MUSIC: usize = 2;
/// Just long enough that a sound which is cut off does not click.
const CUT_SECONDS: f32 = 0.004;
/// Leaves room for many voices to add up.
const MASTER_VOLUME: f32 = 0.7;

pub(super) struct Effect {
    pub name: Text,
    pub file: Bytes,
    /// How many of this name can sound at once.
    pub voices: usize,
    pub volume: f32,
    pub pitch: f32,
    /// From -1, the left, to 1.
    pub pan: f32,
}

#[derive(Clone)]
pub(super) struct Music {
    /// The music starts over when this is at another address.
    pub file: Bytes,
    pub volume: f32,
    pub points: LoopPoints,
}

/// What the game wants heard. It stays small however long no mixer looks at it.
#[derive(Default)]
pub(super) struct Requests {
    pub music: Option<Music>,
    /// The seconds over which a change of `music` is made, if it is faded.
    pub music_fade: Option<f32>,
    pub is_paused: bool,
    /// The player's, for music and for effects. Both are 1 until they are set.
    pub volumes: Option<[f32; 2]>,
    effects: VecDeque<Effect>,
    stops_all: bool,
}

impl Requests {
    pub fn play(&mut self, effect: Effect) {
        if self.effects.len() == MAX_VOICES {
            self.effects.pop_front();
        }
        self.effects.push_back(effect);
    }

    pub fn stop(&mut self) {
        *self = Self { stops_all: true, music: None, ..self.lasting() };
    }

    /// Takes what happens once, and leaves what lasts.
    fn take(&mut self) -> Self {
        let lasting = self.lasting();
        std::mem::replace(self, lasting)
    }

    fn lasting(&self) -> Self {
        let Self { music_fade, is_paused, volumes, .. } = *self;
        Self { music: self.music.clone(), music_fade, is_paused, volumes, ..Self::default() }
    }
}

pub struct Mixer {
    requests: Weak<Mutex<Requests>>,
    /// With their names, oldest first.
    effects: VecDeque<(Text, Voice)>,
    music_file: Option<Bytes>,
    music: Option<Voice>,
    /// Music that is fading out, oldest first.
    old_music: Vec<Voice>,
    /// Effects that have had to make room.
    cut_off: Vec<Voice>,
}

impl Mixer {
    pub(super) fn new(requests: Weak<Mutex<Requests>>) -> Self {
        let (effects, old_music, cut_off) = Default::default();
        Self { requests, effects, music_file: None, music: None, old_music, cut_off }
    }

    /// Whether its `Audio` has been dropped.
    pub fn is_closed(&self) -> bool {
        self.requests.strong_count() == 0
    }

    /// Forgets the effects that were asked for while no device played, which would all come at once.
    pub(super) fn drop_effects(&mut self) {
        self.effects.clear();
        if let Some(requests) = self.requests.upgrade() {
            lock(&requests).effects.clear();
        }
    }

    /// Writes the next frames, for a device that plays `rate` of them a second.
    pub fn fill(&mut self, frames: &mut [Stereo], rate: u32) {
        frames.fill([0.0; 2]);
        let Some(requests) = self.requests.upgrade().map(|shared| lock(&shared).take()) else {
            return;
        };
        if requests.stops_all {
            *self = Self::new(self.requests.clone());
        }
        requests.effects.into_iter().for_each(|effect| self.start(effect));
        self.follow(requests.music, requests.music_fade, requests.is_paused);
        let [music, effects] = requests.volumes.unwrap_or([1.0; 2]);
        if !requests.is_paused {
            self.music.take_if(|voice| !voice.add_to(frames, rate, music));
            self.old_music.retain_mut(|voice| voice.add_to(frames, rate, music));
        }
        self.effects.retain_mut(|(_, voice)| voice.add_to(frames, rate, effects));
        self.cut_off.retain_mut(|voice| voice.add_to(frames, rate, effects));
        for sample in frames.as_flattened_mut() {
            *sample = (*sample * MASTER_VOLUME).clamp(-1.0, 1.0);
        }
    }

    fn start(&mut self, effect: Effect) {
        let Some(stream) = Stream::open(&effect.file) else { return };
        let is_copy = |(name, _): &(Text, Voice)| *name == effect.name;
        let oldest = match self.effects.iter().filter(|it| is_copy(it)).count() >= effect.voices {
            true => self.effects.iter().position(is_copy),
            false => (self.effects.len() >= MAX_VOICES).then_some(0),
        };
        let cut_off = oldest.and_then(|index| self.effects.remove(index));
        self.cut_off.extend(cut_off.map(|(_, voice)| voice.fading_out(CUT_SECONDS, false)));
        let voice = Voice::new(stream, effect.volume, effect.pitch, effect.pan);
        self.effects.push_back((effect.name, voice));
    }

    fn follow(&mut self, wanted: Option<Music>, fade: Option<f32>, is_paused: bool) {
        let file = wanted.as_ref().map(|music| &music.file);
        if file.map(Arc::as_ptr) != self.music_file.as_ref().map(Arc::as_ptr) {
            self.music_file = file.cloned();
            let next = file.and_then(Stream::open).map(|it| Voice::new(it, 1.0, 1.0, 0.0));
            let old = std::mem::replace(&mut self.music, next).filter(|_| !is_paused);
            let fade = fade.map(|seconds| seconds.max(CUT_SECONDS));
            let is_across = fade.is_some() && old.is_some() && self.music.is_some();
            if let (Some(voice), Some(seconds)) = (&mut self.music, fade) {
                voice.fade = Fade::rising(seconds, is_across);
            }
            let seconds = fade.unwrap_or(MUSIC_FADE_SECONDS);
            self.old_music.extend(old.map(|voice| voice.fading_out(seconds, is_across)));
            // Music that is changed on every tick must not pile up.
            for voice in self.old_music.iter_mut().rev().skip(MAX_OLD_MUSIC) {
                voice.fade = voice.fade.falling(CUT_SECONDS, false);
            }
        }
        if let (Some(voice), Some(music)) = (&mut self.music, wanted) {
            voice.volume = music.volume;
            voice.stream.set_loop(music.points);
        }
    }
}
