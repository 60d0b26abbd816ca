//! A player's data in the browser's storage, where a path is a key.

use std::cell::RefCell;
use std::io;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::time::Instant;

use super::{Contents, TIME_BETWEEN_WRITES};
use crate::assets::{Content, ReadError};
use crate::platform::browser;

thread_local! {
    static WRITERS: RefCell<Vec<Weak<RefCell<Entry>>>> = RefCell::default();
}

pub fn read(path: &Path) -> Content {
    let found = browser::call(c"load", &path.to_string_lossy(), &[]);
    Ok(found.map_err(ReadError::Unreadable)?.ok_or(ReadError::Missing)?.into())
}

fn store(path: &Path, bytes: &[u8]) -> io::Result<()> {
    browser::call(c"store", &path.to_string_lossy(), bytes).map(drop).map_err(io::Error::other)
}

/// Copies damaged data to the first free key of `NAME.damaged`, `NAME.damaged-2` and so on.
fn set_aside(path: &Path) -> io::Result<()> {
    let Ok(damaged) = read(path) else { return Ok(()) };
    let numbered = (2_u32..).map(|number| format!("damaged-{number}"));
    let mut keys =
        ["damaged".into()].into_iter().chain(numbered).map(|it| path.with_added_extension(it));
    keys.find(|key| read(key).is_err()).map_or(Ok(()), |free| store(&free, &damaged))
}

struct Entry {
    path: PathBuf,
    is_damaged: bool,
    waiting: Option<Contents>,
    due: Instant,
    outcome: Option<io::Result<()>>,
}

impl Entry {
    fn flush(&mut self) {
        let Some(contents) = self.waiting.take() else { return };
        let kept = if self.is_damaged { set_aside(&self.path) } else { Ok(()) };
        self.is_damaged = kept.is_err();
        self.outcome = Some(kept.and_then(|()| store(&self.path, &contents())));
        self.due = Instant::now() + TIME_BETWEEN_WRITES;
    }
}

/// Writes what is due. A page that is being left gets no later chance, so then all is.
pub fn write_waiting(is_leaving: bool) {
    WRITERS.with_borrow_mut(|writers| {
        writers.retain(|writer| writer.strong_count() > 0);
        for entry in writers.iter().filter_map(Weak::upgrade) {
            if is_leaving || entry.borrow().due <= Instant::now() {
                entry.borrow_mut().flush();
            }
        }
    });
}

/// As the one for files, but it writes in `write_waiting`, since a page has one thread.
pub struct DataWriter(Rc<RefCell<Entry>>);

impl DataWriter {
    pub fn new(path: PathBuf) -> Self {
        let entry =
            Entry { path, is_damaged: false, waiting: None, due: Instant::now(), outcome: None };
        let entry = Rc::new(RefCell::new(entry));
        WRITERS.with_borrow_mut(|writers| writers.push(Rc::downgrade(&entry)));
        Self(entry)
    }

    pub fn over_damaged(path: PathBuf) -> Self {
        let writer = Self::new(path);
        writer.0.borrow_mut().is_damaged = true;
        writer
    }

    pub fn write(&self, contents: impl FnOnce() -> Vec<u8> + Send + 'static) {
        self.0.borrow_mut().waiting = Some(Box::new(contents));
    }

    pub fn take_outcome(&self) -> Option<io::Result<()>> {
        self.0.borrow_mut().outcome.take()
    }

    pub fn finish(&mut self) {
        self.0.borrow_mut().flush();
    }
}

impl Drop for DataWriter {
    fn drop(&mut self) {
        self.finish();
    }
}
