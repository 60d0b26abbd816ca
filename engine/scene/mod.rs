//! RON files to prefabs and entities.

mod definition;
mod fonts;
mod game_id;
mod keys_file;
pub mod literals;
mod load;
mod looks;
pub mod map;
mod media;
mod node;
mod options_file;
mod pattern_preview;
mod pause_menu;
mod playfield;
mod prefabs;
mod reader;
mod settings;
mod size_limit;
mod timed_input;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use keys_file::parse_keys;
pub use load::{buttons_of, load, settings_of};
pub use looks::{Animation, Effect, Frame, LoopPoints, Parallax, Particles, Sheet, Sound};
pub use media::Media;
pub use options_file::{parse_options, write_options};
pub use pause_menu::{PauseItem, PauseMenu};
pub use settings::Settings;
pub use timed_input::TimedInput;

use crate::components::{MAX_SEATS, MissileComponent, Spec};
use crate::diagnostics::{Fault, unknown};
use crate::input::{Bindings, DIRECTIONS, STANDARD_BUTTONS, Setup};
use crate::math::{Aabb, Vec2};
use crate::schema::{Named, Names, Text};

/// A scene with its includes, checked and with every override worked out.
#[derive(Clone, Debug, Default)]
pub struct Scene {
    pub path: String,
    pub settings: Settings,
    /// The stage's components.
    pub stage: Spec,
    pub prefabs: BTreeMap<Text, Spec>,
    /// Where each prefab is written.
    pub prefab_places: BTreeMap<Text, reader::Place>,
    pub entities: Vec<Placed>,
    pub media: Media,
    /// The art of its Tiled map, whose solids and objects are among `entities`.
    pub map: Option<Arc<map::TileMap>>,
    /// That map's tile layers, if it has any.
    pub tiles: Option<Arc<map::TileData>>,
    /// The world's top left corner: (0, 0), unless an infinite map is painted left of it or above.
    pub origin: Vec2,
    /// What loading has left out.
    pub warnings: Vec<Fault>,
    /// The files that it was made from. Saving one loads it again.
    pub sources: BTreeSet<String>,
    /// The paths of the scripts that it names.
    pub scripts: BTreeSet<String>,
}

/// An entity as the scene lists it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Placed {
    pub name: Option<Text>,
    pub prefab: Option<Text>,
    /// What it overrides in its prefab.
    pub own: Spec,
}

impl Scene {
    /// The world's edges. The right and bottom ones are at `size`, wherever the origin is.
    pub fn bounds(&self) -> Aabb {
        Aabb { min: self.origin, max: self.settings.size }
    }

    /// A placed entity's components: its prefab's, overridden by its own.
    pub fn spec_of(&self, placed: &Placed) -> Spec {
        let prefab = placed.prefab.as_ref().and_then(|name| self.prefabs.get(name));
        prefab.map_or_else(|| placed.own.clone(), |prefab| prefab.overridden_by(&placed.own))
    }

    /// The standard buttons, then the scene's own.
    pub fn buttons(&self) -> Vec<&str> {
        let own = self.settings.keys.keys().map(|name| &**name);
        let is_button =
            |name: &&str| !STANDARD_BUTTONS.contains(name) && !DIRECTIONS.contains(name);
        let mut buttons: Vec<_> =
            STANDARD_BUTTONS.into_iter().chain(own.filter(is_button)).collect();
        let of_seats = self.settings.seats.iter().flat_map(|seat| seat.keys());
        let of_seats = of_seats.filter(|name| !self.settings.keys.contains_key(*name));
        buttons.extend(BTreeSet::from_iter(of_seats.map(|name| &**name).filter(is_button)));
        buttons
    }

    fn check_action(&self, name: &str) -> Result<(), String> {
        let actions = [&DIRECTIONS[..], &self.buttons()].concat();
        if actions.contains(&name) { Ok(()) } else { Err(unknown("action", name, actions)) }
    }

    /// Each seat's keys here, for a player with this setup.
    pub fn bindings(&self, setup: &Setup) -> [Bindings; MAX_SEATS] {
        let Settings { keys, seats, .. } = &self.settings;
        Bindings::of_seats(keys, seats, &setup.keys_file, &setup.options.keys)
    }
}

impl Names for Scene {
    fn check_name(&self, what: Named, name: &str) -> Result<(), String> {
        match (what, self.prefabs.get(name)) {
            (Named::Prefab | Named::Missile, None) => {
                Err(unknown("prefab", name, self.prefabs.keys()))
            }
            (Named::Missile, Some(prefab)) if !prefab.has::<MissileComponent>() => {
                Err(format!("prefab `{name}` cannot be fired, because it has no `missile`"))
            }
            (Named::Sheet, _) => self.check_sheet(name),
            (Named::Animation, _) => self.check_animation(name),
            (Named::Effect, _) => self.check_effect(name),
            (Named::Sound, _) => self.check_sound(name),
            (Named::Font, _) => fonts::check_name(&self.settings.fonts, name),
            (Named::Action, _) => self.check_action(name),
            (Named::Key, _) => crate::input::check_key(name),
            _ => Ok(()),
        }
    }
}
