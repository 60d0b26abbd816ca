//! The one type that starts a game, watches its files and records it, with or without a window.
//!
//! Every tick enters a `History` first and is run from there. So live play, a rewind, the studio's
//! replays and the recording all see the same game.

mod checkpoint;
mod fault_reports;
mod files;
mod history;
mod recorder;
mod rewinding;
mod save_data;

use std::cell::RefCell;
use std::path::PathBuf;
use std::sync::Arc;

pub use checkpoint::Checkpoint;
pub use files::FirstReads;
pub use history::{History, check_scripts_load};

use crate::assets::{MemorySource, Save};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Controls, Setup, Stops, TickInput};
use crate::platform::clock::stopwatch;
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::save_file::SaveFile;
use crate::platform::watcher::{Watcher, Watching};
use crate::replay::{Check, Recording};
use crate::scene::Scene;
use crate::sim::{Sim, Start};
use fault_reports::{FaultReports, MAX_RECORDED_TICKS};
use files::SavedFiles;
use recorder::Recorder;

#[derive(Clone, Default)]
pub struct Options {
    /// With `None` no save is noticed, so a script that does not load holds nothing up.
    pub watching: Option<Watching>,
    /// The file to record to.
    pub record: Option<PathBuf>,
    /// It can be rewound. Otherwise its memory does not grow as it is played.
    pub keeps_history: bool,
}

/// What the simulation measures. Neither changes a hash.
#[derive(Clone, Copy, Default)]
pub struct Tracing {
    /// The line that makes each entity.
    pub call_sites: bool,
    /// Each entity's last rays, neighbours and paths.
    pub queries: bool,
    /// The time taken by each system and each script.
    pub profile: bool,
}

pub struct Session {
    game: Game,
    options: Options,
    history: History,
    /// On any tick of the history. `None` while it waits.
    sim: Option<Sim>,
    home: checkpoint::Home,
    scene: Arc<Scene>,
    /// Why the game cannot start.
    start_errors: Vec<Fault>,
    saved: SavedFiles,
    /// There is a save that the simulation may not have had.
    has_unsent_saves: bool,
    /// `Err` once writing has failed. The game goes on without it.
    recorder: Result<Option<Recorder>, Failure>,
    /// It has got past its start at least once.
    has_started: bool,
    save_file: Option<SaveFile>,
    /// For a bundle.
    fault_reports: Option<FaultReports>,
    tracing: Tracing,
    /// For the next start. The window that keeps it up to date only borrows the session.
    setup: RefCell<Arc<Setup>>,
    /// The history has changed after this tick since `take_change` was called.
    changed_after: Option<Tick>,
    events: Vec<Event>,
}

impl Session {
    /// Starts a game. If it cannot start, the session waits for a save that fixes it.
    pub fn new(game: Game, options: Options) -> Self {
        let mut session = Self::unstarted(game, options, Recording::default());
        session.restart();
        session
    }

    fn unstarted(game: Game, options: Options, recording: Recording) -> Self {
        let watched = game.folder.as_ref().zip(options.watching);
        let files = FirstReads::new(MemorySource::default(), game.source.clone());
        Self {
            history: History::new(recording, files),
            sim: None,
            home: Default::default(),
            scene: Arc::default(),
            start_errors: Vec::new(),
            saved: SavedFiles::new(watched.map(|(folder, how)| Watcher::new(folder, how.poll))),
            has_unsent_saves: false,
            recorder: Ok(options.record.clone().map(Recorder::new)),
            has_started: false,
            save_file: None,
            fault_reports: None,
            tracing: Tracing::default(),
            setup: game.start.setup.clone().into(),
            changed_after: None,
            events: Vec::new(),
            game,
            options,
        }
    }

    /// Starts again from tick 0, with the files as they are now and an empty history.
    pub fn restart(&mut self) {
        self.restart_at(self.game.start.clone());
    }

