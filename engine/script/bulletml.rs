//! BulletML patterns, which stand where scripts do and reload as they do.

use super::Scripts;
use crate::events::Event;

impl Scripts {
    /// A good save starts over its emitters, and the scripts that have played it.
    pub fn reload_pattern(&mut self, path: String) {
        {
            let state = &mut self.host.borrow_mut().state;
            if !state.systems.patterns.library.reload(&path, &mut state.files, &mut state.faults) {
                return;
            }
            state.world.emit(Event::Reloaded(path.clone()));
        }
        self.call("reload", vec![path])
    }
}
