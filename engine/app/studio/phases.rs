//! The phases that a game can be started at, whether or not play has come to them.

use std::sync::Arc;

use crate::assets::FileSource;
use crate::events::Event;
use crate::input::{Edit, TickInput};
use crate::sim::{Sim, Start};

/// How long a phase of the stage is given to bring its boss on.
const ARRIVAL_SECONDS: u32 = 12;

/// The stage's phases, and then the other scripts'.
pub fn phase_names(source: Arc<dyn FileSource>, start: &Start) -> (Vec<String>, Vec<String>) {
    let sim = Sim::start(source, &Start { phase: None, ..start.clone() });
    sim.map(|mut sim| sim.phase_names()).unwrap_or_default()
}

/// What to give `--phase` so that a phase comes soon: for a boss's, that includes the stage's
/// phase in which the boss appears, which is found by trying them.
pub fn route_to(source: Arc<dyn FileSource>, start: &Start, phase: &str) -> String {
    let (stage, _) = phase_names(source.clone(), start);
    if stage.iter().any(|name| name == phase) {
        return phase.to_owned();
    }
    let arrives = |route: &String| {
        let start = Start { phase: Some(route.clone()), ..start.clone() };
        let Ok(mut sim) = Sim::start(source.clone(), &start) else { return false };
        sim.apply_edits(&[Edit::Invulnerable(true)]);
        let ticks = ARRIVAL_SECONDS * sim.world().clock.rate;
        let mut events = (0..ticks).flat_map(|_| sim.step(&TickInput::default()));
        events.any(|event| matches!(event, Event::PhaseStarted { name, .. } if *name == *phase))
    };
    // Bosses tend to come last.
    let mut routes = stage.iter().rev().map(|within| format!("{within}/{phase}"));
    routes.find(arrives).unwrap_or_else(|| phase.to_owned())
}
