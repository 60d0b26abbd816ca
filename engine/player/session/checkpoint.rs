//! Checkpoints of a session's history.

use std::cell::RefCell;
use std::rc::Rc;

use super::Session;
use crate::components::Tick;
use crate::events::Event;
use crate::sim::{self, Sim};

/// Only the simulation that made a checkpoint can go back to it. So when the session starts
/// another, that one waits here for as long as any of its checkpoints is kept.
pub(super) type Home = Rc<RefCell<Option<Sim>>>;

/// It holds for any history that is the same up to its tick. More edits may be made on that tick.
pub struct Checkpoint {
    game: sim::Checkpoint,
    /// How many of those edits it includes.
    edits: usize,
    home: Home,
}

impl Checkpoint {
    pub fn tick(&self) -> Tick {
        self.game.tick()
    }

    /// Its share of the memory of all that are kept.
    pub fn size(&self) -> usize {
        self.game.size()
    }
}

impl Session {
    /// Of the simulation's tick. `None` where this build cannot make one.
    pub fn checkpoint(&self) -> Option<Checkpoint> {
        let sim = self.sim()?;
        let edits = self.history.recording.edits(sim.tick() + 1).len();
        Some(Checkpoint { game: sim.checkpoint().ok()?, edits, home: self.home.clone() })
    }

    /// Puts the simulation on a checkpoint's tick, unless that fails. If edits have been made there
    /// since, it applies them and returns what they have to tell.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Option<Option<Vec<Event>>> {
        if Rc::ptr_eq(&self.home, &checkpoint.home) {
            self.sim.as_mut()?.restore(&checkpoint.game).ok()?;
        } else {
            checkpoint.home.borrow_mut().as_mut()?.restore(&checkpoint.game).ok()?;
            self.leave_sim();
            (self.sim, self.home) = (checkpoint.home.take(), checkpoint.home.clone());
        }
        self.has_unsent_saves = true;
        self.set_tracing(self.tracing);
        let (sim, recording, tick) =
            (self.sim.as_mut()?, &self.history.recording, checkpoint.tick());
        self.scene = sim.world().scene().clone();
        let edits = recording.edits(tick + 1).get(checkpoint.edits..).unwrap_or_default();
        Some((!edits.is_empty()).then(|| {
            sim.scripts().expect_stops(recording.stops(tick));
            sim.apply_edits(edits);
            sim.take_events()
        }))
    }

    pub(super) fn leave_sim(&mut self) {
        std::mem::take(&mut self.home).replace(self.sim.take());
    }
}
