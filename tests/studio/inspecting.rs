//! The inspector's and the console's ways into the game.

use std::path::Path;

use volley::internals::components::Identity;
use volley::internals::events::Event;
use volley::internals::studio::editor::editor_command;

use super::*;
use crate::support::{Game, assert_contains};

fn edited(game: &mut Game, edit: Edit) -> String {
    let events = game.sim.step(&TickInput { edits: vec![edit], ..TickInput::default() });
    let printed = events.iter().filter_map(|event| match event {
        Event::Printed(line) => Some(&**line),
        _ => None,
    });
    printed.collect::<Vec<_>>().join("\n")
}

fn typed(game: &mut Game, code: &str) -> String {
    let said = edited(game, Edit::Lua { entity: 1, code: code.into() });
    said.strip_prefix(&format!("> {code}")).unwrap().trim_start().to_owned()
}

#[test]
fn looking_and_tracing_change_no_hash_and_no_collection() {
    let script =
        "return { defaults = { keys = {}, nest = { 1, { 'two' } } }, update = function(self)
        for index = 1, 150 do self.junk = { 'k' .. math.random(1e6) } end
        self.keys['k' .. math.random(60)], self.keys['k' .. math.random(60)] = 1, nil
        for key in pairs(self.keys) do self.vx = (self.vx * 31 + tonumber(key:sub(2))) % 97 end
        self:fire('shot', { lifetime = 0.1 })
      end }";
    let run = |is_watched: bool| {
        let mut game = Game::scripted("", script);
        game.sim.trace_call_sites(is_watched);
        let mut story = Vec::new();
        for _ in 0..500 {
            for _ in 0..if is_watched { 5 } else { 0 } {
                assert!(game.sim.script_view(1).unwrap().state.contains_key("nest"));
            }
            let before = game.sim.lua_memory();
            story.push((game.run(1).hash(), game.sim.lua_memory() + 100_000 < before));
        }
        story
    };
    let unwatched = run(false);
    assert!(unwatched.iter().filter(|(_, collected)| *collected).count() >= 3);
    assert!(run(true) == unwatched);
}

#[test]
fn a_view_has_the_scripts_own_state_and_is_cut_off_where_that_has_no_end() {
    let script = "return { update = function() end, init = function(self)
        self.mood, self.ring, self.deep = 'calm', {}, {}
        self.ring.next = self.ring
        for _ = 1, 100000 do self.deep = { self.deep } end
      end }";
    let mut game = Game::scripted("", script);
    let view = game.run(1).sim.script_view(1).unwrap();
    assert_eq!(view.path.as_deref(), Some("scripts/a.lua"));
    assert_eq!(
        Vec::from_iter(view.state.keys().map(|key| &**key)),
        ["deep", "mood", "params", "ring"]
    );
    assert_contains(&view.state["ring"].to_json().to_string(), "...");
    assert_eq!(game.sim.script_view(99), None);
}

#[test]
fn script_state_is_edited_at_any_depth_and_keeps_its_type() {
    let script = "return { defaults = { plan = { { pace = 1 } } },
        init = function(self) self.me, self.params.fall = self, 0 end,
        update = function(self) self.vx, self.vy = self.plan[1].pace, self.params.fall end }";
    let mut game = Game::scripted("", script);
    let mut set = |path: &str, value| {
        let path = path.split('.').map(str::to_owned).collect();
        edited(&mut game, Edit::State { entity: 1, path, value })
    };
    assert_eq!(set("plan.1.pace", Value::Number(30.0)), "");
    assert_eq!(set("params.fall", Value::Number(5.0)), "");
    assert_contains(&set("plan.2.pace", Value::Number(1.0)), "entity 1 has no `self.plan.2.pace`");
    assert_contains(&set("plan.1.pace", Value::text("fast")), "stays of that type");
    assert_contains(&set("me", Value::Number(2.0)), "`self.me` is an entity");
    assert_contains(&set("id", Value::Number(2.0)), "can be read but not set");
    game.run(1).expect(&[("a.velocity.vx", 30.0), ("a.velocity.vy", 5.0)]);
}

