//! The player's own files: the options that are remembered, and the keys file.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::PlayerKeys;
use crate::assets::{Files, ReadError, text_of};
use crate::diagnostics::Fault;
use crate::input::{Options, Setup};
use crate::platform::data_file::{self, DataWriter};
use crate::platform::game::Game;
use crate::platform::terminal::say;
use crate::scene::{Scene, parse_options, settings_of, write_options};

const FILE_NAME: &str = "options.ron";

/// The default one reads and writes nothing.
#[derive(Default)]
pub struct PlayerFiles {
    keys: PlayerKeys,
    setup: Arc<Setup>,
    /// `None` if the options cannot be kept.
    writer: Option<DataWriter>,
    name: String,
    /// What is wrong with the options' file.
    warning: Option<Fault>,
}

impl From<PlayerKeys> for PlayerFiles {
    fn from(keys: PlayerKeys) -> Self {
        let mut files = Self::default();
        files.keys = keys;
        files
    }
}

impl PlayerFiles {
    /// Reads a game's, and has the game start with them, so that `init` sees them too.
    pub fn of(game: &mut Game, keys: Option<PathBuf>) -> Self {
        let settings = settings_of(&game.start.scene, &mut Files::new(game.source.clone()));
        let mut files = Self::open(game.data_folder(&settings).as_deref(), keys);
        files.follow_keys(&Scene { settings, ..Scene::default() });
        game.start.setup = files.setup.clone();
        files
    }

    /// It changes nothing on the disk until an option is changed.
    pub fn open(data_folder: Option<&Path>, keys: Option<PathBuf>) -> Self {
        let mut files = Self::from(PlayerKeys::new(keys));
        let Some(path) = data_folder.map(|folder| folder.join(FILE_NAME)) else { return files };
        files.name = path.display().to_string();
        let read = match data_file::read(&path) {
            Err(ReadError::Missing) => Ok(Options::default()),
            Err(ReadError::Unreadable(why)) => {
                files.warn(Fault::in_file(&files.name, format!("{why}, so no option is kept")));
                return files;
            }
            content => {
                text_of(&files.name, &content).and_then(|it| parse_options(&files.name, &it))
            }
        };
        match read {
            Ok(options) => {
                Arc::make_mut(&mut files.setup).options = options;
                files.writer = Some(DataWriter::new(path));
            }
            Err(mut fault) => {
                fault.message = format!(
                    "{}; the options are back at their defaults, and this file will be kept with \
                     `.damaged` added to its name",
                    fault.message
                );
                files.warn(fault);
                files.writer = Some(DataWriter::over_damaged(path));
            }
        }
        files
    }

    fn warn(&mut self, fault: Fault) {
        let warning = fault.into_warning();
        if self.warning.as_ref() != Some(&warning) {
            say(&warning);
        }
        self.warning = Some(warning);
    }

    /// It is at a new address after each change.
    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// Makes a change, and starts to write it.
    pub fn change(&mut self, change: impl FnOnce(&mut Setup)) {
        let mut setup = Setup::clone(&self.setup);
        change(&mut setup);
        if let Some(writer) = self.writer.as_ref().filter(|_| setup.options != self.setup.options) {
            let options = setup.options.clone();
            writer.write(move || write_options(&options).into_bytes());
        }
        if setup != *self.setup {
            self.setup = Arc::new(setup);
        }
    }

    /// Takes in a saved keys file, and learns how the last write went.
    pub fn update(&mut self, scene: &Scene) {
        self.follow_keys(scene);
        self.hear_writer();
    }

    fn follow_keys(&mut self, scene: &Scene) {
        let table = self.keys.table(scene).clone();
        if table != self.setup.keys_file {
            self.change(|setup| setup.keys_file = table);
        }
    }

    fn hear_writer(&mut self) {
        match self.writer.as_ref().and_then(DataWriter::take_outcome) {
            Some(Ok(())) => self.warning = None,
            Some(Err(why)) => {
                let message =
                    format!("the options cannot be written, so they last only for now: {why}");
                self.warn(Fault::in_file(&self.name, message));
            }
            None => {}
        }
    }

    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.keys.faults().iter().chain(&self.warning)
    }
}

impl Drop for PlayerFiles {
    fn drop(&mut self) {
        self.writer.iter_mut().for_each(DataWriter::finish);
        self.hear_writer();
    }
}
