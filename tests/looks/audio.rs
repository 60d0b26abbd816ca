//! Sound, read from a mixer that has no device.

use maudio::audio::sample_rate::SampleRate;
use maudio::engine::EngineReader;
use maudio::engine::engine_builder::EngineBuilder;
use volley::internals::app::audio::{Audio, MAX_VOICES};

use super::*;
use crate::support::{assert_contains, assert_near};

/// What a level of 1 in a file comes out as.
const GAIN: f64 = 0.7;

struct Heard {
    game: Game,
    audio: Audio,
    mixer: EngineReader,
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
        let engine = EngineBuilder::new().no_device(2, SampleRate::Sr48000).build().unwrap();
        Self { game, mixer: engine.try_acquire_reader().unwrap(), audio: Audio::with(Some(engine)) }
    }

    /// Runs ticks, and gives the peak on each side during the last, as a level in a file.
    #[track_caller]
    fn sides(&mut self, ticks: u32) -> [f64; 2] {
        let mut samples = [0.0; 1600];
        for _ in 0..ticks {
            let events = std::mem::take(&mut self.game.run(1).events);
            self.audio.observe(&self.game.sim.world(), &events);
            samples.fill(0.0);
            self.mixer.read_pcm_frames_into(&mut samples).unwrap();
        }
        let peak =
            |side| samples.iter().skip(side).step_by(2).fold(0.0, |a: f32, b| a.max(b.abs()));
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

#[test]
fn a_file_that_is_no_sound_is_a_fault_with_a_line() {
    let settings = scene("sounds: {\n\"s\": (file: \"s.wav\")}");
    for bytes in [&b"words"[..], &[], &wav(0.1, 0), &TONE[..100]] {
        let faults = start(&settings, &[("s.wav", bytes)]).err().unwrap();
        assert_contains(&faults[0].message, "`scenes/s.wav`: the ");
        assert_eq!(faults[0].line, 3);
    }
}
