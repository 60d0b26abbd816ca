//! One pattern for each of the format's rules.

use super::*;

fn after(ticks: u32, commands: &str) -> Game {
    let mut game = playing(&top(commands, ""));
    game.run(ticks);
    game
}

/// The ticks on which bullets are fired, one for each.
fn firing_ticks(pattern: &str) -> Vec<u32> {
    let (mut game, mut ticks) = (playing(pattern), Vec::new());
    (1..=20).for_each(|tick| ticks.resize(game.run(1).fired() as usize, tick));
    ticks
}

/// The first bullet's direction and speed after each of its first frames.
fn motions_of(commands: &str, frames: u32) -> Vec<[f64; 2]> {
    let mut game = after(1, &carrying(commands));
    (0..frames).map(|_| game.run(1).motions()[0]).collect()
}

#[test]
fn a_new_bullet_starts_at_its_parents_unmoved_position_and_moves_next_frame() {
    let mut game = after(1, &carrying(&(wait(2) + &fire(&direction("absolute", 180)))));
    assert_eq!(game.positions(), [[0.0, 0.0]]);
    assert_eq!(game.run(3).positions(), [[3.0, 0.0], [2.0, 0.0]]);
    assert_eq!(game.run(1).positions(), [[4.0, 0.0], [2.0, 1.0]]);
}

#[test]
fn each_type_of_direction_and_speed() {
    let shots = [
        fire(&(direction("sequence", 7) + &speed("sequence", 7))),
        fire("<direction>10</direction><speed>3</speed>"),
        fire(&(direction("sequence", -110) + &speed("sequence", 0.5))),
        fire(&(direction("absolute", 725) + &speed("relative", 1))),
        fire(&direction("relative", 20)),
        fire(&speed("sequence", 1)),
        fire(&direction("sequence", 1)),
        fire(&(direction("aim", 0) + &speed("absolute", -2))),
    ];
    let expected = [
        [90., 1.],
        [100., 3.],
        [350., 3.5],
        [5., 2.],
        [200., 1.],
        [90., 2.],
        [91., 1.],
        [270., 2.],
    ];
    assert_eq!(after(1, &shots.concat()).motions(), expected);
}

#[test]
fn a_bullets_own_settings_come_after_its_fires() {
    let (first, second) = (direction("absolute", 10), direction("sequence", 5));
    let both =
        format!("<fire>{first}<speed>2</speed><bullet>{second}<speed>3</speed></bullet></fire>");
    assert_eq!(after(1, &both).motions(), [[15.0, 3.0]]);
}

#[test]
fn waits_and_times_are_truncated_and_a_repeat_runs_at_least_once() {
    let shot = fire("");
    assert_eq!(firing_ticks(&top(&repeat(3.9, &(shot.clone() + &wait(2.9))), "")), [1, 3, 5]);
    assert_eq!(
        firing_ticks(&top(&(wait(-5) + &repeat(-2, &shot) + &wait(0.9) + &shot), "")),
        [1, 1]
    );
}

