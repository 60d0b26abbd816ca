//! What a guest's copy of the world holds, and what it costs.

use volley::internals::components::{SpriteComponent, VelocityComponent};
use volley::internals::draw::{Artist, rasterize};
use volley::internals::events::{Cue, Event};
use volley::internals::net::{Fix, Op};
use volley::internals::sim::Start;
use volley::internals::state::HudContent;
use volley::internals::world::World;

use super::party::{CLEAR, Party, STORM, Weather};
use super::{FIGHT, fight, party, place_of, weaving};
use crate::support::{Game, assert_near, repository};

/// A ship out of the way, and an entity named `a` that runs `script`.
fn with_script(prefabs: &str, more: &str, script: &str) -> Party {
    let scene = format!(
        r#"Scene(prefabs: {{{prefabs}}}, entities: [(name: "ship", player: (), transform: (x: 10, y: 500)),
            (name: "a", team: Monster, transform: (x: 480, y: 270), behaviour: (script: "a.lua"), {more})])"#
    );
    party(&scene, &[("a.lua", script)])
}

fn corrections(ops: &[Op]) -> Vec<&Op> {
    ops.iter().filter(|op| matches!(op, Op::Nudge(..) | Op::Remove(_) | Op::Fix(..))).collect()
}

#[test]
fn missiles_that_fly_by_themselves_cost_one_event_for_each_volley() {
    let prefabs = r#"
        "plain": (missile: (speed: 200, lifetime: 5), cull: ()),
        "curving": (missile: (speed: 50, turn_rate: 2, acceleration: 40, lifetime: 1)),
        "lobbed": (missile: (speed: 90, lifetime: 2), physics: (drag: 0.99, bounce: true)),
        "homing": (missile: (speed: 60, homing: 1, lifetime: 1)),
        "splitting": (missile: (speed: 60), steps: [(after: 0.5, aim: true, split: "plain", count: 4)]),"#;
    let script = r#"return { run = function(self)
        wait(2)
        for _, kind in ipairs({ "plain", "curving", "lobbed", "homing", "splitting" }) do
          self:fire(kind, { count = 50, angle = 0.3 })
        end
      end }"#;
    let mut party = with_script(prefabs, "", script);
    party.seat(CLEAR);
    party.run_in_agreement(450, |_| {});
    assert_eq!(
        (party.guests[0].world().totals().fired, party.guests[0].world().missile_count()),
        (450, 0)
    );
    let ops = party.guests[0].ops_from(1);
    assert_eq!(ops.iter().filter(|op| matches!(op, Op::Fire { .. })).count(), 5);
    assert_eq!(corrections(&ops), [] as [&Op; 0]);
}

#[test]
fn a_missile_that_ends_early_costs_a_despawn() {
    let script = r#"return { run = function(self)
        wait(1) local id = self:fire("shot") wait(0.5) find(id):despawn() end }"#;
    let mut party = with_script(r#""shot": (missile: (speed: 10, lifetime: 9))"#, "", script);
    party.seat(CLEAR);
    party.run_in_agreement(100, |_| {});
    assert_eq!(corrections(&party.guests[0].ops_from(1)), [&Op::Remove(3)]);
}

#[test]
fn velocity_is_inferred_unless_the_prefab_asks_for_it() {
    let script = "return { update = function(self) self.vx = self.age < 1 and 0 or 123.456 end }";
    for (more, is_sent) in [("", false), ("replicate: (velocity: true)", true)] {
        let mut party = with_script("", more, script);
        party.seat(CLEAR);
        party.run_in_agreement(120, |_| {});
        let ops = party.guests[0].ops_from(1);
        assert_eq!(ops.iter().any(|op| matches!(op, Op::Fix(_, Fix::Velocity(_)))), is_sent);
        assert!(corrections(&ops).len() <= 5, "a steady course costs nothing: {ops:?}");
        let velocity = party.guests[0].world().get::<VelocityComponent>(2).unwrap();
        assert_near(velocity.vx.into(), 123.456_f32.into(), if is_sent { 0.0 } else { 0.5 });
    }
}

#[test]
fn a_body_that_stops_does_not_seem_to_creep() {
    let script = "return { update = function(self) self.vx = self.age < 1 and -77.7 or 0 end }";
    let mut party = with_script("", "", script);
    party.seat(CLEAR);
    party.run(60);
    assert_eq!(party.guests[0].world().get::<VelocityComponent>(2).unwrap().vx, 0.0);
}

#[test]
fn a_guest_who_joins_mid_fight_ends_with_exactly_the_servers_world() {
    let mut party = fight();
    party.seat(STORM).pilot = Box::new(weaving);
    party.run(200);
    party.join(STORM).pilot = Box::new(weaving);
    party.run_in_agreement(300, |_| {});
    party.end();
    assert!(party.sim.world().missile_count() > 5 && party.sim.world().totals().hits > 0);
    for guest in &party.guests {
        assert_eq!(guest.world().to_json(true), party.sim.to_json(true));
    }
}

