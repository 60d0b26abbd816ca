//! A session's save data. Only live play writes it: a tick that is run again never does.

use std::sync::Arc;

use serde_json::Value as Json;

use super::{FirstReads, Session};
use crate::assets::Files;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::platform::save_file::{SaveFile, SavePlace};
use crate::scene::settings_of;
use crate::sim::{Sim, Start, faults_json};

const FILE_NAME: &str = "save.json";

impl Session {
    /// The start, with the newest save data.
    pub(super) fn with_save_data(&mut self, start: Start, files: &Arc<FirstReads>) -> Start {
        // Until the game has started, its `id` may be among what is broken.
        if !self.has_started {
            self.save_file = self.open_save_file(&start.scene, files);
        }
        match &self.save_file {
            Some(file) => Start { save_data: file.data().clone(), ..start },
            None => start,
        }
    }

    fn open_save_file(&self, scene: &str, files: &Arc<FirstReads>) -> Option<SaveFile> {
        Some(match &self.game.save_place {
            SavePlace::Nowhere => return None,
            SavePlace::File(path) => SaveFile::open(path),
            SavePlace::DataFolder => {
                let settings = settings_of(scene, &mut Files::new(files.clone()));
                match self.game.data_folder(&settings) {
                    Some(folder) => SaveFile::open(&folder.join(FILE_NAME)),
                    None => SaveFile::unusable(FILE_NAME, "the user has no home folder"),
                }
            }
        })
    }

    /// What stands in the way of reading or writing it.
    pub fn save_warnings(&self) -> impl Iterator<Item = &Fault> {
        self.save_file.iter().flat_map(SaveFile::warnings)
    }

    /// As `--json` prints it.
    pub fn to_json(&self, with_entities: bool) -> Json {
        let Some(sim) = self.sim() else { return Json::Null };
        let mut json = sim.to_json(with_entities);
        json["warnings"] = faults_json(sim.faults().iter().chain(self.save_warnings()), false);
        json
    }

    /// How often the simulation has called `save.set`.
    pub(super) fn save_data_sets(&self) -> u64 {
        self.sim().map_or(0, Sim::save_data_sets)
    }

    /// Takes the simulation's save data for the newest, if it has been set since that count.
    pub(super) fn keep_save_data(&mut self, sets_before: u64) {
        let is_set = self.save_data_sets() != sets_before;
        let data = self.sim().filter(|_| is_set).map(Sim::save_data);
        self.with_save_file(|file| data.into_iter().for_each(|data| file.set(data)));
    }

    /// Does something with the file, if there is one, and passes on its warnings.
    pub(super) fn with_save_file(&mut self, act: impl FnOnce(&mut SaveFile)) {
        if let Some(file) = &mut self.save_file {
            act(file);
            self.events.extend(file.take_warnings().into_iter().map(Event::Fault));
        }
    }
}
