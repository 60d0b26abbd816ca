//! Plays a game with no window, and prints what came of it.

use std::num::NonZeroU32;

use super::pilot::Pilot;
use super::report::{exit_status, profile_table, summary};
use super::session::{self, Session, Tracing};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::platform::clock::Pacer;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::terminal::{print, say, say_events};
use crate::scene::Scene;
use crate::sim::{Sim, faults_json};
use crate::world::World;

/// How often a game that waits for a good save looks for one.
const WAITING_RATE: u32 = 100;

#[derive(Default)]
pub struct Options {
    /// A game that is watched runs in real time, and any other at full speed.
    pub session: session::Options,
    /// With `None`, until Ctrl-C.
    pub ticks: Option<Tick>,
    pub json: bool,
    /// Print a line of JSON every so many ticks.
    pub every: Option<NonZeroU32>,
    pub no_entities: bool,
    pub profile: bool,
}

pub fn play(
    game: Game,
    options: &Options,
    choose_pilot: impl FnOnce(&Scene) -> Result<Pilot, Failure>,
) -> CommandResult {
    exit::catch_interrupts();
    let mut session = Session::new(game, options.session.clone());
    let mut pacer = options.session.watching.map(|_| Pacer::default());
    if pacer.is_some() {
        wait_for_start(&mut session, |errors| options.print_start_errors(errors))?;
    } else if session.is_waiting() {
        options.print_start_errors(session.start_errors())?;
        return Err(Failure::Faults(session.faults()));
    }
    say_events(&session.take_events());
    session.set_tracing(Tracing { profile: options.profile, ..Tracing::default() });
    let pilot = choose_pilot(session.scene());
    if let Err(Failure::Faults(errors)) = &pilot {
        options.print_start_errors(errors)?;
    }
    let pilot = pilot?;
    session.begin_recording()?;
    while let Some(sim) = session.sim().filter(|sim| goes_on(sim, options.ticks)) {
        let controls = pilot.controls(&sim.world());
        if let Some(pacer) = &mut pacer {
            pacer.wait(session.tick_rate());
            session.update();
        }
        say_events(&session.step(controls));
        // With nobody editing the game, there is no reason to go on without the recording.
        if pacer.is_none() && session.recording_has_failed() {
            break;
        }
        say_events(&session.take_events());
        if session.sim().is_some_and(|sim| options.is_sampled(sim.tick())) {
            print(session.to_json(!options.no_entities))?;
        }
    }
    finish(&mut session)?;
    let result = options.finish(&mut session);
    // The process is about to end, which frees a large world far sooner than dropping it would.
    std::mem::forget(session);
    result
}

/// Ends a session's files, and says any last warning.
pub fn finish(session: &mut Session) -> CommandResult {
    let finished = session.finish();
    say_events(&session.take_events());
    finished
}

/// Whether a game that is to end after `ticks`, at Ctrl-C or when it quits has another tick to run.
pub fn goes_on(sim: &Sim, ticks: Option<Tick>) -> bool {
    sim.tick() < ticks.unwrap_or(Tick::MAX) && !exit::interrupted() && !sim.has_quit()
}

/// Returns once the game has started. Each try that fails is said, and given to `on_errors`.
pub fn wait_for_start(
    session: &mut Session,
    on_errors: impl Fn(&[Fault]) -> CommandResult,
) -> Result<&Sim, Failure> {
    let mut pacer = Pacer::default();
    while session.is_waiting() && !exit::interrupted() {
        pacer.wait(WAITING_RATE);
        session.update();
        let events = session.take_events();
        say_events(&events);
        if session.is_waiting() && events.iter().any(|event| matches!(event, Event::Fault(_))) {
            say("waiting for a good save");
            on_errors(session.start_errors())?;
        }
    }
    session.sim().ok_or(Failure::Interrupted)
}

impl Options {
    fn wants_json(&self) -> bool {
        self.json || self.every.is_some()
    }

    fn is_sampled(&self, tick: Tick) -> bool {
        tick > 0 && self.every.is_some_and(|every| tick % every == 0)
    }

    /// A game that cannot start is an empty world with errors.
    fn print_start_errors(&self, errors: &[Fault]) -> CommandResult {
        if self.wants_json() {
            let mut json = World::empty(Default::default(), 0, 1).to_json(!self.no_entities);
            json["errors"] = faults_json(errors, true);
            print(json)?;
        }
        Ok(())
    }

    fn finish(&self, session: &mut Session) -> CommandResult {
        let profiled = session.sim_mut().filter(|_| self.profile);
        let profile = profiled.map(|sim| profile_table(&sim.take_profile()));
        let Some(sim) = session.sim() else { return Ok(()) };
        if !self.wants_json() {
            print(summary(&sim.to_json(false), sim.world().game().outcome))?;
            profile.iter().try_for_each(print)?;
        } else {
            if !self.is_sampled(sim.tick()) {
                print(session.to_json(!self.no_entities))?;
            }
            profile.iter().for_each(say);
        }
        exit_status(sim)
    }
}
