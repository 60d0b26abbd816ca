//! How long a player has to last: until a phase ends, or until time is up.

use crate::components::{EntityId, STAGE, Tick};
use crate::events::Event;
use crate::sim::Sim;
use crate::world::World;

#[derive(Clone, Debug, PartialEq)]
enum Phase {
    /// No phase ends the run.
    Ignored,
    Awaited {
        name: String,
        is_the_stages: bool,
    },
    /// This entity's.
    Running(EntityId),
    Over,
}

/// It has to hear the events of every tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    phase: Phase,
    /// The tick after which time is up.
    pub last_tick: Tick,
}

impl Goal {
    /// For a game that has just started. `phase` is written as for `--phase`.
    pub fn new(sim: &mut Sim, phase: Option<&str>) -> Self {
        let phase = phase.map_or(Phase::Ignored, |phase| {
            let (stage, others) = sim.phase_names();
            let has = |names: &[String]| names.iter().any(|known| known == phase);
            let name = match phase.split_once('/') {
                Some((_, name)) if !has(&stage) && !has(&others) => name,
                _ => phase,
            };
            Phase::Awaited { name: name.to_owned(), is_the_stages: has(&stage) }
        });
        Self { phase, last_tick: Tick::MAX }
    }

    /// The same, with time up after so long. It takes the events of starting, and returns them.
    pub fn at_start(sim: &mut Sim, phase: Option<&str>, seconds: f32) -> (Self, Vec<Event>) {
        let (events, goal) = (sim.take_events(), Self::new(sim, phase));
        let mut goal = goal.lasting(seconds, &sim.world());
        goal.observe(&sim.world(), &events);
        (goal, events)
    }

    /// For the phase that this entity is in now, if any.
    pub fn within(entity: Option<EntityId>) -> Self {
        Self { phase: entity.map_or(Phase::Ignored, Phase::Running), last_tick: Tick::MAX }
    }

    /// With time up so long from now.
    #[must_use]
    pub fn lasting(self, seconds: f32, world: &World) -> Self {
        Self { last_tick: world.clock().after(seconds).max(world.clock().tick + 1), ..self }
    }

    pub fn observe(&mut self, world: &World, events: &[Event]) {
        for event in events {
            match (&self.phase, event) {
                (
                    Phase::Awaited { name, is_the_stages },
                    Event::PhaseStarted { entity, name: new },
                ) if **new == **name && *is_the_stages == (*entity == STAGE) => {
                    self.phase = Phase::Running(*entity);
                }
                (Phase::Running(own), Event::PhaseEnded { entity, .. }) if own == entity => {
                    self.phase = Phase::Over;
                }
                (Phase::Running(_), Event::SceneLoaded(_)) => self.phase = Phase::Over,
                (Phase::Running(_) | Phase::Ignored, Event::Quit) => self.phase = Phase::Over,
                _ => {}
            }
        }
        if matches!(self.phase, Phase::Running(own) if own != STAGE && !world.is_alive(own)) {
            self.phase = Phase::Over;
        }
    }

    /// Whether the phase has ended, or the game has quit.
    pub fn has_ended(&self) -> bool {
        self.phase == Phase::Over
    }

    /// The name of the phase, if it has yet to begin.
    pub fn awaited(&self) -> Option<&str> {
        if let Phase::Awaited { name, .. } = &self.phase { Some(name) } else { None }
    }
}
