//! Where a bundle reports its faults: a log, and the newest few recordings. Both are bounded.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::data_file::write_atomically;

pub const LOG_NAME: &str = "faults.log";
const OLD_LOG_NAME: &str = "faults.old.log";
/// A log that has reached this takes the place of the old one.
const MAX_LOG_BYTES: u64 = 256 << 10;
const MAX_RECORDINGS: usize = 5;
/// For all of them together.
const MAX_RECORDED_BYTES: u64 = 256 << 20;

pub fn add_to_log(folder: &Path, entry: &str) -> io::Result<()> {
    let log = folder.join(LOG_NAME);
    fs::create_dir_all(folder)?;
    if fs::metadata(&log).is_ok_and(|found| found.len() >= MAX_LOG_BYTES) {
        fs::rename(&log, folder.join(OLD_LOG_NAME))?;
    }
    let entry = &entry[..entry.floor_char_boundary(MAX_LOG_BYTES as usize)];
    File::options().create(true).append(true).open(log)?.write_all(entry.as_bytes())
}

fn name_of(number: u64) -> String {
    format!("fault-{number}.rec")
}

/// Each with its number and its size, newest first.
fn recordings(folder: &Path) -> Vec<(u64, u64, PathBuf)> {
    let describe = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number = name.strip_prefix("fault-")?.strip_suffix(".rec")?.parse().ok()?;
        Some((number, entry.metadata().ok()?.len(), entry.path()))
    };
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut found: Vec<_> = entries.filter_map(describe).collect();
    found.sort_unstable_by(|a, b| b.cmp(a));
    found
}

/// Returns the name that it was given. The oldest make way for it.
pub fn add_recording(folder: &Path, bytes: &[u8]) -> io::Result<String> {
    let (older, mut total) = (recordings(folder), bytes.len() as u64);
    if total > MAX_RECORDED_BYTES {
        return Err(io::Error::other(format!("it is over {} MB", MAX_RECORDED_BYTES >> 20)));
    }
    let name = name_of(older.first().map_or(1, |(newest, ..)| newest.saturating_add(1)));
    write_atomically(&folder.join(&name), bytes)?;
    for (place, (_, size, path)) in (2..).zip(older) {
        total += size;
        if place > MAX_RECORDINGS || total > MAX_RECORDED_BYTES {
            // Another copy of the game may have removed it first.
            let _ = fs::remove_file(path);
        }
    }
    Ok(name)
}
