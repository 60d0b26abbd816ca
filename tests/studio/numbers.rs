//! The numbers that shape an entity: which are listed, and how a new value is written back.

use std::fs;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use volley::internals::assets::MemorySource;
use volley::internals::input::TickInput;
use volley::internals::platform::game::Game;
use volley::internals::sim::{Sim, Start};
use volley::internals::studio::numbers::{Listing, Number, Subject};

use super::{SCRIPT, in_memory};
use crate::support::{Folder, assert_contains, repository};

const MAIN: &str = "scenes/main.ron";
const SCENE: &str = r#"Scene(size: (400, 400), prefabs: {"shot": (missile: (speed: 60))},
    entities: [(name: "boss", team: Monster, behaviour: (script: "boss.lua"))])"#;

/// For the first entity of a prefab, once there is one.
fn listing_in(game: &Game, prefab: &str) -> Listing {
    let mut sim = Sim::start(game.source.clone(), &game.start).ok().unwrap();
    sim.trace_call_sites(true);
    for _ in 0..300 {
        sim.step(&TickInput::default());
        assert_eq!(sim.faults().iter().next(), None);
        let ids = sim.world().ids();
        if let Some(id) = ids.into_iter().find(|id| sim.world().prefab_name(*id) == Some(prefab)) {
            return Listing::of(&Subject::of(&mut sim, id).unwrap(), &*game.source);
        }
    }
    panic!("nothing made a {prefab}");
}

fn listing_of(files: &[(&str, &str)], prefab: &str) -> Listing {
    let files = [(MAIN, SCENE)].into_iter().chain(files.iter().copied());
    listing_in(&in_memory(MemorySource::from_iter(files)), prefab)
}

/// Each group on a line, with its numbers read from the files' own bytes. `#` marks a whole one.
fn shown(listing: &Listing) -> Vec<String> {
    let number = |it: &Number| {
        let literal = String::from_utf8_lossy(&it.file.bytes[it.span.clone()]);
        format!("{}={literal}{}", it.label, if it.is_whole() { "#" } else { "" })
    };
    let groups = listing.groups.iter().map(|group| {
        let numbers: Vec<String> = group.numbers.iter().map(number).collect();
        format!("{}{}: {}", group.title, if group.is_minor { "?" } else { "" }, numbers.join(", "))
    });
    groups.collect()
}

fn labelled(listing: &Listing, label: &str) -> Number {
    let mut numbers = listing.groups.iter().flat_map(|group| &group.numbers);
    numbers.find(|it| it.label == label).unwrap_or_else(|| panic!("{:?}", shown(listing))).clone()
}

fn firing(before: &str, options: &str) -> String {
    format!("{before}\nreturn {{ run = function(self) self:fire('shot', {{ {options} }}) end }}")
}

fn text_with(number: &Number, value: f64) -> String {
    String::from_utf8(number.with(value).content.unwrap().to_vec()).unwrap()
}

#[test]
fn a_call_over_several_lines_and_the_constants_and_modules_behind_it_are_listed() {
    let script = "local patterns = require('volley.patterns')
        local tuning = require('lib.tuning')
        local other = require('lib.other')
        local ARMS, LABEL = 5, 'speed 9' -- not 7
        local WAVES = { { size = 3 }, ['big one'] = { 1.5, -2 } }
        return { defaults = { haste = 1 }, run = function(self)
          self:task(function()
            wait(0.05)
            patterns.fan(self, 'shot',
              ARMS, 0.6,
              { speed = 90 * tuning.pace, stack = tuning.rows, radius = -4, params = { count = 2 } })
          end)
          for i = 1, 12 do wait(2) end
        end }";
    let tuning = "local M = { pace = 1, rows = 2 }\nM.turn = math.rad(30)\nreturn table.freeze(M)";
    let files = [
        (SCRIPT, script),
        ("scripts/lib/tuning.lua", tuning),
        ("scripts/lib/other/init.lua", "return { a = 1 }"),
    ];
    let listing = listing_of(&files, "shot");
    let line = listing.groups[0].title.clone();
    assert!(["Line 9", "Line 10", "Line 11"].contains(&&*line), "{line}");
    assert_eq!(
        shown(&listing),
        [
            &*format!("{line}: spread=0.6, speed=90, radius=-4, params.count=2"),
            "Constants in boss.lua: ARMS=5#, WAVES[1].size=3, WAVES.big one[1]=1.5, WAVES.big one[2]=-2, defaults.haste=1",
            "Constants in tuning.lua: M.pace=1, M.rows=2#, M.turn=30",
            "Constants in init.lua?: a=1",
            "The rest of boss.lua?: wait seconds=0.05, i from=1#, i to=12#, wait seconds=2",
        ]
    );
    assert_eq!(labelled(&listing, "spread").line, 10);
}

