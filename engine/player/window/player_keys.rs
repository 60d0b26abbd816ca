//! The player's own keys, from a RON file. They are no part of the game, so no recording has them.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::assets::text_of;
use crate::diagnostics::Fault;
use crate::platform::disk::read_file;
use crate::platform::terminal::say;
use crate::platform::window::Bindings;
use crate::scene::{KeyTable, Scene, parse_keys};

const READ_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct PlayerKeys {
    path: Option<PathBuf>,
    read_at: Option<Instant>,
    scene_keys: std::sync::Arc<KeyTable>,
    /// The last version with no errors.
    table: KeyTable,
    bindings: Bindings,
    faults: Vec<Fault>,
}

impl PlayerKeys {
    /// The file need not exist yet.
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, ..Self::default() }
    }

    /// The standard keys, under the scene's, under the player's. A saved file takes effect.
    pub fn bindings(&mut self, scene: &Scene) -> &Bindings {
        let is_due = self.read_at.is_none_or(|time| time.elapsed() > READ_EVERY);
        if is_due || self.scene_keys != scene.settings.keys {
            (self.read_at, self.scene_keys) = (Some(Instant::now()), scene.settings.keys.clone());
            self.read(scene);
            self.bindings = Bindings::default().with(&self.scene_keys).with(&self.table);
        }
        &self.bindings
    }

    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    fn read(&mut self, scene: &Scene) {
        let Some(path) = &self.path else { return };
        let (table, faults) = if path.exists() {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            match text_of(&name, &read_file(path)) {
                Ok(text) => parse_keys(&name, &text, &scene.buttons()),
                Err(fault) => (KeyTable::new(), vec![fault]),
            }
        } else {
            Default::default()
        };
        faults.iter().filter(|new| !self.faults.contains(new)).for_each(say);
        if !faults.iter().any(Fault::is_error) {
            self.table = table;
        }
        self.faults = faults;
    }
}
