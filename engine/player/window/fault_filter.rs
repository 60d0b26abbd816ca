//! Which faults are shown over live play: a warning may stand for good, and must not hide the game.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::diagnostics::Fault;

const WARNING_SECONDS: f32 = 10.0;

#[derive(Default)]
pub struct FaultFilter {
    /// How long each standing warning has been shown in live play, by its file and message.
    shown_for: FxHashMap<u64, f32>,
}

impl FaultFilter {
    /// The faults to show in a frame of live play that lasts `seconds`.
    pub fn pass<'a>(
        &mut self,
        faults: impl IntoIterator<Item = &'a Fault>,
        seconds: f32,
    ) -> Vec<&'a Fault> {
        let before = std::mem::take(&mut self.shown_for);
        let mut is_new = |fault: &Fault| {
            let key = FxBuildHasher.hash_one((&fault.file, &fault.message));
            let age = before.get(&key).map_or(0.0, |age| age + seconds);
            self.shown_for.insert(key, age);
            age < WARNING_SECONDS
        };
        faults.into_iter().filter(|fault| fault.is_error() || is_new(fault)).collect()
    }
}
