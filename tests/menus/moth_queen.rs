//! Moth Queen as a player gets it, from its title screen to its high scores.

use std::fmt::Write;
use std::process::Command;

use serde_json::{Value as Json, json};

use crate::support::Ran;
use crate::support::{
    Desktop, Folder, Process, Rgb, assert_contains, repository, volley, wait_until,
};

const TITLE: &str = "scenes/spellcards/title.ron";

// Places on the screen, which is 960 by 720. Each is on its item's bar and clear of its text.
const START: [u32; 2] = [170, 326];
const HIGH_SCORES: [u32; 2] = [170, 410];
const QUIT: [u32; 2] = [170, 494];
const NORMAL: [u32; 2] = [110, 461];
const HARD: [u32; 2] = [110, 535];
const TALK: [u32; 2] = [560, 690];
const CONTINUE: [u32; 2] = [190, 369];
const GIVE_UP: [u32; 2] = [190, 412];
const LETTER_A: [u32; 2] = [102, 351];
const LETTER_M: [u32; 2] = [196, 393];
const NAME_OK: [u32; 2] = [360, 519];
const TABLE_OK: [u32; 2] = [160, 514];

/// An input file.
#[derive(Default)]
struct Walk {
    entries: String,
    tick: u32,
}

impl Walk {
    fn entry(mut self, fields: &str) -> Self {
        self.tick += 4;
        write!(self.entries, "(tick: {}, {fields}), (tick: {}),", self.tick, self.tick + 1)
            .unwrap();
        self
    }

    fn keys(self, buttons: &str) -> Self {
        buttons.split(' ').fold(self, |walk, button| walk.entry(&format!("{button}: true")))
    }

    fn clicks(self, places: &[[u32; 2]]) -> Self {
        let click = |[x, y]: [u32; 2]| format!("screen_x: {x}, screen_y: {y}, MouseLeft: true");
        places.iter().fold(self, |walk, place| walk.entry(&click(*place)))
    }

    fn wait(mut self, seconds: u32) -> Self {
        self.tick += seconds * 60;
        self
    }

    /// Plays it in a process of its own, and gives the last state and the save data.
    #[track_caller]
    fn play(self, folder: &Folder, more: &str) -> (Json, Json) {
        folder.write("walk.ron", format!("[{}]", self.entries));
        let mut command = volley();
        command.current_dir(folder.root()).arg("sim").arg(repository().join(TITLE));
        let flags =
            format!("--input walk.ron --save save.json --json --ticks {} {more}", self.tick + 2);
        let ran = Ran::of(command.args(flags.split_whitespace())).ok();
        assert_eq!(ran.stderr.replace("the game has quit\n", ""), "");
        (ran.json(), json_in(folder, "save.json"))
    }
}

fn json_in(folder: &Folder, path: &str) -> Json {
    let bytes = std::fs::read(folder.path(path)).unwrap_or_default();
    serde_json::from_slice(&bytes).unwrap_or_default()
}

fn names(table: &Json) -> Vec<&str> {
    table.as_array().into_iter().flatten().map(|row| row["name"].as_str().unwrap()).collect()
}

