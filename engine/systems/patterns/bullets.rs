//! The bullets that still have commands or ramps.

use std::rc::Rc;

use super::glide;
use super::instance::{Instance, Output, ScriptContext};
use super::rows::{Finder, Row, RowHint, Rows};
use crate::bulletml::{Body, Script};
use crate::components::{EntityId, Team, Tick, VelocityComponent};
use crate::systems::enemies::Enemies;
use crate::world::World;

/// A bullet is looked at within this many ticks, whatever it waits for. That frees the state of one
/// that has gone, and bounds the rounding in its transform.
const WHEEL: Tick = 512;
/// Bounds the rounding in a gliding missile's speed and direction.
const LONGEST_GLIDE: Tick = 128;
/// A transform's rounding over a turn of the wheel, as a share of its distance from the origin.
const DRIFT: f32 = WHEEL as f32 * f32::EPSILON;

#[derive(Clone)]
pub struct BulletState {
    pub instance: Rc<Instance>,
    pub team: Team,
    /// What the pattern last gave it.
    pub velocity: VelocityComponent,
    /// The tick at whose start it was at `body.position`.
    pub placed_on: Tick,
    pub turn: glide::Turn,
    pub body: Body,
    pub script: Script,
}

#[derive(Clone)]
struct Bullet {
    id: EntityId,
    due: Tick,
    /// Its missile's, when last seen. That moves on for as long as it is frozen.
    born: Tick,
    is_gliding: bool,
    state: BulletState,
}

/// A missile, and its place in `Bullets::all`.
type Ticket = (RowHint, usize);

#[derive(Clone)]
pub struct Bullets {
    all: Vec<Option<Bullet>>,
    free: Vec<usize>,
    /// By the tick on which they are due. A ticket is void if its bullet is no longer due then.
    wheel: Vec<Vec<Ticket>>,
    gliding: usize,
}

impl Default for Bullets {
    fn default() -> Self {
        let wheel = (0..WHEEL).map(|_| Vec::new()).collect();
        Self { all: Vec::new(), free: Vec::new(), wheel, gliding: 0 }
    }
}

impl Bullets {
    pub fn size(&self) -> usize {
        size_of_val(&*self.all) + size_of_val(&*self.wheel) + self.all.len() * size_of::<Ticket>()
    }

    pub fn shared_mut(&mut self) -> impl Iterator<Item = &mut Rc<Instance>> {
        self.all.iter_mut().flatten().map(|bullet| &mut bullet.state.instance)
    }

    pub fn add(&mut self, id: EntityId, state: BulletState) {
        let (due, place) = (state.placed_on, self.free.pop().unwrap_or(self.all.len()));
        self.all.resize_with(self.all.len().max(place + 1), || None);
        self.all[place] = Some(Bullet { id, due, born: due, is_gliding: false, state });
        self.due_on(due).push((RowHint::new(id), place));
    }

    fn due_on(&mut self, tick: Tick) -> &mut Vec<Ticket> {
        &mut self.wheel[(tick % WHEEL) as usize]
    }

