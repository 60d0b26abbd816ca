//! What a player chooses on the options screen. Scripts can read it, so it enters a tick as input.

use std::sync::Arc;

use super::bindings::{Bindings, KeyTable};
use super::keys::{check_key, is_on_pad};
use crate::components::MAX_SEATS;
use crate::schema::{FieldValue, Kind, Named, Names, Record, Text, Value, choice, record};

pub const KEY_TABLE: Kind = Kind::Table(&Kind::List(&Kind::Name(Named::Key)));

choice! {
    /// How the picture fills the window.
    pub enum Scaling { Auto, Fit, Whole }
}

record! {
    /// What is remembered for a player.
    pub struct Options as "options" {
        /// From 0 to 1.
        music_volume: f64 = 1.0 => Kind::SHARE,
        /// From 0 to 1.
        effects_volume: f64 = 1.0 => Kind::SHARE,
        /// Whether the window fills the display.
        fullscreen: bool = false => Kind::Flag,
        /// `Auto` is `Whole` for pixel art, and otherwise `Fit`.
        scaling: Scaling = Scaling::Auto => Scaling::KIND,
        /// The keys that each seat has chosen.
        keys: Arc<[Arc<KeyTable>]> = Arc::default() => Kind::List(&KEY_TABLE),
    }
}

record! {
    /// All that scripts can know of the machine that they are played on.
    pub struct Setup as "setup" {
        /// The player's options.
        options: Options = Options::default() => Kind::Record(Options::SCHEMA),
        /// The player's keys file.
        keys_file: Arc<KeyTable> = Arc::default() => KEY_TABLE,
        /// The action that is waiting for a key to be pressed.
        rebinding: Option<Text> = None => Kind::Optional(&Kind::Text),
    }
}

impl Options {
    /// Gives an action of a seat, counted from 0, these keys, as a list in a keys file does.
    pub fn set_keys(&mut self, seat: usize, action: &str, given: &[Text]) {
        let mut tables: Vec<KeyTable> = self.keys.iter().map(|it| KeyTable::clone(it)).collect();
        tables.resize(tables.len().max(seat + 1), KeyTable::new());
        for (other, table) in tables.iter_mut().enumerate() {
            let is_taken = |key: &Text| given.contains(key) && (other == seat || !is_on_pad(key));
            table.retain(|_, keys| {
                let had_any = !keys.is_empty();
                *keys = keys.iter().filter(|key| !is_taken(key)).cloned().collect();
                // An empty list would take the other device's keys away too.
                !had_any || !keys.is_empty()
            });
        }
        let keys = tables[seat].entry(action.into()).or_default();
        let stays = |old: &&Text| {
            !given.is_empty() && given.iter().all(|new| is_on_pad(new) != is_on_pad(old))
        };
        *keys = given.iter().chain(keys.iter().filter(stays)).cloned().collect();
        self.keys = tables.into_iter().map(Arc::new).collect();
    }

    /// Puts a key that was pressed in place of an action's keys on that device. An action that would
    /// be left with none there gets the key that is given up.
    pub fn rebind(&mut self, now: &[Bindings; MAX_SEATS], seat: usize, action: &str, key: &str) {
        let alike = |seat: usize, action: &str| -> Vec<Text> {
            let keys = now[seat].keys(action).iter();
            keys.filter(|it| is_on_pad(it) == is_on_pad(key)).cloned().collect()
        };
        let given_up = alike(seat, action).into_iter().find(|old| **old != *key);
        self.set_keys(seat, action, &[key.into()]);
        for other in (0..MAX_SEATS).filter(|other| *other == seat || !is_on_pad(key)) {
            for loser in now[other].actions_with(|it| it == key) {
                if let Some(old) = &given_up
                    && (other, loser) != (seat, action)
                    && alike(other, loser).len() == 1
                {
                    self.set_keys(other, loser, std::slice::from_ref(old));
                }
            }
        }
    }
}

impl Setup {
    /// `None` for a value that no setup gives.
    pub fn checked(value: Value) -> Option<Self> {
        let checked = Kind::Record(Self::SCHEMA).check("setup", value, &KeyNames).ok()?;
        Some(Self::from_value(&checked))
    }
}

/// Knows the keys, which need no scene.
struct KeyNames;

impl Names for KeyNames {
    fn check_name(&self, _what: Named, name: &str) -> Result<(), String> {
        check_key(name)
    }
}
