//! Writes a number back into its file.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use super::Number;
use crate::assets::FileSource;
use crate::platform::disk::Folder;

impl Number {
    /// Gives it a new value in the game at `root`. `Err` says why nothing was written.
    pub fn write(&self, value: f64, root: Option<&Path>) -> Result<(), String> {
        let (path, old) = (&self.file.path, &self.file.bytes);
        let refusal =
            |why: &dyn std::fmt::Display| format!("Nothing was written to {path}: {why}.");
        let root = root.ok_or_else(|| refusal(&"this game's files are not on disk"))?;
        let folder = Folder { root: root.to_owned() };
        let new = self.with(value).content.map_err(|error| refusal(&error))?;
        let check = || match folder.read(path) {
            Ok(now) if now == *old => Ok(()),
            Ok(_) => Err(io::Error::other("the file changed meanwhile")),
            Err(error) => Err(io::Error::other(error)),
        };
        check()
            .and_then(|()| replace(&folder.place_of(path).canonicalize()?, &new, check))
            .map_err(|error| refusal(&error))
    }
}

/// Gives a file new content in one step, if `check` still passes just before that.
fn replace(path: &Path, content: &[u8], check: impl Fn() -> io::Result<()>) -> io::Result<()> {
    let old = fs::metadata(path)?;
    if old.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    // Renaming over a file needs no right to write to it, so that is asked for here.
    let mut file = fs::OpenOptions::new().write(true).open(path)?;
    let mut beside = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    beside.write_all(content)?;
    beside.as_file().sync_all()?;
    if !can_stand_in(beside.as_file(), &old) {
        // Removing the copy makes the room that the file may need.
        beside.close()?;
        check()?;
        file.write_all(content)?;
        return file.set_len(content.len() as u64);
    }
    drop(file);
    beside.as_file().set_permissions(old.permissions())?;
    check()?;
    beside.persist(path).map(drop).map_err(|failure| failure.error)
}

/// Gives a new file the old one's owner. It cannot take over the old one's hard links.
#[cfg(unix)]
fn can_stand_in(new: &fs::File, old: &fs::Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    old.nlink() == 1 && fchown(new, Some(old.uid()), Some(old.gid())).is_ok()
}

#[cfg(not(unix))]
fn can_stand_in(_new: &fs::File, _old: &fs::Metadata) -> bool {
    true
}
