//! Running a recording's ticks on a simulation.

use std::sync::Arc;

use super::Recording;
use crate::assets::FileSource;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::TickInput;
use crate::sim::Sim;

impl Recording {
    /// Its game on tick 0. `Err` holds the faults that keep it from starting.
    pub fn start_sim(&self, files: Arc<dyn FileSource>) -> Result<Sim, Vec<Fault>> {
        Sim::start_with(files, &self.start, self.stops(0)).map_err(|stalled| stalled.faults)
    }

    /// Applies the next tick's edits. They were made on this tick, and their stops are among its.
    pub fn apply_edits(&self, sim: &mut Sim) {
        sim.apply_edits(self.edits(sim.tick() + 1));
    }

    /// Runs the next tick, whose edits must have been applied.
    pub fn run_tick(&self, sim: &mut Sim) -> Vec<Event> {
        let tick = sim.tick() + 1;
        sim.scripts().expect_stops(self.stops(tick));
        sim.step(&TickInput { edits: Vec::new(), ..self.input(tick) })
    }
}
