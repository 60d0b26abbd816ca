//! The names of keys and gamepad buttons, and what they do unless a scene or a player says.

use crate::diagnostics::unknown;

const KEYBOARD: &str = "A B C D E F G H I J K L M N O Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    Left Right Up Down Space Enter Tab Backspace Insert Delete Home End PageUp PageDown \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight \
    Comma Period Slash Backslash Semicolon Quote Minus Equals OpenBracket CloseBracket";
const GAMEPAD: &str = "PadLeft PadRight PadUp PadDown PadSouth PadEast PadWest PadNorth \
    PadL1 PadL2 PadR1 PadR2 PadStart";

/// Each direction and standard button with its keys.
pub const DEFAULT_KEYS: [(&str, &[&str]); 10] = [
    ("left", &["Left", "A", "PadLeft"]),
    ("right", &["Right", "D", "PadRight"]),
    ("up", &["Up", "W", "PadUp"]),
    ("down", &["Down", "S", "PadDown"]),
    ("fire", &["Z", "J", "Space", "PadWest", "PadR2"]),
    ("jump", &["X", "K", "PadSouth"]),
    ("bomb", &["C", "L", "PadEast"]),
    ("focus", &["ShiftLeft", "ShiftRight", "PadL1", "PadL2"]),
    ("swap", &["V", "Q", "PadNorth", "PadR1"]),
    ("start", &["Enter", "PadStart"]),
];

/// Every key that a game can use. The rest are the window's.
pub fn key_names() -> impl Iterator<Item = &'static str> {
    KEYBOARD.split(' ').chain(GAMEPAD.split(' '))
}

pub fn check_key(name: &str) -> Result<(), String> {
    match name {
        _ if key_names().any(|known| known == name) => Ok(()),
        "P" | "Escape" | "PadSelect" => Err(format!("`{name}` pauses, so a game cannot use it")),
        _ => Err(unknown("key", name, key_names())),
    }
}
