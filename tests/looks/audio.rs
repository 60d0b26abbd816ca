//! Sound, read from a mixer that has no device.

#![allow(clippy::disallowed_methods, reason = "a sound enters no hash")]

use volley::internals::platform::audio::{Audio, MAX_VOICES, Mixer};

use super::*;
use crate::support::{assert_contains, assert_near};

/// What a level of 1 in a file comes out as.
pub const GAIN: f64 = 0.7;

pub struct Heard {
    pub game: Game,
    pub audio: Audio,
    mixer: Mixer,
}

impl Heard {
    /// `a.wav` holds a level of 0.01 for two seconds, and `short.wav` for a tenth of one.
    fn new(settings: &str, script: &str) -> Self {
        let (long, short) = (wav(0.01, 16_000), wav(0.01, 800));
        let files: [(&str, &[u8]); 4] = [
            ("a.wav", &long),
            ("short.wav", &short),
            ("a.ogg", TONE),
            ("a.lua", script.as_bytes()),
        ];
        let game = start(&scene(&format!("script: \"a.lua\", {settings}")), &files).unwrap();
        let audio = Audio::default();
        Self { game, mixer: audio.mixer(), audio }
    }

    /// With this file as its music.
    fn music(file: &[u8]) -> Self {
        Self::started(r#"music: "m", sounds: {"m": (file: "m.wav")}"#, &[("m.wav", file)])
    }

    /// After its first tick.
    #[track_caller]
    pub fn started(settings: &str, files: &[(&str, &[u8])]) -> Self {
        let (game, audio) = (start(&scene(settings), files).unwrap(), Audio::default());
        let mut heard = Self { game, mixer: audio.mixer(), audio };
        heard.tick();
        heard
    }

    #[track_caller]
    pub fn tick(&mut self) {
        let events = std::mem::take(&mut self.game.run(1).events);
        self.audio.observe(&self.game.sim.world(), &events);
    }

    /// The left side's next samples, asked for in uneven blocks.
    pub fn left(&mut self, count: usize, rate: u32) -> Vec<f32> {
        let mut frames = vec![[0.0; 2]; count];
        frames.chunks_mut(331).for_each(|block| self.mixer.fill(block, rate));
        frames.iter().map(|[left, _]| *left).collect()
    }

    /// Runs ticks, and gives the peak on each side during the last, as a level in a file.
    #[track_caller]
    fn sides(&mut self, ticks: u32) -> [f64; 2] {
        let mut samples = [[0.0; 2]; 800];
        for _ in 0..ticks {
            self.tick();
            self.mixer.fill(&mut samples, 48_000);
        }
        let peak = |side: usize| samples.iter().fold(0.0, |a: f32, b| a.max(b[side].abs()));
        [0, 1].map(|side| f64::from(peak(side)) / GAIN)
    }

    #[track_caller]
    fn expect(&mut self, ticks: u32, level: f64) -> &mut Self {
        assert_near(self.sides(ticks)[0], level, 0.0005 + level / 30.0);
        self
    }
}

#[test]
fn a_sound_plays_once_a_tick_at_its_volume_and_ends() {
    let script = "return { run = function() wait(0.05)
        for _ = 1, 3 do play_sound('s', { volume = 2 }) end end }";
    let sounds = r#"sounds: {"s": (file: "short.wav", volume: 3)}"#;
    Heard::new(sounds, &script.replace("= 2", "= 0.5"))
        .expect(3, 0.0)
        .expect(3, 0.015)
        .expect(9, 0.0);
    Heard::new(sounds, &script.replace("volume = 2", "pitch = 0.5")).expect(13, 0.03);
}

