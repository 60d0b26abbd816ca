//! The phases that a game can be started at, whether or not play has come to them.

use std::sync::Arc;

use crate::assets::{FileSource, script_path};
use crate::components::{BehaviourComponent, EntityId};
use crate::events::Event;
use crate::input::{Edit, TickInput};
use crate::sim::{Sim, Start};

/// How long a phase of the stage is given to bring its boss on.
const ARRIVAL_SECONDS: u32 = 12;

/// A script's phases.
#[derive(Debug, PartialEq)]
pub struct Group {
    /// From the game's folder.
    pub script: String,
    pub is_stage: bool,
    pub names: Vec<String>,
}

/// The stage's phases, and then each other script's.
pub fn groups(source: Arc<dyn FileSource>, start: &Start) -> Vec<Group> {
    let Ok(mut sim) = Sim::start(source, &Start { phase: None, ..start.clone() }) else {
        return Vec::new();
    };
    let (stage, all) = (sim.scripts().stage_path(), sim.scripts().phase_names());
    let group =
        |(script, names)| Group { is_stage: stage.as_ref() == Some(&script), script, names };
    let mut groups: Vec<Group> = all.into_iter().map(group).collect();
    groups.sort_by_key(|group| !group.is_stage);
    groups
}

/// What to give `--phase` so that a script's phase comes soon: for a boss's, that includes the
/// stage's phase in which the boss appears, which is found by trying them.
pub fn route_to(source: Arc<dyn FileSource>, start: &Start, script: &str, phase: &str) -> String {
    let stage = groups(source.clone(), start).into_iter().find(|group| group.is_stage);
    let Some(stage) = stage.filter(|stage| stage.script != script) else { return phase.to_owned() };
    let arrives = |route: &String| {
        let start = Start { phase: Some(route.clone()), ..start.clone() };
        let Ok(mut sim) = Sim::start(source.clone(), &start) else { return false };
        sim.apply_edits(&[Edit::Invulnerable(true)]);
        let ticks = ARRIVAL_SECONDS * sim.world().clock().rate;
        (0..ticks).any(|_| {
            sim.step(&TickInput::default()).iter().any(|event| {
                matches!(event, Event::PhaseStarted { entity, name }
                    if **name == *phase && runs(&sim, *entity, script))
            })
        })
    };
    // Bosses tend to come last.
    let mut routes = stage.names.iter().rev().map(|within| format!("{within}/{phase}"));
    // A name alone would mean the stage's own phase of that name.
    let from_the_top = || match stage.names.iter().any(|name| name == phase) {
        true => format!("{}/{phase}", stage.names[0]),
        false => phase.to_owned(),
    };
    routes.find(arrives).unwrap_or_else(from_the_top)
}

fn runs(sim: &Sim, entity: EntityId, script: &str) -> bool {
    let world = sim.world();
    let name = world.get::<BehaviourComponent>(entity).map(|it| script_path(&it.script));
    name.is_some_and(|path| path.is_ok_and(|path| path == script))
}
