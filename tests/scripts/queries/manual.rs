//! The examples on the manual's page.

use volley::internals::sim::Start;

use super::tiles::png;
use crate::support::Game;

fn example(scene: &str) -> Game {
    let page = include_str!("../../../docs/queries.md").replace("\r\n", "\n");
    let mut files = vec![("scenes/earth.png", png(64))];
    for marked in page.split("<!-- file: ").skip(1) {
        let (path, rest) = marked.split_once(" -->\n```").unwrap();
        let code = rest.split_once('\n').unwrap().1.split("```").next().unwrap();
        files.push((path, code.into()));
    }
    Game::start("", &files, Start::scene(scene)).unwrap_or_else(|faults| panic!("{}", faults[0]))
}

#[test]
fn the_guard_shoots_only_once_it_is_round_the_wall() {
    let mut game = example("scenes/guard.ron");
    assert_eq!(game.run(100).count("fired"), 0);
    assert!(game.run(200).count("fired") > 0);
}

#[test]
fn the_mole_digs_as_far_as_the_rock() {
    let mut game = example("scenes/dig.ron");
    assert_eq!(game.run(200).json()["entities"][0]["transform"]["x"], 88);
}