    pub fn run(&mut self, world: &mut World, enemies: &Enemies, output: &mut Output) {
        let (now, rate) = (world.clock().world_tick, f64::from(world.clock().rate));
        let mut due = std::mem::take(self.due_on(now));
        let on_time = due.len();
        if self.gliding > 0 {
            let interrupted = glide::advance_all(world).into_iter();
            let tickets = interrupted.map(|(id, script)| (RowHint::new(id), script as usize - 1));
            let is_early = |place: usize| self.all[place].as_ref().is_some_and(|it| it.due > now);
            due.extend(tickets.filter(|(_, place)| is_early(*place)));
        }
        if due.is_empty() {
            return;
        }
        let finder = Finder::of(world);
        due.iter_mut().for_each(|(hint, _)| finder.locate(hint));
        let mut rows = Rows::of(world);
        for (index, &(hint, place)) in due.iter().enumerate() {
            let Some(bullet) = self.all[place]
                .as_mut()
                .filter(|it| it.id == hint.id && (it.due == now || index >= on_time))
            else {
                continue;
            };
            let row = rows.get(&hint);
            if let Some(delay @ 1..) = row.as_ref().map(|row| row.born - bullet.born) {
                bullet.delay(delay);
                self.wheel[(bullet.due % WHEEL) as usize].push((hint, place));
                if index < on_time {
                    continue;
                }
            }
            self.gliding -= usize::from(bullet.is_gliding);
            let next = row.and_then(|mut row| {
                let state = &mut bullet.state;
                state.catch_up(&mut row, now, rate, bullet.is_gliding);
                let next = state.frame(hint.id, &mut row, now, rate, enemies, output)?;
                // One that was interrupted keeps its ticket if it can.
                let next = if bullet.due > now { next.min(bullet.due) } else { next };
                bullet.is_gliding = state.script.is_ramping() && next - now > 1;
                if bullet.is_gliding {
                    let course = glide::course_of(&state.body, &state.script, now, &mut state.turn);
                    glide::begin(&mut row, course, next - now - 1, rate, place as u32 + 1);
                }
                Some(next)
            });
            let Some(next) = next else {
                self.all[place] = None;
                self.free.push(place);
                continue;
            };
            self.gliding += usize::from(bullet.is_gliding);
            if std::mem::replace(&mut bullet.due, next) != next {
                self.due_on(next).push((hint, place));
            }
        }
    }
}

impl Bullet {
    #[cold]
    fn delay(&mut self, ticks: Tick) {
        for moment in [&mut self.due, &mut self.born, &mut self.state.placed_on] {
            *moment = moment.saturating_add(ticks);
        }
        self.state.script.delay(ticks);
    }
}

impl BulletState {
    /// Returns when it is next due, if it ever is.
    #[inline]
    fn frame(
        &mut self,
        id: EntityId,
        row: &mut Row,
        now: Tick,
        rate: f64,
        enemies: &Enemies,
        output: &mut Output,
    ) -> Option<Tick> {
        self.body.steered = false;
        ScriptContext { id, team: self.team, instance: &self.instance, enemies, output }.run(
            &mut self.script,
            &mut self.body,
            now,
        );
        if self.body.vanished {
            output.vanished.push(id);
            return None;
        } else if self.body.steered {
            self.velocity = glide::steer(row.missile, &self.body, rate);
            *row.velocity = self.velocity;
        }
        let longest = if self.script.is_ramping() { LONGEST_GLIDE } else { WHEEL - 1 };
        let next = self.script.due(now).filter(|_| !self.instance.file.is_stopped())?;
        Some(next.min(now.saturating_add(longest)))
    }

    /// Works out where it has got to. That takes the rounding out of its transform, unless something
    /// else has moved or steered it, and then the missile is right.
    #[inline]
    fn catch_up(&mut self, row: &mut Row, now: Tick, rate: f64, was_gliding: bool) {
        let (before, frames) = (self.instance.in_world(self.body.position), now - self.placed_on);
        if was_gliding {
            let course = glide::course_of(&self.body, &self.script, self.placed_on, &mut self.turn);
            self.body.position += self.body.step() + glide::travel(&course, &self.turn, frames - 1);
            self.velocity = std::mem::take(row.glide).velocity;
        } else {
            self.body.position += self.body.step() * f64::from(frames);
        }
        self.placed_on = now;
        let expected = self.instance.in_world(self.body.position);
        let found = row.transform.position();
        let distance = before.abs().max(found.abs()).max_element().max(1000.0);
        if expected.abs_diff_eq(found, distance * DRIFT) {
            row.transform.move_to(expected);
        } else {
            self.body.position = self.instance.in_pattern(found);
        }
        if *row.velocity != self.velocity {
            self.body.follow(row.velocity.vector().as_dvec2() / rate);
            self.velocity = *row.velocity;
        }
    }
}
