//! Loop points and fades.

#![allow(clippy::disallowed_methods, reason = "a sound enters no hash")]

use volley::internals::assets::sound::Decoder;
use volley::internals::platform::audio::Audio;

use super::audio::{GAIN, Heard, saw};
use super::sound_files::{decode, ffmpeg, sources};
use super::*;
use crate::support::{Folder, assert_contains, assert_near};

fn looping(points: &str) -> String {
    format!("music: \"m\", sounds: {{\n\"m\": (file: \"m\", {points})}}")
}

/// As the manual says to write them.
fn points(start: usize, end: usize, rate: u32) -> String {
    let [start, end] = [start, end].map(|samples| samples as f64 / f64::from(rate));
    format!("loop_start: {start:.6}, loop_end: {end:.6}")
}

/// The file's samples at these places must come next.
#[track_caller]
fn expect(heard: &mut Heard, file: &[u8], places: impl Iterator<Item = usize>, what: &str) {
    let (frames, rate) = (decode(file), Decoder::open(&file.into()).unwrap().rate());
    let expected = Vec::from_iter(places.map(|at| frames[at][0] * GAIN as f32));
    let heard = heard.left(expected.len(), rate);
    assert_eq!(heard.iter().zip(expected).position(|(a, b)| *a != b), None, "{what}");
}

#[test]
fn an_intro_plays_once_and_the_loop_is_exact_to_the_sample() {
    let file = wav_of(&saw(80_000));
    // A long loop is decoded again on each pass, and a short one is kept.
    for (start, end) in [(1234, 5001), (0, 777), (4000, 4001), (79_000, 80_000), (9001, 79_003)] {
        let mut heard = Heard::started(&looping(&points(start, end, 8000)), &[("m", &file)]);
        let places = (0..start).chain((start..end).cycle().take(3 * (end - start) + 9));
        expect(&mut heard, &file, places, &format!("{start} to {end}"));
    }
    let mut heard = Heard::started(&looping("loop_start: 9.5"), &[("m", &file)]);
    expect(&mut heard, &file, (0..80_000).chain(76_000..80_000).chain(76_000..76_100), "no end");
}

#[test]
fn every_format_and_rate_loops_exactly_up_to_its_last_sample() {
    let Some(folder) = sources() else { return };
    for how in [
        "-ar 44100 a.ogg",
        "-ar 96000 -af apad=pad_dur=0.01 a.ogg",
        "-ar 48000 a.flac",
        "-ar 44100 a.mp3",
        "-ar 22050 a.mp3",
        "-ar 11025 a.aiff",
        "-ar 32000 -c:a flac a.oga",
        "-ar 22050 -c:a adpcm_ima_wav a.wav",
    ] {
        let file = ffmpeg(&folder, &format!("-i in.wav {how}"));
        let (length, rate) = (decode(&file).len(), Decoder::open(&file[..].into()).unwrap().rate());
        let mut heard = Heard::started(&looping(&points(1235, length, rate)), &[("m", &file)]);
        expect(&mut heard, &file, (0..length).chain(1235..length).chain(1235..2000), how);
        let too_far = scene(&looping(&points(0, length + 1, rate)));
        let faults = start(&too_far, &[("m", &file)]).err().expect(how);
        assert_contains(&faults[0].message, &format!("({length} samples, at {rate} a second)"));
    }
}

#[test]
fn the_seam_does_not_click_at_the_devices_rate() {
    let wave = |at: usize, period: f64| (at as f64 / period * std::f64::consts::TAU).cos();
    let mut samples = Vec::from_iter((0..530).map(|at| (wave(at, 80.0) * 16384.0) as i16));
    samples.extend([i16::MIN; 50]);
    let file = wav_of(&samples);
    let mut heard = Heard::started(&looping(&points(130, 530, 8000)), &[("m", &file)]);
    for (at, sample) in heard.left(22_050, 44_100).iter().enumerate().skip(6) {
        assert_near(f64::from(*sample), wave(at, 441.0) * 0.5 * GAIN, 0.0005);
    }
}

#[test]
fn saved_points_move_the_loop_while_the_music_goes_on() {
    let file = wav_of(&saw(900));
    let mut heard = Heard::started(&looping(&points(100, 300, 8000)), &[("m", &file)]);
    expect(&mut heard, &file, (0..300).chain(100..150), "at first");
    let save = |heard: &mut Heard, start, end| {
        heard.game.save("main.ron", scene(&looping(&points(start, end, 8000))));
        heard.tick();
    };
    save(&mut heard, 500, 700);
    expect(&mut heard, &file, (150..700).chain(500..700).chain(500..600), "later");
    save(&mut heard, 10, 50);
    expect(&mut heard, &file, (600..700).chain(10..50).chain(10..50), "earlier");
}

