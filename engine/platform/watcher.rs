//! Notices saved files, on a thread of its own.
//!
//! Editors save in many ways, so an event only means "compare the contents". Folders are watched,
//! not files, because a save often replaces the file.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::time::{Duration, Instant, SystemTime};

use clap::Args;
use notify::event::{AccessKind, AccessMode};
use notify::{EventKind, RecommendedWatcher, RecursiveMode, Watcher as _};

use super::disk::Folder;
use super::terminal::say;
use crate::assets::{Content, FileSource, Save, composed};

/// Files are read once their events have paused for this long, so those saved together arrive together.
const SETTLE: Duration = Duration::from_millis(12);
/// How long a file that has settled waits for others that have not.
const LONGEST_WAIT: Duration = Duration::from_millis(250);
/// How long a file may be empty or missing in the middle of a save.
const GAP: Duration = Duration::from_millis(70);
const POLL: Duration = Duration::from_millis(40);
/// How often it looks whether the game's folder is still the one that it watches.
const ROOT_POLL: Duration = Duration::from_millis(100);

/// How saved files are noticed.
#[derive(Args, Clone, Copy, Debug, Default)]
pub struct Watching {
    /// Look for saves by reading the files, for network and WSL folders that announce none
    #[arg(long)]
    pub poll: bool,
}

enum Message {
    Watch(Save),
    /// Something happened at these paths or, if there are none, anywhere.
    Touched(Vec<PathBuf>),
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
        let worker = Worker::new(root, notifier);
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
            let _ = messages.send(Message::Touched(event.paths));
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
    /// Since when it has been empty or missing.
    blank_since: Option<Instant>,
}

struct Worker {
    folder: Folder,
    /// With none, it polls.
    notifier: Option<RecommendedWatcher>,
    files: BTreeMap<String, Watched>,
    /// Each file by the `key` of each of its places, so that a folder's files stand together.
    by_place: BTreeSet<(PathBuf, String)>,
    /// The files that are to be compared, each with the time of its last event.
    touched: BTreeMap<String, Instant>,
    /// When to compare them, and how long further events may put that off.
    due: Option<(Instant, Instant)>,
    /// The game's folder when it was last looked at; `None` if it was gone.
    root: Option<CreationTime>,
}

/// Tells a folder from another of its name, where the system keeps such times.
type CreationTime = Option<SystemTime>;

/// An event may spell a file's accents otherwise than the game does.
fn key(place: &Path) -> PathBuf {
    composed(&place.to_string_lossy()).into()
}

impl Worker {
    fn new(root: &Path, notifier: Option<RecommendedWatcher>) -> Self {
        let (files, by_place, touched) = Default::default();
        let folder = Folder { root: root.to_owned() };
        Self { folder, notifier, files, by_place, touched, due: None, root: None }
    }

    fn run(mut self, inbox: &Receiver<Message>, outbox: &Sender<Vec<Save>>) {
        let mut look_on = Instant::now();
        loop {
            let next = self.due.map_or(look_on, |(due, _)| due.min(look_on));
            match inbox.recv_timeout(next.saturating_duration_since(Instant::now())) {
                Ok(Message::Watch(file)) => self.watch(file),
                Ok(Message::Touched(paths)) => self.touch(&paths),
                Err(RecvTimeoutError::Timeout) => {}
                Ok(Message::Stop) | Err(RecvTimeoutError::Disconnected) => return,
            }
            let (now, mut saves) = (Instant::now(), Vec::new());
            if self.due.take_if(|(due, _)| *due <= now).is_some() {
                saves = self.compare_settled(now);
            }
            if look_on <= now && self.notifier.is_none() {
                saves.extend(self.compare_all(self.files.keys().cloned().collect(), now));
                look_on = Instant::now() + POLL;
            } else if look_on <= now {
                self.look_at_root();
                look_on = now + ROOT_POLL;
            }
            if !saves.is_empty() && outbox.send(saves).is_err() {
                return;
            }
        }
    }

    /// Nothing announces the return of the game's folder, since no watch outlives it.
    fn look_at_root(&mut self) {
        let created = self.folder.root.metadata().ok().map(|found| found.created().ok());
        if std::mem::replace(&mut self.root, created) != created {
            self.touch(&[]);
        }
    }

