//! Playing a scene from its start and from each of its phases.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use legion::IntoQuery;
use rayon::prelude::*;

use crate::assets::{FileSource, script_path};
use crate::components::{BehaviourComponent, EntityId, Identity, Outcome, STAGE, Tick};
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Edit, TickInput};
use crate::script::hints::LastPhase;
use crate::sim::{Autopilot, Sim, Stalled, Start};

/// Unless `--seconds` is given: game time, and entities times ticks, at the most.
pub const SECONDS: u32 = 60;
const ENTITY_TICKS: usize = 2_000_000;
/// From the start of a stage whose phases each get a run of their own.
const OPENING_SECONDS: u32 = 15;
/// So that what follows a victory, a defeat or a boss's phase runs too.
const SECONDS_AFTER_THE_END: u32 = 3;
pub const MAX_TICKS: Tick = 30_000;
pub const MAX_PHASES: usize = 200;

#[derive(Default)]
pub struct Run {
    pub start: Start,
    pub ticks: Tick,
    pub faults: Vec<Fault>,
    /// The files that it asked for.
    pub files: BTreeSet<String>,
    /// The prefabs of which it made entities.
    pub made: BTreeSet<String>,
    /// The stage's phases, and the other scripts'.
    declared: (Vec<String>, Vec<String>),
    pub begun: Vec<Begun>,
    /// By the script's path, for all but the stage's.
    pub last_phases: BTreeMap<String, LastPhase>,
}

/// A phase of a script other than the stage's.
pub struct Begun {
    pub name: String,
    pub script: Option<String>,
    entity: EntityId,
    /// The stage's phase at that time.
    pub during: Option<String>,
    has_ended: bool,
}

/// The first run is from the start.
pub fn of_scene(source: &Arc<dyn FileSource>, start: &Start, seconds: Option<u32>) -> Vec<Run> {
    let start_at = |phase: Option<String>| Start { phase, ..start.clone() };
    let from = |phase: String| {
        let start = start_at(Some(phase));
        play(Sim::start(source.clone(), &start), start, seconds)
    };
    let mut opening = Sim::start(source.clone(), &start_at(None));
    let sound = opening.as_mut().ok().filter(|sim| sim.started_whole());
    let (whole, stage_phases) =
        sound.map_or((false, Vec::new()), |sim| (true, sim.phase_names().0));
    let mut runs = Vec::new();
    let first = rayon::in_place_scope(|scope| {
        scope.spawn(|_| runs = stage_phases.into_par_iter().take(MAX_PHASES).map(from).collect());
        play(opening, start_at(None), seconds)
    });
    runs.insert(0, first);
    if whole {
        let later: Vec<Run> = bosses_phases(&runs).into_par_iter().map(from).collect();
        runs.extend(later);
    }
    runs
}

/// How to start at each phase that is not the stage's and that no run has played out. It goes with
/// the stage's phase in which it or the one listed before it began, which is where its boss appears.
fn bosses_phases(runs: &[Run]) -> Vec<String> {
    let (mut starts, mut stage) = (Vec::new(), None);
    for name in runs[0].declared.1.iter().take(MAX_PHASES) {
        let begun = || runs.iter().flat_map(|run| &run.begun).filter(|it| it.name == *name);
        stage = begun().next().map_or(stage, |phase| phase.during.as_ref());
        if !begun().any(|phase| phase.has_ended) {
            starts.push(stage.map_or(name.clone(), |stage| format!("{stage}/{name}")));
        }
    }
    starts
}

pub fn script_of(sim: &Sim, entity: EntityId) -> Option<String> {
    script_path(&sim.world().get::<BehaviourComponent>(entity)?.script).ok()
}

fn play(started: Result<Sim, Box<Stalled>>, start: Start, seconds: Option<u32>) -> Run {
    let mut sim = match started {
        Ok(sim) => sim,
        Err(stalled) => {
            let files = stalled.files.known().keys().cloned().collect();
            return Run { start, faults: stalled.faults, files, ..Run::default() };
        }
    };
    let mut run = Run { declared: sim.phase_names(), start, ..Run::default() };
    // From the start the player can die, which tries that code. In a phase it must last.
    let mut edits = Vec::from_iter(run.start.phase.is_some().then_some(Edit::Invulnerable(true)));
    let mut events = sim.take_events();
    let rate = sim.world().clock().rate;
    let wanted = run.start.phase.clone().unwrap_or_default();
    let is_opening = wanted.is_empty() && !run.declared.0.is_empty();
    let most = seconds.unwrap_or(if is_opening { OPENING_SECONDS } else { SECONDS });
    let mut last_tick = most.saturating_mul(rate);
    let names = |phase: &str| wanted == phase || wanted.split('/').any(|part| part == phase);
    let (mut stage_phase, mut entity_ticks) = (None::<String>, 0);
    loop {
        let (mut is_covered, mut is_ending) = (false, false);
        for event in events {
            match event {
                Event::PhaseStarted { entity: STAGE, name } => {
                    is_covered |=
                        stage_phase.replace(name.to_string()).is_some_and(|it| names(&it));
                }
                Event::PhaseStarted { entity, name } if run.begun.len() < 10 * MAX_PHASES => {
                    let (name, during) = (name.to_string(), stage_phase.clone());
                    run.begun.push(Begun {
                        name,
                        script: script_of(&sim, entity),
                        entity,
                        during,
                        has_ended: false,
                    });
                }
                Event::PhaseEnded { entity, .. } => {
                    if let Some(phase) = run.begun.iter_mut().rfind(|it| it.entity == entity) {
                        phase.has_ended = true;
                        is_ending |= names(&phase.name);
                    }
                }
                _ => {}
            }
        }
        let world = sim.world();
        if world.clock().tick.is_multiple_of(15) {
            let mut identities = <&Identity>::query();
            let prefabs: BTreeSet<u32> = identities.iter(world.ecs()).map(|it| it.prefab).collect();
            let made = prefabs.into_iter().filter_map(|prefab| world.prefabs().get(prefab));
            run.made.extend(made.map(|prefab| prefab.name.to_string()));
        }
        if is_ending || world.game().outcome != Outcome::Playing {
            last_tick = last_tick.min(world.clock().tick + SECONDS_AFTER_THE_END * rate);
        }
        entity_ticks += world.population();
        let is_spent = entity_ticks > ENTITY_TICKS || world.clock().tick >= MAX_TICKS;
        let is_over = is_covered || sim.has_quit();
        if is_over || world.clock().tick >= last_tick || seconds.is_none() && is_spent {
            break;
        }
        let input = Autopilot::input(&world, 1).into();
        drop(world);
        events = sim.step(&TickInput { edits: std::mem::take(&mut edits), ..input });
    }
    run.ticks = sim.tick();
    run.last_phases = sim.scripts().last_phases();
    run.faults = sim.faults().iter().cloned().collect();
    run.files = sim.files().known().keys().cloned().collect();
    run
}
