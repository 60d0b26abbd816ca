//! What is wrong with a map, and what is left out of it: each told once.

use std::collections::BTreeSet;

use crate::diagnostics::Fault;
use crate::scene::reader::{Findings, Place};

/// Finding each one's line takes a pass over its file.
const MAX_WARNINGS: usize = 100;

#[derive(Clone)]
pub enum Problem {
    /// At the layer or object in hand.
    Here(String),
    At(Place, String),
    Fault(Box<Fault>),
}

impl From<String> for Problem {
    fn from(message: String) -> Self {
        Self::Here(message)
    }
}

impl From<&str> for Problem {
    fn from(message: &str) -> Self {
        Self::Here(message.to_owned())
    }
}

impl From<Fault> for Problem {
    fn from(fault: Fault) -> Self {
        Self::Fault(Box::new(fault))
    }
}

impl Problem {
    pub fn message(&self) -> &str {
        match self {
            Self::Here(message) | Self::At(_, message) => message,
            Self::Fault(fault) => &fault.message,
        }
    }

    pub fn or_at(self, place: &Place) -> Self {
        match self {
            Self::Here(message) => Self::At(place.clone(), message),
            placed => placed,
        }
    }

    fn into_fault(self, here: &Place) -> Fault {
        match self {
            Self::Here(message) => here.fault(message),
            Self::At(place, message) => place.fault(message),
            Self::Fault(fault) => *fault,
        }
    }
}

pub struct Report<'a> {
    pub findings: &'a mut Findings,
    pub warnings: Vec<Fault>,
    /// The messages of the errors so far, and the subjects of the warnings.
    refused: BTreeSet<String>,
    told: BTreeSet<String>,
}

impl<'a> Report<'a> {
    pub fn new(findings: &'a mut Findings) -> Self {
        Self { findings, warnings: Vec::new(), refused: BTreeSet::new(), told: BTreeSet::new() }
    }

    pub fn refuse(&mut self, here: &Place, problem: Problem) {
        if !self.findings.is_full() && self.refused.insert(problem.message().to_owned()) {
            self.findings.faults.push(problem.into_fault(here));
        }
    }

    pub fn warn(&mut self, place: &Place, message: impl AsRef<str>) {
        self.warn_of(message.as_ref(), place, || message.as_ref().to_owned());
    }

    /// Warns of the first case of a subject, for a message that differs from case to case.
    pub fn warn_of(&mut self, subject: &str, place: &Place, message: impl FnOnce() -> String) {
        if self.is_news(subject) {
            self.keep(place.fault(message()));
        }
    }

    /// Makes a warning of a problem that play can do without. `outcome` says what comes of it.
    pub fn forgive(&mut self, here: &Place, problem: Problem, outcome: &str) {
        if self.is_news(problem.message()) {
            let fault = problem.into_fault(here);
            self.keep(Fault { message: format!("{outcome}: {}", fault.message), ..fault });
        }
    }

    /// The value of an attribute that only affects looks, or `None` and a warning if it is wrong.
    pub fn or_usual<T>(&mut self, here: &Place, value: Result<Option<T>, Problem>) -> Option<T> {
        value.map_err(|problem| self.forgive(here, problem, "a setting is left out")).ok()?
    }

    fn is_news(&mut self, subject: &str) -> bool {
        self.warnings.len() < MAX_WARNINGS && self.told.insert(subject.to_owned())
    }

    fn keep(&mut self, mut fault: Fault) {
        if self.warnings.len() + 1 == MAX_WARNINGS {
            fault.message += " (any further warnings of this map are not shown)";
        }
        self.warnings.push(fault.into_warning());
    }
}