#[test]
fn the_console_shows_values_changes_the_game_and_keeps_its_globals() {
    let mut game = Game::scripted("health: (max: 9)", "return { update = function() end }");
    assert_eq!(typed(&mut game, "self.health.max, 1 + 1"), "9\t2");
    assert_eq!(typed(&mut game, "pace = 60"), "");
    assert_eq!(typed(&mut game, "self.vx = pace; print('set') -- a remark"), "set");
    assert_eq!(typed(&mut game, "pace = pace + 1 return pace"), "61");
    assert_eq!(typed(&mut game, "spawn('thing', { name = 'b', vx = 60 })"), "entity 2");
    typed(&mut game, "self:task(function() wait(0.1) self:fire('shot') end)");
    game.run(8).expect(&[("a.transform.x", 12.0), ("b.transform.x", 10.0)]);
    assert_eq!(game.count("missiles"), 1);
    assert_eq!(edited(&mut game, Edit::Lua { entity: 77, code: "self.id".into() }), "> self.id\n0");
}

#[test]
fn nothing_typed_in_the_console_stops_the_game() {
    let mut game = Game::scripted("", "return { update = function(self) self.vx = 60 end }");
    for (code, message) in [
        ("1 +", "error: console:1:"),
        ("nothing.at_all", "attempt to index nil"),
        ("while true do end", "ran too long"),
        ("wait(1)", "wait"),
        ("io.open('a')", "attempt to index nil"),
    ] {
        assert_contains(&typed(&mut game, code), message);
    }
    assert_eq!(typed(&mut game, "2 * 3"), "6");
    game.run(4).expect(&[("a.transform.x", 10.0)]);
}

#[test]
fn an_edit_shows_at_once_and_the_later_input_plays_on_it() {
    let mut timeline = timeline(&boss(90));
    timeline.play_for(100);
    timeline.seek(40);
    timeline.edit(haste(3.0));
    timeline.rest();
    assert_eq!((timeline.cursor(), timeline.end()), (40, 100));
    let view = timeline.sim_mut().unwrap().script_view(BOSS).unwrap();
    assert_eq!(view.state["haste"], Value::Number(3.0));
    timeline.seek(100);
    let edits_at = |tick| Vec::from_iter((tick == 41).then(|| haste(3.0)));
    let inputs = (1..=100).map(|tick| TickInput { edits: edits_at(tick), ..pressing(tick) });
    assert_eq!(timeline.hash(), unbroken(&boss(90), inputs).world().hash());
}

#[test]
fn a_bullet_from_before_the_studio_was_opened_has_its_line_at_once() {
    let mut timeline = timeline(&boss(90));
    timeline.wants.is_open = false;
    timeline.play_for(30);
    let line = |timeline: &Timeline| {
        let world = timeline.sim().unwrap().world();
        world.call_sites().place(world.get::<Identity>(3).unwrap().call_site).cloned()
    };
    assert_eq!(line(&timeline), Some((SCRIPT.into(), 3)));
}

#[test]
fn the_path_is_one_argument_to_the_editor_whatever_is_in_it() {
    const FILE: &str = "/my game/$(a); {line} 'b'.lua";
    let command = |editor| editor_command(editor, Path::new(FILE), 12);
    assert_eq!(command("code -r"), ["code", "-r", "--goto", &format!("{FILE}:12")]);
    assert_eq!(command("/opt/bin/gvim"), ["/opt/bin/gvim", "+12", FILE]);
    assert_eq!(command("ed --at={line} {file}"), ["ed", "--at=12", FILE]);
    assert_eq!(command("other"), ["other", FILE]);
}

#[test]
fn queries_are_noted_only_while_the_studio_is_open() {
    let mut timeline =
        timeline("return { update = function(self) raycast(self.x, self.y, 9, scene.tick) end }");
    timeline.wants.is_open = false;
    timeline.play_for(3);
    assert!(timeline.sim().unwrap().query_log().of(BOSS).is_none());
    timeline.wants.is_open = true;
    timeline.play_for(2);
    let log = timeline.sim().unwrap().query_log();
    let ends: Vec<_> = log.of(BOSS).unwrap().rays.queries.iter().map(|it| it.ends[1].y).collect();
    assert_eq!(ends, [5.0]);
}
