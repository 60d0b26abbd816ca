//! What the commands ask of a VM, besides playing.

use crate::schema::Value;
use crate::script::{Clocks, Scripts, watchdog};
use crate::state::SaveData;

/// One `test.case`. An `Err` says what is wrong with what it was given.
pub struct TestCase {
    pub name: String,
    /// Relative to `scenes/`.
    pub scene: String,
    pub seed: Option<u64>,
    pub phase: Option<String>,
    pub params: Result<Value, String>,
    pub save_data: Result<SaveData, String>,
}

/// What a test is told of the search that it asked for.
#[derive(Default)]
pub struct TestAnswer {
    pub failure: Option<String>,
    /// A route: for each tick the digit of a direction, or with `focus` a letter from `a`.
    pub moves: String,
    pub margin: f64,
    pub tightest_tick: Option<u32>,
}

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
    pub fn load_module(&mut self, path: &str) -> Vec<TestCase> {
        let cases: Vec<mlua::Table> = self.call("load_module", path);
        let host = self.host.borrow();
        let read = |case: &mlua::Table| {
            let save: Option<mlua::Table> = case.raw_get("save").unwrap_or_default();
            TestCase {
                name: case.raw_get("name").unwrap_or_default(),
                scene: case.raw_get("scene").unwrap_or_default(),
                seed: case.raw_get::<f64>("seed").ok().map(|seed| seed as u64),
                phase: case.raw_get("phase").unwrap_or_default(),
                params: host.params_of(&case.raw_get("params").unwrap_or_default()),
                save_data: save.map_or(Ok(SaveData::default()), |save| host.save_data_of(&save)),
            }
        };
        cases.iter().map(read).collect()
    }

    /// Readies one of a file's tests, counted from 0. False if the file no longer has it.
    pub fn start_test(&mut self, path: &str, index: usize) -> bool {
        self.call("start_test", (path, index + 1))
    }

    /// Runs the test until it asks for a tick or a search, and returns what it holds for that.
    /// `None` once it has ended, with a fault if it failed.
    pub fn resume_test(&mut self, answer: TestAnswer) -> Option<Value> {
        let next_scene = self.host.borrow().next_scene.as_ref().map(|(next, _)| next.path.clone());
        let TestAnswer { failure, moves, margin, tightest_tick } = answer;
        let held: Option<mlua::Value> =
            self.call("resume_test", (next_scene, failure, moves, margin, tightest_tick));
        Some(self.host.borrow().view_of(&held?))
    }
}
