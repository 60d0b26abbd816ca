//! What a command says of a game when it ends.

use std::time::Duration;

use serde_json::Value as Json;

use crate::components::Outcome;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::sim::{Profile, Sim};

/// A game fails if it was interrupted, or if an error stands.
pub fn exit_status(sim: &Sim) -> CommandResult {
    match (exit::interrupted(), sim.faults().has_errors()) {
        (true, _) => Err(Failure::Interrupted),
        (_, true) => Err(Failure::Faults(Vec::new())),
        _ => Ok(()),
    }
}

pub fn summary(state: &Json, outcome: Outcome) -> String {
    let outcome = match outcome {
        Outcome::Playing => "",
        Outcome::Victory => ", victory",
        Outcome::GameOver => ", game over",
    };
    let (counts, hash) = (&state["counts"], state["hash"].as_str().unwrap_or_default());
    let errors = state["errors"].as_array().map_or(0, Vec::len);
    format!(
        "tick {}, hash {hash}, score {}{outcome}\nentities {}, missiles {}, fired {}, hits {}, kills {}, errors {errors}",
        state["tick"],
        state["score"],
        counts["entities"],
        counts["missiles"],
        counts["fired"],
        counts["hits"],
        counts["kills"],
    )
}

pub fn profile_table(profile: &Profile) -> String {
    let total: Duration = profile.systems.iter().map(|(_, time)| *time).sum();
    let row = |name: &str, time: &Duration| {
        let per_tick = time.as_secs_f64() * 1000.0 / f64::from(profile.ticks.max(1));
        format!(
            "{per_tick:9.3} {:5.1}%  {name}\n",
            100.0 * time.div_duration_f64(total.max(Duration::from_nanos(1)))
        )
    };
    let mut scripts: Vec<_> = profile.scripts.iter().collect();
    scripts.sort_by_key(|(_, time)| std::cmp::Reverse(**time));
    let mut table = String::from("\n  ms/tick  share  system\n");
    table.extend(profile.systems.iter().map(|(name, time)| row(name, time)));
    table += &row("total", &total);
    if let Some((costliest, _)) = scripts.first() {
        table += "\n  ms/tick  share  script\n";
        table.extend(scripts.iter().map(|(path, time)| row(path, time)));
        let verdict = |(path, _): &(&String, _)| {
            Some(format!("  {path}: {}\n", profile.kernels.get(*path)?.verdict()))
        };
        let verdicts: String = scripts.iter().filter_map(verdict).collect();
        if !verdicts.is_empty() {
            table += &format!("\n  how each `update` ran\n{verdicts}");
        }
        table += &format!("\nThe most costly script is {costliest}.");
    }
    table
}