#[test]
fn children_lasers_jumps_and_bulletml_are_kept_in_step() {
    let scene = r#"Scene(gravity: (0, 300), camera: (width: 400, height: 300, follow: "ship"),
        prefabs: {
            "shot": (missile: (lifetime: 2), hitbox: (radius: 2)),
            "beam": (missile: (turn_rate: 0.5, lifetime: 2), hitbox: (radius: 3, length: 300), laser: (warning: 0.5)),
            "whip": (missile: (speed: 90, turn_rate: 1, lifetime: 9), hitbox: (radius: 3), laser: (trail: 1)),
            "segment": (parent: (lag: 0.2)),
            "ball": (physics: (rebound: 0.8), hitbox: (radius: 5)),
        },
        entities: [
            (name: "ship", player: (), transform: (x: 10, y: 100)),
            (solid: (), hitbox: (width: 2000, height: 20), transform: (x: 500, y: 400)),
            (name: "a", team: Monster, transform: (x: 300, y: 200), behaviour: (script: "a.lua")),
            (team: Monster, behaviour: (script: "p.xml", params: {"bullet": "shot"})),
        ])"#;
    let script = r#"return {
        update = function(self) self.vx = 100 * math.sin(self.age * 3) end,
        run = function(self)
          spawn("segment", { parent = { id = self.id } })
          self:fire("whip")
          while true do
            self:fire("beam", { parent = { id = self.id } })
            spawn("ball", { x = 200, y = 300, vx = 40 })
            wait(0.7)
            self.y = 400 - self.y + 100
          end
        end }"#;
    let pattern = r#"<bulletml><action label="top"><repeat><times>99</times><action><fire><bullet><action>
        <changeDirection><direction type="relative">120</direction><term>40</term></changeDirection>
        <changeSpeed><speed>3</speed><term>30</term></changeSpeed></action></bullet></fire>
        <wait>10</wait></action></repeat></action></bulletml>"#;
    let mut party = party(scene, &[("a.lua", script), ("p.xml", pattern)]);
    party.run(100).join(STORM).pilot = Box::new(weaving);
    party.run_in_agreement(300, |_| {});
    party.end();
    assert_eq!(party.guests[0].world().to_json(true), party.sim.to_json(true));
}

