//! Notices saved files, on a thread of its own.
//!
//! Editors save in many ways, so an event only means "compare the contents". Folders are watched,
//! not files, because a save often replaces the file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant};

use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::disk::Folder;
use super::terminal::say;
use crate::assets::{Content, FileSource, Save};

/// A file is read once its events have paused for this long.
const SETTLE: Duration = Duration::from_millis(12);
/// How long a file may be empty or missing in the middle of a save.
const GAP: Duration = Duration::from_millis(70);
const POLL: Duration = Duration::from_millis(40);

enum Message {
    Watch(Save),
    /// Something happened at these paths or, if there are none, anywhere.
    Stirred(Vec<PathBuf>),
    Stop,
}

pub struct Watcher {
    messages: Sender<Message>,
    saves: Receiver<Vec<Save>>,
}

impl Watcher {
    pub fn new(root: &Path, poll: bool) -> Self {
        let ((messages, inbox), (outbox, saves)) = (channel(), channel());
        let notifier = if poll { None } else { notifier(messages.clone()) };
        let worker =
            Worker { folder: Folder { root: root.to_owned() }, notifier, files: BTreeMap::new() };
        std::thread::spawn(move || worker.run(&inbox, &outbox));
        Self { messages, saves }
    }

    /// Watches a file for any content other than this.
    pub fn watch(&self, file: Save) {
        // The thread lives as long as this does.
        let _ = self.messages.send(Message::Watch(file));
    }

    /// The files saved since the last call, each once.
    pub fn take_saves(&self) -> Vec<Save> {
        let latest: BTreeMap<_, _> =
            self.saves.try_iter().flatten().map(|save| (save.path, save.content)).collect();
        latest.into_iter().map(|(path, content)| Save { path, content }).collect()
    }
}

impl Drop for Watcher {
    fn drop(&mut self) {
        let _ = self.messages.send(Message::Stop);
    }
}

fn notifier(messages: Sender<Message>) -> Option<RecommendedWatcher> {
    let made = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let event = event.unwrap_or_default();
        // Our own reading raises events too.
        if !matches!(event.kind, EventKind::Access(kind) if kind != AccessKind::Close(AccessMode::Write))
        {
            let _ = messages.send(Message::Stirred(event.paths));
        }
    });
    made.inspect_err(|error| {
        say(format!("the system announces no saves ({error}); polling for them"))
    })
    .ok()
}

struct Watched {
    content: Content,
    /// Where it is, and where that leads if it is a link.
    places: [PathBuf; 2],
    /// When to compare it next.
    due: Option<Instant>,
    /// Since when it has been empty or missing.
    blank_since: Option<Instant>,
}

struct Worker {
    folder: Folder,
    /// With none, it polls.
    notifier: Option<RecommendedWatcher>,
    files: BTreeMap<String, Watched>,
}

impl Worker {
    fn run(mut self, inbox: &Receiver<Message>, outbox: &Sender<Vec<Save>>) {
        loop {
            let next = self.files.values().filter_map(|file| file.due).min();
            let patience =
                next.map_or(Duration::MAX, |due| due.saturating_duration_since(Instant::now()));
            match inbox.recv_timeout(patience) {
                Ok(Message::Watch(Save { path, content })) => {
                    // It may have been saved since it was read.
                    let due = Some(Instant::now() + SETTLE);
                    let places = self.places_of(&path);
                    self.files.insert(path, Watched { content, places, due, blank_since: None });
                }
                Ok(Message::Stirred(paths)) => self.stir(&paths),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
            let saves = self.compare_due();
            if !saves.is_empty() && outbox.send(saves).is_err() {
                return;
            }
        }
    }

    fn places_of(&self, path: &str) -> [PathBuf; 2] {
        let place = self.folder.root.join(path);
        [place.canonicalize().unwrap_or_else(|_| place.clone()), place]
    }

    fn stir(&mut self, paths: &[PathBuf]) {
        let concerns =
            |place: &PathBuf| paths.is_empty() || paths.iter().any(|path| place.starts_with(path));
        for file in self.files.values_mut().filter(|file| file.places.iter().any(concerns)) {
            file.due = Some(Instant::now() + SETTLE);
        }
    }

    fn compare_due(&mut self) -> Vec<Save> {
        let now = Instant::now();
        let is_due = |file: &Watched| file.due.is_some_and(|due| due <= now);
        let due: Vec<String> = self
            .files
            .iter()
            .filter(|(_, file)| is_due(file))
            .map(|(path, _)| path.clone())
            .collect();
        // A folder may be new, or a new one of the same name. It is watched before its files are read.
        self.watch_folders_of(&due);
        due.into_iter().filter_map(|path| self.compare(path, now)).collect()
    }

    fn watch_folders_of(&mut self, paths: &[String]) {
        let places: Vec<PathBuf> = paths.iter().flat_map(|path| self.places_of(path)).collect();
        let above = places.iter().flat_map(|place| place.ancestors().skip(1));
        let folders: BTreeSet<&Path> =
            above.filter(|folder| folder.starts_with(&self.folder.root)).collect();
        for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
            let watched = self
                .notifier
                .as_mut()
                .map(|notifier| notifier.watch(folder, RecursiveMode::NonRecursive));
            if let Some(Err(error)) = watched.filter(|_| folder.is_dir()) {
                say(format!("cannot watch {} ({error}); polling for saves", folder.display()));
                self.notifier = None;
                self.stir(&[]);
            }
        }
    }

    fn compare(&mut self, path: String, now: Instant) -> Option<Save> {
        let (content, places) = (self.folder.read(&path), self.places_of(&path));
        let file = self.files.get_mut(&path)?;
        (file.places, file.due) = (places, self.notifier.is_none().then(|| now + POLL));
        let is_blank =
            content != file.content && !content.as_ref().is_ok_and(|bytes| !bytes.is_empty());
        if is_blank && now < *file.blank_since.get_or_insert(now) + GAP {
            file.due = Some(now + SETTLE);
            return None;
        }
        file.blank_since = None;
        (std::mem::replace(&mut file.content, content.clone()) != content)
            .then_some(Save { path, content })
    }
}
