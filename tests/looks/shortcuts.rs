//! The keys that a toolkit would take for itself, and a game that says when it gets them.

use crate::support::{Folder, Window};

/// As xdotool presses it, and the key that the game must see.
const SHORTCUTS: [(&str, &str); 14] = [
    ("ctrl+x", "X"),
    ("ctrl+c", "C"),
    ("ctrl+v", "V"),
    ("ctrl+q", "Q"),
    ("ctrl+0", "0"),
    ("ctrl+minus", "Minus"),
    ("ctrl+equal", "Equals"),
    ("ctrl+equal", "Equals"),
    ("ctrl+Insert", "Insert"),
    ("shift+Tab", "Tab"),
    ("Up", "Up"),
    ("Tab space", "Space"),
    ("Tab Return", "Enter"),
    ("alt+x", "X"),
];

/// Each of those keys, and Z, is a button of its own name.
pub fn game() -> Folder {
    let mut keys: Vec<&str> = SHORTCUTS.iter().map(|(_, key)| *key).chain(["Z"]).collect();
    keys.sort_unstable();
    keys.dedup();
    let bindings: String = keys.iter().map(|key| format!(r#""key{key}": ["{key}"], "#)).collect();
    let scene = format!(
        r##"Scene(size: (100, 100), background: "#000080", script: "a.lua",
            keys: {{ {bindings} "fire": ["ControlLeft"] }})"##
    );
    let report = |key: &&str| format!("if input.pressed('key{key}') then print('[{key}]') end\n");
    let reports: String = keys.iter().map(report).collect();
    let script = format!("return {{ update = function()\n{reports} end }}");
    Folder::with(&[("scenes/main.ron", &scene), ("scripts/a.lua", &script)])
}

/// `said` gives all that the game has printed.
#[track_caller]
pub fn press_all(window: &Window, said: impl Fn() -> String) {
    for (shortcut, key) in SHORTCUTS {
        let count = || said().matches(&format!("[{key}]")).count();
        let before = count();
        window.xdotool(&format!("key {shortcut}"));
        window.until(&format!("the game gets {shortcut}"), |_| count() > before);
    }
}