    /// The same, in another scene or at another phase.
    pub fn restart_at(&mut self, start: Start) {
        self.game.start = start.clone();
        let start = Start { setup: self.setup.get_mut().clone(), ..start };
        let files = FirstReads::new(self.saved.files.clone(), self.game.source.clone());
        let start = self.with_save_data(start, &files);
        self.close_recording_file();
        (self.history, self.changed_after) = (History::new(Recording::new(start), files), None);
        let started = self.start_sim().and_then(|events| {
            let watched = self.sim().filter(|_| self.options.watching.is_some());
            watched.map_or(Ok(()), check_scripts_load).map(|()| events)
        });
        let events = started.unwrap_or_else(|errors| {
            (self.sim, self.start_errors) = (None, errors.clone());
            errors.into_iter().map(Event::Fault).collect()
        });
        self.has_started |= self.sim.is_some();
        // The first tick writes it, by when it is known that there is a window to play in.
        self.keep_save_data(0);
        if self.game.is_bundle && self.fault_reports.is_none() {
            self.fault_reports = self.game.data_folder(&self.scene.settings).map(FaultReports::new);
        }
        self.report_faults(&events);
        self.events.extend(events);
    }

    fn report_faults(&mut self, events: &[Event]) {
        if let Some(reports) = &mut self.fault_reports {
            reports.observe(events, &self.history, self.sim.as_ref());
        }
    }

    /// Puts a new simulation on tick 0 of the history, and returns that tick's events.
    pub fn start_sim(&mut self) -> Result<Vec<Event>, Vec<Fault>> {
        // The old one's memory is freed first, unless a checkpoint needs it.
        self.leave_sim();
        self.sim = Some(self.history.start()?);
        self.start_errors.clear();
        self.has_unsent_saves = true;
        self.set_tracing(self.tracing);
        Ok(self.finish_tick(Vec::new()))
    }

    /// Takes in whatever has been saved, for the next `step`. While it waits, a save restarts it.
    pub fn update(&mut self) {
        let saves = self.take_saves();
        let restarts = self.is_waiting() && !saves.is_empty();
        self.add_saves(saves);
        if restarts {
            self.restart();
        }
    }

    /// The files saved since the last call. Give them to `add_saves`.
    pub fn take_saves(&mut self) -> Vec<Save> {
        self.saved.watch(self.history.files.since(&mut self.history.reads_watched));
        self.saved.take_saves()
    }

    /// They enter the next `step`, and every later start.
    pub fn add_saves(&mut self, saves: Vec<Save>) {
        self.has_unsent_saves |= !saves.is_empty();
        self.saved.files.0.extend(saves.into_iter().map(|save| (save.path, save.content)));
    }

    /// Plays a new tick, in place of any that came after the simulation's, and returns its events.
    pub fn step(&mut self, controls: Controls) -> Vec<Event> {
        self.cut();
        let Some(sim) = &self.sim else { return Vec::new() };
        let saves = match std::mem::take(&mut self.has_unsent_saves) {
            true => self.saved.missing_from(sim.files().known()),
            false => Vec::new(),
        };
        let input = TickInput { controls, saves, edits: Vec::new() };
        self.change_after(sim.tick(), |recording| recording.push(input));
        let sets = self.save_data_sets();
        let events = self.advance();
        self.keep_save_data(sets);
        self.with_save_file(SaveFile::write);
        self.report_faults(&events);
        let tick_rate = self.tick_rate();
        self.with_recorder(|recorder, history| recorder.record_tick(history, tick_rate));
        let may_be_reported =
            self.fault_reports.is_some() && self.history.recording.ticks() <= MAX_RECORDED_TICKS;
        if !self.options.keeps_history && !may_be_reported {
            Arc::make_mut(&mut self.history.recording).forget_past();
        }
        events
    }

    /// Runs the history's next tick, and returns its events.
    pub fn advance(&mut self) -> Vec<Event> {
        let events = self.sim.as_mut().map(|sim| self.history.run_tick(sim));
        self.finish_tick(events.unwrap_or_default())
    }

    /// Notes in the history what came of the tick that the simulation has just reached.
    fn finish_tick(&mut self, mut events: Vec<Event>) -> Vec<Event> {
        let Some(sim) = &mut self.sim else { return events };
        let tick = sim.tick();
        if matches!(self.recorder, Ok(Some(_)))
            && self.history.recording.last_checked() < Some(tick)
            && let Some(check) = Check::due(&sim.world())
        {
            Arc::make_mut(&mut self.history.recording).add_check(tick, check);
        }
        self.history.apply_edits(sim, &mut events);
        self.scene = sim.world().scene().clone();
        let stops = sim.scripts().take_stops();
        if !stops.is_empty() {
            // A forecast may have run ahead, and stopped the script elsewhere.
            self.change_after(tick.saturating_sub(1), |recording| recording.add_stops(tick, stops));
        } else if self.history.recording.stops(tick) == Stops::Undecided {
            Arc::make_mut(&mut self.history.recording).add_stops(tick, stops);
        }
        events
    }