#[test]
fn top_actions_run_side_by_side_in_document_order() {
    let action = |label: &str, pace| {
        format!(r#"<action label="{label}">{}{}</action>"#, wait(1), fire(&speed("absolute", pace)))
    };
    let pattern = format!(
        "<bulletml>{}{}{}</bulletml>",
        action("top2", 2),
        action("stop", 9),
        action("top1", 3)
    );
    assert_eq!(playing(&pattern).run(2).motions(), [[90.0, 2.0], [90.0, 3.0]]);
}

#[test]
fn a_bullets_actions_run_in_turn_with_references_last() {
    let bullet = |actions: &str| {
        let late = format!(r#"<action label="late">{}</action>"#, fire("").repeat(2));
        top(&format!("<fire><bullet>{actions}</bullet></fire>"), &late)
    };
    let reference = r#"<actionRef label="late"/>"#;
    assert_eq!(
        firing_ticks(&bullet(&format!("{reference}<action>{}</action>", fire("")))),
        [1, 2, 3, 3]
    );
    assert_eq!(
        firing_ticks(&bullet(&format!("<action>{}</action>{reference}", wait(5)))),
        [1, 7, 7]
    );
    assert_eq!(
        firing_ticks(&bullet(&format!("<action>{}<action/></action>{reference}", wait(5)))),
        [1, 8, 8]
    );
}

#[test]
fn the_clock_lags_after_a_second_action_starts() {
    let ramp = change("changeSpeed", "<speed>11</speed>", 10);
    let mut game =
        after(2, &format!("<fire><bullet><action/><action>{ramp}</action></bullet></fire>"));
    let speeds: Vec<_> = (0..4).map(|_| game.run(1).motions()[0][1]).collect();
    assert_eq!(speeds, [1.0, 3.0, 4.0, 5.0]);
    assert_eq!(game.positions(), [[14.0, 0.0]]);
}

#[test]
fn references_replace_parameters_and_bullets_inherit_them() {
    let others = format!(
        r#"<action label="a">{}<actionRef label="b"/><fireRef label="f"><param>$1*2</param></fireRef>{}</action>
        <action label="b">{}</action>
        <fire label="f"><direction type="absolute">$1</direction><bulletRef label="c"><param>$1+$2</param></bulletRef></fire>
        <bullet label="c"><speed>$1</speed></bullet>"#,
        fire("<speed>$2</speed>"),
        carrying(&fire("<speed>$1</speed>")),
        fire("<speed>$1+$9</speed>"),
    );
    let call = r#"<actionRef label="a"><param>4</param><param>$rank*10</param></actionRef>"#;
    let expected = [[90., 5.], [90., 2.], [8., 9.], [90., 1.], [90., 4.]];
    assert_eq!(playing(&top(call, &others)).run(2).motions(), expected);
}

#[test]
fn a_label_counts_wherever_it_is_and_the_last_one_wins() {
    let commands = r#"<fire><bullet label="b"><speed>2</speed></bullet></fire><fire><bulletRef label="b"/></fire>
        <action label="inner"><fire><bullet/></fire></action><actionRef label="inner"/>"#;
    let pattern = top(commands, r#"<bullet label="b"><speed>3</speed></bullet>"#);
    assert_eq!(playing(&pattern).run(1).motions(), [[90., 2.], [90., 3.], [90., 1.], [90., 1.]]);
}

#[test]
fn commands_after_vanish_still_run_in_that_frame() {
    let game = after(9, &carrying(&format!("<vanish/>{}{}{}", fire(""), wait(1), fire(""))));
    assert_eq!((game.fired(), game.missiles().len()), (2, 1));
}

#[test]
fn ramps_start_next_frame_and_outlive_their_script() {
    let speeds =
        |ramp: &str| Vec::from_iter(motions_of(ramp, 6).into_iter().map(|motion| motion[1]));
    assert_eq!(speeds(&change("changeSpeed", "<speed>3</speed>", 4.9)), [1., 1.5, 2., 2.5, 3., 3.]);
    assert_eq!(speeds(&change("changeSpeed", &speed("relative", 2), 0)), [1., 3., 3., 3., 3., 3.]);
    assert_eq!(speeds(&change("changeSpeed", &speed("sequence", 2), 2)), [1., 3., 5., 5., 5., 5.]);
    let replaced = change("changeSpeed", "<speed>101</speed>", 100)
        + &wait(2)
        + &change("changeSpeed", "<speed>1</speed>", 2);
    assert_eq!(speeds(&replaced), [1., 2., 3., 2., 1., 1.]);
}

#[test]
fn a_turn_takes_the_short_way_and_a_half_turn_goes_the_other() {
    let halfway =
        |kind, value| motions_of(&change("changeDirection", &direction(kind, value), 4), 3)[2][0];
    assert_eq!(halfway("absolute", 350), 40.0);
    assert_eq!(halfway("absolute", 270), 0.0);
    assert_eq!(halfway("relative", 100), 140.0);
    assert_eq!(halfway("sequence", 100), 290.0);
}

#[test]
fn a_change_becomes_the_previous_value_unless_it_is_a_sequence() {
    let commands = change("changeDirection", &direction("absolute", 30), 9)
        + &change("changeSpeed", "<speed>4</speed>", 9)
        + &change("changeSpeed", &speed("sequence", 1), 9)
        + &fire(&(direction("sequence", 1) + &speed("sequence", 1)));
    assert_eq!(after(1, &commands).motions(), [[31.0, 5.0]]);
}

#[test]
fn accel_adds_a_velocity_that_children_do_not_inherit() {
    let sides = setting("horizontal", "absolute", -2) + &setting("vertical", "sequence", 1);
    let more = change("accel", &setting("vertical", "relative", 1), 1);
    let mut game = after(
        5,
        &carrying(
            &(change("accel", &sides, 2) + &wait(3) + &more + &fire(&direction("relative", 0))),
        ),
    );
    assert_eq!(game.positions(), [[-1.0, 5.0], [0.0, 3.0]]);
    assert_eq!(game.run(1).positions(), [[-2.0, 8.0], [1.0, 3.0]]);
}

#[test]
fn a_horizontal_pattern_turns_absolute_directions_and_swaps_accel() {
    let sides = setting("horizontal", "absolute", 2) + &setting("vertical", "absolute", 5);
    let commands = fire(&direction("absolute", 0)) + &carrying(&change("accel", &sides, 1));
    let pattern = top(&commands, "").replace("<bulletml>", r#"<bulletml type="horizontal">"#);
    assert_eq!(playing(&pattern).run(3).positions(), [[-2.0, 0.0], [7.0, -2.0]]);
}

#[test]
fn a_pinned_emitter_turns_and_speeds_up_without_moving() {
    let commands = change("changeDirection", &direction("absolute", 100), 1)
        + &change("changeSpeed", "<speed>4</speed>", 1)
        + &wait(5)
        + &fire(&(direction("relative", 1) + &speed("relative", 1)))
        + "<vanish/>";
    let game = after(6, &commands);
    assert_eq!((game.motions(), game.position(1)), (vec![[101.0, 5.0]], [0.0, 0.0]));
}

#[test]
fn bullets_fire_in_the_order_in_which_they_were_fired() {
    let parent =
        |waits: &str, pace| carrying(&(waits.to_owned() + &fire(&speed("absolute", pace))));
    let commands =
        parent(&wait(1).repeat(3), 2) + &parent(&wait(3), 3) + &wait(4) + &fire("<speed>4</speed>");
    assert_eq!(after(5, &commands).motions()[2..], [[90., 4.], [90., 2.], [90., 3.]]);
}

#[test]
fn an_action_may_call_itself_for_ever_if_it_waits() {
    assert_eq!(after(3000, &(fire("") + &wait(1) + r#"<actionRef label="top"/>"#)).fired(), 3000);
}

#[test]
fn long_waits_and_ramps_keep_their_place() {
    let circle = carrying(
        &(change("changeDirection", &direction("sequence", 1), 1440) + &wait(1440) + &fire("")),
    );
    let line = carrying(&(wait(1440) + &fire("")));
    assert_eq!(after(1442, &(circle + &line)).positions()[2..], [[0.0, 0.0], [1440.0, 0.0]]);
}
