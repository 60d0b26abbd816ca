//! Whether a pattern depends on where the player goes, found by going two different ways.

use super::Halt;
use super::frame::{Frame, Look};
use super::route::Move;
use super::steering::Steering;
use super::trial::Trial;
use crate::math::{Aabb, Vec2};

const TICKS_BETWEEN_LOOKS: usize = 8;
/// Directions, with the seconds for which each is held. They cross the field and visit its corners.
const TOUR: [(u8, f32); 8] =
    [(6, 0.7), (1, 1.1), (4, 2.3), (7, 2.9), (2, 3.1), (8, 1.3), (7, 1.7), (4, 1.5)];
const EVERYWHERE: Aabb = Aabb { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

pub fn reacts(trial: &mut Trial, steering: &Steering) -> Result<bool, Halt> {
    let rate = trial.sim.world().clock().rate as f32;
    let tour = TOUR.into_iter().enumerate().flat_map(|(index, (direction, seconds))| {
        std::iter::repeat_n(Move { direction, focus: index == 1 }, (seconds * rate).ceil() as usize)
    });
    let moves: Vec<Move> = tour.cycle().take(trial.length).collect();
    let mut still = Vec::new();
    play(trial, steering, &[], |signature| {
        still.push(signature);
        true
    })?;
    let mut still = still.into_iter();
    let is_same = play(trial, steering, &moves, |signature| still.next() == Some(signature))?;
    Ok(!is_same || still.next().is_some())
}

/// Plays for as long as each tick's signature is accepted, and says whether all were.
fn play(
    trial: &mut Trial,
    steering: &Steering,
    moves: &[Move],
    mut accepts: impl FnMut(u64) -> bool,
) -> Result<bool, Halt> {
    trial.reroute(steering.first, moves);
    trial.go_to(steering.first)?;
    trial.shield(true);
    let mut frame = Frame::default();
    while !trial.is_over() {
        let looks = trial.now.tick.is_multiple_of(TICKS_BETWEEN_LOOKS);
        trial.step(&mut frame, if looks { Look::Within(EVERYWHERE) } else { Look::Nothing })?;
        if !accepts(frame.signature) {
            return Ok(false);
        }
    }
    Ok(true)
}
