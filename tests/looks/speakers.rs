//! Sound from the real window, as a sound server hears it, and the game when there is none.

use std::rc::Rc;

use volley::internals::assets::{Bytes, sound::Decoder};

use super::*;
use crate::support::{Desktop, Folder, Window, repository};

const SCENE: &str =
    r#"Scene(size: (100, 100), script: "a.lua", music: "hum", sounds: {"hum": (file: "hum.wav")})"#;
const SCRIPT: &str = "return { update = function()
    if input.pressed('bomb') then print('bomb') end
    if scene.tick % 10 == 0 then play_sound('hum', { volume = 0 }) end
end }";

/// A game whose music holds a level of 0.5.
fn humming(desktop: &Rc<Desktop>, environment: &[(&str, &str)]) -> Window {
    let folder = Folder::with(&[("scenes/main.ron", SCENE), ("scripts/a.lua", SCRIPT)]);
    folder.write("scenes/hum.wav", wav(0.5, 8000));
    desktop.open(folder, "run scenes/main.ron", environment)
}

#[track_caller]
fn expect_hum(window: &Window) {
    let is_hum = |frame: &[f32; 2]| frame.iter().all(|side| (side - 0.35).abs() < 0.002);
    window.until("the music is heard", |it| it.desktop.listen(4800).iter().all(is_hum));
}

/// The game must have said just this, must still answer a key, and must end well.
#[track_caller]
fn expect_play_after(window: Window, notice: &str) {
    window.until_said(notice);
    window.xdotool("key c");
    window.until_said("bomb");
    assert_eq!(window.stderr(), format!("{notice}bomb\n"));
    window.close();
}

/// How like a tune the best-matching stretch of a recording is, from 0 to 1.
fn likeness(heard: &[f32], tune: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    let energy = dot(tune, tune);
    let at = |stretch: &[f32]| dot(stretch, tune) / (dot(stretch, stretch) * energy).sqrt();
    heard.windows(tune.len()).map(at).fold(0.0, f32::max)
}

#[test]
fn the_demos_music_is_heard() {
    let file: Bytes = std::fs::read(repository().join("scenes/demo/flight.ogg")).unwrap().into();
    let (mut decoder, mut tune) = (Decoder::open(&file).unwrap(), Vec::new());
    while decoder.read(&mut tune) {}
    // Both are averaged down to 150 samples a second, which keeps the bass and is quick to search.
    let coarse = |frames: &[[f32; 2]], rate: usize| -> Vec<f32> {
        let mean = |run: &[[f32; 2]]| run.iter().map(|it| it[0]).sum::<f32>() / run.len() as f32;
        frames.chunks_exact(rate / 150).map(mean).collect()
    };
    let tune = coarse(&tune, decoder.rate() as usize);
    let Some(window) = Window::open(Folder::with(&[]), "") else { return };
    window.until("the tune is heard", |it| {
        likeness(&tune, &coarse(&it.desktop.listen(24_000), 48_000)) > 0.9
    });
    assert!(!window.stderr().contains("audio"), "{}", window.stderr());
    window.close();
}

#[test]
fn with_the_sound_libraries_and_no_server_the_game_says_so_once_and_plays() {
    let Some(desktop) = Desktop::start([400, 200]) else { return };
    desktop.kill_sound_server();
    expect_play_after(humming(&desktop, &[]), "no audio device: the game runs silent\n");
}

#[test]
fn with_no_server_alsa_is_heard() {
    let Some(desktop) = Desktop::start([400, 200]) else { return };
    desktop.give_alsa_a_card();
    let window = humming(&desktop, &[("PULSE_SERVER", &(desktop.sound_address() + "-absent"))]);
    expect_hum(&window);
    desktop.kill_sound_server();
    expect_play_after(window, "no audio device any more: the game runs silent\n");
}

#[test]
fn the_game_outlives_its_sound_server_and_is_heard_when_that_comes_back() {
    let Some(desktop) = Desktop::start([400, 200]) else { return };
    let window = humming(&desktop, &[]);
    expect_hum(&window);
    desktop.kill_sound_server();
    window.until_said("no audio device");
    desktop.start_sound_server();
    expect_hum(&window);
    desktop.kill_sound_server();
    expect_play_after(window, "no audio device any more: the game runs silent\n");
}

#[test]
fn a_server_that_hangs_at_the_start_or_later_holds_nothing_up() {
    let Some(desktop) = Desktop::start([400, 200]) else { return };
    let early = humming(&desktop, &[]);
    expect_hum(&early);
    desktop.freeze_sound_server();
    let (late, notice) =
        (humming(&desktop, &[]), "no audio device answers: the game runs silent\n");
    expect_play_after(late, notice);
    early.raise();
    expect_play_after(early, notice);
}
