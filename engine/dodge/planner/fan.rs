//! Tries every move from one place, four at a time, among the dangers and walls of some ticks.

use std::cell::Cell;

use glam::Vec4;

use super::{Indexed, LEAST_MARGIN, Place, Planner};
use crate::dodge::danger::{Paths, Points};
use crate::dodge::frame::Control;
use crate::math::{Aabb, Vec2};

/// Fours of moves: standing still, and eight directions at two speeds.
const MAX_GROUPS: usize = 5;
/// The share of its cost that a route keeps on each tick, so that the present counts for most.
const MEMORY: f32 = 0.98;

/// Every move from one place.
pub(super) struct Fan {
    pub paths: [Paths; MAX_GROUPS],
    pub steps: [Points; MAX_GROUPS],
    /// Below 0 for a move that is hit, or goes where it may not.
    pub margins: [Vec4; MAX_GROUPS],
    pub costs: [Vec4; MAX_GROUPS],
}

impl Planner<'_> {
    pub(super) fn fan(&self, place: &Place, frames: &[Indexed], sight: f32) -> Fan {
        let (groups, unused) = (self.steps.len(), Cell::new(0));
        let mut fan = Fan {
            paths: [Paths::splat(place.at, place.at); MAX_GROUPS],
            steps: [Points::splat(place.step); MAX_GROUPS],
            margins: [Vec4::splat(place.margin); MAX_GROUPS],
            costs: [Vec4::splat(place.cost); MAX_GROUPS],
        };
        for (tick, indexed) in (self.front.tick..).zip(frames) {
            let area = self.step_all(&mut fan, indexed);
            let (mut least, spread) = ([Vec4::splat(sight); MAX_GROUPS], area.size().length());
            indexed.dangers.for_each(&area.grown(Vec2::splat(sight)), &unused, |index| {
                indexed.frame.dangers[index].lower(&fan.paths[..groups], spread, &mut least);
            });
            for ((least, margin), cost) in
                least[..groups].iter().zip(&mut fan.margins).zip(&mut fan.costs)
            {
                let closeness = (sight + 1.0) / (least.max(Vec4::ZERO) + 1.0);
                *cost = *cost * MEMORY + closeness * closeness - 1.0;
                *margin = match tick < self.settings.margin_until {
                    true => margin.min(*least),
                    false => {
                        Vec4::select(least.cmplt(Vec4::splat(LEAST_MARGIN)), Vec4::NEG_ONE, *margin)
                    }
                };
            }
        }
        fan
    }

    /// Moves each path on by a tick, and returns the area that they cover.
    #[inline]
    fn step_all(&self, fan: &mut Fan, Indexed { frame, walls, .. }: &Indexed) -> Aabb {
        let (groups, inertia) = (self.steps.len(), self.steering.inertia);
        for ((path, step), full) in fan.paths.iter_mut().zip(&mut fan.steps).zip(&self.steps) {
            path.from = path.to;
            match frame.control {
                Control::Held => {}
                Control::Placed(at) => (*path, *step) = (Paths::splat(at, at), Points::default()),
                Control::Free(pace) => {
                    step.x = step.x * inertia + full.x * (pace * (1.0 - inertia));
                    step.y = step.y * inertia + full.y * (pace * (1.0 - inertia));
                    path.to = Points { x: path.from.x + step.x, y: path.from.y + step.y };
                }
            }
        }
        if !frame.walls.is_empty() {
            let mut near = smallvec::SmallVec::<[usize; 8]>::new();
            let area = area_of(&fan.paths[..groups]).grown(Vec2::splat(self.steering.top_step()));
            walls.for_each(&area, &Cell::new(0), |index| near.push(index));
            near.sort_unstable();
            for index in (0..groups * 4).filter(|_| !near.is_empty()) {
                let (path, lane) = (&mut fan.paths[index / 4], index % 4);
                let (from, walls) = (path.from.get(lane), near.iter().map(|it| &frame.walls[*it]));
                let mut to = walls.clone().fold(path.to.get(lane), |to, wall| wall.slide(from, to));
                to = frame.confines.map_or(to, |area| to.min(area.max).max(area.min));
                path.to.set(lane, to);
                // It is crushed.
                if walls.clone().any(|wall| wall.holds(to)) {
                    fan.margins[index / 4][lane] = -1.0;
                }
            }
        }
        if let Control::Free(_) = frame.control {
            let field = self.steering.field(frame.confines);
            let (low, high) = (Points::splat(field.min), Points::splat(field.max));
            for (Paths { to, .. }, margin) in fan.paths[..groups].iter_mut().zip(&mut fan.margins) {
                if let Some(Aabb { min, max }) = frame.confines {
                    to.x = to.x.min(Vec4::splat(max.x)).max(Vec4::splat(min.x));
                    to.y = to.y.min(Vec4::splat(max.y)).max(Vec4::splat(min.y));
                }
                let is_out =
                    to.x.cmplt(low.x) | to.y.cmplt(low.y) | to.x.cmpgt(high.x) | to.y.cmpgt(high.y);
                *margin = Vec4::select(is_out, Vec4::NEG_ONE, *margin);
            }
        }
        area_of(&fan.paths[..groups])
    }
}

#[inline]
fn area_of(paths: &[Paths]) -> Aabb {
    let (mut low, mut high) = (paths[0].from, paths[0].from);
    for points in paths.iter().flat_map(|path| [path.from, path.to]) {
        low = Points { x: low.x.min(points.x), y: low.y.min(points.y) };
        high = Points { x: high.x.max(points.x), y: high.y.max(points.y) };
    }
    Aabb {
        min: Vec2::new(low.x.min_element(), low.y.min_element()),
        max: Vec2::new(high.x.max_element(), high.y.max_element()),
    }
}
