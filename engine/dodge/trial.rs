//! The real game, played along a route that keeps changing.
//!
//! Ticks are counted here from where the search began, so `route[n]` is the move after `n` of them.

use super::frame::{Control, Frame, Look, first_player, is_invulnerable};
use super::goal::Goal;
use super::route::Move;
use super::{Halt, Progress, Refusal, Task};
use crate::components::{EntityId, LONGEST_STEP, Outcome, PlayerComponent, Tick};
use crate::events::Event;
use crate::math::Vec2;
use crate::sim::{Checkpoint, Sim};
use crate::world::Frozen;

/// About how many checkpoints are kept of each age, where ages double.
const CHECKPOINTS_PER_AGE: usize = 3;

/// What is noted of a game as it plays.
#[derive(Clone)]
pub struct Watch {
    pub goal: Goal,
    pub tick: usize,
    /// The first player, and where it is.
    pub player: Option<(EntityId, Vec2)>,
    /// How far it moved on the last tick.
    pub step: Vec2,
    pub is_hit: bool,
}

struct Saved {
    checkpoint: Checkpoint,
    watch: Watch,
}

pub struct Trial<'a> {
    pub sim: &'a mut Sim,
    pub now: Watch,
    /// The most ticks that the player has to last.
    pub length: usize,
    /// Whether `focus` has to be pressed a tick before the move that it slows: 1 or 0.
    pub lag: usize,
    /// `player.speed` without and with `focus`, as it was when the moves were measured.
    pub speeds: Option<[f32; 2]>,
    /// Whether any hitbox of another side is a danger, since a script has made one hurt.
    pub fears_touch: bool,
    pub task: Task,
    /// With `None`, nothing stops it.
    pub goes_on: Option<&'a mut dyn FnMut(Progress) -> bool>,
    first_tick: Tick,
    /// The player stands still after its end.
    route: Vec<Move>,
    /// On the route, earliest first. The first is of the start.
    saved: Vec<Saved>,
}

fn player_of(sim: &Sim) -> Option<(EntityId, Vec2)> {
    let world = sim.world();
    first_player(&world).and_then(|id| Some((id, world.position(id)?)))
}

impl<'a> Trial<'a> {
    pub fn new(
        sim: &'a mut Sim,
        goal: Goal,
        goes_on: &'a mut dyn FnMut(Progress) -> bool,
    ) -> Result<Self, Refusal> {
        let first_tick = sim.tick();
        let length = goal.last_tick.saturating_sub(first_tick) as usize;
        let now = Watch { goal, tick: 0, player: player_of(sim), step: Vec2::ZERO, is_hit: false };
        let saved = vec![Saved { checkpoint: sim.checkpoint()?, watch: now.clone() }];
        Ok(Self {
            sim,
            now,
            length,
            lag: 0,
            speeds: None,
            fears_touch: false,
            task: Task::Learning,
            goes_on: Some(goes_on),
            first_tick,
            route: Vec::new(),
            saved,
        })
    }

    /// The game's own number for a tick.
    pub fn game_tick(&self, tick: usize) -> Tick {
        self.first_tick + tick as Tick
    }

    pub fn is_over(&self) -> bool {
        self.now.is_hit || self.now.tick >= self.length || self.now.goal.has_ended()
    }

    pub fn position(&self) -> Option<Vec2> {
        self.now.player.map(|(_, at)| at)
    }

    pub fn route(&self) -> &[Move] {
        &self.route
    }

    /// Replaces all moves from a tick on.
    pub fn reroute(&mut self, from: usize, moves: &[Move]) {
        self.route.resize(from, Move::STILL);
        self.route.extend(moves);
        let valid = self.saved.partition_point(|saved| saved.watch.tick + self.lag <= from);
        self.saved.truncate(valid.max(1));
    }

    pub fn move_at(&self, tick: usize) -> Move {
        self.route.get(tick).copied().unwrap_or_default()
    }

    /// What is pressed after so many ticks.
    pub fn pressed_at(&self, tick: usize) -> Move {
        Move { focus: self.move_at(tick + self.lag).focus, ..self.move_at(tick) }
    }

    /// Goes back to the start, and leaves the game just as it was found.
    pub fn rewind(&mut self) -> Result<(), Refusal> {
        self.restore(0)
    }

    fn restore(&mut self, index: usize) -> Result<(), Refusal> {
        self.sim.restore(&self.saved[index].checkpoint)?;
        self.now = self.saved[index].watch.clone();
        Ok(())
    }

    /// Plays the route up to a tick, with no shield, from the latest checkpoint that serves.
    pub fn go_to(&mut self, tick: usize) -> Result<(), Halt> {
        let branch = tick.saturating_sub(self.lag);
        self.restore(self.saved.partition_point(|saved| saved.watch.tick <= branch) - 1)?;
        self.shield(false);
        let mut frame = Frame::default();
        while self.now.tick < tick && !self.is_over() {
            if self.now.tick == branch {
                self.save()?;
            }
            self.step(&mut frame, Look::Nothing)?;
        }
        if self.now.tick == branch {
            self.save()?;
        }
        Ok(())
    }