#[test]
fn an_effect_plays_the_sound_of_its_name_toward_its_side() {
    let script = "return { run = function() play_effect('explosion', { x = 100 }) end }";
    let [left, right] = Heard::new(r#"sounds: {"explosion": (file: "a.ogg")}"#, script).sides(3);
    assert!(left > 0.1 && right > 1.5 * left, "{left} {right}");
}

#[test]
fn voices_are_capped_for_each_sound_and_in_all() {
    let script = "return { update = function() if scene.tick < 40 then play_sound('a'); play_sound('b') end end }";
    let sounds = |voices: u32| {
        let sound = format!(r#"(file: "a.wav", voices: {voices})"#);
        format!(r#"sounds: {{"a": {sound}, "b": {sound}}}"#)
    };
    Heard::new(&sounds(3), script).expect(43, 0.06);
    Heard::new(&sounds(32), script).expect(43, 0.01 * MAX_VOICES as f64);
}

#[test]
fn music_loops_pauses_changes_on_a_save_and_stops() {
    let settings = r#"music: "m", sounds: {"m": (file: "short.wav")}"#;
    let mut heard = Heard::new(settings, "return {}");
    heard.expect(30, 0.01).audio.set_paused(true);
    heard.expect(3, 0.0).audio.set_paused(false);
    heard.expect(3, 0.01).game.save("short.wav", wav(0.05, 800));
    heard.expect(40, 0.05).game.save("a.lua", "return { run = function() play_music(nil) end }");
    heard.expect(40, 0.0);
}

/// A saw whose teeth do not divide it evenly, so that a sample lost or added at the seam shows.
pub fn saw(samples: usize) -> Vec<i16> {
    (0..samples).map(|at| (at % 997) as i16 * 16 + 5).collect()
}

#[test]
fn music_loops_to_the_exact_sample() {
    // The longer ones are decoded again on each pass, and the shorter are kept.
    for length in [1, 1000, 1024, 65_536, 66_560, 70_001] {
        let samples = saw(length);
        let heard = Heard::music(&wav_of(&samples)).left(2 * length + 50, 8000);
        let expected = samples.iter().cycle().map(|it| f32::from(*it) / 32768.0 * GAIN as f32);
        assert_eq!(heard.iter().zip(expected).position(|(a, b)| *a != b), None, "{length}");
    }
}

#[test]
fn an_ogg_loops_at_the_length_that_it_declares() {
    let last_page = TONE.windows(4).rposition(|four| four == b"OggS").unwrap();
    let length = u64::from_le_bytes(*TONE[last_page + 6..].first_chunk().unwrap()) as usize;
    let heard = Heard::music(TONE).left(3 * length, 8000);
    assert!(heard.iter().any(|sample| *sample > 0.05));
    assert!(heard[..2 * length] == heard[length..]);
}

#[test]
fn a_loop_has_no_seam_at_another_sample_rate() {
    let angle = |at: usize, period: f64| at as f64 / period * std::f64::consts::TAU;
    let sine: Vec<i16> = (0..400).map(|at| (angle(at, 80.0).cos() * 16384.0) as i16).collect();
    let heard = Heard::music(&wav_of(&sine)).left(22_050, 44_100);
    for (at, sample) in heard.iter().enumerate().skip(6) {
        assert_near(f64::from(*sample), angle(at, 441.0).cos() * 0.5 * GAIN, 0.0005);
    }
}

#[test]
fn music_keeps_its_place_through_a_pause_and_a_save_but_not_a_restart() {
    let file = wav_of(&saw(900));
    let (whole, mut heard) = (Heard::music(&file).left(300, 8000), Heard::music(&file));
    assert_eq!(heard.left(100, 8000), whole[..100]);
    heard.audio.set_paused(true);
    assert_eq!(heard.left(100, 8000), [0.0; 100]);
    heard.audio.set_paused(false);
    let louder = r#"music: "new", sounds: {"new": (file: "copy.wav", volume: 2)}"#;
    heard.game.save("copy.wav", &file).save("main.ron", scene(louder));
    heard.tick();
    let doubled: Vec<f32> = whole.iter().map(|sample| 2.0 * sample).collect();
    assert_eq!(heard.left(100, 8000), doubled[100..200]);
    heard.audio.stop();
    heard.tick();
    assert_eq!(heard.left(100, 8000), doubled[..100]);
}

#[test]
fn sounds_that_no_device_has_taken_do_not_pile_up() {
    let script = "return { update = function() if scene.tick < 200 then
        play_sound(scene.tick < 100 and 'old' or 'new') end end }";
    let sounds = r#"sounds: {"old": (file: "a.wav"), "new": (file: "a.wav", voices: 1)}"#;
    let mut heard = Heard::new(sounds, script);
    (0..200).for_each(|_| heard.tick());
    heard.expect(2, 0.01);
}

#[test]
fn a_file_that_is_no_sound_is_a_fault_with_a_line() {
    let settings = scene("sounds: {\n\"s\": (file: \"s.wav\")}");
    for bytes in [&b"words"[..], &[], &wav(0.1, 0), &TONE[..100]] {
        let faults = start(&settings, &[("s.wav", bytes)]).err().unwrap();
        assert_contains(&faults[0].message, "`scenes/s.wav`: the ");
        assert_eq!(faults[0].line, 3);
    }
}

#[test]
fn music_and_effects_each_have_the_players_volume() {
    let settings = r#"music: "m", sounds: {"m": (file: "a.wav", volume: 4), "s": (file: "a.wav")}"#;
    let mut heard = Heard::new(settings, "return { run = function() play_sound('s') end }");
    heard.expect(3, 0.05).audio.set_volumes(0.5, 1.0);
    heard.expect(2, 0.03).audio.set_volumes(0.0, 0.5);
    heard.expect(2, 0.005).audio.set_volumes(7.0, f32::NAN);
    heard.expect(2, 0.04).audio.set_volumes(0.25, 1.0);
    heard.audio.stop();
    heard.expect(2, 0.01);
}
