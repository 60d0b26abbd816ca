//! The player's data folder, where a game keeps what outlasts the process.

use std::path::PathBuf;

use super::game::Game;
use crate::scene::Settings;

/// The folder of the game whose first scene has these settings. It need not exist. A game with no
/// `id` has not chosen its `name`, so it stays out of the way of other programs' folders.
/// `None` if the user has no home.
pub fn data_folder(first_scene: &Settings, name: &str) -> Option<PathBuf> {
    #[cfg(not(target_os = "emscripten"))]
    let all = directories::BaseDirs::new()?.data_dir().to_owned();
    #[cfg(target_os = "emscripten")]
    let all = PathBuf::new();
    Some(match &first_scene.id {
        Some(id) => all.join(&**id),
        // A bundle holds its game's name, so it may be any text.
        None => all.join("volley").join(Settings::id_like(name)),
    })
}

impl Game {
    /// See `data_folder`.
    pub fn data_folder(&self, first_scene: &Settings) -> Option<PathBuf> {
        data_folder(first_scene, &self.name)
    }
}