#[test]
fn a_game_by_keys_and_another_by_mouse_share_a_table_and_the_recording_verifies() {
    let folder = Folder::with(&[]);
    let one_life = Walk::default().keys("up up start right cancel up up up");
    let lost = one_life.keys("start down start").wait(2).keys("fire fire fire bomb").wait(12);
    let named = lost.keys("down start").wait(1).entry(r#"typed: "zed""#).keys("start start");
    let (state, saved) = named.wait(1).keys("up start").play(&folder, "--record a.rec");
    assert_eq!((&state["quit"], &saved["lives"]), (&json!(true), &json!("1")));
    assert_eq!(names(&saved["scores.hard"]), ["OWL", "HERON", "BAT", "FROG", "ZED"]);
    assert_eq!(saved["scores.hard"][4]["note"], "Card 1");
    folder.run("replay a.rec --verify --jumps 12").ok();

    let lost = Walk::default().clicks(&[START, HARD]).wait(2).keys("MouseRight").wait(12);
    let named = lost.clicks(&[GIVE_UP]).wait(1).clicks(&[LETTER_M, LETTER_A, NAME_OK, TABLE_OK]);
    let (state, saved) = named.wait(1).clicks(&[QUIT]).play(&folder, "");
    let mut players = names(&saved["scores.hard"])[4..].to_vec();
    players.sort_unstable();
    assert_eq!((players, &state["quit"]), (vec!["MA", "ZED"], &json!(true)));
}

#[test]
fn there_are_three_continues_and_each_gives_the_lives_back() {
    let folder = Folder::with(&[("save.json", r#"{"lives": "1", "difficulty": "Lunatic"}"#)]);
    let lost = || Walk::default().keys("start start").wait(2).keys("bomb").wait(12);
    let (state, _) = lost().keys("start").wait(1).play(&folder, "");
    assert_eq!(
        [&state["outcome"], &state["lives"], &state["score"]],
        [&json!("Playing"), &json!(1), &json!(0)]
    );
    let spent = (0..3).fold(lost(), |walk, _| walk.keys("start").wait(12));
    let (_, saved) = spent.entry(r#"typed: "x""#).keys("start").play(&folder, "");
    assert_eq!(names(&saved["scores.lunatic"])[4..], ["X"]);
}

#[test]
fn practice_victory_and_the_last_try_each_end_as_they_should() {
    let folder = Folder::with(&[]);
    folder.run("new . --game spellcards").ok();
    folder.write("tests/spellcards.lua", include_str!("moth_queen.lua"));
    assert_contains(&folder.run("test").ok().stdout, "4 passed, 0 failed");
}

#[test]
fn practice_starts_at_the_chosen_card_and_junk_in_the_save_data_harms_nothing() {
    let junk =
        r#"{"lives": 9, "difficulty": [], "scores.normal": "?", "captured.normal.frost": 1}"#;
    let folder = Folder::with(&[("save.json", junk)]);
    let looked = Walk::default().keys("down down start start start cancel up");
    let (state, _) = looked.keys("start start down start").wait(3).play(&folder, "");
    let entities = state["entities"].as_array().unwrap();
    assert!(entities.iter().any(|it| it["prefab"] == "frost"), "{}", state["counts"]);
    assert_eq!(state["lives"], 5);
}

#[test]
fn the_fight_takes_its_difficulty_as_a_name_or_a_number() {
    let play = |difficulty: &str| {
        let flags =
            format!("--phase boss/flower --ticks 120 --json --param difficulty={difficulty}");
        Ran::of(
            volley()
                .arg("sim")
                .arg(repository().join("scenes/spellcards.ron"))
                .args(flags.split(' ')),
        )
    };
    let bullets = |difficulty| play(difficulty).ok().json()["counts"]["missiles"].as_u64().unwrap();
    let counts = ["easy", "Normal", "hard", "lunatic", "3"].map(bullets);
    assert!(counts.is_sorted_by(|a, b| a < b), "{counts:?}");
    assert_contains(&play("brutal").stderr, "must be easy, normal, hard, lunatic");
}

/// The bundle, on a screen of half its size.
struct Playing<'a> {
    desktop: &'a Desktop,
    game: Process,
}

impl<'a> Playing<'a> {
    fn start(desktop: &'a Desktop, folder: &Folder) -> Self {
        let mut command = Command::new(folder.path("moth"));
        desktop.admit(&mut command);
        Self { desktop, game: Process::start(command.env("XDG_DATA_HOME", folder.root())) }
    }

    /// A menu shows its selection only once it takes input, so nothing that follows is lost.
    #[track_caller]
    fn sees(&self, [x, y]: [u32; 2], color: Rgb) -> &Self {
        let seen = || self.desktop.screenshot().at(x / 2, y / 2);
        assert!(wait_until(|| seen() == color), "({x}, {y}) is {:?}, not {color:?}", seen());
        self
    }

    fn does(&self, act: &str) -> &Self {
        self.desktop.run(&format!("xdotool {act}")).unwrap();
        self
    }

    #[track_caller]
    fn clicks(&self, place @ [x, y]: [u32; 2], color: Rgb) -> &Self {
        self.does(&format!("mousemove {} {}", x / 2, y / 2)).sees(place, color).does("click 1")
    }

    #[track_caller]
    fn ends(mut self) {
        assert!(wait_until(|| self.game.0.try_wait().unwrap().is_some()));
        assert!(self.game.0.wait().unwrap().success());
    }
}

#[test]
fn its_bundle_is_played_to_name_entry_by_keys_and_after_a_restart_by_mouse() {
    const MINT: Rgb = [0xa0, 0xff, 0xd8];
    const BLUE: Rgb = [0x90, 0xc8, 0xff];
    const ORANGE: Rgb = [0xff, 0xb0, 0x70];
    const TALK_BOX: Rgb = [0x0e, 0x0a, 0x28];
    const SAVE: &str = "Moth Queen/save.json";

    let Some(desktop) = Desktop::start([480, 360]) else { return };
    let folder = Folder::with(&[(SAVE, r#"{"lives": "1"}"#)]);
    let bundle = folder.path("moth");
    Ran::of(volley().arg("bundle").arg(repository().join(TITLE)).arg("-o").arg(bundle)).ok();
    desktop.run("xdotool mousemove 470 5");

    let game = Playing::start(&desktop, &folder);
    game.sees(START, MINT).does("key Return").sees(NORMAL, BLUE).does("key Down");
    game.sees(HARD, ORANGE).does("key z").sees(TALK, TALK_BOX).does("key c");
    game.sees(CONTINUE, MINT).does("key Down").sees(GIVE_UP, MINT).does("key Return");
    game.sees(LETTER_A, MINT).does("key z").sees(NAME_OK, MINT).does("key Return");
    game.sees(TABLE_OK, MINT).does("key Return").sees(START, MINT).does("key Up");
    game.sees(QUIT, MINT).does("key Return");
    game.ends();
    assert_eq!(names(&json_in(&folder, SAVE)["scores.hard"])[4..], ["Z"]);

    let game = Playing::start(&desktop, &folder);
    game.sees(START, MINT).clicks(HIGH_SCORES, MINT).sees(HARD, ORANGE).does("click 3");
    game.sees(HIGH_SCORES, MINT).clicks(START, MINT).sees(HARD, ORANGE).clicks(HARD, ORANGE);
    game.sees(TALK, TALK_BOX).does("click 3").sees(CONTINUE, MINT).clicks(GIVE_UP, MINT);
    game.sees(NAME_OK, MINT).clicks(LETTER_M, MINT).clicks(NAME_OK, MINT).clicks(TABLE_OK, MINT);
    game.sees(START, MINT).clicks(QUIT, MINT);
    game.ends();
    let saved = json_in(&folder, SAVE);
    let mut players = names(&saved["scores.hard"])[4..].to_vec();
    players.sort_unstable();
    assert_eq!(players, ["M", "Z"]);
}
