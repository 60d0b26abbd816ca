//! Patterns whose answers can be worked out on paper.

use std::f64::consts::PI;

use super::*;

#[test]
fn a_wall_leaves_half_of_its_gap_less_the_ship() {
    for width in [4.6, 10.0, 30.0] {
        let field = Field::new(200.0, 300.0, 120.0, &format!("wall(self, 0, 120, 93.3, {width})"));
        let found = field.search();
        let room = width / 2.0 - 2.0;
        assert_within(found.played.margin().into(), room - 0.1, room + 0.001);
        assert_eq!((found.played.is_hit, found.reacts), (false, Some(false)));
        let tick = found.played.tightest_tick().unwrap();
        let at = found.played.moment_at(tick).unwrap().position.unwrap();
        assert!(at.distance(Vec2::new(93.3, 2.0 * tick as f32)) < 6.0, "{at} on tick {tick}");
    }
}

#[test]
fn a_gap_narrower_than_the_ship_stops_it_at_the_far_edge() {
    let found = Field::new(200.0, 300.0, 120.0, "wall(self, 0, 120, 200, 3.9)").search();
    // Between two shots, the ship's centre stays 0.8 ahead of theirs.
    assert_eq!((found.played.blocked_at(), found.played.margin()), (Some(200), 0.0));
    assert!(found.spots.found.is_empty() && found.fineness.places > 0);
}

#[test]
fn a_gap_is_out_of_reach_just_when_the_ship_is_too_slow() {
    // The wall comes to the bottom on tick 198, by when the ship has come as many units.
    let field = |near_side: u32| {
        Field::new(0.0, 400.0, 60.0, &format!("wall(self, 0, 120, {near_side} + 20, 40)"))
    };
    assert!(field(194).margin() > 0.0);
    assert_eq!(field(200).search().played.blocked_at(), Some(198));
}

#[test]
fn an_aimed_shot_is_missed_by_as_far_as_the_ship_can_run() {
    let found =
        Field::new(200.0, 400.0, 60.0, "self:fire('shot', { angle = self:aim(), speed = 600 })");
    let room = 300.0 / 101.0_f64.sqrt() - RADII;
    assert_within(found.margin(), room - 1.0, room + 0.01);
}

#[test]
fn aimed_fans_are_dodged_and_an_even_one_misses_whoever_stands_still() {
    let fans = |count: u32| {
        let fire = format!("angle = self:aim(), count = {count}, spread = {count} * 0.2 - 0.2");
        let run =
            format!("while true do self:fire('shot', {{ {fire}, speed = 240 }}) wait(0.4) end");
        Field::new(200.0, 390.0, 120.0, &run).lasting(6.0).search()
    };
    let (odd, even) = (fans(9), fans(10));
    // Midway between two lanes, so far from the gun.
    let room = |distance: f64| distance * libm::sin(0.1) - RADII;
    assert_eq!((odd.reacts, odd.played.is_hit, even.reacts), (Some(true), false, Some(true)));
    assert_within(odd.played.margin().into(), room(290.0) * 0.6, room(361.0));
    assert_within(even.played.margin().into(), room(290.0) * 0.9, room(361.0));
    assert_eq!(odd.spots.found, []);
    assert!(!even.spots.found.is_empty());
    assert!(
        even.spots
            .found
            .iter()
            .all(|it| room(it.at.distance(Vec2::new(200.0, 100.0)).into()) > 0.0)
    );
}

#[test]
fn a_turning_laser_is_circled_as_widely_as_the_ship_can_keep_up() {
    let laser = |rate: f64| {
        let run = format!("self:fire('laser', {{ x = 200, y = 200, turn_rate = {rate} }})");
        Field::new(200.0, 260.0, 120.0, &run).lasting(5.0)
    };
    assert_eq!(laser(1.0).margin(), 32.0);
    // Behind its root, on a circle of 120 / 6 units, or a little more while it may lose ground.
    assert_within(laser(6.0).margin(), 20.0 * libm::cos(PI / 8.0) - RADII, 26.0 - RADII);
    let too_fast = laser(40.0).search();
    assert_within(too_fast.played.blocked_at().unwrap().into(), 61.0, 90.0);
    assert_eq!(too_fast.spots.found, []);
}

