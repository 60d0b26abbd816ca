//! Recordings in format 1 were made with the system's `math` functions, and play with them still.

use volley::internals::input::Controls;
use volley::internals::platform::game::Game;
use volley::internals::player::session::{Options, Session};

use crate::support::{Ran, repository, volley};

#[test]
fn a_recording_in_the_first_format_verifies_with_the_systems_maths() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("maths.rec");
    let scene = repository().join("tests/cases/maths-has-the-same-bits-everywhere/main.ron");
    let mut game = Game::at(&scene).unwrap();
    game.start.has_system_maths = true;
    let mut session =
        Session::new(game, Options { record: Some(path.clone()), ..Options::default() });
    (0..20).for_each(|_| drop(session.step(Controls::default())));
    assert!(session.finish_recording().is_ok());
    let verify = || Ran::of(volley().arg("replay").arg(&path).arg("--verify"));
    // No C library rounds all of these as the engine does.
    assert_eq!(verify().status, 1);

    let mut file = std::fs::read(&path).unwrap();
    let version = file.iter().position(|byte| *byte == 2).unwrap();
    file[version] = 1;
    std::fs::write(&path, file).unwrap();
    let ran = verify();
    assert_eq!(ran.status, 0, "{}", ran.stderr);
}
