//! `volley sim`: a scene with no window.

use std::num::NonZeroU32;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::Value as Json;

use super::cli::{Play, Watching};
use crate::components::{Outcome, Tick};
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Controls;
use crate::platform::clock::{Pacer, stopwatch};
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::recording_file::RecordingFile;
use crate::platform::terminal::{print, say, say_events};
use crate::player::pilot::Pilot;
use crate::player::session::Session;
use crate::sim::{Profile, Sim, faults_json};
use crate::world::World;

/// How often a game that waits for a good save looks for one.
const WAITING_RATE: u32 = 100;

#[derive(Args, Default)]
pub struct Options {
    #[command(flatten)]
    pub play: Play,
    /// How many ticks to run; with --watch and none, until Ctrl-C
    #[arg(long, value_name = "N", required_unless_present = "watch")]
    pub ticks: Option<Tick>,
    /// Print the state as JSON
    #[arg(long)]
    pub json: bool,
    /// Print one line of JSON every K ticks
    #[arg(long, value_name = "K")]
    pub every: Option<NonZeroU32>,
    /// Leave the entities out of the JSON
    #[arg(long)]
    pub no_entities: bool,
    /// Run in real time and reload every saved file
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub watching: Watching,
    /// Show the time taken by each system and each script
    #[arg(long)]
    pub profile: bool,
    /// Write a recording, which `volley replay` plays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
}

pub fn run(options: &Options) -> CommandResult {
    play(Game::from_flags(&options.play)?, options)
}

pub fn play(game: Game, options: &Options) -> CommandResult {
    exit::catch_interrupts();
    options.record.as_deref().map_or(Ok(()), RecordingFile::check_path)?;
    if options.watch { watch(game, options) } else { at_full_speed(&game, options) }
}

fn at_full_speed(game: &Game, options: &Options) -> CommandResult {
    let mut sim = match Sim::start(game.source.clone(), &game.start) {
        Ok(sim) => sim,
        Err(stalled) => {
            options.print_stalled(&stalled.faults)?;
            return Err(Failure::Faults(stalled.faults));
        }
    };
    say_events(&sim.take_events());
    let pilot = options.begin(&mut sim)?;
    let recorder =
        options.record.as_ref().map(|path| RecordingFile::start(path, &game.start, &mut sim));
    let mut recorder = recorder.transpose()?;
    while options.goes_on(&sim) {
        let input = pilot.input(&sim.world(), 1).into();
        say_events(&sim.step(&input));
        if let Some(recorder) = &mut recorder {
            recorder.record(&input, &sim.take_first_reads(), &mut sim)?;
        }
        options.after_tick(&sim)?;
    }
    recorder.map_or(Ok(()), |recorder| recorder.finish(Some(sim.world().hash())))?;
    let outcome = options.finish(&mut sim);
    // The process is about to end, which frees a large world far sooner than dropping it would.
    std::mem::forget(sim);
    outcome
}

fn watch(game: Game, options: &Options) -> CommandResult {
    let (mut session, mut pacer) = (Session::new(game, options.watching), Pacer::default());
    while session.sim().is_none() && !exit::interrupted() {
        pacer.wait(WAITING_RATE);
        let events = session.step(Controls::default());
        say_events(&events);
        if session.sim().is_none() && events.iter().any(|event| matches!(event, Event::Fault(_))) {
            say("waiting for a good save");
            options.print_stalled(&session.faults())?;
        }
    }
    let pilot = options.begin(session.sim_mut().ok_or(Failure::Interrupted)?)?;
    options.record.as_deref().map_or(Ok(()), |path| session.record(path))?;
    while let Some(sim) = session.sim().filter(|sim| options.goes_on(sim)) {
        pacer.wait(sim.world().clock().rate);
        let controls = Controls::Shared(pilot.input(&sim.world(), 1));
        say_events(&session.step(controls));
        session.sim().map_or(Ok(()), |sim| options.after_tick(sim))?;
    }
    session.finish_recording()?;
    session.sim_mut().map_or(Ok(()), |sim| options.finish(sim))
}

impl Options {
    fn wants_json(&self) -> bool {
        self.json || self.every.is_some()
    }

    fn is_sampled(&self, tick: Tick) -> bool {
        tick > 0 && self.every.is_some_and(|every| tick % every == 0)
    }

    /// A game that cannot start is an empty world with faults.
    fn print_stalled(&self, faults: &[Fault]) -> CommandResult {
        if self.wants_json() {
            let mut json = World::empty(Default::default(), 0, 1).to_json(!self.no_entities);
            json["errors"] = faults_json(faults, true);
            print(json)?;
        }
        Ok(())
    }

    fn begin(&self, sim: &mut Sim) -> Result<Pilot, Failure> {
        sim.set_stopwatch(self.profile.then_some(stopwatch));
        Pilot::from_flags(&self.play, sim.world().scene())
    }

    fn goes_on(&self, sim: &Sim) -> bool {
        sim.tick() < self.ticks.unwrap_or(Tick::MAX) && !exit::interrupted()
    }

    fn after_tick(&self, sim: &Sim) -> CommandResult {
        if self.is_sampled(sim.tick()) {
            print(sim.to_json(!self.no_entities))?;
        }
        Ok(())
    }

    fn finish(&self, sim: &mut Sim) -> CommandResult {
        let profile = self.profile.then(|| profile_table(&sim.take_profile()));
        if self.wants_json() {
            if !self.is_sampled(sim.tick()) {
                print(sim.to_json(!self.no_entities))?;
            }
            profile.iter().for_each(say);
        } else {
            print(summary(&sim.to_json(false), sim.world().game().outcome))?;
            profile.iter().try_for_each(print)?;
        }
        match (exit::interrupted(), sim.faults().has_errors()) {
            (true, _) => Err(Failure::Interrupted),
            (_, true) => Err(Failure::Faults(Vec::new())),
            _ => Ok(()),
        }
    }
}

pub fn summary(state: &Json, ending: Outcome) -> String {
    let ending = match ending {
        Outcome::Playing => "",
        Outcome::Victory => ", victory",
        Outcome::GameOver => ", game over",
    };
    let (counts, hash) = (&state["counts"], state["hash"].as_str().unwrap_or_default());
    let errors = state["errors"].as_array().map_or(0, Vec::len);
    format!(
        "tick {}, hash {hash}, score {}{ending}\nentities {}, missiles {}, fired {}, hits {}, kills {}, errors {errors}",
        state["tick"],
        state["score"],
        counts["entities"],
        counts["missiles"],
        counts["fired"],
        counts["hits"],
        counts["kills"],
    )
}

fn profile_table(profile: &Profile) -> String {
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
        table += &format!("\nThe most costly script is {costliest}.");
    }
    table
}
