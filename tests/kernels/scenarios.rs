//! What random scripts do not reach.

use volley::internals::input::{Edit, Stops, TickInput};
use volley::internals::schema::Value;

use super::Twins;
use crate::support::{Folder, assert_contains};

const SCENE: &str = r#"Scene(script: "stage.lua", prefabs: {
    "shot": (missile: (speed: 60, lifetime: 0.5), hitbox: (radius: 2), tags: ["shot"], behaviour: (script: "shot.lua")),
    "bee": (behaviour: (script: "shot.lua")), "thing": ()},
    entities: [(name: "gun", team: Monster, transform: (x: 100, y: 100)),
      (name: "hero", tags: ["hero"], player: (), transform: (x: 115, y: 100), hitbox: (radius: 4), health: (max: 9999))])"#;

const WEAVE: &str = "local Shot = { defaults = { turns = 0, mood = 'calm' } }
function Shot.init(self) self.heading, self.vx = math.atan2(self.vy, self.vx), self.vx / 3 end
function Shot.update(self, dt)
  local angle = self.heading + 0.8 * math.sin(self.age * 5) + self.vx / 1000
  self.vx, self.vy, self.turns = 60 * math.cos(angle), 60 * math.sin(angle), self.turns + dt
  if self.age > 0.1 then self.mood, self.late = 'wild', true end
  --UPDATE
end
--MORE
return Shot";

/// Fires a ring on every tick, after doing something else.
fn stage(each_tick: &str) -> String {
    format!(
        "local function show(it) for key, value in pairs(it) do print(it.id, key, value) end end
        return {{ run = function(self) local gun = find('gun') while true do
          {each_tick}
          gun:fire('shot', {{ count = 12, angle = scene.tick }}) wait(0)
        end end }}"
    )
}

fn twins(each_tick: &str, update: &str, more: &str) -> Twins {
    let shot = WEAVE.replace("--UPDATE", update).replace("--MORE", more);
    Twins::new(SCENE, &[("stage.lua", &stage(each_tick)), ("shot.lua", &shot)])
}

#[test]
fn missiles_whose_script_is_all_kernels_have_no_tables() {
    let mut twins = twins("gun:fire('shot', { count = 500 })", "", "");
    twins.step(40);
    assert_eq!((twins.verdict("shot.lua"), twins.with.faults()), ("a kernel".into(), vec![]));
    assert!(twins.with.count("hits") > 0);
    let (with, without) = (twins.with.sim.lua_memory(), twins.without.sim.lua_memory());
    assert!(with * 4 < without, "{with} bytes with kernels, and {without} without");
}

/// Each is something for the stage to do, an end for `update`, and more of the script.
#[rustfmt::skip]
const NATURAL_STYLES: &[[&str; 3]] = &[
    ["", "if self.age > 0.3 then self:despawn() end self.vx += 0.1", ""],
    ["", "", "function Shot.init(self) self.heading = math.random() * math.random(2, 5) end"],
    ["", "if math.random() < 0.1 then self.heading += math.random(3) end", ""],
    ["", "self.vx += self.hero.x - self.x", "function Shot.init(self) self.heading, self.hero = self:aim(), find('hero') end"],
    ["nearest(gun, 'hero')", "self.vy += nearest(self, 'hero').y - find_all('hero')[1].x", ""],
    ["", "self.vy += players()[1].y - self.y", ""],
    ["", "local step = Shot.moods[self.mood](self) self.vx += step.x", "Shot.moods = { calm = function() return { x = 1 } end, wild = function(self) return { x = self.age } end }"],
    ["", "self[self.mood](self)", "function Shot:calm() self.vx = 1 end function Shot:wild() self.vy = 2 end"],
    ["", "for _, well in Shot.wells do self.vx += well.x - self.x end", "Shot.wells = { { x = 1 }, { x = 200 } }"],
    ["print(#find_near(100, 100, 50), raycast(0, 0, 200, 200, { tag = 'hero' }) ~= nil)", "self.x += 0.3", ""],
    ["", "self.transform.rotation += dt", ""],
    ["", "self.missile.speed = 70 - self.age", ""],
    ["", "if self.age > 0.2 and not self.bent then self.bent, self.missile.turn_rate = true, 2 end", ""],
    ["", "self.missile.angle += self.turns", "function Shot.init(self) self.heading = self.missile.angle end"],
    ["gun:fire('shot', { count = 9, params = { k = scene.tick } })", "self.vx += self.params.k or 1", ""],
];

