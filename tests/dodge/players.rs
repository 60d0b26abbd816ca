//! Players that move in their own ways, and some that cannot be steered.

use super::*;

#[test]
fn focus_is_used_for_a_gap_that_full_speed_steps_over() {
    // At 10 units a step, and 7.07 on a diagonal, three ticks do not come near 203.
    let mut field = Field::new(200.0, 400.0, 600.0, "wall(self, 350, 600, 203, 5)").lasting(0.5);
    field.steering = "self.vy = 0; if input.held('focus') then self.vx = self.vx / 10 end".into();
    let played = field.search().played;
    assert_within(played.margin().into(), 0.4, 0.501);
    assert!(played.route.moves.iter().any(|each| each.focus));
}

#[test]
fn a_speed_that_a_script_sets_for_the_next_tick_is_foreseen() {
    let mut field = Field::new(200.0, 300.0, 300.0, "wall(self, 0, 300, 93.3, 8)");
    field.steering = "self.player.speed = input.held('focus') and 70 or 300".into();
    assert_within(field.margin(), 1.9, 2.001);
}

#[test]
fn a_ship_with_inertia_is_steered() {
    let mut field = Field::new(200.0, 300.0, 0.0, "wall(self, 0, 120, 93, 20)");
    field.ship = field.ship.replace("speed: 0", "moves: false");
    field.steering = "local x, y = input.move()
        self.vx = self.vx + (x * 150 - self.vx) * 0.15
        self.vy = self.vy + (y * 150 - self.vy) * 0.15"
        .into();
    assert_within(field.margin(), 7.0, 8.001);
}

#[test]
fn a_player_that_cannot_be_steered_is_refused_with_the_reason() {
    let refusal = |ship: &str, steering: &str| {
        let mut field = Field::new(0.0, 0.0, 0.0, "");
        (field.ship, field.steering) =
            (format!("transform: (x: 200, y: 200), {ship}"), steering.into());
        field.try_search(Wanted::ALL).unwrap_err()
    };
    assert!(matches!(refusal("team: Player", ""), Refusal::NoPlayer));
    assert!(matches!(refusal("player: (moves: false)", ""), Refusal::NoAnswer));
    let tank = "local x, y = input.move()
        self.transform.rotation = self.transform.rotation + x * 0.1
        self.vx = -y * 90 * math.cos(self.transform.rotation)
        self.vy = -y * 90 * math.sin(self.transform.rotation)";
    assert!(matches!(refusal("player: (moves: false)", tank), Refusal::Unsteerable));
    let late = "if scene.tick == 100 then error('late') end";
    assert!(matches!(refusal("player: ()", late), Refusal::Faults(_)));
}

#[test]
fn a_search_leaves_the_game_as_it_was_and_a_stopped_one_has_still_played_its_route() {
    let run = "while true do self:fire('shot', { angle = self:aim(), count = 7, spread = 2 }) wait(0.3) end";
    let field = Field::new(200.0, 300.0, 120.0, run);
    let (mut searched, mut plain) = (field.game(), field.game());
    let mut cut_short = Vec::new();
    for mut ticks in [0, 40, 900, 2500, u32::MAX] {
        let goal = Goal::within(None).lasting(field.seconds, &searched.sim.world());
        let mut goes_on = |_| ticks.checked_sub(1).map(|left| ticks = left).is_some();
        let found = dodge::search(&mut searched.sim, goal, Wanted::ALL, &mut goes_on).unwrap();
        assert_eq!(field.first_hit(None, &found.played.route), found.played.blocked_at());
        cut_short.push(found.is_cut_short);
    }
    assert_eq!(cut_short, [true, true, true, true, false]);
    assert_eq!(searched.run(200).hash(), plain.run(200).hash());
}