#[test]
fn a_task_of_the_standard_library_leads_to_the_line_that_started_it() {
    let script = "local patterns = require('volley.patterns')
        return { run = function(self)
          patterns.spiral(self, 'shot', 3, 0.3, 0.1)
        end }";
    assert_eq!(
        shown(&listing_of(&[(SCRIPT, script)], "shot")),
        ["Line 3: arms=3#, turn=0.3, interval=0.1", "Prefab \"shot\": missile.speed=60"]
    );
}

#[test]
fn prefabs_are_followed_into_included_files_without_what_is_overridden() {
    let scene = r#"Scene(include: ["lib/base.ron"],
        prefabs: {"elite": (prefab: "grunt", score: 0x1F, hitbox: (radius: 9), cull: None,
            behaviour: (params: {"pace": 2}))},
        entities: [(transform: (x: 1)), (prefab: "elite", transform: (x: 20 /* 5 */, y: -1.5e1))])"#;
    let base = r#"Scene(prefabs: {
        "grunt": (score: 1, transform: (x: 7, rotation: 0.5), hitbox: (width: 4, height: 4), cull: (margin: 3),
            behaviour: (script: "boss.lua", params: {"pace": 1, "route": [(1, 2)]})),
        "shot": (missile: (speed: 60, lifetime: 2),
            steps: [(after: 1, speed: Some( 5 )), (after: 2, split: "shot", count: 1_0)])})"#;
    let script = firing("", "speed = 80");
    let files = [(MAIN, scene), ("scenes/lib/base.ron", base), (SCRIPT, &script)];
    let elite = shown(&listing_of(&files, "elite"));
    assert_eq!(elite[0], "Placed in main.ron: transform.x=20, transform.y=-1.5e1");
    assert_eq!(elite[1], "Prefab \"elite\": score=0x1F#, hitbox.radius=9, params.pace=2");
    assert_eq!(
        elite[2],
        "Prefab \"grunt\": transform.rotation=0.5, params.route[1][1]=1, params.route[1][2]=2"
    );
    let shot = listing_of(&files, "shot");
    assert_eq!(
        shown(&shot)[1],
        "Prefab \"shot\": missile.lifetime=2, steps[1].after=1, steps[1].speed=5, steps[2].after=2, steps[2].count=1_0#"
    );
    let count = labelled(&shot, "steps[2].count");
    assert_eq!(count.file.path, "scenes/lib/base.ron");
    assert_eq!([count.written(3.6), count.written(-5.0)], ["4", "1"]);
}

#[test]
fn a_new_value_is_written_as_the_old_one_was_and_means_what_it_says() {
    for (old, value, new) in [
        ("1_000", 12345.0, "12_345"),
        ("0x0F", 10.4, "0x0A"),
        ("0Xff", -300.0, "-0X12c"),
        ("0b101", 2.0, "0b010"),
        ("1e3", 1250.0, "1.25e3"),
        ("2.5E-3", 0.004, "4E-3"),
        ("2.0", 3.0, "3.0"),
        (".5", 0.25, "0.25"),
        ("-4", 4.0, "4"),
        ("-4", -0.0, "0"),
        ("1.50", 1.5, "1.50"),
        ("a-1", -2.0, "a- -2"),
        ("a - 1", -2.0, "a - -2"),
        ("a- -1", 2.0, "a- 2"),
        ("- 1", -2.0, "- -2"),
        ("a and-1", 2.0, "a and 2"),
        ("3^a", -2.0, "(-2)^a"),
        ("-3 --[[ ]] ^a", -2.0, "-(-2) --[[ ]] ^a"),
        ("a^3", -2.0, "a^-2"),
    ] {
        let script = |value| firing("local a = #'ab'", &format!("angle = {value}"));
        let number = labelled(&listing_of(&[(SCRIPT, &script(old))], "shot"), "angle");
        assert_eq!(text_with(&number, value), script(new));
        // It still runs, and can be dragged again.
        labelled(&listing_of(&[(SCRIPT, &script(new))], "shot"), "angle");
    }
}

