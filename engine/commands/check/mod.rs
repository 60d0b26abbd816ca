//! `volley check`: every fault that can be found without a person playing.

mod bosses;
mod prefabs;
mod runs;

use std::collections::BTreeSet;
use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use serde_json::json;

use super::params::Params;
use super::project::{Loaded, Project, counted, on_all_cores, playable, scenes_of};
use crate::components::BehaviourComponent;
use crate::diagnostics::Fault;
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::terminal::{print, print_text};
use crate::scene::Scene;
use crate::schema::Value;
use crate::script::hints::{self, Sources};
use crate::script::syntax::SyntaxCache;
use crate::sim::{Start, faults_json};
use runs::Run;

#[derive(Args)]
pub struct Options {
    /// A game's folder, or one scene
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Play each scene and phase for up to this much game time [default: 60, and less if it is crowded]
    #[arg(long, value_name = "S")]
    pub seconds: Option<u32>,
    #[command(flatten)]
    pub params: Params,
    /// Print the errors, the warnings and the runs as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Default)]
struct Report {
    faults: Vec<Fault>,
    runs: Vec<Run>,
    scripts: usize,
}

pub fn run(options: &Options) -> CommandResult {
    let project = Project::at(&options.path)?;
    let params = options.params.value()?;
    let report = on_all_cores(|| Report::of(&project, &params, options.seconds))?;
    if options.json { report.print_json() } else { report.print() }?;
    if report.faults.iter().any(Fault::is_error) {
        Err(Failure::Faults(Vec::new()))
    } else {
        Ok(())
    }
}

/// The name of every param that the scenes give to a script.
fn params_in(scenes: &[&Scene]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for scene in scenes {
        let placed = scene.entities.iter().map(|placed| scene.spec_of(placed));
        for spec in scene.prefabs.values().cloned().chain(placed) {
            if let Some(Value::Map(params)) = spec.field::<BehaviourComponent>("params") {
                names.extend(params.keys().map(|name| name.to_string()));
            }
        }
    }
    names
}

impl Report {
    fn of(project: &Project, params: &Value, seconds: Option<u32>) -> Self {
        let only = project.file.clone().filter(|path| path.ends_with(".ron"));
        let paths = only.clone().map_or_else(|| scenes_of(&*project.source), |scene| vec![scene]);
        let loaded: Vec<Loaded> =
            paths.iter().map(|path| Loaded::new(&project.source, path)).collect();
        let play = |it: &Loaded| {
            let start = Start { params: params.clone(), ..Start::scene(&it.path) };
            runs::of_scene(&project.source, &start, seconds)
        };
        let by_scene: Vec<Vec<Run>> = playable(&loaded).into_par_iter().map(play).collect();
        let outliving = |runs: &Vec<Run>| bosses::outliving(project, runs, seconds);
        let mut faults: Vec<Fault> = by_scene.par_iter().flat_map(outliving).collect();
        let runs: Vec<Run> = by_scene.into_iter().flatten().collect();
        faults.extend(runs.iter().flat_map(|run| run.faults.clone()));
        let mut report = Self { faults, runs, scripts: 0 };

        let mut scripts = project.files("scripts", ".lua");
        if only.is_some() {
            scripts.retain(|path| report.runs.iter().any(|run| run.files.contains(path)));
        }
        report.scripts = scripts.len();
        report.load_unplayed(project, &scripts, &loaded);
        report.lint(project, &scripts, &playable(&loaded));
        report.sort();
        report
    }

    /// Loads the scripts that no run has, such as those of a scene that is broken.
    fn load_unplayed(&mut self, project: &Project, scripts: &[String], loaded: &[Loaded]) {
        let played = || self.runs.iter().filter(|run| run.ticks > 0);
        let faults_of = |path: &String| -> Vec<Fault> {
            let standing = |sim: crate::sim::Sim| sim.faults().iter().cloned().collect::<Vec<_>>();
            let as_behaviour =
                project.blank_game(Some(path)).map_or_else(|faults| faults, standing);
            if loaded.iter().any(|scene| scene.files.contains(path)) {
                return as_behaviour;
            }
            // It may be a module, which can return anything.
            let as_module = project.blank_game(None).map(|mut sim| {
                sim.scripts().load_module(path);
                standing(sim)
            });
            let warnings = as_behaviour.into_iter().filter(|fault| !fault.is_error());
            as_module.unwrap_or_else(|faults| faults).into_iter().chain(warnings).collect()
        };
        let unplayed =
            scripts.par_iter().filter(|path| !played().any(|run| run.files.contains(*path)));
        let faults: Vec<Fault> = unplayed.flat_map(faults_of).collect();
        self.faults.extend(faults);
    }

