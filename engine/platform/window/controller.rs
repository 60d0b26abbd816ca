//! Keys and gamepad buttons, turned into each tick's input.

use std::collections::BTreeSet;

use eframe::egui::Event;

use crate::input::{DEFAULT_KEYS, PlayerInput};
use crate::math::Vec2;
use crate::scene::KeyTable;
use crate::schema::Text;

/// How far a stick can rest from its centre.
#[cfg(any(feature = "gamepad", feature = "internals", not(target_os = "linux")))]
const DEAD_ZONE: f32 = 0.2;

/// The keys of each direction and button.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings(KeyTable);

fn is_on_pad(key: &str) -> bool {
    key.starts_with("Pad")
}

impl Default for Bindings {
    fn default() -> Self {
        let entry = |(action, keys): (&str, &[&str])| {
            (action.into(), keys.iter().copied().map(Text::from).collect())
        };
        Self(DEFAULT_KEYS.into_iter().map(entry).collect())
    }
}

impl Bindings {
    /// Lays a scene's or a player's keys over these. A key that is given stops doing what it did.
    /// A list with keys for only one of keyboard and pad leaves the other's as they were.
    #[must_use]
    pub fn with(mut self, table: &KeyTable) -> Self {
        let is_given = |key: &&Text| table.values().any(|keys| keys.contains(key));
        for keys in self.0.values_mut() {
            *keys = keys.iter().filter(|key| !is_given(key)).cloned().collect();
        }
        for (action, given) in table {
            let keys = self.0.entry(action.clone()).or_default();
            let stays = |old: &&Text| {
                !given.is_empty() && given.iter().all(|new| is_on_pad(new) != is_on_pad(old))
            };
            *keys = given.iter().chain(keys.iter().filter(stays)).cloned().collect();
        }
        self
    }

    /// An action's keys on the keyboard.
    pub fn keyboard(&self, action: &str) -> Vec<&str> {
        let keys = self.0.get(action).into_iter().flat_map(|keys| keys.iter());
        keys.map(|key| &**key).filter(|key| !is_on_pad(key)).collect()
    }
}

/// What is being pressed, by the names that `keys` uses.
#[derive(Debug, Default)]
pub struct Controller {
    held: BTreeSet<&'static str>,
    /// Pressed since the last tick, so that a tap between two ticks is not lost.
    tapped: BTreeSet<&'static str>,
    stick: Vec2,
}

impl Controller {
    /// Keys go by their place on the keyboard, so that WASD has its shape in every layout.
    pub fn feed(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::Key { key, physical_key, pressed, .. } => {
                    self.set(physical_key.unwrap_or(key).name(), pressed);
                }
                // Another window gets the releases.
                Event::WindowFocused(false) => self.release_keyboard(),
                _ => {}
            }
        }
    }

    pub fn set(&mut self, key: &'static str, is_down: bool) {
        if !is_down {
            self.held.remove(key);
        } else if self.held.insert(key) {
            self.tapped.insert(key);
        }
    }

    /// Each axis from -1 to 1, with +y down.
    #[cfg(any(feature = "gamepad", feature = "internals", not(target_os = "linux")))]
    pub fn set_stick(&mut self, stick: Vec2) {
        let push = ((stick.length() - DEAD_ZONE) / (0.95 - DEAD_ZONE)).clamp(0.0, 1.0);
        self.stick = stick.normalize_or_zero() * push;
    }

    pub fn release_keyboard(&mut self) {
        self.held.retain(|key| is_on_pad(key));
    }

    #[cfg(any(feature = "gamepad", feature = "internals", not(target_os = "linux")))]
    pub fn release_pad(&mut self) {
        self.held.retain(|key| !is_on_pad(key));
        self.stick = Vec2::ZERO;
    }

    /// Whether a key has gone down since this was last asked or input was last taken.
    pub fn take_press(&mut self, key: &str) -> bool {
        self.tapped.remove(key)
    }

    /// Drops the taps that no tick has seen, as when the game is paused.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
    }

    /// The same for the keyboard alone, as when its keys went to a text field.
    pub fn forget_keyboard_taps(&mut self) {
        self.tapped.retain(|key| is_on_pad(key));
    }

    /// The input for one tick.
    pub fn take_input(&mut self, bindings: &Bindings) -> PlayerInput {
        let is_down = |key: &Text| self.held.contains(&**key) || self.tapped.contains(&**key);
        let (mut input, mut push) = (PlayerInput::default(), self.stick);
        for (action, _) in bindings.0.iter().filter(|(_, keys)| keys.iter().any(is_down)) {
            match &**action {
                "left" => push.x -= 1.0,
                "right" => push.x += 1.0,
                "up" => push.y -= 1.0,
                "down" => push.y += 1.0,
                button => input = input.holding(button),
            }
        }
        self.forget_taps();
        input.moving(push.x.clamp(-1.0, 1.0), push.y.clamp(-1.0, 1.0))
    }
}
