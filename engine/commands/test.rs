//! `volley test`: a game's own Lua tests.

mod dodging;

use std::path::PathBuf;

use clap::Args;
use rayon::prelude::*;
use serde_json::json;

use super::params::Params;
use super::project::{Project, on_all_cores};
use crate::assets::resolve;
use crate::components::{MAX_SEATS, Tick};
use crate::diagnostics::Fault;
use crate::dodge::Goal;
use crate::events::Event;
use crate::input::{Controls, PlayerInput};
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::terminal::{print, print_text};
use crate::schema::Value;
use crate::script::TestCase;
use crate::sim::{Autopilot, Sim, Start, faults_json};

/// An hour at 60 Hz.
const MAX_TICKS: Tick = 216_000;
const MAX_PRINTED_LINES: usize = 100;

#[derive(Args)]
pub struct Options {
    /// A game's folder, or one file in its tests/
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// Run only the tests whose names hold this text
    #[arg(long, value_name = "TEXT")]
    pub only: Option<String>,
    #[command(flatten)]
    pub params: Params,
    /// Print the results as JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Default)]
struct TestResult {
    file: String,
    name: String,
    ticks: Tick,
    errors: Vec<Fault>,
    /// The last lines from `print`.
    printed: Vec<String>,
}

pub fn run(options: &Options) -> CommandResult {
    let project = Project::at(&options.path)?;
    let only = project.file.clone().filter(|path| path.ends_with(".lua"));
    let files = only.map_or_else(|| project.files("tests", ".lua"), |file| vec![file]);
    let (only, params) = (options.only.as_deref().unwrap_or(""), options.params.value()?);
    let of_file = |file: &String| run_file(&project, file, only, &params);
    let results: Vec<TestResult> = on_all_cores(|| files.par_iter().flat_map(of_file).collect())?;
    if results.is_empty() {
        return Err(Failure::Message(match &options.only {
            Some(text) => format!("no test's name holds `{text}`"),
            None => "there is no `test.case` in any .lua file of the game's `tests/` folder".into(),
        }));
    }
    let failed = results.iter().filter(|result| !result.errors.is_empty()).count();
    let passed = results.len() - failed;
    if options.json {
        let tests: Vec<_> = results.iter().map(TestResult::to_json).collect();
        print(json!({"passed": passed, "failed": failed, "tests": tests}))?;
    } else {
        results.iter().try_for_each(TestResult::print)?;
        print(format!("{passed} passed, {failed} failed"))?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Faults(Vec::new())) }
}

fn field<'a>(table: &'a Value, name: &str) -> Option<&'a Value> {
    table.as_map()?.get(name)
}

/// The input for what `test.input` or `test.autopilot` holds.
fn input_of(held: &Value, sim: &Sim) -> Controls {
    let seats: [_; MAX_SEATS] = std::array::from_fn(|index| {
        let pressed = field(held, &format!("seat_{}", index + 1))?.as_map();
        Some(pressed.map_or_else(|| Autopilot::input(&sim.world(), 1), PlayerInput::of_fields))
    });
    match seats {
        [only, None, None, None] => Controls::Shared(only.unwrap_or_default()),
        seats => Controls::Seats(Box::new(seats)),
    }
}

fn errors_of(sim: &Sim) -> Vec<Fault> {
    sim.faults().iter().filter(|fault| fault.is_error()).cloned().collect()
}

fn cases_of(project: &Project, file: &str) -> Result<Vec<TestCase>, Vec<Fault>> {
    let mut sim = project.blank_game(None)?;
    let cases = sim.scripts().load_module(file);
    Some(errors_of(&sim)).filter(|errors| !errors.is_empty()).map_or(Ok(cases), Err)
}

fn run_file(project: &Project, file: &str, only: &str, params: &Value) -> Vec<TestResult> {
    let result =
        |name: &str| TestResult { file: file.into(), name: name.into(), ..TestResult::default() };
    let mut cases = match cases_of(project, file) {
        Ok(cases) => cases,
        Err(errors) => return vec![TestResult { errors, ..result("the file loads") }],
    };
    for case in &mut cases {
        // A test's own params win over those of `--param`.
        if let (Ok(Value::Map(own)), Value::Map(given)) = (&mut case.params, params) {
            *own = given.clone().into_iter().chain(std::mem::take(own)).collect();
        }
    }
    let chosen = cases.par_iter().enumerate().filter(|(_, case)| case.name.contains(only));
    chosen
        .map(|(index, case)| {
            let mut result = result(&case.name);
            result.errors = result.play(project, index, case).err().unwrap_or_default();
            result
        })
        .collect()
}

impl TestResult {
    fn play(&mut self, project: &Project, index: usize, case: &TestCase) -> Result<(), Vec<Fault>> {
        let file = self.file.clone();
        let refuse = |message: String| vec![Fault::in_file(&file, message)];
        let folder = if project.source.list("scenes").is_empty() { "" } else { "scenes/" };
        let scene = resolve(folder, &case.scene).map_err(refuse)?;
        crate::assets::Files::new(project.source.clone())
            .read_named("scene", &scene)
            .map_err(refuse)?;
        let start = Start {
            scene,
            seed: case.seed,
            phase: case.phase.clone(),
            params: case.params.clone().map_err(refuse)?,
            save_data: case.save_data.clone().map_err(refuse)?,
            ..Start::default()
        };
        let mut sim =
            Sim::start(project.source.clone(), &start).map_err(|stalled| stalled.faults)?;
        let mut goes_on = sim.scripts().start_test(&file, index);
        if !goes_on && !sim.faults().has_errors() {
            return Err(refuse("the file declares other tests each time that it loads".into()));
        }
        let (mut goal, mut answer) = (Goal::new(&mut sim, case.phase.as_deref()), None);
        while goes_on && !sim.faults().has_errors() {
            let asked = sim.scripts().resume_test(answer.take().unwrap_or_default());
            let question = asked.as_ref().and_then(|asked| field(asked, "dodge")?.as_map());
            goes_on = asked.is_some();
            let events = match asked.as_ref().filter(|_| question.is_none()) {
                Some(_) if self.ticks == MAX_TICKS => {
                    return Err(refuse(format!("a test may run {MAX_TICKS} ticks")));
                }
                Some(held) => sim.step(&input_of(held, &sim).into()),
                None => sim.take_events(),
            };
            goal.observe(&sim.world(), &events);
            answer = question.map(|question| dodging::answer(&mut sim, &goal, question));
            for event in events {
                match event {
                    Event::Printed(line) => self.printed.push(line),
                    Event::SceneLoaded(next) => {
                        return Err(refuse(format!("a test cannot follow the game into {next}")));
                    }
                    _ => {}
                }
            }
            self.printed.drain(..self.printed.len().saturating_sub(MAX_PRINTED_LINES));
            self.ticks = sim.tick();
        }
        Some(errors_of(&sim)).filter(|errors| !errors.is_empty()).map_or(Ok(()), Err)
    }

    fn print(&self) -> std::io::Result<()> {
        let Self { file, name, ticks, errors, printed } = self;
        if errors.is_empty() {
            return print_text(format!("ok      {file}: {name}"));
        }
        print_text(format!("FAILED  {file}: {name}, after tick {ticks}"))?;
        printed.iter().try_for_each(print_text)?;
        errors.iter().try_for_each(|error| print_text(format!("{error}\n")))
    }

    fn to_json(&self) -> serde_json::Value {
        json!({
            "file": self.file,
            "name": self.name,
            "passed": self.errors.is_empty(),
            "ticks": self.ticks,
            "errors": faults_json(&self.errors, true),
        })
    }
}
