//! The bullets that still have commands or ramps.

use std::rc::Rc;

use super::glide::{Glide, steer};
use super::playing::{Frame, Output, Playing};
use super::rows::{Finder, Row, Rows, Spot};
use crate::bulletml::{Body, Script};
use crate::components::{EntityId, Team, Tick, TransformComponent, VelocityComponent};
use crate::systems::missile::Enemies;
use crate::world::World;

/// A bullet is looked at within this many ticks, whatever it waits for. That frees the state of one
/// that has gone, and bounds the rounding in its transform.
const WHEEL: Tick = 512;
/// A transform's rounding over that time, as a share of its distance from the origin.
const DRIFT: f32 = WHEEL as f32 * f32::EPSILON;

pub struct State {
    pub playing: Rc<Playing>,
    pub team: Team,
    /// What the pattern last gave it.
    pub velocity: VelocityComponent,
    /// The tick at whose start it was at `body.position`.
    pub placed_on: Tick,
    pub body: Body,
    pub script: Script,
}

struct Bullet {
    spot: Spot,
    state: Box<State>,
}

pub struct Bullets {
    /// By the tick on which they are due.
    wheel: Vec<Vec<Bullet>>,
    gliding: Vec<(Bullet, Glide)>,
}

impl Default for Bullets {
    fn default() -> Self {
        Self { wheel: (0..WHEEL).map(|_| Vec::new()).collect(), gliding: Vec::new() }
    }
}

impl Bullets {
    pub fn add(&mut self, id: EntityId, state: State) {
        self.due_on(state.placed_on).push(Bullet { spot: Spot::new(id), state: Box::new(state) });
    }

    fn due_on(&mut self, tick: Tick) -> &mut Vec<Bullet> {
        &mut self.wheel[(tick % WHEEL) as usize]
    }

    pub fn run(&mut self, world: &mut World, enemies: &Enemies, output: &mut Output) {
        let (now, rate) = (world.clock.tick, f64::from(world.clock.rate));
        let mut due = std::mem::take(self.due_on(now));
        if due.is_empty() && self.gliding.is_empty() {
            return;
        }
        let left = glide_all(&mut self.gliding, &mut Rows::of(world), now, rate);
        let finder = Finder::of(world);
        left.iter().for_each(|index| finder.locate(&mut self.gliding[*index].0.spot));
        due.iter_mut().for_each(|bullet| finder.locate(&mut bullet.spot));
        let mut rows = Rows::of(world);
        let first = due.len();
        // Some had only moved in storage. Taking the rest from the back keeps the indexes right.
        for index in left.into_iter().rev() {
            if !glide(&mut self.gliding[index], &mut rows, now, rate) {
                let (mut bullet, glide) = self.gliding.swap_remove(index);
                let state = &mut *bullet.state;
                (state.body.position, state.velocity, state.placed_on) =
                    (glide.position, glide.velocity, now);
                due.push(bullet);
            }
        }
        due[first..].reverse();
        for mut bullet in due {
            let state = &mut *bullet.state;
            if let Some(row) = rows.get(&bullet.spot).filter(|_| !state.playing.file.is_stopped()) {
                state.frame(bullet.spot.id, row, now, rate, enemies, output);
                self.put_back(bullet, now);
            }
        }
    }

    /// Keeps a bullet for when its script is next due, if it ever is.
    #[inline]
    fn put_back(&mut self, bullet: Bullet, now: Tick) {
        let State { body, script, velocity, .. } = &*bullet.state;
        let Some(next) = script.due(now).filter(|_| !body.vanished) else { return };
        let next = next.min(now.saturating_add(WHEEL - 1));
        if script.is_ramping() && next - now > 1 {
            let glide = Glide::new(body, script, *velocity, now, next);
            self.gliding.push((bullet, glide));
        } else {
            self.due_on(next).push(bullet);
        }
    }
}

/// Returns the indexes of those that did not glide.
#[inline(never)]
fn glide_all(gliding: &mut [(Bullet, Glide)], rows: &mut Rows, now: Tick, rate: f64) -> Vec<usize> {
    let mut left = Vec::new();
    for (index, each) in gliding.iter_mut().enumerate() {
        if !glide(each, rows, now, rate) {
            left.push(index);
        }
    }
    left
}

/// Does nothing, and says so, if its script is due or something else has steered it.
#[inline(always)]
fn glide((bullet, glide): &mut (Bullet, Glide), rows: &mut Rows, now: Tick, rate: f64) -> bool {
    match rows.get(&bullet.spot) {
        Some(row) if glide.until > now && *row.velocity == glide.velocity => {
            *row.velocity = glide.advance(row.missile, rate);
            true
        }
        _ => false,
    }
}

impl State {
    #[inline]
    fn frame(
        &mut self,
        id: EntityId,
        row: Row,
        now: Tick,
        rate: f64,
        enemies: &Enemies,
        output: &mut Output,
    ) {
        self.catch_up(row.transform, now);
        if *row.velocity != self.velocity {
            self.body.follow(row.velocity.vector().as_dvec2() / rate);
            self.velocity = *row.velocity;
        }
        self.body.steered = false;
        Frame { id, team: self.team, playing: &self.playing, enemies, output }.run(
            &mut self.script,
            &mut self.body,
            now,
        );
        if self.body.vanished {
            output.vanished.push(id);
        } else if self.body.steered {
            self.velocity = steer(row.missile, &self.body, rate);
            *row.velocity = self.velocity;
        }
    }

    /// Works out where it has got to. That takes the rounding out of its transform, unless something
    /// else has moved it, and then the transform is right.
    #[inline]
    fn catch_up(&mut self, transform: &mut TransformComponent, now: Tick) {
        let before = self.playing.in_world(self.body.position);
        self.body.position += self.body.step() * f64::from(now - self.placed_on);
        self.placed_on = now;
        let (expected, found) = (self.playing.in_world(self.body.position), transform.position());
        let distance = before.abs().max(found.abs()).max_element().max(1000.0);
        if expected.abs_diff_eq(found, distance * DRIFT) {
            transform.move_to(expected);
        } else {
            self.body.position = self.playing.in_pattern(found);
        }
    }
}
