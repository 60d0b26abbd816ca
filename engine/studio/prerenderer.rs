//! Keeps the frames of one history drawn round the tick on screen, by giving jobs to a worker.

use std::ops::RangeInclusive;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard};

use super::worker::{self, Coverage, Job, Shared};
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::platform::sync::lock;
use crate::player::session::History;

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

pub struct Prerenderer {
    /// A script that does not load keeps it from starting.
    pub must_start_whole: bool,
    shared: Arc<Mutex<Shared>>,
    /// Made when first needed.
    worker: Option<Sender<Job>>,
    jobs_given: u64,
    /// What the last job was for, and the ticks that it draws.
    asked: Option<(Request, RangeInclusive<Tick>)>,
}

impl Prerenderer {
    pub fn new(history: &History, cap: usize) -> Self {
        let mut shared = Shared::default();
        shared.cache.set_cap(cap);
        if history.recording.ticks() == 0 {
            shared.coverage = Coverage::Fine;
        }
        Self {
            must_start_whole: false,
            shared: Arc::new(Mutex::new(shared)),
            worker: None,
            jobs_given: 0,
            asked: None,
        }
    }

    /// Call it when the history has changed after a tick. The frame cache forgets that part.
    pub fn forget_after(&mut self, history: &History, tick: Tick) {
        self.asked = None;
        let shared = &mut *lock(&self.shared);
        (shared.job, shared.history_version) = (None, shared.history_version + 1);
        shared.cache.cut(tick);
        if history.recording.ticks() > tick + 1 {
            shared.coverage = Coverage::Partial;
        }
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        lock(&self.shared)
    }

    /// Lets the worker rest.
    pub fn cancel(&mut self) {
        (self.shared().job, self.asked) = (None, None);
    }

    /// Sets the worker to whatever is missing. Call it on every frame.
    pub fn request(&mut self, history: &History, request: Request) {
        let Some((dense, coverage)) = self.plan(request) else { return };
        self.jobs_given += 1;
        self.asked = Some((request, dense.clone()));
        let shared = &mut *lock(&self.shared);
        (shared.job, shared.reached) = (Some(self.jobs_given), 0);
        let job = Job {
            number: self.jobs_given,
            history: history.clone(),
            history_version: shared.history_version,
            dense,
            with_bodies: request.with_bodies,
            coverage,
            must_start_whole: self.must_start_whole,
        };
        if self.worker.is_none() {
            self.worker = worker::spawn(self.shared.clone()).ok();
        }
        if self.worker.as_ref().is_none_or(|worker| worker.send(job).is_err()) {
            let fault =
                Fault::in_file(&history.recording.start.scene, "no thread could run it again");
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

impl Drop for Prerenderer {
    fn drop(&mut self) {
        self.cancel();
    }
}
