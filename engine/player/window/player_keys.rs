//! The player's own keys, from a RON file.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::assets::text_of;
use crate::diagnostics::Fault;
use crate::input::KeyTable;
use crate::platform::disk::read_file;
use crate::platform::terminal::say;
use crate::scene::{Scene, parse_keys};

const READ_EVERY: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct PlayerKeys {
    path: Option<PathBuf>,
    read_at: Option<Instant>,
    /// Those of the scene that it was last read for.
    buttons: Vec<String>,
    /// The last version with no errors.
    table: Arc<KeyTable>,
    faults: Vec<Fault>,
}

impl PlayerKeys {
    /// The file need not exist yet.
    pub fn new(path: Option<PathBuf>) -> Self {
        Self { path, ..Self::default() }
    }

    /// A saved file takes effect.
    pub fn table(&mut self, scene: &Scene) -> &Arc<KeyTable> {
        let is_due = self.read_at.is_none_or(|time| time.elapsed() > READ_EVERY);
        if is_due || self.buttons != scene.buttons() {
            self.read_at = Some(Instant::now());
            self.buttons = scene.buttons().into_iter().map(str::to_owned).collect();
            self.read(scene);
        }
        &self.table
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
        if !faults.iter().any(Fault::is_error) && *self.table != table {
            self.table = Arc::new(table);
        }
        self.faults = faults;
    }
}
