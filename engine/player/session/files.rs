//! The game's files: as they were first read, and as they have been saved since.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};

use crate::assets::{Content, FileSource, MemorySource, Save};
use crate::platform::sync::lock;
use crate::platform::watcher::Watcher;

/// Gives every run of a history the same content for a file, whatever has been saved meanwhile.
pub struct FirstReads {
    /// Contents that are known without asking the disk.
    given: MemorySource,
    disk: Arc<dyn FileSource>,
    /// By path, and in the order read.
    reads: Mutex<(BTreeMap<String, Content>, Vec<Save>)>,
}

impl FirstReads {
    pub fn new(given: MemorySource, disk: Arc<dyn FileSource>) -> Arc<Self> {
        Arc::new(Self { given, disk, reads: Mutex::default() })
    }

    pub fn all(&self) -> MemorySource {
        MemorySource(lock(&self.reads).0.clone())
    }

    /// The reads after the first `seen`, which is moved past them.
    pub fn since(&self, seen: &mut usize) -> Vec<Save> {
        let new = lock(&self.reads).1[*seen..].to_vec();
        *seen += new.len();
        new
    }
}

impl FileSource for FirstReads {
    fn read(&self, path: &str) -> Content {
        let (by_path, in_order) = &mut *lock(&self.reads);
        let first = || {
            let content = self.given.0.get(path).cloned().unwrap_or_else(|| self.disk.read(path));
            in_order.push(Save { path: path.to_owned(), content: content.clone() });
            content
        };
        by_path.entry(path.to_owned()).or_insert_with(first).clone()
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.disk.list(folder)
    }
}

/// The newest content of every file that has been saved.
pub struct SavedFiles {
    pub files: MemorySource,
    watcher: Option<Watcher>,
    watched: BTreeSet<String>,
}

impl SavedFiles {
    pub fn new(watcher: Option<Watcher>) -> Self {
        Self { files: MemorySource::default(), watcher, watched: BTreeSet::new() }
    }

    pub fn watch(&mut self, reads: Vec<Save>) {
        let Some(watcher) = &self.watcher else { return };
        let new = reads.into_iter().filter(|read| self.watched.insert(read.path.clone()));
        new.for_each(|read| watcher.watch(read));
    }

    pub fn take_saves(&self) -> Vec<Save> {
        self.watcher.as_ref().map(Watcher::take_saves).unwrap_or_default()
    }

    /// `older`, with every save laid over it.
    pub fn over(&self, mut older: MemorySource) -> MemorySource {
        older.0.extend(self.files.0.clone());
        older
    }

    /// The saves that bring a game up to date, given the contents that it has.
    pub fn missing_from(&self, known: &BTreeMap<String, Content>) -> Vec<Save> {
        let differing = self.files.0.iter().filter(|(path, new)| known.get(*path) != Some(new));
        differing.map(|(path, new)| Save { path: path.clone(), content: new.clone() }).collect()
    }
}
