//! A player's data in files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::Instant;

use super::{Contents, TIME_BETWEEN_WRITES, set_aside, write_atomically};
use crate::assets::{Content, ReadError};
use crate::platform::disk::read_file;
use crate::platform::sync::lock;

pub fn read(path: &Path) -> Content {
    match path.metadata() {
        // Opening a pipe would wait for ever.
        Ok(found) if !found.is_file() => {
            Err(ReadError::Unreadable("it is not a plain file".into()))
        }
        _ => read_file(path),
    }
}

/// Keeps one file up to date from a thread of its own. Dropping it waits for the last write.
pub struct DataWriter {
    /// Only the newest waits, so a slow disk costs no memory.
    waiting: Arc<Mutex<Option<Contents>>>,
    /// The sender wakes it.
    thread: Option<(Sender<()>, JoinHandle<()>)>,
    outcomes: Receiver<io::Result<()>>,
}

impl DataWriter {
    pub fn new(path: PathBuf) -> Self {
        Self::start(path, false)
    }

    /// For a file that is damaged. It stays as it is until the first write, which sets it aside.
    pub fn over_damaged(path: PathBuf) -> Self {
        Self::start(path, true)
    }

    fn start(path: PathBuf, mut is_damaged: bool) -> Self {
        let ((sender, woken), (report, outcomes)) = (mpsc::channel(), mpsc::channel());
        let waiting = Arc::<Mutex<Option<Contents>>>::default();
        let slot = waiting.clone();
        let thread = std::thread::spawn(move || {
            let mut write = |contents: Contents| {
                if is_damaged && path.exists() {
                    set_aside(&path)?;
                }
                is_damaged = false;
                write_atomically(&path, &contents())
            };
            let mut due = Instant::now();
            while woken.recv().is_ok() {
                // It ends when the write is due, or at once if the sender has gone.
                while woken.recv_timeout(due - Instant::now()).is_ok() {}
                let Some(newest) = lock(&slot).take() else { continue };
                // The receiver outlives this thread.
                let _ = report.send(write(newest));
                due = Instant::now() + TIME_BETWEEN_WRITES;
            }
        });
        Self { waiting, thread: Some((sender, thread)), outcomes }
    }

    /// Returns at once. `contents` is called on the writer's thread, unless newer ones come first.
    pub fn write(&self, contents: impl FnOnce() -> Vec<u8> + Send + 'static) {
        let was_empty = lock(&self.waiting).replace(Box::new(contents)).is_none();
        if let Some((sender, _)) = self.thread.as_ref().filter(|_| was_empty) {
            // The thread runs for as long as the sender is kept.
            let _ = sender.send(());
        }
    }

    /// How the newest write went, if any has ended since the last call.
    pub fn take_outcome(&self) -> Option<io::Result<()>> {
        self.outcomes.try_iter().last()
    }

    /// Waits for the last write. Later ones are ignored.
    pub fn finish(&mut self) {
        if let Some((sender, thread)) = self.thread.take() {
            drop(sender);
            // A panic there has been printed already.
            let _ = thread.join();
        }
    }
}

impl Drop for DataWriter {
    fn drop(&mut self) {
        self.finish();
    }
}