    /// Keeps a checkpoint of the game, which must have followed the route with no shield.
    pub fn save(&mut self) -> Result<(), Refusal> {
        let tick = self.now.tick;
        let Err(index) = self.saved.binary_search_by_key(&tick, |saved| saved.watch.tick) else {
            return Ok(());
        };
        self.saved
            .insert(index, Saved { checkpoint: self.sim.checkpoint()?, watch: self.now.clone() });
        let mut kept = None;
        self.saved.retain(|saved| {
            let at = saved.watch.tick;
            let is_needed =
                kept.is_none_or(|kept| (at - kept) * CHECKPOINTS_PER_AGE >= tick.abs_diff(at));
            kept = if is_needed { Some(at) } else { kept };
            is_needed
        });
        Ok(())
    }

    /// With a shield, dangers pass through the player, and the game goes on as if they had missed.
    pub fn shield(&mut self, is_on: bool) {
        self.sim.world_mut().shield_players(is_on);
    }

    /// Puts the player somewhere else.
    pub fn place(&mut self, at: Vec2) {
        let Some((id, _)) = self.now.player else { return };
        let edits = [("x", at.x), ("y", at.y)].map(|(field, value)| crate::input::Edit::Field {
            entity: id,
            component: "transform".into(),
            field: field.into(),
            value: crate::schema::Value::Number(value.into()),
        });
        self.sim.apply_edits(&edits);
        self.now.player = Some((id, at));
    }

    /// Runs the route's next tick.
    pub fn step(&mut self, frame: &mut Frame, look: Look) -> Result<(), Halt> {
        let tick = self.now.tick;
        let expected = self.speeds.map(|speeds| speeds[usize::from(self.move_at(tick).focus)]);
        let speed = self.now.player.and_then(|(id, _)| {
            self.sim.world().get::<PlayerComponent>(id).map(|player| player.speed)
        });
        self.press(self.pressed_at(tick), frame, look)?;
        if let (Control::Free(pace), Some(speed), Some(expected)) =
            (&mut frame.control, speed, expected.filter(|speed| *speed > 0.0))
        {
            *pace = speed / expected;
        }
        Ok(())
    }

    /// Runs a tick with any input.
    pub fn press(&mut self, pressed: Move, frame: &mut Frame, look: Look) -> Result<(), Halt> {
        let progress = Progress { task: self.task, tick: self.now.tick };
        if self.goes_on.as_mut().is_some_and(|goes_on| !goes_on(progress)) {
            return Err(Halt::Stopped);
        }
        let (before, fears_touch) = (self.now.player, self.fears_touch);
        // It counts down before the contacts can be seen.
        let was_invulnerable = before.is_some_and(|(id, _)| is_invulnerable(&self.sim.world(), id));
        let mut seen = before.map(|(id, _)| id);
        frame.clear();
        let events = self.sim.step_watching(&pressed.input().into(), &mut |state| {
            let world = &state.world;
            let Some((id, at)) = first_player(world).and_then(|id| Some((id, world.position(id)?)))
            else {
                return;
            };
            let has_jumped = before.is_none_or(|(own, from)| {
                own != id || (at - from).abs().max_element() > 2.0 * LONGEST_STEP
            });
            frame.control = match world.get::<Frozen>(id) {
                _ if has_jumped => Control::Placed(at),
                Some(_) => Control::Held,
                None => Control::Free(1.0),
            };
            let look =
                if has_jumped && matches!(look, Look::Within(_)) { Look::Near } else { look };
            let is_exposed = !was_invulnerable && !is_invulnerable(world, id);
            frame.gather(state, id, look, |threat| {
                is_exposed && (threat.harms || fears_touch && threat.is_foreign && !threat.is_solid)
            });
            seen = Some(id);
        });
        let (after, world) = (player_of(self.sim), self.sim.world());
        self.now.goal.observe(&world, &events);
        let is_hurt = events.iter().any(|event| match event {
            Event::PlayerHit { entity, .. } | Event::Died { entity, .. } => Some(*entity) == seen,
            _ => false,
        });
        let may_leave = self.now.goal.has_ended()
            || world.game().outcome == Outcome::Victory
            || events.iter().any(|event| matches!(event, Event::SceneLoaded(_)));
        self.now.is_hit |= is_hurt || seen.is_some() && after.is_none() && !may_leave;
        match (frame.control, before.zip(after)) {
            (Control::Free(_), Some(((_, from), (_, to)))) => self.now.step = to - from,
            (Control::Held, _) => {}
            _ => self.now.step = Vec2::ZERO,
        }
        (self.now.player, self.now.tick) = (after, self.now.tick + 1);
        Ok(())
    }
}