#[test]
fn a_closing_ring_is_left_where_it_is_widest_or_not_at_all() {
    let ring = |count: u32| {
        let run = format!(
            "for index = 1, {count} do
               local angle = (index + 0.5) * 2 * math.pi / {count}
               local x, y = 200 - 150 * math.cos(angle), 200 - 150 * math.sin(angle)
               self:fire('shot', {{ x = x, y = y, angle = angle, speed = 60, lifetime = 2.6 }})
             end"
        );
        Field::new(200.0, 200.0, 120.0, &run).search()
    };
    // The ship meets it 100 units out.
    let room = 100.0 * libm::sin(PI / 24.0) - RADII;
    assert_within(ring(24).played.margin().into(), room - 0.15, room + 0.05);
    // There the gaps are now too narrow, and the ship lasts until the ring is its own size.
    let closed = ring(56);
    assert_within(closed.played.blocked_at().unwrap().into(), 144.0, 145.0);
    assert!(closed.spots.found.iter().any(|it| it.at.distance(Vec2::splat(200.0)) > 100.0));
}

#[test]
fn a_planted_safe_spot_is_found_and_no_other() {
    let sweeps = |width: f32| {
        format!(
            "wall(self, -10, 300, 71, {width})
             for y = -4, 404, 4 do
               if math.abs(y - 312) > 7 then self:fire('shot', {{ x = -10, y = y, angle = 0, speed = 300 }}) end
             end"
        )
    };
    let spots = Field::new(200.0, 300.0, 120.0, &sweeps(8.0)).search().spots.found;
    assert_eq!(spots.len(), 1, "{spots:?}");
    assert!(spots[0].at.distance(Vec2::new(71.0, 312.0)) < 2.0, "{}", spots[0]);
    assert_eq!(Field::new(200.0, 300.0, 120.0, &sweeps(3.0)).search().spots.found, []);
}

#[test]
fn a_spot_behind_a_gun_that_aims_only_forward_is_found() {
    let run = "while true do
        if find('ship').y > 30 or find('ship').x < 370 then self:fire('shot', { angle = self:aim() }) end
        wait(0.5)
      end";
    let spots = Field::new(200.0, 300.0, 120.0, run).search().spots.found;
    assert!(!spots.is_empty() && spots.iter().all(|it| it.at.y <= 30.0 && it.at.x >= 370.0));
}

#[test]
fn a_monsters_body_is_a_danger_and_a_solid_only_stops_the_ship() {
    let between = |kind: &str| {
        let mut field = Field::new(100.0, 390.0, 120.0, "wall(self, 0, 100, 300, 30)").lasting(5.0);
        field.ship += ", physics: ()";
        field.others = format!("(transform: (x: 200, y: 400), {kind})");
        field
    };
    let wall = |height: u32| between(&format!("solid: (), hitbox: (width: 10, height: {height})"));
    assert_within(wall(200).margin(), 12.8, 13.01);
    assert!(wall(800).search().played.is_hit);
    let body = "team: Monster, contact: (), hitbox: (width: 10, height: 800)";
    assert!(between(body).search().played.is_hit);
    assert_within(between("team: Monster, hitbox: (width: 10, height: 800)").margin(), 12.8, 13.01);
}

#[test]
fn a_homing_missile_is_outrun_and_a_script_that_hurts_is_heeded() {
    let homing = "self:fire('shot', { angle = self:aim(), speed = 150, homing = 2, lifetime = 5 })";
    let found = Field::new(200.0, 300.0, 120.0, homing).lasting(5.0).search();
    assert_eq!((found.reacts, found.played.is_hit), (Some(true), false));
    assert!(found.played.margin() > 10.0);
    let floor = "wait(1) if find('ship').x < 240 then damage(find('ship'), 1) end";
    let found = Field::new(200.0, 300.0, 120.0, floor).search();
    assert!(!found.played.is_hit && found.spots.found.iter().all(|spot| spot.at.x >= 240.0));
    assert!(!found.spots.found.is_empty());
}
