//! The shortest way from everywhere to one goal.
//!
//! A shortest path is straight from corner to corner. So the goal looks out through the portals,
//! each corner that it sees looks on into the shadow behind itself, and so on, nearest first. Each
//! cell keeps the views that reach it. The search goes only as far as has been asked for, and
//! always in the same order, so no answer depends on what was asked before.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::sweep::THIN;
use super::{Navmesh, Spot};
use crate::math::DVec2;

/// Paths whose lengths differ by less are as good as each other.
const SLACK: f64 = 1e-6;
/// How far a body keeps from a corner, so that rounding does not put it inside.
const CLEARANCE: f64 = 0.05;
const ALL_ROUND: [f64; 2] = [f64::NEG_INFINITY, f64::INFINITY];

/// A corner on the way, or the goal.
#[derive(Clone, Copy)]
struct Waypoint {
    /// What a body heads for, to get round it.
    aim: DVec2,
    /// The goal, which is the first, is its own next.
    next: u32,
}

/// A wedge that a waypoint sees.
#[derive(Clone, Copy)]
struct View {
    /// The waypoint's number, its place, and its distance from the goal.
    waypoint: u32,
    from: DVec2,
    distance: f64,
    /// Its left and right edges, as how far each goes right for each unit up or down.
    slopes: [f64; 2],
    /// No path within it is shorter.
    least: f64,
}

impl View {
    #[inline]
    fn span_at(&self, y: f64) -> [f64; 2] {
        // On its own level, an edge that is infinite must stay so.
        let depth = (y - self.from.y).abs().max(f64::MIN_POSITIVE);
        self.slopes.map(|slope| self.from.x + slope * depth)
    }

    /// How far the goal is from a point by way of it, if it has the point.
    #[inline]
    fn distance_from(&self, point: DVec2) -> Option<f64> {
        let [left, right] = self.span_at(point.y);
        let margin = THIN + point.x.abs() * 1e-14;
        (left - margin <= point.x && point.x <= right + margin).then(|| self.by_way_of(point))
    }

    #[inline]
    fn by_way_of(&self, point: DVec2) -> f64 {
        self.distance + self.from.distance(point)
    }

    /// Whether it is clearly the shorter way all along a level stretch.
    fn beats(&self, other: &Self, y: f64, [left, right]: [f64; 2]) -> bool {
        // The difference turns only where the line through both waypoints crosses the level.
        let (own, others) = ((self.from.y - y).abs(), (other.from.y - y).abs());
        let turn = self.from.x + (other.from.x - self.from.x) * own / (own - others);
        [left, right, turn.max(left).min(right)].into_iter().all(|x| {
            let point = DVec2::new(x, y);
            self.by_way_of(point) + SLACK < other.by_way_of(point)
        })
    }
}

/// A view that is about to go through a portal, or round one of its ends.
struct Step {
    view: View,
    portal: u32,
    /// 0 for up, and 1 for down.
    side: usize,
    corner: Option<usize>,
    /// Settles ties.
    number: usize,
}

impl Ord for Step {
    fn cmp(&self, other: &Self) -> Ordering {
        other.view.least.total_cmp(&self.view.least).then(other.number.cmp(&self.number))
    }
}

impl PartialOrd for Step {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Step {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Step {}

/// It belongs with the mesh that it was made for.
pub struct Field {
    waypoints: Vec<Waypoint>,
    /// By cell, in rising order of `least`, each with the portal by which it came.
    views: FxHashMap<u32, Vec<(View, u32)>>,
    /// By portal: the least distance yet found for each end.
    corners: FxHashMap<u32, [f64; 2]>,
    steps: BinaryHeap<Step>,
    /// The `least` of each step that has been taken, with the work up to and including it.
    taken: Vec<(f64, usize)>,
    work: usize,
}

impl Field {
    /// The goal is not on its cell's top or bottom.
    pub fn new(mesh: &Navmesh, goal: Spot) -> Self {
        let mut field = Self {
            waypoints: vec![Waypoint { aim: goal.at, next: 0 }],
            views: FxHashMap::default(),
            corners: FxHashMap::default(),
            steps: BinaryHeap::new(),
            taken: Vec::new(),
            work: 0,
        };
        let view =
            View { waypoint: 0, from: goal.at, distance: 0.0, slopes: ALL_ROUND, least: 0.0 };
        field.enter(mesh, goal.cell, view, u32::MAX, &[0, 1]);
        field.taken.push((0.0, field.work));
        field
    }

    /// The length of the shortest path, and the number of its first waypoint, if it is shorter than
    /// `reach`. The search goes no further than that.
    #[inline]
    pub fn shortest(&mut self, mesh: &Navmesh, from: Spot, reach: f64) -> Option<(f64, u32)> {
        let (mut length, mut first, mut seen) = (reach, None, 0);
        loop {
            for (view, _) in self.views.get(&from.cell).map_or(&[][..], |views| &views[seen..]) {
                if view.least > length + SLACK {
                    break;
                } else if let Some(found) = view.distance_from(from.at).filter(|it| *it < length) {
                    (length, first) = (found, Some(view.waypoint));
                }
                seen += 1;
            }
            if self.steps.peek().is_none_or(|step| step.view.least > length + SLACK) {
                return first.map(|first| (length, first));
            }
            self.take_step(mesh);
        }
    }

