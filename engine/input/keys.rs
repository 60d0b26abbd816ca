//! The names of keys and gamepad buttons, and what they do unless a scene or a player says.

use crate::diagnostics::unknown;

const KEYBOARD: &str = "A B C D E F G H I J K L M N O P Q R S T U V W X Y Z 0 1 2 3 4 5 6 7 8 9 \
    Left Right Up Down Space Enter Escape Tab Backspace Insert Delete Home End PageUp PageDown \
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight \
    Comma Period Slash Backslash Semicolon Quote Backtick Minus Equals OpenBracket CloseBracket \
    F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12";
const GAMEPAD: &str = "PadLeft PadRight PadUp PadDown PadSouth PadEast PadWest PadNorth \
    PadL1 PadL2 PadL3 PadR1 PadR2 PadR3 PadStart PadSelect";

/// They are keys, and also buttons of their own, so that a menu can be clicked in any scene.
pub const MOUSE_BUTTONS: [&str; 3] = ["MouseLeft", "MouseRight", "MouseMiddle"];
/// The actions that steer. Scripts can read them as buttons too.
pub const DIRECTIONS: [&str; 4] = ["left", "right", "up", "down"];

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

/// Every key that a game can use.
pub fn key_names() -> impl Iterator<Item = &'static str> {
    KEYBOARD.split(' ').chain(MOUSE_BUTTONS).chain(GAMEPAD.split(' '))
}

pub fn check_key(name: &str) -> Result<(), String> {
    match name {
        _ if key_names().any(|known| known == name) => Ok(()),
        "F1" => Err("`F1` opens the studio, so a game cannot use it".into()),
        _ => Err(unknown("key", name, key_names())),
    }
}

/// Otherwise it is on the keyboard or the mouse, which go together.
pub fn is_on_pad(key: &str) -> bool {
    key.starts_with("Pad")
}
