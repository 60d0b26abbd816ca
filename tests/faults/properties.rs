//! Seeded properties: collision against a reference, and the invariants under any writes.

use std::collections::BTreeSet;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::Value as Json;
use volley::internals::math::trig;

use super::runner;
use crate::support::Game;

/// A box with rounded corners, which may be a plain box or a circle, and its path through a tick.
#[derive(Clone, Copy, Debug)]
struct Body {
    half: [f64; 2],
    radius: f64,
    at: [f64; 2],
    travel: [f64; 2],
}

impl Body {
    fn any(most_travel: f64) -> impl Strategy<Value = Self> {
        let size = || prop_oneof![6 => 0.5..8.0, 1 => 8.0..120.0];
        let shape = prop_oneof![
            [size(), size()].prop_map(|half| (half, 0.0)),
            size().prop_map(|radius| ([0.0; 2], radius)),
        ];
        let travel = move || prop_oneof![1 => Just(0.0), 3 => -most_travel..most_travel];
        (shape, [-300.0..300.0, -300.0..300.0], [travel(), travel()])
            .prop_map(|((half, radius), at, travel)| Self { half, radius, at, travel })
    }

    /// At one tick a second, a velocity is the travel.
    fn ron(&self, more: &str) -> String {
        let Self { half: [half_x, half_y], radius, at: [x, y], travel: [vx, vy] } = *self;
        let hitbox = match radius > 0.0 {
            true => format!("radius: {radius}"),
            false => format!("width: {}, height: {}", half_x * 2.0, half_y * 2.0),
        };
        let mover = match (more.contains("missile"), (vx * vx + vy * vy).sqrt()) {
            (true, 0.0) => more.replace("COURSE", ""),
            (true, speed) => {
                more.replace("COURSE", &format!("speed: {speed}, dir_x: {vx}, dir_y: {vy}"))
            }
            (false, _) => format!("velocity: (vx: {vx}, vy: {vy}), {more}"),
        };
        format!("(transform: (x: {x}, y: {y}), hitbox: ({hitbox}), {mover}),\n")
    }

    /// The distance between the two at a time; below 0 where they overlap.
    fn gap(&self, other: &Self, time: f64) -> f64 {
        let [x, y] = [0, 1].map(|axis| {
            let apart =
                self.at[axis] - other.at[axis] + (self.travel[axis] - other.travel[axis]) * time;
            apart.abs() - self.half[axis] - other.half[axis]
        });
        let outside = (x.max(0.0) * x.max(0.0) + y.max(0.0) * y.max(0.0)).sqrt();
        outside + x.max(y).min(0.0) - self.radius - other.radius
    }

    /// When the gap first falls below `depth`, by search alone: a gap has one lowest point.
    fn meets(&self, other: &Self, depth: f64) -> Option<f64> {
        let (mut low, mut high) = (0.0, 1.0);
        for _ in 0..40 {
            let third = (high - low) / 3.0;
            if self.gap(other, low + third) < self.gap(other, high - third) {
                high -= third
            } else {
                low += third
            }
        }
        if self.gap(other, high) >= depth {
            return None;
        }
        low = 0.0;
        for _ in 0..30 {
            let middle = low.midpoint(high);
            if self.gap(other, middle) < depth { high = middle } else { low = middle }
        }
        Some(high)
    }
}

