//! The game's state as JSON.

use serde_json::{Value as Json, json};

use super::Sim;
use crate::diagnostics::Fault;

pub fn fault_json(fault: &Fault) -> Json {
    json!({
        "file": fault.file,
        "line": fault.line,
        "column": fault.column,
        "message": fault.message,
        "count": fault.count,
    })
}

/// The errors, or the warnings.
pub fn faults_json<'a>(faults: impl IntoIterator<Item = &'a Fault>, errors: bool) -> Json {
    faults.into_iter().filter(|fault| fault.is_error() == errors).map(fault_json).collect()
}

impl Sim {
    pub fn to_json(&self, with_entities: bool) -> Json {
        let mut json = self.world().to_json(with_entities);
        json["errors"] = faults_json(self.faults().iter(), true);
        json["warnings"] = faults_json(self.faults().iter(), false);
        if self.has_quit() {
            json["quit"] = true.into();
        }
        json
    }
}