    /// The player's options as they are now, which a restart begins with.
    pub fn set_setup(&self, setup: &Arc<Setup>) {
        self.setup.replace(setup.clone());
    }

    /// It lasts through restarts and rewinds.
    pub fn set_tracing(&mut self, tracing: Tracing) {
        self.tracing = tracing;
        if let Some(sim) = &mut self.sim {
            sim.trace_call_sites(tracing.call_sites);
            sim.log_queries(tracing.queries);
            sim.set_stopwatch(tracing.profile.then_some(stopwatch));
        }
    }

    /// Writes the recording's file now, which the first tick would otherwise do.
    pub fn begin_recording(&mut self) -> CommandResult {
        let recorder = self.recorder.iter_mut().flatten().next();
        recorder.map_or(Ok(()), |recorder| recorder.write_all(&self.history))
    }

    /// Writes the ticks that are waiting, as when the game is paused.
    pub fn flush_recording(&mut self) {
        self.with_recorder(|recorder, _| recorder.flush());
    }

    /// A bundle's play since its last start, as a file. `Err` says why there is none.
    #[cfg(target_os = "emscripten")]
    pub fn encoded_recording(&self) -> Result<Vec<u8>, String> {
        let sim = self.sim().filter(|sim| sim.tick() <= MAX_RECORDED_TICKS);
        let recording = self.history.whole_recording(sim.ok_or("the game has run for too long")?);
        let encoder = crate::replay::Encoder::new(&recording);
        encoder.and_then(|it| it.finish()).map_err(|why| why.to_string())
    }

    pub fn recording_has_failed(&self) -> bool {
        self.recorder.is_err()
    }

    /// Waits until the save data and any reports are written, and ends the recording. Call
    /// `take_events` next, for a warning.
    pub fn finish(&mut self) -> CommandResult {
        self.with_save_file(SaveFile::finish);
        self.fault_reports.iter_mut().for_each(FaultReports::finish);
        self.finish_recording()
    }

    /// Ends the recording, if there is one, and says whether all of it was written.
    pub fn finish_recording(&mut self) -> CommandResult {
        let Some(recorder) = std::mem::replace(&mut self.recorder, Ok(None))? else {
            return Ok(());
        };
        // One that keeps its history may have been rewound or edited since its last tick.
        let last = self.sim().filter(|_| !self.options.keeps_history);
        recorder.finish(&self.history, last.map(|sim| sim.world().hash()))
    }

    fn with_recorder(&mut self, act: impl FnOnce(&mut Recorder, &History) -> CommandResult) {
        if let Ok(Some(recorder)) = &mut self.recorder
            && let Err(failure) = act(recorder, &self.history)
        {
            let why = if let Failure::Message(why) = &failure { why } else { "it failed" };
            self.events.push(Event::Printed(format!("recording has stopped: {why}")));
            self.recorder = Err(failure);
        }
    }

    /// What there is to tell apart from ticks: of starting, and of the recording.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    pub fn sim(&self) -> Option<&Sim> {
        self.sim.as_ref()
    }

    /// For looking only: a change must be an `edit`.
    pub fn sim_mut(&mut self) -> Option<&mut Sim> {
        self.sim.as_mut()
    }

    /// The scene that the simulation was last in.
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    pub fn tick_rate(&self) -> u32 {
        self.scene.settings.tick_rate
    }

    /// The game is broken at its start, for the reasons in `start_errors`.
    pub fn is_waiting(&self) -> bool {
        !self.start_errors.is_empty()
    }

    pub fn start_errors(&self) -> &[Fault] {
        &self.start_errors
    }

    /// The faults that stand. In a bundle, a notice of where they are reported takes their place.
    pub fn faults(&self) -> Vec<Fault> {
        let mut faults = match (self.sim(), &self.fault_reports) {
            (None, _) => self.start_errors.clone(),
            (Some(_), Some(reports)) => Vec::from_iter(reports.notice()),
            (Some(sim), None) => sim.faults().iter().cloned().collect(),
        };
        faults.extend(self.save_warnings().cloned());
        faults
    }
}
