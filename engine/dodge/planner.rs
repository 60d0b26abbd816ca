//! Carries the set of places that the player can reach from tick to tick.
//!
//! Each place is where some list of real moves leads, exactly. Of those that fall in one cell of a
//! grid, only the one whose route has the widest margin is kept. The cells grow and shrink to keep
//! the number of places steady, and each move is held for as long as it takes to cross a cell.

mod fan;

use std::collections::hash_map::Entry;

use fan::Fan;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::danger::Points;
use super::frame::{Control, Frame, Look};
use super::route::Move;
use super::steering::Steering;
use super::trial::Trial;
use super::{Halt, MAX_MARGIN};
use crate::math::{Aabb, Grid, Vec2};

const MAX_STRIDE: usize = 8;
/// Places times ticks. Fewer are not worth waking a thread for.
const FANS_FOR_THREADS: usize = 1500;
const FINEST_CELL: f32 = 0.25;
/// A route that passes closer than this is taken to be hit, which leaves room for rounding.
pub const LEAST_MARGIN: f32 = 0.004;
/// Among routes of one margin, these costs decide, along with that of being near dangers.
const COST_OF_A_TURN: f32 = 0.4;
const COST_PER_UNIT_FROM_HOME: f32 = 2e-4;

#[derive(Clone, Copy)]
pub struct Settings<'a> {
    /// About how many places to carry.
    pub places: usize,
    /// A margin wider than this is no better.
    pub enough: f32,
    /// Margins that differ by less than this may count as equal.
    pub precision: f32,
    /// After this tick, passing close only costs, and no longer narrows the margin.
    pub margin_until: usize,
    pub home: Vec2,
    pub guide: Option<&'a Guide>,
}

/// A route to stay near, and to improve on.
pub struct Guide {
    pub moves: Vec<Move>,
    /// Where it is after each tick.
    pub path: Vec<Vec2>,
    pub margin: f32,
    pub radius: f32,
}

#[derive(Clone, Copy)]
struct Place {
    at: Vec2,
    step: Vec2,
    margin: f32,
    cost: f32,
    /// The place that it came from, and the move that led here.
    link: Link,
    /// Its route is the guide itself.
    is_guide: bool,
}

#[derive(Clone, Copy)]
struct Link(u32);

impl Link {
    fn new(parent: usize, index_of_move: usize) -> Self {
        Self((parent << 5 | index_of_move) as u32)
    }

    fn parent(self) -> usize {
        self.0 as usize >> 5
    }

    fn index_of_move(self) -> usize {
        self.0 as usize & 31
    }
}

/// The moves of one stride.
struct Layer {
    ticks: usize,
    links: Box<[Link]>,
}

/// The places of one tick, to which a planner can be taken back.
#[derive(Clone)]
pub struct Front {
    pub tick: usize,
    places: Vec<Place>,
    /// The side of a cell.
    pub cell: f32,
    layers: usize,
}

/// A frame, with broad phases.
#[derive(Default)]
struct Indexed {
    frame: Frame,
    dangers: Grid,
    walls: Grid,
}

pub struct Planner<'a> {
    pub settings: Settings<'a>,
    pub front: Front,
    steering: &'a Steering,
    /// The moves' steps at full speed.
    steps: Vec<Points>,
    layers: Vec<Layer>,
    /// These two are kept only for their memory.
    cells: FxHashMap<[i32; 2], u32>,
    fans: Vec<Fan>,
}

impl<'a> Planner<'a> {
    /// From where the trial's player is.
    pub fn new(trial: &Trial, steering: &'a Steering, settings: Settings<'a>) -> Self {
        let (tick, moves) = (trial.now.tick, &steering.moves);
        let last = trial.move_at(tick.saturating_sub(1));
        let start = Place {
            at: trial.position().unwrap_or(steering.home),
            step: trial.now.step,
            margin: settings.enough,
            cost: 0.0,
            link: Link::new(0, moves.iter().position(|(each, _)| *each == last).unwrap_or(0)),
            is_guide: settings.guide.is_some(),
        };
        let mut steps = vec![Points::splat(moves[0].1); moves.len().div_ceil(4)];
        moves
            .iter()
            .enumerate()
            .for_each(|(index, (_, step))| steps[index / 4].set(index % 4, *step));
        let front = Front { tick, places: vec![start], cell: FINEST_CELL, layers: 0 };
        let (layers, cells, fans) = Default::default();
        Self { settings, front, steering, steps, layers, cells, fans }
    }

