//! The thread that runs a branch again to fill in its frame cache.

use std::ops::RangeInclusive;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex};

use super::frame_builder::Runner;
use super::frame_cache::FrameCache;
use super::sources::{FirstReads, lock};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Edit;
use crate::replay::Recording;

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

/// What a branch and its worker share.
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
    /// Why the branch cannot start.
    pub stalled: Option<Vec<Fault>>,
}

pub struct Job {
    pub number: u64,
    pub history: Arc<Recording>,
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
pub fn spawn(source: Arc<FirstReads>, shared: Arc<Mutex<Shared>>) -> std::io::Result<Sender<Job>> {
    let (sender, jobs) = channel();
    let work = move || {
        let mut worker = Worker { source, shared, last_run: None };
        jobs.into_iter().for_each(|job| worker.serve(&job));
    };
    std::thread::Builder::new().name("replay".into()).stack_size(STACK_BYTES).spawn(work)?;
    Ok(sender)
}

struct Worker {
    source: Arc<FirstReads>,
    shared: Arc<Mutex<Shared>>,
    /// With its version. A job that lies ahead of it need not begin again.
    last_run: Option<(u64, Runner)>,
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
        let usable = |(history_version, run): &(u64, Runner)| {
            *history_version == job.history_version && run.tick() <= first
        };
        let (mut runner, mut events) = match self.last_run.take().filter(usable) {
            Some((_, runner)) => (runner, None),
            None => {
                let mut runner = Runner::start(self.source.clone(), history)?;
                if job.must_start_whole && !runner.sim.started_whole() {
                    return Err(runner.sim.faults().iter().cloned().collect());
                }
                let events = runner.settle(history.edits(1), Vec::new());
                (runner, Some(events))
            }
        };
        let end = if job.coverage == Coverage::Partial { 0 } else { history.ticks() };
        let end = end.max(*job.dense.end());
        while self.keep(job, &mut runner, events.as_deref()).is_some() && runner.tick() < end {
            // Beyond the end there is only a forecast, which a death would spoil.
            if runner.tick() == history.ticks() {
                runner.sim.apply_edits(&[Edit::Invulnerable(true)]);
            }
            let of_tick = runner.step(history);
            events = Some(runner.settle(history.edits(runner.tick() + 1), of_tick));
        }
        self.last_run = Some((job.history_version, runner));
        Ok(())
    }

    /// Puts the runner's tick in the frame cache. `None` says that the job is no longer wanted.
    fn keep(&self, job: &Job, runner: &mut Runner, events: Option<&[Event]>) -> Option<()> {
        let (tick, is_dense) = (runner.tick(), job.dense.contains(&runner.tick()));
        let with_bodies = is_dense && job.with_bodies;
        let coarseness = if job.coverage == Coverage::Fine { 1 } else { COARSE_STRIDE };
        {
            let shared = &mut *lock(&self.shared);
            // A later job may go on from here, so this tick is noted even by one that is cancelled.
            let is_noted =
                shared.history_version == job.history_version && tick <= job.history.ticks();
            if let Some(events) = events.filter(|_| is_noted) {
                shared.cache.note(tick, events);
            }
            shared.job.filter(|wanted| *wanted == job.number)?;
            shared.reached = tick;
            if !(is_dense || runner.is_due_to_store(coarseness))
                || shared.cache.has(tick, with_bodies)
            {
                return Some(());
            }
        }
        let frame = runner.frame_to_store(with_bodies);
        let shared = &mut *lock(&self.shared);
        shared.job.filter(|wanted| *wanted == job.number)?;
        shared.cache.store(frame);
        Some(())
    }
}
