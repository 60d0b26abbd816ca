//! The runtime's `host` table: the Rust functions that Lua can call.

mod animation;
mod bulletml;
mod components;
mod drawing;
mod entities;
mod files;
mod game;
mod input;
mod kernels;
mod options;
mod presentation;
mod queries;
mod save_data;
mod saves;
mod scenes;
mod spawning;
mod time;

use super::binder::{Binder, WORK_PER_CALL, reply};
#[cfg(feature = "internals")]
use crate::schema::{Record, Schema};

/// The tables of options that bindings take, by their names in `definitions/volley.lua`.
#[cfg(feature = "internals")]
pub const OPTION_TABLES: &[(&str, &Schema)] = &[
    ("FireOptions", super::shots::ShotOptions::SCHEMA),
    ("ClearOptions", spawning::ClearOptions::SCHEMA),
    ("SceneOptions", scenes::SceneOptions::SCHEMA),
    ("EffectOptions", presentation::EffectOptions::SCHEMA),
    ("SoundOptions", presentation::SoundOptions::SCHEMA),
    ("DrawOptions", drawing::DrawOptions::SCHEMA),
    ("HudOptions", crate::state::HudOptions::SCHEMA),
];

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    let all = [
        animation::bind,
        bulletml::bind,
        components::bind,
        drawing::bind,
        entities::bind,
        files::bind,
        game::bind,
        input::bind,
        kernels::bind,
        options::bind,
        presentation::bind,
        queries::bind,
        save_data::bind,
        saves::bind,
        scenes::bind,
        spawning::bind,
        time::bind,
    ];
    all.into_iter().try_for_each(|bind| bind(binder))
}
