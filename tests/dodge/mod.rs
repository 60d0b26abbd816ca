//! The search for routes and safe spots, and `volley dodge`.

mod command;
mod geometry;
mod in_tests;
mod players;
mod random;

use volley::internals::dodge::{self, Findings, Goal, Refusal, Route, Wanted};
use volley::internals::events::Event;
use volley::internals::input::Edit;
use volley::internals::math::Vec2;
use volley::internals::schema::Value;

use crate::support::Game;

/// The radii of the ship and a shot together.
const RADII: f64 = 6.0;

/// `wall` sends a row of shots down from `y`, with one gap between their hitboxes.
const HELPERS: &str = "
    local function wall(self, y, speed, middle, width)
      for side = -1, 1, 2 do
        for offset = width / 2 + 4, 410, 4 do
          self:fire('shot', { x = middle + side * offset, y = y, angle = math.pi / 2, speed = speed })
        end
      end
    end";

/// A field of 400 by 400, with a ship and a gun.
#[derive(Clone, Debug)]
struct Field {
    /// The gun's `run`.
    run: String,
    ship: String,
    /// The body of the ship's `update`.
    steering: String,
    others: String,
    seconds: f32,
}

impl Field {
    fn new(x: f32, y: f32, speed: f32, run: &str) -> Self {
        Self {
            run: run.into(),
            ship: format!(
                "transform: (x: {x}, y: {y}), player: (speed: {speed}), confine: (margin: 0)"
            ),
            steering: String::new(),
            others: String::new(),
            seconds: 4.0,
        }
    }

    fn lasting(self, seconds: f32) -> Self {
        Self { seconds, ..self }
    }

    fn files(&self) -> [(&'static str, String); 3] {
        let Self { run, ship, steering, others, .. } = self;
        let scene = format!(
            r#"Scene(size: (400, 400),
            prefabs: {{
                "shot": (missile: (speed: 120, lifetime: 20), hitbox: (radius: 4), cull: (margin: 60)),
                "block": (missile: (lifetime: 20), hitbox: (width: 14, height: 6)),
                "whip": (prefab: "shot", laser: (trail: 0.3)),
                "laser": (missile: (lifetime: 20), laser: (warning: 1), hitbox: (radius: 4, length: 400)),
            }},
            entities: [
                (name: "ship", {ship}, health: (max: 1), hitbox: (radius: 2), behaviour: (script: "ship.lua")),
                (name: "gun", transform: (x: 200, y: 100), team: Monster, behaviour: (script: "gun.lua")),
                {others}
            ])"#
        );
        [
            ("scenes/main.ron", scene),
            ("scripts/gun.lua", format!("{HELPERS}\nreturn {{ run = function(self) {run} end }}")),
            (
                "scripts/ship.lua",
                format!("return {{ update = function(self, dt) {steering} end }}"),
            ),
        ]
    }

    fn game(&self) -> Game {
        let [(_, scene), (gun, run), (ship, steering)] = self.files();
        Game::new(&scene, &[(gun, &run), (ship, &steering)])
    }

    fn try_search(&self, wanted: Wanted) -> Result<Findings, Refusal> {
        let mut game = self.game();
        let goal = Goal::within(None).lasting(self.seconds, &game.sim.world());
        dodge::search(&mut game.sim, goal, wanted, &mut |_| true)
    }

    /// Whatever it reports is played again in a new game.
    #[track_caller]
    fn search(&self) -> Findings {
        let found = self.try_search(Wanted::ALL).unwrap();
        let played = &found.played;
        assert_eq!(self.first_hit(None, &played.route), played.blocked_at(), "{self:?}");
        for spot in &found.spots.found {
            assert_eq!(self.first_hit(Some(spot.at), &Route::default()), None, "{spot} {self:?}");
        }
        found
    }

    /// The margin of a route that has to exist.
    #[track_caller]
    fn margin(&self) -> f64 {
        let played = self.search().played;
        assert_eq!(played.blocked_at(), None);
        played.margin().into()
    }

    fn first_hit(&self, start: Option<Vec2>, route: &Route) -> Option<u32> {
        let mut game = self.game();
        let entity = game.entity("ship")["id"].as_u64().unwrap();
        for (field, value) in start.into_iter().flat_map(|at| [("x", at.x), ("y", at.y)]) {
            let (component, value) = ("transform".into(), Value::Number(value.into()));
            game.sim.apply_edits(&[Edit::Field { entity, component, field: field.into(), value }]);
        }
        (1..=(self.seconds * 60.0).round() as u32).find(|tick| {
            game.input = route.move_after(tick - 1).unwrap_or_default().input();
            game.run(1).events.drain(..).any(|event| matches!(event, Event::PlayerHit { .. }))
        })
    }
}

#[track_caller]
fn assert_within(found: f64, least: f64, most: f64) {
    assert!((least..=most).contains(&found), "{found} is not from {least} to {most}");
}
