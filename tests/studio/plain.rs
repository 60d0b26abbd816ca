//! The window of a build that has no studio.

use eframe::egui::Key;
use egui_kittest::Harness;
use volley::internals::platform::window::Canvas;
use volley::internals::player::pilot::Pilot;
use volley::internals::player::session::{Options, Session};
use volley::internals::player::window::{App, Frontend, Plain, PlayerKeys};
use volley::internals::replay::{Verifier, decode};

use super::*;
use crate::support::Folder;

type Window<'a> = Harness<'a, App<Plain<'a>>>;

fn tick(window: &Window) -> u32 {
    window.state().frontend.sim().unwrap().tick()
}

fn play_to(window: &mut Window, last: u32) {
    let deadline = Instant::now() + PATIENCE;
    while tick(window) < last {
        assert!(Instant::now() < deadline, "it never came to tick {last}");
        window.step();
    }
}

#[test]
fn the_player_alone_plays_pauses_restarts_and_records() {
    let folder = Folder::with(&[]);
    let (watching, record) = (Some(Watching::default()), Some(folder.path("a.rec")));
    let options = Options { watching, record, keeps_history: false };
    let mut session = Session::new(in_memory(files(&boss(90))), options);
    let (plain, keys) = (Plain::new(&mut session), PlayerKeys::new(None));
    let app = App::new(plain, Pilot::Auto, keys, Canvas::default());
    let mut window = Harness::builder().build_ui_state(|ui, app: &mut App<_>| app.show(ui), app);
    play_to(&mut window, 20);
    window.key_press(Key::P);
    window.run_steps(2);
    let paused_on = tick(&window);
    window.run_steps(10);
    assert_eq!(&*window.state_mut().shell.page().unwrap().title, "Paused");
    assert_eq!(tick(&window), paused_on);
    window.state_mut().frontend.restart();
    assert_eq!(tick(&window), 0);
    play_to(&mut window, 10);
    drop(window);

    session.finish_recording().unwrap();
    let recording = decode(&std::fs::read(folder.path("a.rec")).unwrap()).unwrap();
    let mut verifier = Verifier::new(&recording).unwrap();
    while verifier.step().unwrap().is_some() {}
    assert_eq!(verifier.sim.world().hash(), session.sim().unwrap().world().hash());
}
