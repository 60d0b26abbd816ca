//! The faults that still stand, each once.

use super::Fault;

/// More distinct faults than anyone reads; the rest are dropped so that memory stays flat.
const MAX_STANDING: usize = 500;

/// Standing faults, each filed under the file whose next good save clears it.
#[derive(Clone, Default)]
pub struct FaultLog {
    standing: Vec<(String, Fault)>,
    /// How many of `standing` have been handed out by `take_new`.
    announced: usize,
}

impl FaultLog {
    /// Files a fault, or counts it if the same one already stands.
    pub fn report(&mut self, cleared_by: &str, fault: Fault) {
        // A script's message often names the entity, so the place alone tells faults apart.
        let same = |known: &Fault| {
            (&known.file, known.line, known.column, known.severity)
                == (&fault.file, fault.line, fault.column, fault.severity)
                && (known.message == fault.message || !fault.traceback.is_empty())
        };
        if let Some((_, known)) = self.standing.iter_mut().find(|(_, known)| same(known)) {
            if fault.is_error() && !fault.traceback.is_empty() {
                known.count = known.count.saturating_add(fault.count);
            }
        } else if self.standing.len() < MAX_STANDING {
            self.standing.push((cleared_by.to_owned(), fault));
        }
    }

    pub fn clear(&mut self, cleared_by: &str) {
        self.replace(cleared_by, Vec::new());
    }

    /// Makes `faults` the ones filed under a file. Those that stood already are not new.
    pub fn replace(&mut self, cleared_by: &str, faults: Vec<Fault>) {
        let stays = |(key, fault): &(String, Fault)| key != cleared_by || faults.contains(fault);
        self.announced = self.standing[..self.announced].iter().filter(|old| stays(old)).count();
        self.standing.retain(stays);
        for fault in faults {
            if !self.iter().any(|known| *known == fault) {
                self.report(cleared_by, fault);
            }
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Fault> {
        self.standing.iter().map(|(_, fault)| fault)
    }

    pub fn has_errors(&self) -> bool {
        self.iter().any(Fault::is_error)
    }

    /// The faults filed since the last call.
    pub fn take_new(&mut self) -> Vec<Fault> {
        let new = self.iter().skip(self.announced).cloned().collect();
        self.announced = self.standing.len();
        new
    }
}