#[test]
fn natural_styles_of_script_need_no_tables() {
    for [each_tick, update, more] in NATURAL_STYLES {
        let each_tick =
            format!("gun:fire('shot', {{ count = 300 }}) print(math.random()) {each_tick}");
        let mut twins = twins(&each_tick, update, more);
        twins.step(25);
        // The first to call `aim` on a tick needs Luau, and so does the first to find an entity.
        let (kernels, luau) = twins.calls("shot.lua");
        assert!(luau * 50 < kernels, "{}: {update} {more}", twins.verdict("shot.lua"));
        assert_eq!(twins.with.faults(), []);
        let (with, without) = (twins.with.sim.lua_memory(), twins.without.sim.lua_memory());
        assert!(
            with * 3 < without,
            "{with} bytes, and {without} without: {each_tick} {update} {more}"
        );
        let id = twins.with.sim.world().next_id() - 2;
        assert_eq!(twins.with.sim.script_view(id), twins.without.sim.script_view(id));
    }
}

#[test]
fn a_pool_that_opens_in_the_midst_of_updates_leaves_the_others_as_they_are() {
    let scene = SCENE
        .replace(r#""thing": ()"#, r#""spark": (missile: (), behaviour: (script: "spark.lua"))"#);
    let shot = WEAVE
        .replace("--UPDATE", "if self.id == 20 and scene.tick == 4 then self:fire('spark') end");
    let spark = "return { update = function(self) self.vx += 1 end }";
    let mut twins =
        Twins::new(&scene, &[("stage.lua", &stage("")), ("shot.lua", &shot), ("spark.lua", spark)]);
    assert_eq!(twins.step(6).calls("spark.lua"), (3, 0));
}

#[test]
fn random_numbers_and_their_errors_are_luaus() {
    let lines = "math.randomseed(-7) local all = {}
      for _, given in { {}, { 6 }, { -3.9, 2.9 }, { -2^31 + 1, 2^31 - 1 }, { '4' }, { 0 }, { 2, 1 },
        { -2^31, 2^31 - 1 }, { 1, 2, 3 }, { true }, {} } do
        table.insert(all, tostring(select(2, pcall(math.random, table.unpack(given)))))
      end local text = table.concat(all, ';')";
    let expected: String = mlua::Lua::new().load(format!("{lines} return text")).eval().unwrap();
    let mut twins = twins(&format!("{lines} print(text)"), "", "");
    assert_eq!(twins.step(1).with.printed(), [expected]);
}

#[test]
fn threads_and_blocks_change_nothing() {
    let mut twins = twins(
        "if scene.tick == 1 then gun:fire('shot', { count = 42000, speed = 1 }) end",
        "if self.id % 9000 == scene.tick then print(self.id, self.turns) game.score += 1 end self.vx += game.score",
        "",
    );
    twins.step(4);
    assert!(twins.calls("shot.lua").0 > 160_000 && twins.with.printed().len() > 10);
}

#[test]
fn a_table_made_late_is_as_one_made_at_once() {
    let looks = "for index, it in find_all('shot') do if index % 29 == 0 then show(it) it.heading = 2 end end";
    let handlers = "function Shot.on_spent(self, why) for key, value in pairs(self) do print(why, key, value) end end";
    for (each_tick, more) in [(looks, ""), ("", handlers), ("show(find(gun:fire('shot')))", "")] {
        let mut twins = twins(each_tick, "", more);
        twins.step(40);
        assert!(twins.with.printed().len() > 100 && twins.with.faults().is_empty());
    }
}

#[test]
fn clearing_freezing_slowing_and_queries_play_the_same() {
    for each_tick in [
        "if scene.tick % 7 == 0 then print(clear_missiles()) end",
        "if scene.tick % 7 == 0 then freeze('shot', scene.tick % 14 == 0) end",
        "game.time_scale = 0.4",
        "if scene.tick > 9 then print(#find_near(110, 100, 8, { tag = 'shot' })) end",
        "if scene.tick > 9 then print(nearest(find('hero'), 'shot').id) end",
        "if scene.tick % 5 == 0 then set_component(find_all('shot')[9], 'behaviour', nil) end",
    ] {
        let mut twins = twins(each_tick, "self.x += 0.3", "");
        twins.step(40);
        assert!(twins.calls("shot.lua").0 > 500 && twins.with.faults().is_empty(), "{each_tick}");
    }
}

#[test]
fn a_first_query_in_the_midst_of_updates_sees_those_that_have_run() {
    let query = "self.x += 0.3 if scene.tick >= 6 and self.id % 10 == 0 then
      for _, it in find_near(101, 100, 3, { tag = 'shot' }) do print(self.id, it.id, it.turns) end end";
    for each_tick in ["", "spawn('bee') spawn('bee')"] {
        let mut twins = twins(each_tick, query, "");
        assert!(!twins.step(9).with.printed().is_empty());
    }
}

#[test]
fn saves_reach_missiles_that_have_no_tables() {
    let mut twins = twins("", "", "");
    for edit in ["self.vy += 7", "self.vy += self.none", "self.vy += 1", "print(self.turns)", ""] {
        twins.step(6).both(|game| _ = game.save("shot.lua", WEAVE.replace("--UPDATE", edit)));
    }
    twins.step(6);
    assert!(twins.calls("shot.lua").0 > 1000);
}

#[test]
fn what_a_missile_spawns_goes_when_the_run_that_fired_it_starts_over() {
    let mut twins = twins("", "if self.age == 0.25 then spawn('thing') end", "");
    assert!(!twins.step(120).with.all("thing").is_empty());
    twins.both(|game| _ = game.save("stage.lua", stage("clear_missiles()"))).step(1);
    assert!(twins.with.all("thing").is_empty());
}

#[test]
fn the_inspector_sees_and_edits_a_missile_that_has_no_table() {
    let mut twins = twins("", "", "");
    twins.step(10);
    for id in [5, 110] {
        let view = twins.with.sim.script_view(id).unwrap();
        assert_eq!(Some(&view), twins.without.sim.script_view(id).as_ref());
        assert!(view.state.contains_key("heading"));
        let edit =
            Edit::State { entity: id, path: vec!["heading".into()], value: Value::Number(3.0) };
        let line = Edit::Lua { entity: id + 1, code: "self.turns".into() };
        twins.both(|game| game.sim.apply_edits(&[edit.clone(), line.clone()])).step(2);
    }
    assert_eq!(twins.with.printed().len(), 4);
}

#[test]
fn a_checkpoint_holds_the_pools() {
    let mut twins =
        twins("spawn('bee')", "if self.id % 50 == scene.tick then print(self.turns) end", "");
    twins.step(20);
    let (checkpoint, hashes) = (twins.with.sim.checkpoint().unwrap(), |twins: &mut Twins| {
        Vec::from_iter((0..30).map(|_| twins.with.step(1).hash()))
    });
    let first = hashes(&mut twins);
    twins.with.sim.restore(&checkpoint).unwrap();
    assert_eq!(hashes(&mut twins), first);
    assert_eq!(twins.without.step(30).hash(), first[29]);
}

/// Each counts its turns where the hash or a later line shows them.
const RUNAWAYS: [(&str, &str); 3] = [
    (
        "spawn('bee') if scene.tick == 8 then print(require('shot').count) end",
        "if self.id == 40 and scene.tick == 6 then while true do Shot.count += 1 end end",
    ),
    (
        "if scene.tick == 6 then gun:fire('shot', { count = 99 }) find_all('shot') clear_missiles() local shot = require('shot') while true do shot.count += 1 end end",
        "if scene.tick == 7 then print(Shot.count) end",
    ),
    (
        "local function ask() gun:fire('shot', { count = 600 }) find_near(100, 100, 9) end
        if scene.tick == 6 then ask() ask() local shot = require('shot') while true do shot.count += 1 end end",
        "self.x += 1 if self.id % 99 == 0 then find_near(100, 100, 9) end",
    ),
];

#[test]
fn a_script_is_stopped_on_the_same_step() {
    for (each_tick, update) in RUNAWAYS {
        let mut twins = twins(each_tick, update, "Shot.count = 0");
        twins.step(6);
        assert_contains(&twins.with.fault().message, "ran too long");
        let stops =
            [&mut twins.with, &mut twins.without].map(|game| game.sim.scripts().take_stops());
        assert!(stops[0].len() == 1 && stops[0] == stops[1], "{stops:?}");
        let line = Edit::Lua { entity: 0, code: "require('shot').count".into() };
        twins.both(|game| game.sim.apply_edits(std::slice::from_ref(&line))).step(3);
        assert!(
            twins
                .with
                .printed()
                .iter()
                .any(|line| line.parse().is_ok_and(|count: u32| count > 24_000_000))
        );
    }
}

#[test]
fn a_recorded_stop_among_short_calls_is_repeated() {
    let (each_tick, update) = RUNAWAYS[0];
    let mut first = twins(each_tick, update, "Shot.count = 0");
    let mut stop = first.step(6).with.sim.scripts().take_stops().remove(0);
    // In the midst of the twentieth call.
    stop.steps = 19_002;
    let mut twins = twins(each_tick, update, "Shot.count = 0");
    twins.step(5).both(|game| {
        game.sim.scripts().expect_stops(Stops::Decided(vec![stop]));
        game.events.extend(game.sim.step(&TickInput::default()));
    });
    assert_eq!(twins.difference(), None);
    assert_contains(&twins.with.fault().message, "ran too long");
}

#[test]
fn the_profile_says_what_kept_a_script_out() {
    let mut twins = twins("", "if self.age == 0.25 then print(1) end", "");
    assert_contains(
        &twins.step(30).verdict("shot.lua"),
        "ran in Luau: scripts/shot.lua:7 calls `print`",
    );
    for (update, reason) in [
        ("self.a = math.noise(self.x)", "calls `math.noise`"),
        ("hud.text('a', 'b')", "calls `text`"),
        ("game.score = 1", "assigns `score` of another table than `self`"),
        ("self.missile.damage = 2", "assigns `self.missile.damage`"),
        ("local label = 'n' .. self.id", "joins strings"),
    ] {
        let mut twins = self::twins("", update, "");
        assert_eq!(
            twins.step(3).verdict("shot.lua"),
            format!("in Luau: scripts/shot.lua:7 {reason}")
        );
    }
}

#[test]
fn the_command_line_shows_kernels_and_can_do_without() {
    let folder = Folder::with(&[
        ("scenes/main.ron", SCENE),
        ("scripts/stage.lua", &stage("")),
        ("scripts/shot.lua", WEAVE),
    ]);
    let run =
        |more: &str| folder.run(&format!("sim scenes/main.ron --ticks 40 --profile {more}")).ok();
    let (with, without) = (run(""), run("--no-kernels"));
    assert_eq!(with.stdout.lines().next(), without.stdout.lines().next());
    assert_contains(&with.stdout, "scripts/shot.lua: a kernel");
    assert!(!without.stdout.contains("a kernel"));
}

#[test]
fn a_recording_verifies_with_kernels_and_without() {
    let shot = WEAVE.replace("--UPDATE", "if math.random() < 0.01 then print(self.turns) end");
    let folder = Folder::with(&[
        ("scenes/main.ron", SCENE),
        ("scripts/stage.lua", &stage("spawn('bee')")),
        ("scripts/shot.lua", &shot),
    ]);
    for (made, played) in [("", "--no-kernels"), ("--no-kernels", "")] {
        folder.run(&format!("sim scenes/main.ron --ticks 70 --record a.rec {made}")).ok();
        folder.run(&format!("replay a.rec --verify {played}")).ok();
    }
}

#[test]
fn a_clamp_whose_limits_are_the_wrong_way_round_says_so_whatever_the_stack_held() {
    let update = "local _ = { {}, {}, {}, {}, {}, {}, {}, {}, {} }
        self.vx = math.max((math.clamp(self.vy, self.x, 0.1)), tostring({ z = {} }) and 1)";
    let mut twins = twins("", update, "");
    assert_contains(&twins.step(2).with.faults()[0].message, "max must be greater than or equal");
}