    pub fn go_back(&mut self, front: Front) {
        self.layers.truncate(front.layers);
        self.front = front;
    }

    /// Plans on through what the trial shows as it plays its own route, until about a tick or the
    /// trial's end. False if no place is left, and then the front is the last that had any.
    pub fn run(&mut self, trial: &mut Trial, until: usize) -> Result<bool, Halt> {
        let mut frames: Vec<Indexed> = (0..MAX_STRIDE).map(|_| Indexed::default()).collect();
        while self.front.tick < until && !trial.is_over() {
            let (stride, top_step) = (self.stride(), self.steering.top_step());
            let spots = self.front.places.iter().map(|place| Aabb::spanning(place.at, place.at));
            // Twice as far, in case the player has become faster.
            let reach = Vec2::splat(2.0 * top_step * stride as f32);
            let area = spots.fold(Aabb::EMPTY, Aabb::union).grown(reach);
            let mut count = 0;
            while count < stride && !trial.is_over() {
                let Indexed { frame, dangers, walls } = &mut frames[count];
                trial.step(frame, Look::Within(area))?;
                dangers.rebuild(frame.dangers.iter().map(|danger| danger.bounds));
                walls.rebuild(frame.walls.iter().map(|wall| wall.bounds));
                count += 1;
                if matches!(frame.control, Control::Placed(_)) {
                    break;
                }
            }
            let frames = &frames[..count];
            if !(self.advance(frames) || count > 1 && frames.chunks(1).all(|it| self.advance(it))) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// A diagonal move has to cross a cell too.
    fn stride(&self) -> usize {
        let ticks = (self.front.cell * std::f32::consts::SQRT_2 / self.steering.top_step()).ceil();
        if self.settings.guide.is_some() { 1 } else { (ticks as usize).clamp(1, MAX_STRIDE) }
    }

    fn is_better(&self, place: &Place, than: &Place) -> bool {
        let level = |place: &Place| (place.margin / self.settings.precision) as i32;
        level(place) > level(than) || level(place) == level(than) && place.cost < than.cost
    }

    /// The best route so far, from the tick on which planning began, with its margin.
    pub fn best(&self) -> (Vec<Move>, f32) {
        let places = &self.front.places;
        let better = |best: usize, index: usize| {
            if self.is_better(&places[index], &places[best]) { index } else { best }
        };
        let best = (0..places.len()).fold(0, better);
        let (mut moves, mut index) = (Vec::new(), best);
        for Layer { ticks, links } in self.layers.iter().rev() {
            let each = self.steering.moves[links[index].index_of_move()].0;
            moves.extend(std::iter::repeat_n(each, *ticks));
            index = links[index].parent();
        }
        moves.reverse();
        (moves, places[best].margin)
    }

    /// Holds every move from every place through these frames. False if none gets through.
    fn advance(&mut self, frames: &[Indexed]) -> bool {
        let (mut cells, mut fans) =
            (std::mem::take(&mut self.cells), std::mem::take(&mut self.fans));
        let Self { settings, front, steering, .. } = &*self;
        let widest = front.places.iter().map(|place| place.margin).fold(0.0, f32::max);
        // Dangers further off than this are not looked at.
        let sight = (widest * 1.5 + 4.0).min(MAX_MARGIN);
        let end = front.tick + frames.len();
        let floor = settings.guide.map_or(0.0, |guide| guide.margin - 0.01).max(LEAST_MARGIN);
        let leaders = self.leaders();
        let mut next = Vec::<Place>::new();
        let moves = &steering.moves;
        let (mut spared, cells_per_unit) = (Vec::new(), front.cell.recip());
        let guided = settings.guide.and_then(|guide| {
            Some((*guide.moves.get(front.tick)?, *guide.path.get(end - 1)?, guide.radius))
        });
        cells.clear();
        let fan_of = |place: &Place| self.fan(place, frames, sight);
        match front.places.len() * frames.len() < FANS_FOR_THREADS {
            true => fans.extend(front.places.iter().map(fan_of)),
            false => {
                front.places.par_iter().with_min_len(16).map(fan_of).collect_into_vec(&mut fans)
            }
        }
        for (parent, (place, fan)) in front.places.iter().zip(&fans).enumerate() {
            for (index, (each, _)) in moves.iter().enumerate() {
                let (group, lane) = (index / 4, index % 4);
                let (at, margin) = (fan.paths[group].to.get(lane), fan.margins[group][lane]);
                if margin < floor
                    || guided.is_some_and(|(_, near, radius)| {
                        at.distance_squared(near) > radius * radius
                    })
                {
                    continue;
                }
                let turn = if index == place.link.index_of_move() { 0.0 } else { COST_OF_A_TURN };
                let away = at.distance(settings.home) * frames.len() as f32;
                let new = Place {
                    at,
                    step: fan.steps[group].get(lane),
                    margin,
                    cost: fan.costs[group][lane] + turn + away * COST_PER_UNIT_FROM_HOME,
                    link: Link::new(parent, index),
                    is_guide: place.is_guide && guided.is_some_and(|(own, ..)| own == *each),
                };
                if new.is_guide || leaders[index] == parent {
                    spared.push(new);
                } else {
                    self.offer(new, cells_per_unit, &mut cells, &mut next);
                }
            }
        }
        let widest_cell = steering.top_step() * MAX_STRIDE as f32;
        let mut cell = front.cell;
        while next.len() > settings.places * 3 / 2 {
            cell *= (next.len() as f32 / settings.places as f32).sqrt();
            cells.clear();
            for place in std::mem::take(&mut next) {
                self.offer(place, cell.recip(), &mut cells, &mut next);
            }
        }
        cell *= (next.len() as f32 / settings.places as f32).sqrt().max(0.8);
        next.extend(spared);
        fans.clear();
        (self.cells, self.fans) = (cells, fans);
        if next.is_empty() {
            return false;
        }
        self.layers
            .push(Layer { ticks: frames.len(), links: next.iter().map(|it| it.link).collect() });
        let cell = cell.min(widest_cell).max(FINEST_CELL);
        self.front = Front { tick: end, places: next, cell, layers: self.layers.len() };
        true
    }

    /// For each move, the place that is furthest that way. It is spared as it goes on, since a
    /// neighbour that took its cell would slow the spread of the whole set.
    fn leaders(&self) -> Vec<usize> {
        let leader = |(each, step): &(Move, Vec2)| {
            let places =
                self.front.places.iter().enumerate().filter(|_| each.direction != 0 && !each.focus);
            let furthest =
                places.max_by(|(_, a), (_, b)| a.at.dot(*step).total_cmp(&b.at.dot(*step)));
            furthest.map_or(usize::MAX, |(index, _)| index)
        };
        self.steering.moves.iter().map(leader).collect()
    }

    #[inline]
    fn offer(
        &self,
        new: Place,
        cells_per_unit: f32,
        cells: &mut FxHashMap<[i32; 2], u32>,
        kept: &mut Vec<Place>,
    ) {
        // The shift makes the cast round down on both sides of zero.
        let index = (new.at - self.settings.home) * cells_per_unit + 65_536.5;
        match cells.entry([index.x as i32, index.y as i32]) {
            Entry::Occupied(cell) => {
                let old = &mut kept[*cell.get() as usize];
                if self.is_better(&new, old) {
                    *old = new;
                }
            }
            Entry::Vacant(cell) => {
                cell.insert(kept.len() as u32);
                kept.push(new);
            }
        }
    }
}
