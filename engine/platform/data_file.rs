//! A file that holds a player's data, which no kill, full disk or damage may make us lose.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::disk::write_whole;
use super::sync::lock;

/// Makes the file's folder, and replaces the file in one step once the bytes are on the disk. A link
/// is followed, and a file that is marked read-only is respected.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
    let permissions = fs::metadata(&path).ok().map(|old| old.permissions());
    if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    write_whole(&path, |mut file| {
        file.write_all(bytes)?;
        if !file.metadata()?.is_file() {
            return Ok(());
        }
        permissions.map_or(Ok(()), |old| file.set_permissions(old))?;
        file.sync_all()
    })
}

/// Moves a damaged file to the first free name of `NAME.damaged`, `NAME.damaged-2` and so on.
pub fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let path = path.canonicalize()?;
    for number in 1_u32.. {
        let mut kept = path.clone().into_os_string();
        kept.push(if number == 1 { ".damaged".into() } else { format!(".damaged-{number}") });
        // A rename replaces whatever it finds, so the name is taken first.
        match File::create_new(&kept) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => continue,
            taken => drop(taken?),
        }
        fs::rename(&path, &kept).inspect_err(|_| drop(fs::remove_file(&kept)))?;
        return Ok(kept.into());
    }
    Err(io::ErrorKind::AlreadyExists.into())
}

/// A game may change its data on every tick, which the disk should be spared.
const TIME_BETWEEN_WRITES: Duration = Duration::from_millis(200);

type Contents = Box<dyn FnOnce() -> Vec<u8> + Send>;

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
