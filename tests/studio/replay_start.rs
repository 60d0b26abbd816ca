//! How far back a save is replayed, and that what is shown can be recorded.

use volley::internals::replay::{Verifier, decode};

use super::*;
use crate::support::Folder;

const STAGE: &str = r#"local tools = require("tools")
local FIRST_X, GAP = 50, 10
local HEIGHT = 20
local function scouts()
  spawn("scout", { x = FIRST_X, y = HEIGHT })
  wait(1)
end
local function duel()
  spawn("boss", { x = 200, y = tools.middle(100) })
  while true do
    spawn("moth", { x = math.random(400), y = 30 })
    wait(0.25)
  end
end
local function credits() wait(7) end
local Stage = { phases = {
  { name = "title", seconds = 0.5 },
  { name = "scouts", run = scouts },
  { name = "duel", run = duel },
  { name = "credits", run = credits },
} }
function Stage.init(self) self.gap = tools.gap(3) end
function Stage.update(self) self.count = 1 end
return Stage"#;

const GAME: [(&str, &str); 10] = [
    (
        "scenes/main.ron",
        r#"Scene(size: (400, 400), script: "stage.lua", prefabs: {
          "shot": (missile: (speed: 60, lifetime: 3)), "spare": (score: 1),
          "scout": (score: 5, missile: (speed: 7, lifetime: 0.5)),
          "moth": (behaviour: (script: "moth.lua")), "unseen": (behaviour: (script: "unseen.lua")),
          "boss": (health: (max: 9), behaviour: (script: "boss.lua"))},
          entities: [(name: "lamp", transform: (x: 77), behaviour: (script: "lamp.lua"))])"#,
    ),
    ("scripts/stage.lua", STAGE),
    (
        "scripts/tools.lua",
        "local tools = {}
        function tools.gap(size) return size * 11 end
        function tools.middle(y) return y + 12 end
        return tools",
    ),
    (
        SCRIPT,
        "local Boss = { phases = {}, defaults = { haste = 1 } }
        for index, name in { 'fan', 'ring' } do
          Boss.phases[index] = { name = name, seconds = index * index, run = require('cards.' .. name) }
        end
        return Boss",
    ),
    ("scripts/cards/fan.lua", "return function(self) self:fire('shot', { count = 3 }) end"),
    (
        "scripts/cards/ring.lua",
        "return function(self)
          while true do self:fire('shot', { angle = math.random(), speed = 80 }) wait(0.1) end
        end",
    ),
    ("scripts/moth.lua", "return { update = function(self) self.vy = 40 end }"),
    (
        "scripts/lamp.lua",
        "return { run = function(self) self.vx = 2 wait(99) end,
          update = function(self) self.vy = 3 end }",
    ),
    ("scripts/unseen.lua", "return { init = function(self) self.vx = 4 end }"),
    ("scenes/other.ron", "Scene()"),
];

fn changed(path: &str, old: &str, new: &str) -> Save {
    let text = GAME.iter().find(|(known, _)| *known == path).unwrap().1;
    assert_eq!(text.matches(old).count(), 1, "{old}");
    Save { path: path.into(), content: Ok(text.replace(old, new).as_bytes().into()) }
}

/// Paused in the boss's second phase, and recording.
fn played(files: MemorySource, folder: &Folder) -> Timeline {
    let record = Some(folder.path("a.rec"));
    let mut timeline = Timeline::new(in_memory(files), Watching::default(), record);
    (timeline.wants.is_open, timeline.is_invulnerable) = (true, true);
    timeline.play_for(200);
    timeline.pause();
    timeline
}

fn began(timeline: &Timeline, phase: &str) -> u32 {
    let mut marks = timeline.frames().cache.marks.iter();
    *marks.find(|(_, marks)| marks.iter().any(|mark| mark.label == phase)).unwrap().0
}

/// Saves, and checks that the recording verifies and ends on what is shown. Returns its hash.
fn save_and_verify(timeline: &mut Timeline, folder: &Folder, save: Save) -> u64 {
    timeline.save(vec![save]);
    let shown = timeline.hash();
    assert_eq!((timeline.replays(), timeline.start_errors()), (1, &[][..]));
    timeline.finish().unwrap();
    let recording = decode(&std::fs::read(folder.path("a.rec")).unwrap()).unwrap();
    assert!((1..=200).all(|tick| recording.check(tick).is_some()));
    let mut verifier = Verifier::new(&recording).unwrap();
    while verifier.step().unwrap().is_some() {}
    assert_eq!(verifier.sim.world().hash(), shown);
    shown
}

