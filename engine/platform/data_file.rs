//! A file that holds a player's data, which no kill, full disk or damage may make us lose.

#[cfg(target_os = "emscripten")]
mod in_browser;
#[cfg(not(target_os = "emscripten"))]
mod on_disk;

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

#[cfg(target_os = "emscripten")]
pub use self::in_browser::{DataWriter, read, write_waiting};
#[cfg(not(target_os = "emscripten"))]
pub use self::on_disk::{DataWriter, read};
use super::disk::write_whole;

/// A game may change its data on every tick, which the disk should be spared.
const TIME_BETWEEN_WRITES: Duration = Duration::from_millis(200);

type Contents = Box<dyn FnOnce() -> Vec<u8> + Send>;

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
