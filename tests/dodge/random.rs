//! Random patterns, whose every route and spot is played again.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

fn volley() -> impl Strategy<Value = String> {
    let kind = prop::sample::select(&["shot", "shot", "block", "whip", "laser"][..]);
    let angle = prop::sample::select(&["self:aim()", "math.random() * 6", "beat * 0.37"][..]);
    let extra = prop::sample::select(&["", "", "turn_rate = 0.6", "homing = 1, lifetime = 2"][..]);
    (kind, angle, extra, 1..14, 60..400, 0.15..0.9).prop_map(|(kind, angle, extra, count, speed, pause)| {
        format!(
            "self:task(function() for beat = 1, 99 do
               self:fire('{kind}', {{ angle = {angle}, count = {count}, spread = 5, speed = {speed}, {extra} }})
               wait({pause})
             end end)\n"
        )
    })
}

prop_compose! {
    fn field()(
        volleys in prop::collection::vec(volley(), 1..4),
        (x, y, speed) in (0.0..400.0_f32, 180.0..400.0_f32, 20.0..260.0_f32),
        (has_focus, has_solid) in any::<(bool, bool)>(),
    ) -> Field {
        let mut field = Field::new(x, y, speed, &volleys.concat()).lasting(2.5);
        if has_focus {
            field.steering = format!("self.player.speed = {speed} / (input.held('focus') and 3 or 1)");
        }
        if has_solid {
            field.ship += ", physics: ()";
            field.others = "(transform: (x: 150, y: 160), solid: (), hitbox: (width: 120, height: 20))".into();
        }
        field
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 24,
        max_shrink_iters: 20,
        rng_seed: RngSeed::Fixed(19),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_route_and_spot_holds_when_played_and_the_margin_is_real(field in field()) {
        let played = field.search().played;
        // The engine's own collision measures the margin: a ship that much larger just touches.
        // A solid would stop it elsewhere.
        let margin = played.margin();
        if !played.is_hit && field.others.is_empty() {
            let grown = |by: f32| {
                let steering = format!("{}; self.hitbox.radius = {}", field.steering, 2.0 + by);
                let steering = steering.trim_start_matches(';').to_owned();
                Field { steering, ..field.clone() }.first_hit(None, &played.route)
            };
            prop_assert_eq!(grown(margin * 0.98 - 0.1), None);
            prop_assert!(margin == 32.0 || grown(margin * 1.02 + 0.1).is_some());
        }
    }
}