#[test]
fn saved_scripts_and_scenes_change_the_fight_for_everybody() {
    let mut party = fight();
    party.seat(CLEAR);
    party.seat(STORM);
    party.save("scripts/turret.lua", "return { update = function(self) self.vy = 60 end }");
    party.run_in_agreement(100, |_| {});
    party.guests.iter().for_each(|guest| assert!(place_of(guest.world(), "turret").y > 270.0));

    let edited = FIGHT
        .replace(r#""ship": ("#, r##""another": (), "ship": (sprite: (tint: "#123456"), "##)
        .replace(
            "entities: [",
            r#"entities: [(name: "new", prefab: "another", transform: (x: 7)),"#,
        );
    party.save("scenes/main.ron", edited).run_in_agreement(100, |_| {});
    for guest in &party.guests {
        let sprite = guest.view().get::<std::sync::Arc<SpriteComponent>>(1).unwrap();
        assert_eq!(sprite.tint.unwrap().0, [0x12, 0x34, 0x56, 255]);
        assert_eq!(place_of(guest.world(), "new").x, 7.0);
    }
}

#[test]
fn a_guest_who_joins_while_the_scene_is_broken_gets_the_last_good_one() {
    let mut party = fight();
    party.save("scenes/main.ron", "Scene(oops").tick();
    party.join(CLEAR);
    (0..30).for_each(|_| party.tick());
    assert!(party.sim.faults().has_errors());
    assert_eq!(place_of(party.guests[0].world(), "turret").x, 450.0);
}

#[test]
fn guests_follow_the_game_to_another_scene_at_another_tick_rate() {
    let first = r#"Scene(script: "a.lua", entities: [(player: ())])"#;
    let second = r#"Scene(tick_rate: 25, entities: [(name: "ship", player: (speed: 50))])"#;
    let script = r#"return { run = function() wait(1.5) load_scene("second.ron") end }"#;
    let mut party = party(first, &[("a.lua", script), ("second.ron", second)]);
    party.seat(STORM).pilot = Box::new(|_, _| volley::PlayerInput::default().moving(1.0, 0.0));
    party.run_in_agreement(200, |_| {});
    let before = place_of(&party.sim.world(), "ship").x;
    assert_near((place_of(&party.run(25).sim.world(), "ship").x - before).into(), 50.0, 0.01);
    assert!(party.guests[0].events.contains(&Event::SceneLoaded("scenes/second.ron".into())));
    assert_eq!(party.guests[0].view().clock().rate, 25);
}

#[test]
fn art_sounds_effects_and_the_hud_arrive_and_scripts_never_do() {
    let scene = r#"Scene(script: "stage.lua", sheets: {"hero": (image: "hero.png")},
        sounds: {"ping": (file: "ping.ogg")},
        entities: [(player: (), sprite: (sheet: "hero", size: 80), transform: (x: 300, y: 300))])"#;
    let script = r#"local secret = "the-secret-word"
        return { run = function()
          hud.text("title", "Ready", { x = 40 })
          hud.bar("gone", 0.5)
          wait(1)
          hud.remove("gone")
          play_sound("ping")
          play_music("ping")
          play_effect("blast", { x = 5, y = 6 })
        end }"#;
    let png = |red| {
        let mut image = tiny_skia::Pixmap::new(4, 4).unwrap();
        image.fill(tiny_skia::Color::from_rgba8(red, 200, 0, 255));
        image.encode_png().unwrap()
    };
    let sound = std::fs::read(repository().join("tests/looks/tone.ogg")).unwrap();
    let files = [("stage.lua", script.into()), ("hero.png", png(10)), ("ping.ogg", sound)];
    let mut party =
        Party::new(Game::start(scene, &files, Start::scene("scenes/main.ron")).unwrap().sim);
    party.seat(STORM);
    party.save("scenes/hero.png", png(250)).run(120);

    let guest = &party.guests[0];
    let picture = |world: &World| rasterize(&Artist::default().picture(world), 240, 135).unwrap();
    assert!(picture(guest.world()) == picture(&party.sim.world()));
    assert_eq!(picture(guest.view()).pixel(75, 75).unwrap().red(), 250);
    assert_eq!(guest.view().hud().items.len(), 1);
    assert_eq!(guest.view().hud().items["title"].content, HudContent::Text("Ready".into()));
    assert_eq!(guest.view().music().map(|name| &**name), Some("ping"));
    assert!(guest.view().scene().media.sounds.contains_key("scenes/ping.ogg"));
    let cues = guest.events.iter().filter_map(|event| match event {
        Event::Cue(Cue::Sound { name, .. } | Cue::Effect { name, .. }) => Some(&**name),
        _ => None,
    });
    assert_eq!(cues.collect::<Vec<_>>(), ["ping", "blast"]);

    let paths: Vec<&str> = guest.client.reader.paths().collect();
    assert_eq!(paths, ["scenes/hero.png", "scenes/main.ron", "scenes/ping.ogg"]);
    let everything = String::from_utf8_lossy(&guest.messages().concat()).into_owned();
    assert!(everything.contains("Ready") && !everything.contains("the-secret-word"));
}

#[test]
fn a_guest_whose_link_drops_out_catches_up() {
    let mut party = fight();
    party.seat(STORM).pilot = Box::new(weaving);
    party.guests[0].weather = Weather { loss: 1.0, ..STORM };
    let before = party.run(60).sim.world().totals().fired;
    let still = place_of(&party.sim.world(), "one");
    assert_eq!(
        place_of(&party.run(180).sim.world(), "one"),
        still,
        "a silent guest presses nothing"
    );
    party.guests[0].weather = STORM;
    party.run_in_agreement(200, |_| {});
    assert!(party.guests[0].world().totals().fired > before);
    assert_ne!(place_of(&party.sim.world(), "one"), still);
    assert!(party.guests[0].view().clock().tick.abs_diff(party.sim.tick()) < 15);
}

#[test]
fn a_guest_whose_copy_has_gone_astray_is_sent_the_world_again() {
    let mut party = fight();
    party.seat(CLEAR);
    let stray = volley::internals::net::to_bytes(&Op::Nudge(3, 12_800, 0));
    party.guests[0].client.reader.read(&volley::internals::net::Message::Last(&stray)).unwrap();
    assert!(place_of(party.run(5).guests[0].world(), "turret").x > 500.0);
    assert_eq!(place_of(party.run(700).guests[0].world(), "turret").x, 450.0);
}

#[test]
fn a_replicated_field_reaches_a_guest_though_it_is_in_no_table() {
    use volley::internals::components::HealthComponent;

    let script = "return { run = function(self) wait(1) damage(self, 1) end }";
    let mut party = Party::new(Game::scripted("player: (), health: (max: 5)", script).sim);
    party.seat(STORM);
    party.run(240);
    let health = |world: &World| format!("{:?}", world.get::<HealthComponent>(1).unwrap());
    assert!(!health(&party.sim.world()).contains("hurt_on: 0"));
    assert_eq!(health(party.guests[0].world()), health(&party.sim.world()));
}
