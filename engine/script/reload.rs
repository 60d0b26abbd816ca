//! Saved scripts and modules. One that is broken waits, while its last good version runs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mlua::{LuaString, Table};

use super::sources::Saves;
use super::{Host, Scripts};
use crate::diagnostics::Fault;
use crate::events::Event;

/// A file, and its saved text.
type SavedText = (String, Arc<str>);

/// The key under which a save that could not be taken is filed, apart from the running version's faults.
fn refused(path: &str) -> String {
    format!("saved {path}")
}

impl Scripts {
    /// Takes in newly saved files, and tries again those that are waiting for one.
    pub fn reload(&mut self, saved: impl IntoIterator<Item = String>) {
        let (waiting, named): (Vec<String>, Vec<String>) = {
            let host = &mut *self.host.borrow_mut();
            host.saves.waiting.extend(saved);
            let waiting = std::mem::take(&mut host.saves.waiting);
            (waiting.into_iter().collect(), host.world.scene().scripts.iter().cloned().collect())
        };
        if waiting.is_empty() {
            return;
        }
        let unused: Vec<String> = self.call("forget_unused", (waiting.clone(), named));
        let changed = self.host.borrow_mut().changed_among(waiting, unused.into_iter().collect());
        // Files saved together may work only together, and a broken one must not hold up the rest.
        let (mut together, mut doubtful) = (changed, Vec::new());
        while together.len() > 1 {
            let blamed = self.attempt(&together);
            together.retain(|(path, _)| !blamed.is_empty() && !blamed.contains_key(path));
            doubtful.extend(blamed);
        }
        // Each that loads may be what another was waiting for.
        doubtful.splice(..0, together);
        loop {
            let count = doubtful.len();
            doubtful.retain(|save| !self.attempt(std::slice::from_ref(save)).is_empty());
            if doubtful.len() == count {
                break;
            }
        }
    }

    /// Loads the saved texts, or else changes nothing and returns those that are to blame.
    fn attempt(&mut self, saves: &[SavedText]) -> BTreeMap<String, Arc<str>> {
        let swap_in = |(path, text): &SavedText| {
            self.host.borrow_mut().vm.sources.0.insert(path.clone(), text.clone())
        };
        let running: Vec<_> = saves.iter().map(swap_in).collect();
        let paths: Vec<&str> = saves.iter().map(|(path, _)| &**path).collect();
        let (blamed, failure): (Option<BTreeSet<String>>, Option<Table>) =
            self.call("reload", paths);
        let (host, blamed) = (&mut *self.host.borrow_mut(), blamed.unwrap_or_default());
        if let ([(path, _)], Some(failure)) = (saves, &failure) {
            let text = |name| failure.get(name).map(|it: LuaString| it.to_string_lossy());
            let [message, traceback] =
                ["message", "traceback"].map(|it| text(it).unwrap_or_default());
            let fault = host.script_fault(path, &message, &traceback, None);
            host.refuse_save(path, fault);
        }
        for ((path, _), running) in saves.iter().zip(running) {
            match running {
                _ if blamed.is_empty() => host.accept_save(path),
                Some(text) => _ = host.vm.sources.0.insert(path.clone(), text),
                None => _ = host.vm.sources.0.remove(path),
            }
        }
        saves.iter().filter(|(path, _)| blamed.contains(path)).cloned().collect()
    }
}

impl Host {
    /// The saved files that are in use, can be read, and are not what is running.
    fn changed_among(&mut self, saved: Vec<String>, unused: BTreeSet<String>) -> Vec<SavedText> {
        for path in &unused {
            self.vm.sources.0.remove(path);
            self.faults.clear(path);
            self.faults.clear(&refused(path));
        }
        let mut changed = Vec::new();
        for path in saved.into_iter().filter(|path| !unused.contains(path)) {
            match self.files.read_text(&path) {
                Ok(text) if self.vm.sources.0.get(&path) == Some(&text) => {
                    self.faults.clear(&refused(&path))
                }
                Ok(text) => changed.push((path, text)),
                Err(fault) => self.refuse_save(&path, fault),
            }
        }
        changed
    }

    fn accept_save(&mut self, path: &str) {
        // The runtime has refused it again if it had no good version in this scene and fell back.
        if self.files.read_text(path).ok().as_ref() == self.vm.sources.0.get(path) {
            self.saves.waiting.remove(path);
            self.faults.clear(&refused(path));
            self.world.emit(Event::Reloaded(path.to_owned()));
        }
    }

    pub(super) fn refuse_save(&mut self, path: &str, fault: Fault) {
        self.faults.replace(&refused(path), vec![fault]);
        self.saves.waiting.insert(path.to_owned());
    }

    pub(super) fn note_good(&mut self, path: &str) {
        if let Some(text) = self.vm.sources.0.get(path) {
            self.saves.last_good.insert(path.to_owned(), text.clone());
        }
    }

    /// The text that last loaded, if it is not the one that was just compiled.
    pub(super) fn earlier_good_text(&self, path: &str) -> Option<Arc<str>> {
        let good = self.saves.last_good.get(path);
        good.filter(|good| self.vm.sources.0.get(path) != Some(good)).cloned()
    }

    /// Gives a new VM the last good version of each file whose save was refused.
    pub(super) fn keep_last_good_versions(&mut self) {
        let Saves { waiting, last_good, .. } = &self.saves;
        let good = waiting.iter().filter_map(|path| last_good.get_key_value(path));
        self.vm.sources.0.extend(good.map(|(path, text)| (path.clone(), text.clone())));
    }
}
