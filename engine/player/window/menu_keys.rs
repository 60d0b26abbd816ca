//! The keys that steer the pause screen.

use super::seats::Seats;
use crate::input::{Bindings, DIRECTIONS, is_on_pad};
use crate::player::pause::Press;

/// These work whatever has been rebound, so that a player can always find the way back.
const FIXED: [(Press, &[&str]); 6] = [
    (Press::Left, &["Left", "PadLeft", "PadStickLeft"]),
    (Press::Right, &["Right", "PadRight", "PadStickRight"]),
    (Press::Up, &["Up", "PadUp", "PadStickUp"]),
    (Press::Down, &["Down", "PadDown", "PadStickDown"]),
    (Press::Confirm, &["Enter", "Space", "PadSouth", "PadStart"]),
    (Press::Back, &["Escape", "Backspace", "PadEast", "MouseRight"]),
];
/// A direction that is held repeats after the first of these many seconds, and then every second.
const REPEAT: (f64, f64) = (0.4, 0.09);

/// On the keyboard, the game's own directions steer too, and `fire` confirms.
pub fn meaning(key: &str, bindings: &[Bindings]) -> Option<Press> {
    let fixed = FIXED.iter().find(|(_, keys)| keys.contains(&key)).map(|(press, _)| *press);
    let works = |action: &str| bindings.iter().any(|it| it.keyboard(action).contains(&key));
    let mut own = DIRECTIONS.into_iter().chain(["fire"]).zip(FIXED.map(|(press, _)| press));
    fixed.or_else(|| own.find(|(action, _)| !is_on_pad(key) && works(action)).map(|it| it.1))
}

#[derive(Default)]
pub struct Repeat(Option<(&'static str, Press, f64)>);

impl Repeat {
    /// Times are in seconds.
    pub fn begin(&mut self, key: &'static str, press: Press, now: f64) {
        let repeats = !matches!(press, Press::Confirm | Press::Back);
        self.0 = repeats.then_some((key, press, now + REPEAT.0));
    }

    pub fn take_due(&mut self, seats: &mut Seats, now: f64) -> Option<Press> {
        self.0.take_if(|(key, ..)| !seats.controllers().any(|it| it.is_held(key)));
        let (_, press, due) = self.0.as_mut().filter(|(.., due)| *due <= now)?;
        *due = now + REPEAT.1;
        Some(*press)
    }
}
