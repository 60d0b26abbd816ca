//! Where a tick's time goes.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::script::{KernelUse, Stopwatch};

#[derive(Clone, Debug, Default)]
pub struct Profile {
    pub ticks: u32,
    /// In the order in which they run.
    pub systems: Vec<(&'static str, Duration)>,
    /// By path. This time is also part of the systems that ran them.
    pub scripts: BTreeMap<String, Duration>,
    /// By path, for the scripts whose `update` has run while kernels were allowed.
    pub kernels: BTreeMap<String, KernelUse>,
}

impl Profile {
    pub(super) fn add_scripts(&mut self, scripts: Vec<(String, Option<Duration>, KernelUse)>) {
        for (path, time, used) in scripts {
            if used.calls + used.calls_in_luau() > 0 {
                self.kernels.entry(path.clone()).or_default().add(&used);
            }
            if let Some(time) = time {
                *self.scripts.entry(path).or_default() += time;
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Timer {
    pub stopwatch: Option<Stopwatch>,
    pub profile: Profile,
    last: Duration,
}

impl Timer {
    pub fn begin(&mut self) {
        if let Some(stopwatch) = self.stopwatch {
            self.profile.ticks += 1;
            self.last = stopwatch();
        }
    }

    /// Gives the time since the last lap to a system.
    pub fn lap(&mut self, system: &'static str) {
        let Some(now) = self.stopwatch.map(|stopwatch| stopwatch()) else { return };
        let time = now.saturating_sub(std::mem::replace(&mut self.last, now));
        match self.profile.systems.iter_mut().find(|(name, _)| *name == system) {
            Some((_, total)) => *total += time,
            None => self.profile.systems.push((system, time)),
        }
    }
}