#[test]
fn missiles_hit_what_a_brute_force_search_says_and_the_earliest_first() {
    /// The engine works in f32, so a nearer thing than this may go either way.
    const SLACK: f64 = 0.01;
    let missiles = vec((Body::any(500.0), 0..4_usize), 1..25);
    let hits_seen = std::cell::Cell::new(0);
    let result =
        runner(100).run(&(vec(Body::any(60.0), 1..60), missiles), |(targets, missiles)| {
            let listed = targets
                .iter()
                .map(|body| body.ron(r#"team: Monster, behaviour: (script: "a.lua")"#));
            let fired = missiles.iter().map(|(body, pierce)| {
                body.ron(&format!("missile: (from_player: true, pierce: {pierce}, COURSE)"))
            });
            let scene = format!(
                "Scene(tick_rate: 1, entities: [{}])",
                listed.chain(fired).collect::<String>()
            );
            let script = "return { on_hit = function(self, other) print(other.id, self.id) end }";
            let mut game = Game::new(&scene, &[("a.lua", script)]);
            let printed = game.run(1).printed();
            hits_seen.set(hits_seen.get() + printed.len());
            for (id, (missile, pierce)) in (targets.len() + 1..).zip(&missiles) {
                let own = printed.iter().filter_map(|line| line.strip_prefix(&format!("{id}\t")));
                let hit: Vec<usize> =
                    own.map(|target| target.parse::<usize>().unwrap() - 1).collect();
                prop_assert!(hit.len() <= pierce + 1);
                prop_assert_eq!(hit.iter().collect::<BTreeSet<_>>().len(), hit.len());
                let mut latest: f64 = 0.0;
                for target in &hit {
                    let earliest = missile.meets(&targets[*target], SLACK);
                    prop_assert!(earliest.is_some(), "{id} hit {target}, which it never meets");
                    let surely = missile.meets(&targets[*target], -SLACK).unwrap_or(1.0);
                    prop_assert!(surely + 1e-6 >= latest, "{id} hit {target} out of order");
                    latest = latest.max(earliest.unwrap());
                }
                let spent_at = if hit.len() > *pierce { latest } else { 2.0 };
                for target in (0..targets.len()).filter(|target| !hit.contains(target)) {
                    let surely = missile.meets(&targets[target], -SLACK);
                    prop_assert!(
                        surely.is_none_or(|time| time + 1e-6 >= spent_at),
                        "{id} missed {target}"
                    );
                }
            }
            Ok(())
        });
    result.unwrap();
    assert!(hits_seen.get() > 500, "only {} hits were tried", hits_seen.get());
}

#[test]
fn a_crowd_far_away_changes_no_contact() {
    const MONSTER: &str = r#"team: Monster, behaviour: (script: "a.lua")"#;
    let script = r#"return {
      on_hit = function(self, other) print("hit", other.id, self.id) end,
      on_touch = function(self, other) print("touch", other.id, self.id) end }"#;
    let crowd = r#"return { init = function()
      for n = 1, 1100 do spawn("extra", { x = 5000 + 50 * n, y = 5000 }) end end }"#;
    let bodies = |travel, most| vec(Body::any(travel), 1..most);
    let seen = std::cell::Cell::new(0);
    let all = (bodies(60.0, 60), bodies(200.0, 20), bodies(60.0, 8));
    let result = runner(12).run(&all, |(monsters, missiles, others)| {
        let sides = ["team: Player", "team: None"].into_iter().cycle();
        let entities: String = (monsters.iter().map(|body| body.ron(MONSTER)))
            .chain(
                missiles.iter().map(|it| it.ron("missile: (from_player: true, pierce: 1, COURSE)")),
            )
            .chain(others.iter().zip(sides).map(|(body, side)| body.ron(side)))
            .collect();
        let [alone, crowded] = ["", r#"script: "crowd.lua","#].map(|stage| {
            let scene = format!(
                r#"Scene(tick_rate: 1, {stage} entities: [{entities}],
                    prefabs: {{"extra": (team: Monster, hitbox: (radius: 12))}})"#
            );
            Game::new(&scene, &[("a.lua", script), ("crowd.lua", crowd)])
                .run(2)
                .printed()
                .join("\n")
        });
        seen.set(seen.get() + alone.lines().count());
        prop_assert_eq!(alone, crowded);
        Ok(())
    });
    result.unwrap();
    assert!(seen.get() > 60, "only {} contacts were tried", seen.get());
}

#[test]
fn our_sine_and_cosine_are_within_two_roundings_of_libms() {
    let near_a_quarter_turn = (-9999..9999, -1e-9..1e-9)
        .prop_map(|(turns, off)| f64::from(turns) * std::f64::consts::FRAC_PI_2 + off);
    let angles = prop_oneof![-7.0..7.0, -2e6..2e6, near_a_quarter_turn, proptest::num::f64::ANY];
    let result = runner(20_000).run(&angles, |angle| {
        let pairs = [(trig::sin(angle), libm::sin(angle)), (trig::cos(angle), libm::cos(angle))];
        for (ours, theirs) in pairs {
            let is_near = (ours - theirs).abs() <= 2.0 * f64::EPSILON * theirs.abs();
            prop_assert!(is_near || ours.is_nan() && theirs.is_nan(), "{ours} is not {theirs}");
        }
        Ok(())
    });
    result.unwrap();
}

