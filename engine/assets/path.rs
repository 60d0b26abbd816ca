//! Paths as designers write them, turned into paths from the game's folder.

use unicode_normalization::UnicodeNormalization;

/// One spelling for names that look the same: an accent may be part of its letter or, as macOS
/// saves it, follow that.
pub fn composed(path: &str) -> String {
    path.nfc().collect()
}

/// The path of `name`, which is written relative to the file `from`.
pub fn resolve(from: &str, name: &str) -> Result<String, String> {
    let outside = || format!("`{name}` is outside the game's folder; no path may leave it");
    if name.starts_with(['/', '\\']) || name.contains(':') {
        return Err(outside());
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in name.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop().ok_or_else(outside)?),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}

/// The path of a script, whose name is written relative to `scripts/`.
pub fn script_path(name: &str) -> Result<String, String> {
    resolve("scripts/", name)
}
