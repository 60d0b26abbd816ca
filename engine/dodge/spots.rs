//! Safe spots: places where a player that stands still is never hit.
//!
//! One run crosses out each point of a fine grid that a danger passes over. What is left only
//! suggests where to look, and a spot is reported once it has been played.

use super::frame::{Frame, Look, confines};
use super::map::Map;
use super::steering::Steering;
use super::trial::Trial;
use super::{Halt, Task};
use crate::math::{Aabb, Vec2};

pub const MAX_SPOTS: usize = 8;
/// The most regions that are tried.
const MAX_REGIONS: usize = 32;
/// If the pattern reacts, about this many of the points that are left are tried too, and a lattice
/// with this many to a side over the whole field.
const SAMPLES: usize = 80;
const LATTICE: u32 = 7;

#[derive(Clone, Debug, PartialEq)]
pub struct SafeSpot {
    pub at: Vec2,
    /// Strips that cover the places round it that no danger passed over. None, if the pattern reacts.
    pub region: Vec<Aabb>,
}

impl std::fmt::Display for SafeSpot {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "({}, {})", self.at.x, self.at.y)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SafeSpots {
    pub found: Vec<SafeSpot>,
    /// How many places were played.
    pub tried: usize,
    /// Of the grid, in whole units.
    pub spacing: f32,
}

/// Crosses out what the trial's dangers pass over from now on, and what is in a solid now.
fn watch(trial: &mut Trial, field: Aabb) -> Result<Map, Halt> {
    let (mut map, mut frame, first) = (Map::new(field), Frame::default(), trial.now.tick);
    while !trial.is_over() && (!trial.now.tick.is_multiple_of(16) || map.has_clear_point()) {
        trial.step(&mut frame, Look::Within(field))?;
        frame.dangers.iter().for_each(|danger| map.cross_out(danger));
        if trial.now.tick == first + 1 {
            frame.walls.iter().for_each(|wall| map.cross_out_wall(wall));
        }
    }
    Ok(map)
}

fn lattice(field: Aabb) -> impl Iterator<Item = Vec2> {
    let share = |index: u32| {
        Vec2::new((index % LATTICE) as f32, (index / LATTICE) as f32) / (LATTICE - 1) as f32
    };
    (0..LATTICE * LATTICE).map(move |index| field.min + field.size() * share(index))
}

/// Adds to `spots` as it finds them.
pub fn find(
    trial: &mut Trial,
    steering: &Steering,
    reacts: bool,
    most: usize,
    spots: &mut SafeSpots,
) -> Result<(), Halt> {
    trial.task = Task::SafeSpots;
    (trial.lag, trial.fears_touch) = (0, false);
    trial.reroute(0, &[]);
    trial.go_to(0)?;
    while trial.position().is_none() && !trial.is_over() {
        trial.step(&mut Frame::default(), Look::Nothing)?;
    }
    let (start, Some((id, home))) = (trial.now.tick, trial.now.player) else { return Ok(()) };
    let field = steering.field(confines(&trial.sim.world(), id));
    let mut watch_from = |at: Vec2| -> Result<Map, Halt> {
        trial.go_to(start)?;
        trial.shield(true);
        trial.place(at);
        watch(trial, field)
    };
    let mut map = watch_from(home)?;
    spots.spacing = map.spacing.max_element().ceil();
    if reacts {
        // What is aimed at one place leaves the other's spots alone.
        let is_left = home.x < field.min.midpoint(field.max).x;
        let other =
            watch_from(field.min + field.size() * Vec2::new(if is_left { 0.8 } else { 0.2 }, 0.3))?;
        map.unite(&other);
    }
    let regions = map.regions().into_iter().take(MAX_REGIONS).map(|(deepest, region)| SafeSpot {
        at: map.place(deepest),
        region: if reacts { Vec::new() } else { map.strips(&region) },
    });
    let mut tried = Vec::new();
    let mut try_spot = |mut spot: SafeSpot, spots: &mut SafeSpots| -> Result<(), Halt> {
        // So that what is printed is just what was played.
        spot.at = (spot.at * 16.0).round() / 16.0;
        if spots.found.len() < most && !tried.contains(&spot.at) {
            tried.push(spot.at);
            let is_safe = is_safe(trial, start, spot.at)?;
            spots.found.extend(is_safe.then_some(spot));
            spots.tried += 1;
        }
        Ok(())
    };
    for spot in regions {
        try_spot(spot, spots)?;
    }
    // Where every clear place has failed, something hurts that the map does not show.
    if reacts || spots.found.is_empty() && spots.tried > 0 {
        for at in map.samples(SAMPLES).chain(lattice(field)) {
            try_spot(SafeSpot { at, region: Vec::new() }, spots)?;
        }
    }
    Ok(())
}

fn is_safe(trial: &mut Trial, start: usize, at: Vec2) -> Result<bool, Halt> {
    trial.go_to(start)?;
    trial.place(at);
    let mut frame = Frame::default();
    trial.step(&mut frame, Look::Near)?;
    if frame.walls.iter().any(|wall| wall.holds(at)) {
        return Ok(false);
    }
    while !trial.is_over() {
        trial.step(&mut frame, Look::Nothing)?;
    }
    Ok(!trial.now.is_hit && !trial.sim.faults().has_errors() && trial.now.goal.awaited().is_none())
}
