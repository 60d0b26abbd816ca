//! Playing a route from start to end, which is all that a verdict rests on.

use std::ops::RangeInclusive;

use super::frame::{Frame, Look};
use super::route::Route;
use super::trial::Trial;
use super::{Halt, MAX_MARGIN};
use crate::components::{LONGEST_STEP, Tick};
use crate::math::Vec2;
use crate::schema::Color;

/// Where the player was as a tick ended, and how close a danger had come during it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub position: Option<Vec2>,
    /// Up to `MAX_MARGIN`.
    pub clearance: f32,
}

/// What came of a route in the real game.
#[derive(Clone, Debug, PartialEq)]
pub struct Played {
    /// Up to the tick on which it ended or was hit.
    pub route: Route,
    /// One for each move.
    pub moments: Vec<Moment>,
    pub is_hit: bool,
}

impl Played {
    /// Plays the trial's route with no shield and no checkpoint on the way.
    pub(super) fn of(trial: &mut Trial) -> Result<Self, Halt> {
        trial.go_to(0)?;
        let mut route = Route { after: trial.game_tick(0), moves: Vec::new() };
        let (mut frame, mut moments) = (Frame::default(), Vec::new());
        while !trial.is_over() {
            route.moves.push(trial.pressed_at(trial.now.tick));
            trial.step(&mut frame, Look::Near)?;
            let last: Option<&Moment> = moments.last();
            let clearance = match (frame.path, trial.position()) {
                _ if trial.now.is_hit => 0.0,
                // Nothing has moved.
                (None, Some(_)) => last.map_or(MAX_MARGIN, |last| last.clearance),
                _ => frame.clearance(),
            };
            let position = trial.position().or(frame.path.map(|(_, end)| end));
            moments.push(Moment { position, clearance });
        }
        Ok(Self { route, moments, is_hit: trial.now.is_hit })
    }

    pub(super) fn has_player(&self) -> bool {
        self.moments.iter().any(|moment| moment.position.is_some())
    }

    pub fn margin(&self) -> f32 {
        self.moments.iter().map(|moment| moment.clearance).fold(MAX_MARGIN, f32::min)
    }

    /// Rounded down to a hundredth, so that it never claims more than there was.
    pub fn rounded_margin(&self) -> f64 {
        (f64::from(self.margin()) * 100.0).floor() / 100.0
    }

    /// In a line.
    pub fn verdict(&self, tick_rate: u32) -> String {
        let time = |tick: Tick| format!("tick {tick} ({:.1} s)", tick as f32 / tick_rate as f32);
        match self.tightest_tick() {
            Some(tick) if self.is_hit => format!("no route found: none got past {}", time(tick)),
            Some(tick) => {
                format!("dodgeable, with a margin of {} on {}", self.rounded_margin(), time(tick))
            }
            None => format!("dodgeable, with a margin of {MAX_MARGIN} or more"),
        }
    }

    /// The straight parts of the player's way through these ticks. A jump is left out.
    pub fn legs(&self, ticks: RangeInclusive<Tick>) -> Vec<(Vec2, Vec2)> {
        let mut legs: Vec<(Vec2, Vec2)> = Vec::new();
        let pairs = (self.route.after + 2..).zip(self.moments.windows(2));
        for (_, pair) in pairs.filter(|(tick, _)| ticks.contains(tick)) {
            let Some((from, to)) = pair[0].position.zip(pair[1].position) else { continue };
            let way = |from: Vec2, to: Vec2| (to - from).normalize_or_zero();
            match legs.last_mut() {
                _ if from == to || from.distance(to) > 2.0 * LONGEST_STEP => {}
                Some((start, end))
                    if *end == from && way(*start, from).dot(way(from, to)) > 0.9999 =>
                {
                    *end = to;
                }
                _ => legs.push((from, to)),
            }
        }
        legs
    }

    pub fn last_tick(&self) -> Tick {
        self.route.after + self.moments.len() as Tick
    }

    /// The first tick with no more room than the margin. `None` if nothing came within `MAX_MARGIN`.
    pub fn tightest_tick(&self) -> Option<Tick> {
        let margin = self.margin();
        let index = self.moments.iter().position(|moment| moment.clearance == margin)?;
        let tick = self.blocked_at().unwrap_or(self.route.after + 1 + index as Tick);
        (margin < MAX_MARGIN).then_some(tick)
    }

    pub fn blocked_at(&self) -> Option<Tick> {
        self.is_hit.then(|| self.last_tick())
    }

    pub fn moment_at(&self, tick: Tick) -> Option<Moment> {
        self.moments.get(tick.checked_sub(self.route.after + 1)? as usize).copied()
    }

    pub(super) fn is_better_than(&self, other: &Self) -> bool {
        match (self.is_hit, other.is_hit) {
            (false, false) => self.margin() > other.margin(),
            (true, true) => self.last_tick() > other.last_tick(),
            (is_hit, _) => !is_hit,
        }
    }
}

/// Red for no room, through yellow, to green for plenty.
pub fn color_of_room(clearance: f32) -> Color {
    const RAMP: [[f32; 3]; 3] = [[255.0, 70.0, 80.0], [250.0, 205.0, 80.0], [80.0, 190.0, 130.0]];
    // The root gives most of the range to narrow margins.
    let level = (clearance / MAX_MARGIN).clamp(0.0, 1.0).sqrt() * 2.0;
    let below = (level as usize).min(1);
    let mix = |channel: usize| {
        let (from, to) = (RAMP[below][channel], RAMP[below + 1][channel]);
        (from + (to - from) * (level - below as f32)) as u8
    };
    Color([mix(0), mix(1), mix(2), u8::MAX])
}
