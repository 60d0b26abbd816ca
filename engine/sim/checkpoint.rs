//! Saving a game between ticks, and going back or forward to it.

use super::Sim;
use crate::components::Tick;
use crate::script::{CheckpointError, ScriptsCheckpoint};
use crate::state::State;

/// A whole game between two ticks.
///
/// It belongs to the game that made it, and like that game stays on its thread:
///
/// ```compile_fail,E0277
/// fn send(checkpoint: volley::Checkpoint) {
///     std::thread::spawn(move || drop(checkpoint));
/// }
/// ```
pub struct Checkpoint {
    state: State,
    scripts: ScriptsCheckpoint,
}

impl Checkpoint {
    /// The last tick that had run.
    pub(crate) fn tick(&self) -> Tick {
        self.state.world.clock().tick
    }

    /// About how many bytes it takes. What checkpoints share is divided among them, so the sizes of
    /// all that are kept add up to their total, and each grows as others are dropped.
    pub fn size(&self) -> usize {
        self.state.size() + self.scripts.size()
    }
}

impl Sim {
    /// A game that is saved plays on as one that is not.
    pub fn checkpoint(&self) -> Result<Checkpoint, CheckpointError> {
        let scripts = self.scripts.checkpoint()?;
        Ok(Checkpoint { state: self.host.borrow().state.clone(), scripts })
    }

    /// Profiling and the tracing of call sites go on as they are set now.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        let is_tracing = self.world().call_sites().enabled;
        self.timer.profile.add_scripts(self.scripts.take_times());
        self.scripts.restore(&checkpoint.scripts)?;
        let old = std::mem::replace(&mut self.host.borrow_mut().state, checkpoint.state.clone());
        old.world.discard();
        self.trace_call_sites(is_tracing);
        Ok(())
    }
}
