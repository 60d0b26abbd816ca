//! A game's folder on disk. Nothing outside it can be read, by a link or otherwise.

use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::assets::{Content, FileSource, MAX_FILE_BYTES, ReadError, composed};

/// A scene with no `scenes/` folder may sit in a home folder, which is not worth walking through.
const MAX_LISTED: usize = 20_000;

pub struct Folder {
    /// With every link resolved.
    pub root: PathBuf,
}

fn read_error(error: io::Error) -> ReadError {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => ReadError::Missing,
        _ => ReadError::Unreadable(error.to_string()),
    }
}

/// Reads any file, up to the size limit.
pub fn read_file(path: &Path) -> Content {
    let file = fs::File::open(path).map_err(read_error)?;
    if file.metadata().map_err(read_error)?.len() > MAX_FILE_BYTES {
        return Err(ReadError::TooLarge);
    }
    let mut bytes = Vec::new();
    file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(read_error)?;
    if bytes.len() as u64 > MAX_FILE_BYTES { Err(ReadError::TooLarge) } else { Ok(bytes.into()) }
}

/// Writes beside the file and then takes its place, so that a failure spoils no earlier one.
pub fn write_whole<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&fs::File) -> Result<(), E>,
) -> Result<(), E> {
    // A device or a pipe must be written to, and not replaced.
    if fs::metadata(path).is_ok_and(|found| !found.is_file()) {
        return write(&fs::File::create(path)?);
    }
    let folder = path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
    let temporary = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    write(temporary.as_file())?;
    temporary.persist(path).map(drop).map_err(|failure| failure.error.into())
}

/// Editors' swap, backup and lock files.
fn is_hidden(name: &str) -> bool {
    name.starts_with(['.', '#']) || name.ends_with('~')
}

impl Folder {
    /// Where a file is or would be. A name on the disk may have its accents spelt the other way.
    pub fn place_of(&self, path: &str) -> PathBuf {
        let find = |folder: PathBuf, name: &str| {
            let exact = folder.join(name);
            if name.is_ascii() || exact.exists() {
                return exact;
            }
            let (wanted, entries) = (composed(name), fs::read_dir(&folder).into_iter().flatten());
            let is_it = |entry: &fs::DirEntry| {
                entry.file_name().to_str().is_some_and(|it| composed(it) == wanted)
            };
            entries.flatten().filter(is_it).map(|entry| entry.path()).min().unwrap_or(exact)
        };
        path.split('/').fold(self.root.clone(), find)
    }

    /// Where the disk ignores case, such a name would play here and not in a bundle or on Linux.
    fn differs_in_case(&self, path: &str, real: &Path) -> bool {
        let inside = real.strip_prefix(&self.root).unwrap_or(real).to_string_lossy();
        let (asked, found) = (composed(path), composed(&inside.replace('\\', "/")));
        asked != found && asked.to_lowercase() == found.to_lowercase()
    }
}

impl FileSource for Folder {
    fn read(&self, path: &str) -> Content {
        let real = self.place_of(path).canonicalize().map_err(read_error)?;
        if !real.starts_with(&self.root) {
            return Err(ReadError::Outside);
        }
        if cfg!(any(windows, target_os = "macos")) && self.differs_in_case(path, &real) {
            return Err(ReadError::Missing);
        }
        // Opening a pipe would wait for ever.
        if !real.is_file() {
            return Err(ReadError::Unreadable("it is not a plain file".into()));
        }
        read_file(&real)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let (mut files, mut folders, mut seen) = (Vec::new(), vec![folder.to_owned()], 0);
        while let Some(folder) = folders.pop() {
            let real = self
                .place_of(&folder)
                .canonicalize()
                .ok()
                .filter(|real| real.starts_with(&self.root));
            for entry in
                real.and_then(|real| fs::read_dir(real).ok()).into_iter().flatten().flatten()
            {
                seen += 1;
                let Some(name) =
                    entry.file_name().into_string().ok().filter(|name| !is_hidden(name))
                else {
                    continue;
                };
                let path = if folder.is_empty() { name } else { format!("{folder}/{name}") };
                match entry.file_type() {
                    _ if seen > MAX_LISTED => break,
                    Ok(kind) if kind.is_dir() => folders.push(path),
                    _ if entry.path().is_file() => files.push(path),
                    _ => {}
                }
            }
        }
        files.sort_unstable();
        files
    }
}