const ARENA: &str = r#"Scene(size: (200, 200), gravity: (0, 300), script: "stage.lua",
    prefabs: {
        "mortal": (health: (max: 3), hitbox: (radius: 20), behaviour: (script: "a.lua")),
        "monster": (prefab: "mortal", team: Monster, physics: (bounce: true), contact: (), transform: (x: 50, y: 50)),
        "shot": (prefab: "mortal", missile: (speed: 90, homing: 2, pierce: 2), physics: (drag: 0.9)),
    },
    entities: [(prefab: "monster"), (prefab: "monster"), (prefab: "shot"), (prefab: "shot", missile: (from_player: true)),
        (prefab: "mortal", player: (), transform: (x: 60, y: 50), confine: ()),
        (solid: (), hitbox: (width: 200, height: 9), transform: (x: 100, y: 90))])"#;

fn any_write() -> impl Strategy<Value = String> {
    let fields = "x y vx vy transform.rotation velocity.vx missile.speed missile.dir_x missile.dir_y \
        missile.turn_rate missile.homing missile.acceleration missile.lifetime missile.damage missile.target \
        health.current health.max physics.drag physics.max_speed hitbox.radius hitbox.offset_x player.speed score";
    let calls = "damage(e,V) e:fire('shot',{angle=V,speed=V}) e:fire('shot',{dir_x=V,dir_y=V}) \
        e:fire('shot',{count=3,radius=V,spread=V,x=V}) spawn('monster',{x=V,vy=V}) e:despawn() \
        set_component(e,'missile',{speed=V}) set_component(e,'missile',nil) set_component(e,'health',{max=V}) \
        set_component(e,'parent',{id=2,x=V,rotate=true}) set_component(e,'steps',{{after=0,turn=V,speed=V,aim=true}})";
    let values = "0 1 -1 0.5 3 -250 6000 1e-45 1e-20 1e20 3e38 -3e38 1e39 0/0 1/0 nil 'x' {}";
    let words = |text: &'static str| select(text.split_whitespace().collect::<Vec<_>>());
    let statement = prop_oneof![
        2 => words(fields).prop_map(|field| format!("e.{field} = V")),
        1 => words(calls).prop_map(str::to_owned),
    ];
    (1..9, statement, words(values), words(values)).prop_map(|(id, statement, first, second)| {
        let statement = statement.replacen('V', first, 1).replace('V', second);
        format!("function() local e = find({id}); {statement} end,\n")
    })
}

/// JSON has no infinity or NaN, so one shows as null.
fn has_null(json: &Json) -> bool {
    json.as_object().is_some_and(|fields| fields.values().any(Json::is_null))
}

#[test]
fn velocity_is_finite_direction_is_a_unit_and_death_comes_once_whatever_scripts_write() {
    let result = runner(100).run(&vec(any_write(), 1..40), |writes| {
        let module = format!(
            "local writes, at = {{ {} }}, 0
            return function() at = at % #writes + 1; pcall(writes[at]) end",
            writes.concat()
        );
        let stage = "return { update = require('write') }";
        let script = "local write = require('write')
            return { on_hit = write, on_death = function(self) print(self.id); write() end }";
        let files = [("write.lua", &*module), ("stage.lua", stage), ("a.lua", script)];
        let mut game = Game::new(ARENA, &files);
        for _ in 0..40 {
            for entity in game.step(1).json()["entities"].as_array().unwrap() {
                prop_assert!(!entity.as_object().unwrap().values().any(has_null), "{entity}");
                if let Some(missile) = entity.get("missile") {
                    let [x, y, speed] =
                        ["dir_x", "dir_y", "speed"].map(|key| missile[key].as_f64().unwrap());
                    prop_assert!((x * x + y * y - 1.0).abs() < 1e-4 && speed >= 0.0, "{entity}");
                }
            }
        }
        let deaths = game.printed();
        prop_assert_eq!(deaths.iter().collect::<BTreeSet<_>>().len(), deaths.len());
        prop_assert!(game.faults().iter().all(|fault| !fault.message.contains("runtime failed")));
        if game.faults().is_empty() {
            // The solid has no script to tell of its death.
            prop_assert!((0..=1).contains(&(game.count("kills") as i64 - deaths.len() as i64)));
        }
        Ok(())
    });
    result.unwrap();
}
