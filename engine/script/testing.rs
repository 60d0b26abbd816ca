//! What the commands ask of a VM, besides playing.

use crate::schema::Value;
use crate::script::{Clocks, Scripts, watchdog};

impl Scripts {
    /// Gives every VM of this process clocks, for the slow operators that work does not count.
    pub fn set_backstop(clocks: Clocks) {
        watchdog::set_clocks(clocks);
    }

    /// What the runtime's `host` table holds, for the Lua type checker.
    #[cfg(feature = "internals")]
    pub fn host_types(&self) -> Vec<(&'static str, super::HostType)> {
        self.host.borrow().vm.bound.clone()
    }

    /// Loads a file as a module, and returns each `test.case` in it. A failure is among the faults.
    pub fn load_module(&mut self, path: &str) -> Vec<Value> {
        let cases: Vec<mlua::Value> = self.call("load_module", path);
        cases.iter().map(|case| self.host.borrow().view_of(case)).collect()
    }

    /// Readies one of a file's tests, counted from 0. False if the file no longer has it.
    pub fn start_test(&mut self, path: &str, index: usize) -> bool {
        self.call("start_test", (path, index + 1))
    }

    /// Runs the test until it asks for a tick, and returns what it holds for that. `None` once it
    /// has ended, with a fault if it failed.
    pub fn resume_test(&mut self) -> Option<Value> {
        let next_scene = self.host.borrow().next_scene.as_ref().map(|(next, _)| next.path.clone());
        let held: Option<mlua::Value> = self.call("resume_test", next_scene);
        Some(self.host.borrow().view_of(&held?))
    }
}