    fn lint(&mut self, project: &Project, scripts: &[String], scenes: &[&Loaded]) {
        let Ok(builtins) = project.blank_game(None).map(|mut sim| sim.scripts().builtins()) else {
            return;
        };
        let with_text = |path: String| project.text(&path).ok().map(|text| (path, text));
        let game =
            Sources(project.files("scripts", ".lua").into_iter().filter_map(with_text).collect());
        let parsed = SyntaxCache::default();
        let sound: Vec<&Scene> = scenes.iter().filter_map(|it| it.scene.as_ref().ok()).collect();
        let is_script = |path: &str| sound.iter().any(|scene| scene.scripts.contains(path));
        let files: Vec<_> = scripts.iter().map(|path| (path.as_str(), is_script(path))).collect();
        self.faults.extend(hints::unknown_names(
            &game,
            &parsed,
            &builtins,
            &files,
            params_in(&sound),
        ));
        let lua: Vec<_> =
            game.0.iter().map(|(path, text)| (path, parsed.get(path, text))).collect();
        let fire_is_shared = lua.iter().any(|(_, syntax)| prefabs::defines_fire(syntax));
        for (path, syntax) in lua.iter().filter(|(path, _)| scripts.contains(path)) {
            let loads_it = |scene: &&&Loaded| {
                self.runs
                    .iter()
                    .any(|run| run.start.scene == scene.path && run.files.contains(*path))
            };
            let users: Option<Vec<&Scene>> =
                scenes.iter().filter(loads_it).map(|it| it.scene.as_ref().ok()).collect();
            if let Some(users) = users.filter(|users| !users.is_empty()) {
                self.faults.extend(prefabs::unknown(path, syntax, &users, fire_is_shared));
            }
        }
        let ron =
            scenes_of(&*project.source).into_iter().filter_map(|path| project.text(&path).ok());
        let lua = lua.iter().map(|(_, syntax)| &**syntax);
        let made = self.runs.iter().flat_map(|run| run.made.iter().cloned()).collect();
        self.faults.extend(prefabs::unused(lua, ron, &sound, &made));
    }

    /// Into file order, and each once. A script's line has one fault, though each run may word it
    /// for another entity, and its text may show it too.
    fn sort(&mut self) {
        let key = |fault: &Fault| (fault.file.clone(), fault.line, !fault.is_error(), fault.column);
        self.faults.sort_by_cached_key(key);
        self.faults.dedup_by(|later, first| {
            let is_echo = first.file.ends_with(".lua") && !first.traceback.is_empty();
            (&later.file, later.line) == (&first.file, first.line)
                && (is_echo || (later.column, &later.message) == (first.column, &first.message))
        });
    }

    fn print(&self) -> std::io::Result<()> {
        for fault in &self.faults {
            let Fault { file, line, column, message, .. } = fault;
            let level = if fault.is_error() { "error" } else { "warning" };
            print_text(format!("{file}:{}:{}: {level}: {message}", line.max(&1), column.max(&1)))?;
            if !fault.excerpt.trim().is_empty() {
                print_text(format!("    {}", fault.excerpt.trim()))?;
            }
        }
        let scenes = self.runs.iter().filter(|run| run.start.phase.is_none()).count();
        let errors = self.faults.iter().filter(|fault| fault.is_error()).count();
        print(format!(
            "checked {} and {} in {}: {}, {}",
            counted(scenes, "scene"),
            counted(self.scripts, "script"),
            counted(self.runs.len(), "run"),
            counted(errors, "error"),
            counted(self.faults.len() - errors, "warning"),
        ))
    }

    fn print_json(&self) -> std::io::Result<()> {
        let run = |run: &Run| json!({"scene": run.start.scene, "phase": run.start.phase, "ticks": run.ticks});
        print(json!({
            "errors": faults_json(&self.faults, true),
            "warnings": faults_json(&self.faults, false),
            "runs": self.runs.iter().map(run).collect::<Vec<_>>(),
        }))
    }
}
