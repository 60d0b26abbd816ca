//! A boss that outlives its phases. Only running out of health kills it, so a last phase that ends
//! in another way leaves it idle, and the stage waiting for it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::runs::{MAX_PHASES, MAX_TICKS, Run, SECONDS, script_of};
use crate::commands::project::Project;
use crate::components::{EntityId, HealthComponent, Outcome, STAGE, Team, TeamComponent, Tick};
use crate::diagnostics::{Fault, SourceText};
use crate::events::Event;
use crate::input::{Edit, TickInput};
use crate::script::hints::LastPhase;
use crate::script::syntax::{Syntax, Token};
use crate::sim::{Autopilot, Sim, Start};

/// Time enough to say a farewell and fly off.
const SECONDS_TO_LEAVE: u32 = 20;
/// Unless `--seconds` is given: entities times ticks, at the most, until the phase ends.
const ENTITY_TICKS: usize = 10_000_000;

/// Warnings for the bosses of one scene, given its runs.
pub fn outliving(project: &Project, runs: &[Run], seconds: Option<u32>) -> Vec<Fault> {
    let mut bosses = BTreeMap::from_iter(runs.iter().flat_map(|run| run.last_phases.clone()));
    bosses.retain(|_, last| last.has_seconds || last.any_has_health && !last.ends_only_in_death);
    let bosses: Vec<_> = bosses.into_iter().take(MAX_PHASES).collect();
    let warning = |(path, last): (String, LastPhase)| {
        let syntax = Syntax::new(project.text(&path).ok()?);
        let mut begun = runs.iter().flat_map(|run| &run.begun);
        let played = begun.find(|it| it.script.as_ref() == Some(&path)).and_then(|begun| {
            let stage = begun.during.as_ref().map_or(String::new(), |stage| format!("{stage}/"));
            let start = Start { phase: Some(stage + &last.name), ..runs[0].start.clone() };
            outlives(Sim::start(project.source.clone(), &start).ok()?, &path, &last.name, seconds)
        });
        played
            .unwrap_or_else(|| has_no_way_out(&syntax, &last))
            .then(|| fault(&path, &syntax, &last))
    };
    bosses.into_par_iter().filter_map(warning).collect()
}

/// For a boss whose last phase no run can play to its end.
fn has_no_way_out(syntax: &Syntax, last: &LastPhase) -> bool {
    let may_leave = syntax.windows().any(|[token]| token.is_any(&["despawn", "damage", "emit"]));
    last.has_seconds && last.any_has_health && !last.has_on_end && !may_leave
}

fn fault(path: &str, syntax: &Syntax, last: &LastPhase) -> Fault {
    let names_it = |[key, _, name]: &[Token; 3]| key.is("name") && name.text == last.name;
    let line = syntax.windows().filter(names_it).last().map(|[key, ..]| key.line);
    let line = line.or_else(|| syntax.lines_with("phases").next()).unwrap_or(1);
    let ending = if last.has_seconds { "times out" } else { "ends with health left" };
    let message = format!(
        "this boss outlives its phases: when the last, `{}`, {ending}, the boss lives on, and a stage that waits for it is blocked. Kill it or call `self:despawn()` in that phase's `on_end`",
        last.name
    );
    SourceText { file: path, text: &syntax.text }.fault_on_line(line, message).into_warning()
}

/// A door or a lift may have phases too, and is meant to stay.
fn is_boss(sim: &Sim, entity: EntityId) -> bool {
    let world = sim.world();
    let team = world.get::<TeamComponent>(entity).map(|team| team.value);
    team.map_or(world.get::<HealthComponent>(entity).is_some(), |team| team == Team::Monster)
}

/// Plays a last phase with a shielded player who does not shoot. `None` if its end is not reached.
fn outlives(mut sim: Sim, script: &str, phase: &str, seconds: Option<u32>) -> Option<bool> {
    let rate = sim.world().clock().rate;
    let last_tick = seconds.map_or(MAX_TICKS, |seconds| seconds.saturating_mul(rate));
    let (mut edits, mut events) = (vec![Edit::Invulnerable(true)], sim.take_events());
    let (mut boss, mut ended_on, mut entity_ticks) = (None, None::<Tick>, 0);
    loop {
        for event in events {
            match event {
                Event::PhaseStarted { entity: STAGE, .. } | Event::SceneLoaded(_)
                    if ended_on.is_some() =>
                {
                    return Some(false);
                }
                Event::PhaseStarted { entity, name } if *name == *phase => {
                    let runs_it = script_of(&sim, entity).is_some_and(|its| its == script);
                    boss = boss.or(runs_it.then_some(entity));
                }
                Event::PhaseEnded { entity, .. } if boss == Some(entity) => {
                    ended_on = ended_on.or(Some(sim.tick()));
                }
                Event::Fault(fault) if fault.is_error() && fault.file == script => return None,
                _ => {}
            }
        }
        let world = sim.world();
        let is_over = world.game().outcome != Outcome::Playing;
        if boss.is_some_and(|boss| is_over || !world.is_alive(boss) || !is_boss(&sim, boss)) {
            return Some(false);
        }
        entity_ticks += world.population();
        let is_spent =
            world.clock().tick >= last_tick || seconds.is_none() && entity_ticks > ENTITY_TICKS;
        let is_absent =
            boss.is_none() && world.clock().tick >= seconds.unwrap_or(SECONDS).saturating_mul(rate);
        match ended_on {
            Some(tick) if world.clock().tick >= tick + SECONDS_TO_LEAVE * rate => {
                return Some(true);
            }
            None if is_spent || is_over || is_absent => return None,
            _ => {}
        }
        let input =
            if boss.is_some() { Default::default() } else { Autopilot::input(&world, 1).into() };
        drop(world);
        events = sim.step(&TickInput { edits: std::mem::take(&mut edits), ..input });
    }
}
