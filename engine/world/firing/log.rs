//! A log of what was fired, from which another world can fire the same.

use super::{Formation, Shot};
use crate::components::EntityId;
use crate::world::World;

/// How ids were given to missiles, in the order that it happened.
#[derive(Clone, Debug)]
pub enum Firing {
    Formation {
        first: EntityId,
        shot: Shot,
        formation: Formation,
    },
    /// Missiles took their steps, and split into so many pieces.
    Steps {
        first: EntityId,
        pieces: u64,
    },
}

impl World {
    /// Runs missiles' steps. A copy splits its own missiles, so only the pieces' ids are logged.
    pub fn log_as_steps(&mut self, take_steps: impl FnOnce(&mut Self)) {
        let (log, first) = (self.firings.take(), self.next_id);
        take_steps(self);
        self.firings = log;
        if let Some(log) = &mut self.firings {
            log.push(Firing::Steps { first, pieces: self.next_id - first });
        }
    }

    /// What has been fired since the last call. The first call starts the log.
    pub fn take_firings(&mut self) -> Vec<Firing> {
        self.firings.replace(Vec::new()).unwrap_or_default()
    }
}