enum From {
    Beginning,
    Phase(&'static str),
    /// The change has not mattered yet.
    Now,
}

#[test]
fn a_save_replays_from_where_it_must_and_the_run_verifies() {
    use From::*;
    let (stage, scene) = ("scripts/stage.lua", "scenes/main.ron");
    for (path, old, new, from) in [
        (stage, "0.25", "0.2", Phase("duel")),
        (stage, "wait(7)", "wait(8)", Phase("duel")),
        (stage, "count = 1", "count = 2", Phase("duel")),
        (stage, "HEIGHT = 20", "HEIGHT = 21", Phase("scouts")),
        (stage, "gap(3)", "gap(4)", Beginning),
        ("scripts/tools.lua", "12", "13", Phase("duel")),
        ("scripts/tools.lua", "11", "10", Beginning),
        ("scripts/cards/ring.lua", "80", "90", Phase("ring")),
        ("scripts/cards/fan.lua", "3", "4", Phase("fan")),
        (SCRIPT, "haste = 1", "haste = 2", Phase("fan")),
        ("scripts/moth.lua", "40", "50", Phase("duel")),
        ("scripts/lamp.lua", "vy = 3", "vy = 4", Phase("duel")),
        ("scripts/lamp.lua", "vx = 2", "vx = 5", Beginning),
        ("scripts/unseen.lua", "4", "5", Now),
        (scene, "speed: 60", "speed: 70", Phase("ring")),
        (scene, "speed: 7", "speed: 8", Phase("scouts")),
        (scene, "score: 1", "score: 2", Now),
        (scene, "x: 77", "x: 78", Beginning),
    ] {
        let folder = Folder::with(&[]);
        let mut timeline = played(MemorySource::from_iter(GAME), &folder);
        let expected = match from {
            Beginning => 0,
            Phase(name) => began(&timeline, name),
            Now => 200,
        };
        save_and_verify(&mut timeline, &folder, changed(path, old, new));
        assert_eq!(timeline.replayed_from().unwrap().tick, expected, "{path}: {old}");
    }
}

#[test]
fn a_change_within_a_phase_shows_what_a_fresh_run_of_the_new_files_would() {
    for (path, old, new, differs) in [
        ("scripts/cards/ring.lua", "80", "90", true),
        ("scripts/stage.lua", "0.25", "0.2", true),
        ("scripts/moth.lua", "40", "50", true),
        ("scripts/stage.lua", "return Stage", "return Stage -- a comment", false),
    ] {
        let (folder, save) = (Folder::with(&[]), changed(path, old, new));
        let mut files = MemorySource::from_iter(GAME);
        let mut timeline = played(files.clone(), &folder);
        let before = timeline.hash();
        files.0.insert(save.path.clone(), save.content.clone());
        let shown = save_and_verify(&mut timeline, &folder, save);
        assert!(timeline.replayed_from().unwrap().phase.is_some());
        assert_eq!(shown, played(files, &Folder::with(&[])).hash(), "{path}: {old}");
        assert_eq!(shown != before, differs, "{path}: {old}");
    }
}

#[test]
fn the_beginning_stays_a_choice() {
    let mut timeline = played(MemorySource::from_iter(GAME), &Folder::with(&[]));
    let old = places(&timeline.frame(1.0).unwrap().list);
    timeline.save(vec![changed("scripts/moth.lua", "40", "50")]);
    timeline.rest();
    timeline.set_replays_from_beginning(true);
    timeline.rest();
    assert_eq!((timeline.replays(), timeline.replayed_from().unwrap().tick), (2, 0));
    assert_eq!(places(&timeline.ghost_frames().unwrap().cache.nearest(200).unwrap().list), old);
}

#[test]
fn an_init_in_a_later_scene_replays_from_that_scene() {
    let init = |x| format!("return {{ init = function() spawn('a', {{ x = {x} }}) end }}");
    let files = |x| {
        MemorySource::from_iter([
            ("scenes/main.ron", r#"Scene(script: "first.lua")"#),
            ("scripts/first.lua", "return { run = function() wait(1) load_scene('next.ron') end }"),
            ("scenes/next.ron", r#"Scene(script: "boss.lua", prefabs: {"a": (score: 1)})"#),
            (SCRIPT, &init(x)),
        ])
    };
    let folder = Folder::with(&[]);
    let mut timeline = played(files(1), &folder);
    let shown = save_and_verify(&mut timeline, &folder, saved(&init(2)).remove(0));
    assert_eq!(timeline.replayed_from().unwrap().tick, began(&timeline, "scenes/next.ron") - 1);
    assert_eq!(shown, played(files(2), &Folder::with(&[])).hash());
}

#[test]
fn a_save_that_does_not_load_changes_nothing() {
    for (path, old, new) in [
        ("scripts/cards/ring.lua", "while", "whale"),
        ("scripts/stage.lua", "local HEIGHT", "error('no') local HEIGHT"),
        ("scenes/main.ron", "speed: 60", "sped: 60"),
    ] {
        let mut timeline = played(MemorySource::from_iter(GAME), &Folder::with(&[]));
        let before = timeline.hash();
        timeline.save(vec![changed(path, old, new)]);
        assert_eq!((timeline.hash(), timeline.replays()), (before, 0));
        assert_eq!(timeline.start_errors()[0].file, path);
        timeline.save(vec![changed(path, old, old)]);
        assert_eq!((timeline.hash(), timeline.start_errors()), (before, &[][..]));
    }
}
