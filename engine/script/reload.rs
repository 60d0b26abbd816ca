//! Saved scripts and modules. One that is broken waits, while its last good version runs.

use std::collections::BTreeMap;

use super::Scripts;
use crate::diagnostics::Fault;
use crate::events::Event;

/// The key under which a save that could not be taken is filed, apart from the running version's faults.
fn refused(path: &str) -> String {
    format!("saved {path}")
}

impl Scripts {
    /// Takes in newly saved files, and tries again those that are waiting for one.
    pub fn reload(&mut self, saved: impl IntoIterator<Item = String>) {
        self.waiting.extend(saved);
        let waiting = std::mem::take(&mut self.waiting);
        let changed: Vec<String> =
            waiting.into_iter().filter(|path| self.needs_loading(path)).collect();
        // Files saved together may work only together; else one broken file must not hold up the rest.
        if changed.len() > 1 && self.attempt(&changed).is_ok() {
            return;
        }
        for path in changed {
            if let Err(fault) = self.attempt(std::slice::from_ref(&path)) {
                self.host.borrow_mut().faults.replace(&refused(&path), vec![fault]);
                self.waiting.insert(path);
            }
        }
    }

    fn needs_loading(&mut self, path: &str) -> bool {
        let named: BTreeMap<String, bool> = self
            .host
            .borrow()
            .world
            .scene
            .scripts
            .iter()
            .map(|script| (script.clone(), true))
            .collect();
        let forgotten: Vec<String> = self.call("forget_if_unused", (path, named));
        let host = &mut *self.host.borrow_mut();
        for unused in &forgotten {
            host.vm.sources.0.remove(unused);
            host.faults.clear(unused);
        }
        let is_running =
            host.files.read_text(path).is_ok_and(|text| host.vm.sources.0.get(path) == Some(&text));
        let needed = forgotten.is_empty() && !is_running;
        if !needed {
            host.faults.clear(&refused(path));
        }
        needed
    }

    fn attempt(&mut self, paths: &[String]) -> Result<(), Fault> {
        let running = {
            let host = &mut *self.host.borrow_mut();
            let texts = paths.iter().map(|path| Ok((path.clone(), host.files.read_text(path)?)));
            let texts: Vec<_> = texts.collect::<Result<_, Fault>>()?;
            let running = host.vm.sources.clone();
            host.vm.sources.0.extend(texts);
            running
        };
        let (message, traceback): (Option<String>, Option<String>) =
            self.call("reload", paths.to_vec());
        let host = &mut *self.host.borrow_mut();
        if let Some(message) = message {
            let fault =
                host.script_fault(&paths[0], &message, &traceback.unwrap_or_default(), None);
            host.vm.sources = running;
            return Err(fault);
        }
        for path in paths {
            host.faults.clear(&refused(path));
            host.world.events.push(Event::Reloaded(path.clone()));
        }
        Ok(())
    }
}
