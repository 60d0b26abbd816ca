//! The last good version of each pattern, and the limits on its work.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::assets::Files;
use crate::bulletml::Pattern;
use crate::components::Tick;
use crate::diagnostics::{Fault, FaultLog};

/// Commands and operations of arithmetic in one tick, over all of a file's emitters and bullets.
pub const MAX_WORK: u64 = 20_000_000;
pub const MAX_SHOTS: u32 = 200_000;

/// One version of a file.
#[derive(Clone)]
pub struct PatternFile {
    pub pattern: Rc<Pattern>,
    stopped: Cell<bool>,
    counted_on: Cell<Tick>,
    pub(super) work: Cell<u64>,
    pub(super) shots: Cell<u32>,
    /// The lines that have failed, each of which is reported once.
    pub(super) failed: RefCell<BTreeSet<u32>>,
}

impl PatternFile {
    fn new(pattern: Rc<Pattern>) -> Rc<Self> {
        let (stopped, counted_on, work, shots, failed) = Default::default();
        Rc::new(Self { pattern, stopped, counted_on, work, shots, failed })
    }

    /// It ran away, and runs nothing until it is saved.
    pub fn is_stopped(&self) -> bool {
        self.stopped.get()
    }

    pub(super) fn stop(&self, line: u32, cause: &str) -> Fault {
        self.stopped.set(true);
        self.pattern.fault(line, format!("{cause}; the pattern is stopped until it is saved"))
    }

    /// Starts the counts over if this is a new tick.
    #[inline]
    pub(super) fn count_for(&self, tick: Tick) {
        if self.counted_on.replace(tick) != tick {
            self.work.set(0);
            self.shots.set(0);
        }
    }
}

/// By path; `None` for a file that has never loaded.
#[derive(Clone, Default)]
pub struct Library {
    files: BTreeMap<String, Option<Rc<PatternFile>>>,
    /// It outlasts the scene.
    last_good: BTreeMap<String, Rc<Pattern>>,
    /// Rises with each good save.
    pub(super) edition: u64,
}

impl Library {
    pub(super) fn shared_mut(&mut self) -> impl Iterator<Item = &mut Rc<PatternFile>> {
        self.files.values_mut().flatten()
    }

    /// What the next scene begins with.
    pub fn for_next_scene(self) -> Self {
        Self { last_good: self.last_good, ..Self::default() }
    }

    /// Loads a pattern when it is first asked for.
    pub fn get(
        &mut self,
        path: &str,
        files: &mut Files,
        faults: &mut FaultLog,
    ) -> Option<Rc<PatternFile>> {
        if !self.files.contains_key(path) {
            self.reload(path, files, faults);
        }
        self.files.get(path)?.clone()
    }

    /// Takes in a saved file, and says whether it loaded.
    pub fn reload(&mut self, path: &str, files: &mut Files, faults: &mut FaultLog) -> bool {
        let slot = self.files.entry(path.to_owned()).or_default();
        match Pattern::load(path, &files.read(path)).map(Rc::new) {
            Ok(pattern) => {
                *slot = Some(PatternFile::new(pattern.clone()));
                self.last_good.insert(path.to_owned(), pattern);
                self.edition += 1;
                faults.clear(path);
                true
            }
            Err(fault) => {
                if slot.is_none() {
                    *slot = self.last_good.get(path).cloned().map(PatternFile::new);
                    self.edition += u64::from(slot.is_some());
                }
                faults.replace(path, vec![fault]);
                false
            }
        }
    }
}
