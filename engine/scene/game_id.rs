//! The `id` setting, which must be the name of one folder on every system.

use super::Settings;

const MAX_LETTERS: usize = 60;

fn is_allowed(letter: char) -> bool {
    letter.is_alphanumeric() || " -_.".contains(letter)
}

/// Windows takes these for devices, whatever follows a dot.
fn is_device(id: &str) -> bool {
    let stem = id.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    ["CON", "PRN", "AUX", "NUL"].contains(&&*stem)
        || port.is_some_and(|number| {
            number.chars().count() == 1 && number.starts_with(char::is_numeric)
        })
}

impl Settings {
    pub(super) fn check_id(id: &str) -> Result<(), String> {
        let problem = if let Some(letter) = id.chars().find(|letter| !is_allowed(*letter)) {
            format!("it may hold letters, digits, spaces, `-`, `_` and `.`, but not {letter:?}")
        } else if !(1..=MAX_LETTERS).contains(&id.chars().count()) {
            format!("it must have from 1 to {MAX_LETTERS} letters")
        } else if id.trim_matches([' ', '.']) != id {
            "it cannot begin or end with a dot or a space".to_owned()
        } else if is_device(id) {
            format!("it cannot be `{id}`, which is a device on Windows")
        } else {
            return Ok(());
        };
        Err(format!("`id` is the name of a folder, so {problem}"))
    }

    /// A sound `id` that is as close to the name as can be.
    pub fn id_like(name: &str) -> String {
        let letters = name.chars().map(|letter| if is_allowed(letter) { letter } else { '_' });
        let id: String = letters.take(MAX_LETTERS).collect();
        let id = id.trim_matches([' ', '.']);
        if Self::check_id(id).is_ok() { id.to_owned() } else { format!("_{id}") }
    }
}
