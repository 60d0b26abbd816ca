//! What `.ci/hashes` and `.ci/web` play on other targets, pinned here for this one.

use crate::support::{Ran, assert_contains, repository, volley};

fn play(game: &str, flags: &str) -> Ran {
    let arguments = format!("sim tests/targets/{game}/scenes/main.ron --ticks 120 {flags}");
    Ran::of(volley().current_dir(repository()).args(arguments.split_whitespace())).ok()
}

/// `last` begins the line that the game ends with.
#[track_caller]
fn pinned(game: &str, last: &str) -> String {
    let path = repository().join(format!("tests/targets/{game}/printed.txt"));
    let printed = play(game, "").stderr;
    if std::env::var_os("UPDATE_PINS").is_some() {
        std::fs::write(&path, &printed).unwrap();
    }
    assert_eq!(printed, std::fs::read_to_string(path).unwrap());
    assert!(printed.lines().last().unwrap().starts_with(last), "{printed}");
    printed
}

#[test]
fn every_maths_function_keeps_its_pinned_bits() {
    let printed = pinned("maths", "edges ");
    assert_eq!(play("maths", "--no-kernels").stderr, printed);
    let profiled = play("maths", "--profile");
    assert_contains(&(profiled.stdout + &profiled.stderr), "a kernel");
}

#[test]
fn the_rest_of_luas_library_keeps_its_pinned_results() {
    pinned("library", "errors ");
}
