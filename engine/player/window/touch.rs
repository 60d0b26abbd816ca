//! Touch controls, which play as a pad in the first seat.

use std::collections::BTreeSet;

use super::seats::{Pad, Seats};
use crate::assets::FileSource;
use crate::input::{Bindings, DIRECTIONS, is_on_pad, key_names};
use crate::platform::window::Controller;
use crate::platform::window::pads::PadId;
use crate::player::pause::label_of;
use crate::scene::Scene;
use crate::schema::Text;

const TOUCH_PAD: PadId = PadId::MAX;

impl Seats {
    pub fn touch_pad(&mut self) -> &mut Controller {
        let new = || Pad { name: "Touch".into(), seat: Some(0), ..Pad::default() };
        &mut self.pads.entry(TOUCH_PAD).or_insert_with(new).controller
    }

    /// Frees its seat for a real pad.
    pub fn put_touch_pad_away(&mut self) {
        self.pads.remove(&TOUCH_PAD);
    }

    pub fn touch(&mut self, key: &str, is_down: bool) {
        let Some(key) = key_names().find(|known| *known == key) else { return };
        let device = if is_on_pad(key) { self.touch_pad() } else { &mut self.keyboard };
        device.set(key, is_down);
    }
}

#[derive(PartialEq, serde::Serialize)]
pub struct TouchButton {
    action: String,
    label: Text,
    key: String,
}

/// Every word that is quoted in one of a game's scripts.
pub struct QuotedWords(BTreeSet<String>);

impl QuotedWords {
    pub fn of(game: &dyn FileSource) -> Self {
        let mut words = BTreeSet::new();
        for path in game.list("").iter().filter(|path| path.ends_with(".lua")) {
            let text = game.read(path).unwrap_or_default();
            let pieces = text.split(|byte| b"\"'".contains(byte)).flat_map(str::from_utf8);
            words.extend(pieces.filter(|it| !it.contains(char::is_whitespace)).map(str::to_owned));
        }
        Self(words)
    }

    /// Those of the actions that the pause screen lists or, if the scene gives no list, those that
    /// a script names. The engine and its menus read `fire` and `start` by themselves.
    pub fn buttons(&self, scene: &Scene, bindings: &Bindings) -> Vec<TouchButton> {
        let actions: Vec<(&str, Option<&Text>)> = match &scene.settings.pause_menu.actions {
            Some(listed) => {
                let start = listed.iter().all(|it| &*it.name != "start").then_some(("start", None));
                listed.iter().map(|it| (&*it.name, it.label.as_ref())).chain(start).collect()
            }
            None => {
                let is_used =
                    |name: &&str| matches!(*name, "fire" | "start") || self.0.contains(*name);
                scene.buttons().into_iter().filter(is_used).map(|name| (name, None)).collect()
            }
        };
        let button = |(action, label): (&str, Option<&Text>)| {
            let key = bindings.pad(action).into_iter().chain(bindings.keyboard(action)).next()?;
            Some(TouchButton {
                action: action.into(),
                label: label_of(action, label),
                key: key.into(),
            })
        };
        actions
            .into_iter()
            .filter(|(name, _)| !DIRECTIONS.contains(name))
            .filter_map(button)
            .collect()
    }
}