#[test]
fn a_drag_steps_as_finely_as_the_number_and_its_use_call_for() {
    let options = "count = 6, angle = 1, speed = 120, turn_rate = 0.003, radius = SIZE, homing = 0";
    let listing = listing_of(&[(SCRIPT, &firing("local N, SIZE = 6, 2", options))], "shot");
    let labels = ["count", "angle", "speed", "turn_rate", "homing", "N", "SIZE"];
    assert_eq!(labels.map(|it| labelled(&listing, it).decimals()), [0, 1, 0, 4, 2, 0, 1]);
    assert_eq!(labelled(&listing, "count").written(7.5), "8");
    assert_eq!(labelled(&listing, "N").written(7.5), "7.5");
    assert_eq!(labelled(&listing, "homing").written(-1.0), "0");
}

#[test]
fn only_the_literal_changes_however_the_file_was_saved() {
    let config = Config {
        cases: 24,
        rng_seed: RngSeed::Fixed(14),
        failure_persistence: None,
        ..Config::default()
    };
    let ending = || prop::sample::select(vec!["\n", "\r\n", "\r", "\r\r\n", "\n\n"]);
    let cases = (any::<bool>(), [ending(), ending(), ending()], 1..2000);
    let test = |(has_mark, [a, b, c], new): (bool, [&str; 3], i32)| {
        let mark = if has_mark { "\u{feff}" } else { "" };
        let script = |speed: &str| {
            format!("{mark}local nothing{a}")
                + &format!("-- départ 日本{b}return {{ run = function(self){c}")
                + &format!(
                    "\tself:fire('shot', {{ params = {{ 'é🙂' }}, speed =\t{speed} }}){a}end }}{b}"
                )
        };
        let scene = |lifetime: &str| {
            let new = format!("{a}// é{b}\t/* 日本 */ lifetime: {lifetime},{c}speed");
            format!("{mark}{}", SCENE.replace("speed", &new))
        };
        let listing = listing_of(&[(SCRIPT, &script("75")), (MAIN, &scene("3"))], "shot");
        prop_assert_eq!(
            text_with(&labelled(&listing, "speed"), new.into()),
            script(&new.to_string())
        );
        let lifetime = labelled(&listing, "missile.lifetime");
        prop_assert_eq!(text_with(&lifetime, new.into()), scene(&new.to_string()));
        Ok(())
    };
    TestRunner::new(config).run(&cases, test).unwrap();
}

#[test]
fn a_script_that_cannot_be_parsed_is_named_and_its_prefab_is_still_listed() {
    let script = firing(&"-- padding\n".repeat(30_000), "angle = 1");
    let listing = listing_of(&[(SCRIPT, &script)], "shot");
    assert_eq!(listing.unread, [SCRIPT]);
    assert_eq!(shown(&listing), ["Prefab \"shot\": missile.speed=60"]);
}

