//! The thread that runs a history again to fill in its frame cache.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

use super::frame_builder::FrameBuilder;
use super::frame_cache::FrameCache;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Edit;
use crate::platform::sync::lock;
use crate::player::session::{History, check_scripts_load};
use crate::sim::Sim;

/// On the way to the tick on screen, few frames are drawn.
const COARSE_STRIDE: Tick = 32;
/// No less than a main thread has, which scripts' recursion is measured against.
const STACK_BYTES: usize = 16 << 20;

/// How much of the history the frame cache shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub enum Coverage {
    #[default]
    Partial,
    Coarse,
    Fine,
}

/// What a prerenderer and its worker share.
#[derive(Default)]
pub struct Shared {
    pub cache: FrameCache,
    pub coverage: Coverage,
    /// It rises with each change to the history, after which a run of the old one is of no use.
    pub history_version: u64,
    /// The job that is wanted. Any other stops at its next tick.
    pub job: Option<u64>,
    /// How far that job has come.
    pub reached: Tick,
    /// Why the game cannot start.
    pub stalled: Option<Vec<Fault>>,
}

pub struct Job {
    pub number: u64,
    pub history: History,
    pub history_version: u64,
    /// The ticks that each need a frame. They may reach beyond the history's end.
    pub dense: RangeInclusive<Tick>,
    pub with_bodies: bool,
    /// Unless `Partial`, it goes on to the history's end.
    pub coverage: Coverage,
    /// A script that does not load counts as a stall.
    pub must_start_whole: bool,
}

/// The thread ends once the sender is dropped.
pub fn spawn(shared: Arc<Mutex<Shared>>) -> std::io::Result<Sender<Job>> {
    let (sender, jobs) = channel();
    let work = move || {
        let mut worker = Worker { shared, last_run: None };
        jobs.into_iter().for_each(|job| worker.serve(&job));
    };
    std::thread::Builder::new().name("replay".into()).stack_size(STACK_BYTES).spawn(work)?;
    Ok(sender)
}

struct Worker {
    shared: Arc<Mutex<Shared>>,
    /// A job that lies ahead of it need not begin again.
    last_run: Option<Run>,
}

/// A simulation on some tick of one version of the history.
struct Run {
    history_version: u64,
    sim: Sim,
    builder: FrameBuilder,
}

impl Run {
    fn finish_tick(&mut self, history: &History, mut events: Vec<Event>) -> Vec<Event> {
        history.apply_edits(&mut self.sim, &mut events);
        self.builder.observe(&self.sim, &events);
        events
    }
}

impl Worker {
    fn serve(&mut self, job: &Job) {
        if lock(&self.shared).job != Some(job.number) {
            return;
        }
        let outcome = self.run(job);
        let shared = &mut *lock(&self.shared);
        if shared.job == Some(job.number) {
            (shared.job, shared.stalled) = (None, outcome.err());
            if job.coverage > shared.coverage {
                shared.coverage = job.coverage;
            }
        }
    }

    fn run(&mut self, job: &Job) -> Result<(), Vec<Fault>> {
        let (history, first) = (&job.history, *job.dense.start());
        let (history_version, last_played) = (job.history_version, history.recording.ticks());
        let usable = |run: &Run| run.history_version == history_version && run.sim.tick() <= first;
        let (mut run, mut events) = match self.last_run.take().filter(usable) {
            Some(run) => (run, None),
            None => {
                let sim = history.start()?;
                if job.must_start_whole {
                    check_scripts_load(&sim)?;
                }
                let builder = FrameBuilder::new(&history.recording.start);
                let mut run = Run { history_version, sim, builder };
                let events = run.finish_tick(history, Vec::new());
                (run, Some(events))
            }
        };
        let end = if job.coverage == Coverage::Partial { 0 } else { last_played };
        let end = end.max(*job.dense.end());
        while self.keep(job, &mut run, events.as_deref()).is_some() && run.sim.tick() < end {
            // Beyond the end there is only a forecast, which a death would spoil.
            if run.sim.tick() == last_played {
                run.sim.apply_edits(&[Edit::Invulnerable(true)]);
            }
            let of_tick = history.run_tick(&mut run.sim);
            events = Some(run.finish_tick(history, of_tick));
        }
        self.last_run = Some(run);
        Ok(())
    }

    /// Puts the run's tick in the frame cache. `None` says that the job is no longer wanted.
    fn keep(&self, job: &Job, run: &mut Run, events: Option<&[Event]>) -> Option<()> {
        let (tick, is_dense) = (run.sim.tick(), job.dense.contains(&run.sim.tick()));
        let with_bodies = is_dense && job.with_bodies;
        let coarseness = if job.coverage == Coverage::Fine { 1 } else { COARSE_STRIDE };
        {
            let shared = &mut *lock(&self.shared);
            // A later job may go on from here, so this tick is noted even by one that is cancelled.
            let is_noted = shared.history_version == job.history_version
                && tick <= job.history.recording.ticks();
            if let Some(events) = events.filter(|_| is_noted) {
                shared.cache.note(tick, events);
            }
            shared.job.filter(|wanted| *wanted == job.number)?;
            shared.reached = tick;
            if !(is_dense || run.builder.is_due_to_store(tick, coarseness))
                || shared.cache.has(tick, with_bodies)
            {
                return Some(());
            }
        }
        let frame = run.builder.frame_to_store(&run.sim, with_bodies);
        let shared = &mut *lock(&self.shared);
        shared.job.filter(|wanted| *wanted == job.number)?;
        shared.cache.store(frame);
        Some(())
    }
}
