//! Fades, and the practice menu.

use volley::internals::draw::Artist;
use volley::internals::sim::Start;
use volley::internals::state::SaveData;

use super::{Person, SCENE, stage};
use crate::support::{Game, Picture};

const FIGHT: &str = "local function phase(name)
      return { name = name, run = function(self) print(name, self.params.practice, self.params.ship) wait(9) end }
    end
    return {
      init = function(self) require('volley.fade').open(self, { seconds = 0.1 }) end,
      phases = { phase('first_wave'), phase('boss') },
    }";

fn before_a_fight(json: &str, body: &str) -> Game {
    let scene =
        |script| format!(r##"Scene(size: (320, 180), background: "#fff", script: "{script}")"##);
    let files = [
        ("stage.lua", stage(body)),
        ("fight.lua", FIGHT.into()),
        ("fight.ron", scene("fight.lua")),
    ];
    let save_data = SaveData::from_json(json.as_bytes()).unwrap();
    Game::start(&scene("stage.lua"), &files, Start { save_data, ..Start::scene(SCENE) }).unwrap()
}

/// Of a corner of the screen, on each of so many ticks.
fn brightness(game: &mut Game, ticks: u32) -> Vec<u8> {
    let corner =
        |game: &mut Game| Picture::of(&Artist::default().picture(&game.sim.world())).at(0, 179)[0];
    (0..ticks).map(|_| corner(game.run(1))).collect()
}

#[test]
fn a_fade_darkens_and_brightens_with_no_flash_between() {
    for body in [
        "fade.load_scene('fight.ron', nil, { seconds = 0.1 })",
        "fade.out({ seconds = 0.1 }) fade.back({ seconds = 0.1 })",
    ] {
        let seen = brightness(&mut before_a_fight("{}", body), 16);
        let darkest = seen.iter().position(|it| *it == 0).unwrap();
        assert!(
            seen[..=darkest].is_sorted_by(|a, b| a > b) && seen[darkest..].is_sorted(),
            "{seen:?}"
        );
        assert_eq!((seen[0], darkest, seen[15]), (255, 6, 255), "{seen:?}");
    }
}

#[test]
fn a_save_in_the_middle_of_a_fade_leaves_no_cover() {
    let mut game = before_a_fight("{}", "fade.out()");
    game.run(20).save("stage.lua", stage(""));
    assert_eq!(brightness(&mut game, 2)[1], 255);
}

#[test]
fn practice_starts_at_the_chosen_phase() {
    let body = "practice.choose(practice.phases(require('fight')), { scene = 'fight.ron', params = { ship = 2 } }) print('back')";
    let mut game = before_a_fight("{}", body);
    assert_eq!(game.run(1).texts(), ["Practice", "First wave", "Boss"]);
    assert_eq!(game.click("Boss").run(40).printed(), ["boss\tboss\t2"]);
    assert_eq!(before_a_fight("{}", body).run(1).tap("bomb").printed(), ["back"]);
}

#[test]
fn a_locked_phase_opens_once_it_has_been_reached_whatever_was_saved() {
    let choose =
        "practice.choose({ 'first_wave', 'boss' }, { scene = 'fight.ron', locked = true })";
    for saved in ["{}", r#"{"practice": 3}"#, r#"{"practice": [1, "first_wave"]}"#] {
        assert!(before_a_fight(saved, choose).run(1).tap("start").run(40).printed().is_empty());
        let mut game = before_a_fight(saved, &format!("practice.unlock('boss') {choose}"));
        assert_eq!(game.run(1).tap("up up start").run(40).printed(), ["boss\tboss\tnil"]);
    }
}