    /// The work of finding every path up to a length that `shortest` has reached, from nothing.
    pub fn work_for(&self, length: f64) -> usize {
        let count = self.taken.partition_point(|(least, _)| *least <= length + SLACK);
        self.taken[..count].last().map_or(0, |(_, work)| *work)
    }

    /// The work that it has done, which its size follows.
    pub fn work(&self) -> usize {
        self.work
    }

    /// What a body heads for in turn, from a waypoint on to the goal.
    pub fn route(&self, first: u32) -> impl Iterator<Item = DVec2> + Clone {
        let next = |at: &u32| (*at != 0).then(|| self.waypoints[*at as usize].next);
        std::iter::successors(Some(first), next).map(|at| self.waypoints[at as usize].aim)
    }

    #[inline(never)]
    fn take_step(&mut self, mesh: &Navmesh) {
        let Some(step) = self.steps.pop() else { return };
        self.work += 4;
        match step.corner {
            Some(end) => self.go_round(mesh, &step, end),
            None => self.go_through(mesh, &step),
        }
        self.taken.push((step.view.least, self.work));
    }

    fn go_round(&mut self, mesh: &Navmesh, step: &Step, end: usize) {
        let (portal, old) = (&mesh.portals[step.portal as usize], step.view);
        let at = DVec2::new(portal.ends[end], portal.y);
        let distance = old.by_way_of(at);
        if distance > self.corners[&step.portal][end] {
            return;
        }
        // It has only the shadow to add to what the last waypoint sees.
        let (way, mut slopes) = (at - old.from, ALL_ROUND);
        if way.y != 0.0 {
            slopes[1 - end] = way.x / way.y.abs();
        }
        let view =
            View { waypoint: self.waypoints.len() as u32, from: at, distance, slopes, ..old };
        let aim = mesh.clear_of_corner(portal, end, CLEARANCE);
        self.waypoints.push(Waypoint { aim, next: old.waypoint });
        self.enter(mesh, portal.cells[step.side], view, step.portal, &[0, 1]);
    }

    /// What a shorter way already covers is left out, or else each corner would look at the whole map.
    fn go_through(&mut self, mesh: &Navmesh, step: &Step) {
        let (portal, mut view) = (&mesh.portals[step.portal as usize], step.view);
        let (y, cell) = (portal.y, portal.cells[step.side]);
        let [mut left, mut right] = view.span_at(y);
        let [by_left, by_right] = self.corners.get(&step.portal).copied().unwrap_or([f64::MAX; 2]);
        let own = |x: f64| view.by_way_of(DVec2::new(x, y)) - SLACK;
        if by_left + (right - portal.ends[0]) < own(right)
            || by_right + (portal.ends[1] - left) < own(left)
        {
            return;
        }
        let earlier = self.views.get(&cell).map_or(&[][..], Vec::as_slice);
        self.work += earlier.len() / 4;
        for (other, _) in earlier.iter().filter(|(_, by)| *by == step.portal) {
            let [from, to] = if other.from.y == y { portal.ends } else { other.span_at(y) };
            let shared = [from.max(left), to.min(right)];
            if shared[0] < shared[1]
                && (from <= left || right <= to)
                && other.beats(&view, y, shared)
            {
                (left, right) = if from <= left { (shared[1], right) } else { (left, shared[0]) };
                if left >= right {
                    return;
                }
                view.slopes = [left, right].map(|x| (x - view.from.x) / (y - view.from.y).abs());
            }
        }
        self.enter(mesh, cell, view, step.portal, &[step.side]);
    }

    /// Gives a cell a view, and plans the steps out through its top, its bottom or both.
    fn enter(&mut self, mesh: &Navmesh, index: u32, view: View, by: u32, sides: &[usize]) {
        self.views.entry(index).or_default().push((view, by));
        let cell = &mesh.cells[index as usize];
        for &side in sides {
            let (y, exits) = (cell.levels[side], mesh.exits(cell, side));
            let ([left, right], depth) = (view.span_at(y), (y - view.from.y).abs());
            let passed = exits.partition_point(|portal| portal.ends[1] < left - SLACK);
            let seen = cell.portals[side].clone().zip(exits).skip(passed);
            for (number, portal) in seen.take_while(|(_, it)| it.ends[0] <= right + SLACK) {
                if number == by {
                    continue;
                }
                for end in (0..2).filter(|end| mesh.is_corner(portal, *end)) {
                    let Some(distance) = view.distance_from(DVec2::new(portal.ends[end], y)) else {
                        continue;
                    };
                    let best = &mut self.corners.entry(number).or_insert([f64::MAX; 2])[end];
                    if distance < *best {
                        *best = distance;
                        self.plan(view, distance, number, side, Some(end));
                    }
                }
                let [from, to] = portal.ends.map(|x| (x - view.from.x) / depth);
                let slopes = [from.max(view.slopes[0]), to.min(view.slopes[1])];
                if depth > 0.0 && slopes[0] < slopes[1] {
                    let x = view.from.x + 0.0_f64.clamp(slopes[0], slopes[1]) * depth;
                    let least = view.by_way_of(DVec2::new(x, y));
                    self.plan(View { slopes, ..view }, least, number, side, None);
                }
            }
        }
    }

    fn plan(&mut self, view: View, least: f64, portal: u32, side: usize, corner: Option<usize>) {
        self.work += 1;
        // Rounding must not put a step before the one that led to it.
        let view = View { least: least.max(view.least), ..view };
        self.steps.push(Step { view, portal, side, corner, number: self.work });
    }
}