    fn watch(&mut self, Save { path, content }: Save) {
        let watched = Watched { content, places: Default::default(), blank_since: None };
        let file = self.files.entry(path.clone()).insert_entry(watched).into_mut();
        file.places = places_of(&self.folder, &path);
        self.by_place.extend(file.places.iter().map(|place| (key(place), path.clone())));
        // It may have been saved since it was read.
        self.compare_soon(path, Instant::now());
    }

    fn compare_soon(&mut self, path: String, now: Instant) {
        self.touched.insert(path, now);
        self.due.get_or_insert((now + SETTLE, now + LONGEST_WAIT));
    }

    fn touch(&mut self, paths: &[PathBuf]) {
        let under = |path: &PathBuf| {
            let top = key(path);
            let after = self.by_place.range((top.clone(), String::new())..);
            after.take_while(move |(place, _)| place.starts_with(&top)).map(|(_, path)| path)
        };
        let concerned: Vec<String> = match paths {
            [] => self.files.keys().cloned().collect(),
            _ => paths.iter().flat_map(under).cloned().collect(),
        };
        let now = Instant::now();
        for path in concerned {
            self.compare_soon(path, now);
            self.due = self.due.map(|(_, latest)| ((now + SETTLE).min(latest), latest));
        }
    }

    /// Leaves for later the files that are still being written.
    fn compare_settled(&mut self, now: Instant) -> Vec<Save> {
        let settled = self.touched.extract_if(.., |_, last| *last + SETTLE <= now);
        let settled = settled.map(|(path, _)| path).collect();
        if !self.touched.is_empty() {
            self.due = Some((now + SETTLE, now + LONGEST_WAIT));
        }
        self.compare_all(settled, now)
    }

    fn compare_all(&mut self, paths: Vec<String>, now: Instant) -> Vec<Save> {
        // A folder may be new, or a new one of the same name. It is watched before its files are read.
        self.watch_folders_of(&paths);
        paths.into_iter().filter_map(|path| self.compare(path, now)).collect()
    }

    fn watch_folders_of(&mut self, paths: &[String]) {
        let Some(notifier) = &mut self.notifier else { return };
        let places: Vec<_> = paths.iter().flat_map(|path| places_of(&self.folder, path)).collect();
        let above = places.iter().flat_map(|place| place.ancestors().skip(1));
        let folders: BTreeSet<&Path> =
            above.filter(|folder| folder.starts_with(&self.folder.root)).collect();
        if !self.folder.root.is_dir() {
            self.root = None;
        }
        for folder in folders.into_iter().filter(|folder| folder.is_dir()) {
            match notifier.watch(folder, RecursiveMode::NonRecursive) {
                // It was deleted meanwhile, and may be back already.
                Err(error) if is_not_found(&error) => self.root = None,
                Err(error) => {
                    say(format!("cannot watch {} ({error}); polling for saves", folder.display()));
                    self.notifier = None;
                    return;
                }
                Ok(()) => {}
            }
        }
    }

    fn compare(&mut self, path: String, now: Instant) -> Option<Save> {
        let (content, places) = (self.folder.read(&path), places_of(&self.folder, &path));
        let file = self.files.get_mut(&path)?;
        if file.places != places {
            for old in std::mem::replace(&mut file.places, places) {
                self.by_place.remove(&(key(&old), path.clone()));
            }
            self.by_place.extend(file.places.iter().map(|place| (key(place), path.clone())));
        }
        let is_blank =
            content != file.content && !content.as_ref().is_ok_and(|bytes| !bytes.is_empty());
        if is_blank && now < *file.blank_since.get_or_insert(now) + GAP {
            self.compare_soon(path, now);
            return None;
        }
        file.blank_since = None;
        (std::mem::replace(&mut file.content, content.clone()) != content)
            .then_some(Save { path, content })
    }
}

fn places_of(folder: &Folder, path: &str) -> [PathBuf; 2] {
    let place = folder.place_of(path);
    [place.canonicalize().unwrap_or_else(|_| place.clone()), place]
}

fn is_not_found(error: &notify::Error) -> bool {
    match &error.kind {
        notify::ErrorKind::Io(error) => error.kind() == std::io::ErrorKind::NotFound,
        kind => matches!(kind, notify::ErrorKind::PathNotFound),
    }
}