#[test]
fn a_bulletml_missile_lists_its_fire_and_the_rest_of_its_pattern() {
    let pattern = "<bulletml><action label='top'><repeat><times>12</times><action>\r
        <!-- é 5 --><fire><direction type='sequence'>-7.5</direction>\r
        <speed>2-1*$rank</speed><bullet><action><wait>9+$1</wait></action></bullet></fire>\r
        <wait> 3 </wait></action></repeat></action></bulletml>";
    let script = "return { run = function(self) bulletml(self, 'a.xml', { bullet = 'shot' }) end }";
    let listing = listing_of(&[(SCRIPT, script), ("scripts/a.xml", pattern)], "shot");
    let groups = shown(&listing);
    assert_eq!(groups[0], "Line 2: direction=-7.5, speed=2, speed (2)=1, wait=9");
    assert_eq!(groups.last().unwrap(), "The rest of a.xml?: times=12#, wait=3#");
    assert_eq!(
        text_with(&labelled(&listing, "speed (2)"), -0.5),
        pattern.replace("2-1", "2- -0.5")
    );
}

#[test]
fn a_spell_card_lists_its_line_its_constants_and_its_prefabs() {
    let game = Game::at(&repository().join("scenes/spellcards.ron")).unwrap();
    let start = Start { phase: Some("boss/frost".into()), ..game.start.clone() };
    let listing = listing_in(&Game { start, ..game.clone() }, "snow");
    let labels: Vec<&str> = listing.groups[0].numbers.iter().map(|it| &*it.label).collect();
    assert_eq!(labels, ["arms", "turn", "interval"]);
    assert_eq!(labelled(&listing, "Frost.seconds").file.path, "scripts/spellcards/cards/frost.lua");
    assert_eq!(labelled(&listing, "missile.lifetime").file.path, "scenes/spellcards/bullets.ron");
    assert!(listing.is_current(&*game.source));
    assert!(!listing.is_current(&MemorySource::default()));
}

/// With the speed in its script, which is at `real`.
fn on_disk(real: &str) -> (Folder, String) {
    let script = firing("\u{feff}-- é\r", "speed = 75");
    (Folder::with(&[(MAIN, SCENE), (real, &script)]), script)
}

fn writer(folder: &Folder) -> impl Fn(f64) -> Result<(), String> {
    let game = Game::at(&folder.path(MAIN)).unwrap();
    let speed = labelled(&listing_in(&game, "shot"), "speed");
    move |value| speed.write(value, game.folder.as_deref())
}

#[test]
fn nothing_is_written_to_a_file_that_has_changed_gone_or_is_read_only() {
    let (folder, script) = on_disk(SCRIPT);
    let (write, path) = (writer(&folder), folder.path(SCRIPT));
    let theirs = script.replace("-- é", "-- è");
    fs::write(&path, &theirs).unwrap();
    assert_eq!(
        write(9.0).unwrap_err(),
        "Nothing was written to scripts/boss.lua: the file changed meanwhile."
    );
    assert_eq!(fs::read_to_string(&path).unwrap(), theirs);
    fs::remove_file(&path).unwrap();
    assert_contains(&write(9.0).unwrap_err(), "does not exist");
    assert!(!path.exists());

    fs::write(&path, &script).unwrap();
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert_contains(&write(9.0).unwrap_err(), "read-only");
    assert_eq!(fs::read_to_string(&path).unwrap(), script);
    assert_eq!(fs::read_dir(folder.path("scripts")).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn writing_is_one_step_and_keeps_permissions_and_links() {
    use std::io::Read;
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, script) = on_disk("scripts/real.lua");
    let real = folder.path("scripts/real.lua");
    symlink("real.lua", folder.path(SCRIPT)).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o664)).unwrap();
    let (mut opened, mut seen) = (fs::File::open(&real).unwrap(), String::new());
    writer(&folder)(120.0).unwrap();
    opened.read_to_string(&mut seen).unwrap();
    assert_eq!(seen, script, "a reader is never given half of each");
    assert_eq!(fs::read_to_string(&real).unwrap(), script.replace("75", "120"));
    assert!(folder.path(SCRIPT).is_symlink());
    assert_eq!(fs::metadata(&real).unwrap().permissions().mode() & 0o777, 0o664);

    fs::hard_link(&real, folder.path("twin.lua")).unwrap();
    writer(&folder)(8.0).unwrap();
    assert_eq!(fs::read_to_string(folder.path("twin.lua")).unwrap(), script.replace("75", "8"));
    assert_eq!(fs::read_dir(folder.path("scripts")).unwrap().count(), 2);
}
