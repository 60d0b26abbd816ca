//! One version of the game: its files, the input played on them, and the frame cache of what came of it.

use std::ops::RangeInclusive;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};

use super::sources::{FirstReads, lock};
use super::worker::{self, Coverage, Job, Shared};
use crate::assets::Save;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::replay::Recording;

/// Which frames the screen needs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Request {
    pub tick: Tick,
    /// How many ticks ahead of it, if they fit under the cap.
    pub ahead: Tick,
    pub with_bodies: bool,
    /// Nothing behind the tick is then wanted.
    pub is_playing: bool,
    /// When there is nothing else to do, the rest of the history is filled in.
    pub fills_in: bool,
}

pub struct Branch {
    pub source: Arc<FirstReads>,
    /// A script that does not load keeps it from starting.
    pub must_start_whole: bool,
    history: Arc<Recording>,
    shared: Arc<Mutex<Shared>>,
    /// Made when first needed.
    worker: Option<Sender<Job>>,
    jobs_given: u64,
    /// What the last job was for, and the ticks that it draws.
    asked: Option<(Request, RangeInclusive<Tick>)>,
    reads_seen: usize,
}

impl Branch {
    pub fn new(history: Recording, source: Arc<FirstReads>, cap: usize) -> Self {
        let mut shared = Shared::default();
        shared.cache.set_cap(cap);
        if history.ticks() == 0 {
            shared.coverage = Coverage::Fine;
        }
        Self {
            source,
            must_start_whole: false,
            history: Arc::new(history),
            shared: Arc::new(Mutex::new(shared)),
            worker: None,
            jobs_given: 0,
            asked: None,
            reads_seen: 0,
        }
    }

    pub fn history(&self) -> &Recording {
        &self.history
    }

    /// For a change that leaves every tick as it was.
    pub fn history_mut(&mut self) -> &mut Recording {
        Arc::make_mut(&mut self.history)
    }

    /// For a change to what comes after a tick. The frame cache forgets that part.
    pub fn change_after(&mut self, tick: Tick, change: impl FnOnce(&mut Recording)) {
        change(self.history_mut());
        self.asked = None;
        let shared = &mut *lock(&self.shared);
        (shared.job, shared.history_version) = (None, shared.history_version + 1);
        shared.cache.cut(tick);
        if self.history.ticks() > tick + 1 {
            shared.coverage = Coverage::Partial;
        }
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    /// The files first read since the last call.
    pub fn take_reads(&mut self) -> Vec<Save> {
        self.source.since(&mut self.reads_seen)
    }

    /// Lets the worker rest.
    pub fn cancel(&mut self) {
        (self.shared().job, self.asked) = (None, None);
    }

    /// Sets the worker to whatever is missing. Call it on every frame.
    pub fn request(&mut self, request: Request) {
        let Some((dense, coverage)) = self.plan(request) else { return };
        self.jobs_given += 1;
        self.asked = Some((request, dense.clone()));
        let shared = &mut *lock(&self.shared);
        (shared.job, shared.reached) = (Some(self.jobs_given), 0);
        let job = Job {
            number: self.jobs_given,
            history: self.history.clone(),
            history_version: shared.history_version,
            dense,
            with_bodies: request.with_bodies,
            coverage,
            must_start_whole: self.must_start_whole,
        };
        if self.worker.is_none() {
            self.worker = worker::spawn(self.source.clone(), self.shared.clone()).ok();
        }
        if self.worker.as_ref().is_none_or(|worker| worker.send(job).is_err()) {
            let fault = Fault::in_file(&self.history.start.scene, "no thread could run it again");
            (shared.job, shared.stalled) = (None, Some(vec![fault]));
        }
    }

    fn plan(&self, request: Request) -> Option<(RangeInclusive<Tick>, Coverage)> {
        let shared = &mut *self.shared();
        // A job draws further than is needed, so that each step forward does not call for another.
        let reach = shared.cache.focus_on(request.tick, request.ahead * 3 / 2);
        let last = request.tick.saturating_add(reach * 2 / 3 + 1);
        let gap = (request.tick..=last).find(|tick| !shared.cache.has(*tick, request.with_bodies));
        // What was drawn for this very need and is missing again does not fit under the cap.
        let was_tried = self.asked.as_ref().is_some_and(|(asked, _)| *asked == request);
        let Some(gap) = gap.filter(|gap| *gap <= request.tick + 1 || !was_tried) else {
            let is_idle = shared.job.is_none() && shared.stalled.is_none();
            return (is_idle && request.fills_in && shared.coverage < Coverage::Fine)
                .then_some((0..=0, Coverage::Fine));
        };
        let is_coming = self.asked.as_ref().is_some_and(|(asked, dense)| {
            dense.contains(&gap)
                && asked.with_bodies >= request.with_bodies
                && shared.reached <= gap
        });
        if shared.stalled.is_some() || shared.job.is_some() && is_coming {
            return None;
        }
        let looks_back = gap == request.tick && !request.is_playing;
        let first = if looks_back { gap.saturating_sub(reach / 2) } else { gap };
        let surveys = request.fills_in && shared.coverage == Coverage::Partial;
        let coverage = if surveys { Coverage::Coarse } else { Coverage::Partial };
        Some((first..=last.max(request.tick.saturating_add(reach)), coverage))
    }
}

impl Drop for Branch {
    fn drop(&mut self) {
        self.cancel();
    }
}