#[test]
fn bad_points_are_faults_with_a_line() {
    for (points, message) in [
        ("loop_start: 1", "`loop_start` is 1 seconds, and must be before the end of `scenes/m`"),
        (
            "loop_end: 8000",
            "after the end of `scenes/m`, which is at 1.000000 seconds (8000 samples",
        ),
        ("loop_start: 0.5, loop_end: 0.25", "at least a sample after `loop_start`, which is 0.5"),
        ("loop_start: 0.5, loop_end: 0.50001", "at least a sample after"),
        ("loop_end: 0", "at least a sample after"),
        ("loop_start: -1", "0 or more"),
    ] {
        let faults = start(&scene(&looping(points)), &[("m", &wav(0.1, 8000))]).err().unwrap();
        assert_contains(&faults[0].message, message);
        assert_eq!((faults.len(), faults[0].line), (1, 3));
    }
}

/// The music is `high`, a level of 0.5. `low` is one of -0.25.
fn fading(script: &str) -> Heard {
    let settings =
        r#"script: "a.lua", music: "high", sounds: {"high": (file: "h"), "low": (file: "l")}"#;
    let (high, low) = (wav(0.5, 100), wav(-0.25, 100));
    Heard::started(settings, &[("h", &high), ("l", &low), ("a.lua", script.as_bytes())])
}

/// Listens for so many eighths of a second. `level` is given the share of them that has passed.
#[track_caller]
fn expect_curve(heard: &mut Heard, eighths: usize, level: impl Fn(f64) -> f64) {
    for (at, sample) in heard.left(1000 * eighths, 8000).into_iter().enumerate() {
        assert_near(f64::from(sample) / GAIN, level(at as f64 / 1000.0 / eighths as f64), 0.001);
    }
}

#[test]
fn music_fades_in_across_and_out_and_a_pause_holds_a_fade() {
    let mut heard = fading(
        "return { run = function() fade_music('high', 1); wait(0); fade_music('high', 9); wait(0)
            fade_music('low', 0.5); wait(0); fade_music(nil, 2) end }",
    );
    expect_curve(&mut heard, 8, |share| 0.5 * share);
    heard.tick();
    expect_curve(&mut heard, 1, |_| 0.5);
    heard.tick();
    expect_curve(&mut heard, 4, |share| 0.5 * (1.0 - share).sqrt() - 0.25 * share.sqrt());
    heard.tick();
    expect_curve(&mut heard, 8, |share| -0.25 + 0.125 * share);
    heard.audio.set_paused(true);
    expect_curve(&mut heard, 1, |_| 0.0);
    heard.audio.set_paused(false);
    expect_curve(&mut heard, 8, |share| -0.125 + 0.125 * share);
    expect_curve(&mut heard, 1, |_| 0.0);
}

#[test]
fn the_scenes_music_waits_for_the_first_tick() {
    let game = start(&scene(&looping("")), &[("m", &wav(0.5, 100))]).unwrap();
    let mut audio = Audio::default();
    let (mut mixer, mut frames) = (audio.mixer(), [[1.0; 2]; 9]);
    audio.observe(&game.sim.world(), &[]);
    mixer.fill(&mut frames, 8000);
    assert_eq!(frames, [[0.0; 2]; 9]);
}

#[test]
fn a_fade_that_is_interrupted_goes_on_from_where_it_is() {
    let mut heard = fading(
        "return { run = function() fade_music('high', 1); wait(0); fade_music(nil, 1) end }",
    );
    expect_curve(&mut heard, 4, |share| 0.25 * share);
    heard.tick();
    expect_curve(&mut heard, 8, |share| 0.25 * (1.0 - share));
}

#[test]
fn music_that_changes_on_every_tick_does_not_pile_up() {
    let mut heard = fading(
        "return { update = function()
            if scene.tick % 2 == 1 then play_music('low') else fade_music(nil, 600) end end }",
    );
    for _ in 0..39 {
        heard.left(133, 8000);
        heard.tick();
    }
    assert_near(f64::from(heard.left(133, 8000)[132]) / GAIN, -0.5, 0.005);
}

#[test]
fn the_manuals_examples_run() {
    let page = include_str!("../../docs/music.md");
    let files = [
        ("scenes/main.ron", blocks(page, "ron")[0]),
        ("scripts/stage.lua", blocks(page, "lua")[0]),
    ];
    let folder = Folder::with(&files);
    folder.write("scenes/stage.wav", wav(0.1, 32_000));
    folder.write("scenes/boss.wav", wav(0.1, 100));
    assert_eq!(folder.run("sim scenes/main.ron --ticks 600").ok().stderr, "");
}
