//! How each script's phases end, from which `check` finds a boss that may outlive them.

use std::collections::BTreeMap;

use crate::script::Scripts;

#[derive(Clone)]
pub struct LastPhase {
    pub name: String,
    pub has_seconds: bool,
    pub has_on_end: bool,
    /// Nothing but emptying its health ends it, and that kills.
    pub ends_only_in_death: bool,
    /// This or an earlier phase has `health`, as a boss's do.
    pub any_has_health: bool,
}

impl LastPhase {
    pub(in crate::script) fn read(phase: &mlua::Table, any_has_health: bool) -> mlua::Result<Self> {
        let has = |field: &str| phase.contains_key(field);
        Ok(Self {
            name: phase.raw_get("name")?,
            has_seconds: has("seconds")?,
            has_on_end: has("on_end")?,
            ends_only_in_death: has("health")? && !has("seconds")? && !has("ends_when")?,
            any_has_health,
        })
    }
}

impl Scripts {
    /// By the script's path, for each that has been loaded but the stage's.
    pub fn last_phases(&self) -> BTreeMap<String, LastPhase> {
        let mut phases = self.host.borrow().vm.last_phases.clone();
        self.stage_path().and_then(|stage| phases.remove(&stage));
        phases
    }
}
