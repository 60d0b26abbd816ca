//! What is pressed on one device: a pad, or the keyboard with the mouse.

use std::collections::BTreeSet;

use emath::{Pos2, Rect};

use crate::input::{Bindings, MAX_TYPED, MOUSE_BUTTONS, PlayerInput};
use crate::math::Vec2;

/// How far a stick can rest from its centre.
const DEAD_ZONE: f32 = 0.2;
/// The left stick's directions, which menus read as keys. No action can have them.
const STICK_KEYS: [&str; 4] = ["PadStickLeft", "PadStickRight", "PadStickUp", "PadStickDown"];
/// The same for the mouse's wheel.
pub const WHEEL_KEYS: [&str; 2] = ["WheelUp", "WheelDown"];
const TYPING_KEYS: &str = "Space Backspace Comma Period Slash Backslash Semicolon Quote Backtick \
    Minus Equals OpenBracket CloseBracket";

/// Keys go by the names that `keys` uses.
#[derive(Debug, Default)]
pub struct Controller {
    held: BTreeSet<&'static str>,
    /// Pressed since the last tick, in order, so that a tap between two ticks is not lost.
    tapped: Vec<&'static str>,
    /// Held, but spent on a menu, so the game does not get them until they are pressed again.
    spent: BTreeSet<&'static str>,
    stick: Vec2,
    aim: Vec2,
    typed: String,
    /// While it is set, the keys that type do nothing else.
    pub takes_letters: bool,
    /// Where the mouse was last seen in the window.
    pub pointer: Option<Pos2>,
    /// The game's part of the window. Clicks elsewhere are the studio's.
    pub area: Option<Rect>,
}

/// Nothing within the dead zone, and then evenly up to a full push.
fn live_part(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (0.95 - DEAD_ZONE)).clamp(0.0, 1.0)
}

impl Controller {
    /// `button` is one of `MOUSE_BUTTONS`.
    pub fn click(&mut self, button: &'static str, place: Pos2, is_down: bool) {
        self.pointer = Some(place);
        self.set(button, is_down && self.area.is_none_or(|area| area.contains(place)));
    }

    pub fn turn_wheel(&mut self, is_downward: bool) {
        self.tapped.push(WHEEL_KEYS[usize::from(is_downward)]);
    }

    pub fn add_letters(&mut self, letters: &str) {
        if self.takes_letters && self.typed.len() < MAX_TYPED {
            self.typed.push_str(letters);
        }
    }

    pub fn set(&mut self, key: &'static str, is_down: bool) {
        let types = || key.len() == 1 || TYPING_KEYS.split(' ').any(|it| it == key);
        if !is_down {
            self.held.remove(key);
            self.spent.remove(key);
        } else if self.held.insert(key) {
            match self.takes_letters && types() {
                true => self.spend(key),
                false => self.tapped.push(key),
            }
        }
    }

    /// Each axis from -1 to 1, with +y down.
    pub fn set_stick(&mut self, stick: Vec2) {
        self.stick = live_part(stick);
        for (key, push) in STICK_KEYS.into_iter().zip([-stick.x, stick.x, -stick.y, stick.y]) {
            // It lets go nearer the centre than it presses, so a shaky hand presses once.
            self.set(key, push > if self.held.contains(key) { 0.4 } else { 0.72 });
        }
    }

    pub fn set_aim(&mut self, stick: Vec2) {
        self.aim = live_part(stick);
    }

    pub fn release_all(&mut self) {
        (self.held, self.spent, self.stick, self.aim) = Default::default();
    }

    /// Keeps a key that is held from the game, until it is pressed again.
    pub fn spend(&mut self, key: &str) {
        self.spent.extend(self.held.get(key));
    }

    pub fn is_held(&self, key: &str) -> bool {
        self.held.contains(key)
    }

    /// The keys that have gone down since input was last taken, in order.
    pub fn taps(&self) -> &[&'static str] {
        &self.tapped
    }

    /// Takes the first of `taps` that passes a test, and drops those before it.
    pub fn take_tap(&mut self, test: impl Fn(&str) -> bool) -> Option<&'static str> {
        let place = self.tapped.iter().position(|key| test(key))?;
        self.tapped.drain(..=place).next_back()
    }

    /// Drops the taps and letters that no tick has seen, as when the game is paused.
    pub fn forget_taps(&mut self) {
        self.tapped.clear();
        self.typed.clear();
    }

    /// Adds this device's part to a seat's input for one tick.
    pub fn add_to(&self, input: PlayerInput, bindings: &Bindings) -> PlayerInput {
        let (push, aim) = (input.axes() + self.stick, input.aim() + self.aim);
        let actions = bindings.actions_with(|key| self.is_down(key));
        let input = actions.fold(input.moving(push.x, push.y), PlayerInput::holding);
        let push = input.axes();
        input.moving(push.x, push.y).aiming(aim.x, aim.y)
    }

    /// Adds the mouse's own buttons and the letters typed, which only one seat gets.
    pub fn add_unbound_to(&self, input: PlayerInput) -> PlayerInput {
        let clicked = MOUSE_BUTTONS.into_iter().filter(|button| self.is_down(button));
        clicked.fold(input, PlayerInput::holding).typing(&self.typed)
    }

    fn is_down(&self, key: &str) -> bool {
        self.tapped.contains(&key) || (self.held.contains(key) && !self.spent.contains(key))
    }
}
