//! Which keys work which actions, for each seat.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::keys::{DEFAULT_KEYS, is_on_pad};
use crate::components::MAX_SEATS;
use crate::schema::Text;

/// Key names by direction or button.
pub type KeyTable = BTreeMap<Text, Arc<[Text]>>;

/// The keys of each direction and button.
#[derive(Clone, Debug, PartialEq)]
pub struct Bindings(KeyTable);

impl Default for Bindings {
    fn default() -> Self {
        let entry = |(action, keys): (&str, &[&str])| {
            (action.into(), keys.iter().copied().map(Text::from).collect())
        };
        Self(DEFAULT_KEYS.into_iter().map(entry).collect())
    }
}

impl Bindings {
    /// The standard keys, under the scene's `keys` and `seats`, under the player's keys file, under
    /// what each seat has chosen. Only seat 1 and those in `seats` have any of the keyboard, and no
    /// key of it is two seats'.
    pub fn of_seats(
        keys: &KeyTable,
        seats: &[Arc<KeyTable>],
        file: &KeyTable,
        chosen: &[Arc<KeyTable>],
    ) -> [Self; MAX_SEATS] {
        let mut all: [Self; MAX_SEATS] = std::array::from_fn(|_| Self::default().with(keys));
        all[1..].iter_mut().for_each(|seat| seat.keep(is_on_pad));
        let by_seat = |tables| (0..MAX_SEATS).zip(<[_]>::iter(tables).map(Arc::as_ref));
        for (seat, table) in by_seat(seats).chain([(0, file)]).chain(by_seat(chosen)) {
            let has_keyboard = seat < seats.len().max(1);
            if has_keyboard {
                all.iter_mut().for_each(|it| it.keep(|key| is_on_pad(key) || !names(table, key)));
            }
            all[seat] = all[seat].clone().with(table);
            all[seat].keep(|key| has_keyboard || is_on_pad(key));
        }
        all
    }

    /// Lays a scene's or a player's keys over these. A key that is given stops doing what it did.
    /// A list with keys for only one of keyboard and pad leaves the other's as they were.
    #[must_use]
    pub fn with(mut self, table: &KeyTable) -> Self {
        self.keep(|key| !names(table, key));
        for (action, given) in table {
            let keys = self.0.entry(action.clone()).or_default();
            let stays = |old: &&Text| {
                !given.is_empty() && given.iter().all(|new| is_on_pad(new) != is_on_pad(old))
            };
            *keys = given.iter().chain(keys.iter().filter(stays)).cloned().collect();
        }
        self
    }

    fn keep(&mut self, test: impl Fn(&str) -> bool) {
        for keys in self.0.values_mut() {
            *keys = keys.iter().filter(|key| test(key)).cloned().collect();
        }
    }

    pub fn keys(&self, action: &str) -> &[Text] {
        self.0.get(action).map_or(&[], |keys| keys)
    }

    /// An action's keys on the keyboard and the mouse.
    pub fn keyboard(&self, action: &str) -> Vec<&str> {
        self.keys(action).iter().map(|key| &**key).filter(|key| !is_on_pad(key)).collect()
    }

    pub fn pad(&self, action: &str) -> Vec<&str> {
        self.keys(action).iter().map(|key| &**key).filter(|key| is_on_pad(key)).collect()
    }

    /// The actions that have a key which passes the test.
    pub fn actions_with(&self, test: impl Fn(&str) -> bool) -> impl Iterator<Item = &str> {
        let has_one = move |(_, keys): &(&Text, &Arc<[Text]>)| keys.iter().any(|key| test(key));
        self.0.iter().filter(has_one).map(|(action, _)| &**action)
    }

    pub fn uses(&self, key: &str) -> bool {
        names(&self.0, key)
    }
}

fn names(table: &KeyTable, key: &str) -> bool {
    table.values().any(|keys| keys.iter().any(|given| **given == *key))
}
