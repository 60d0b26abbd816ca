//! BulletML patterns, which stand where scripts do and reload as they do.

use super::{Host, Scripts};
use crate::events::Event;

impl Host {
    pub(super) fn learn_patterns(&mut self) {
        self.patterns.learn_scene(&self.world, &mut self.files, &mut self.faults);
    }

    pub fn run_patterns(&mut self) {
        let seed = self.seed();
        self.patterns.run(&mut self.world, &mut self.files, &mut self.faults, seed);
    }
}

impl Scripts {
    /// A good save starts over its emitters, and the scripts that have played it.
    pub fn reload_pattern(&mut self, path: String) {
        {
            let host = &mut *self.host.borrow_mut();
            if !host.patterns.library.reload(&path, &mut host.files, &mut host.faults) {
                return;
            }
            host.world.events.push(Event::Reloaded(path.clone()));
        }
        self.call("reload", vec![path])
    }
}
