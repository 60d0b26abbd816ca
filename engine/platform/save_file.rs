//! The file that holds a game's save data. Whatever goes wrong with it is a warning.

use std::io;
use std::path::{Path, PathBuf};

use super::data_file::{self, DataWriter};
use crate::assets::ReadError;
use crate::diagnostics::Fault;
use crate::state::SaveData;

/// Where a game's save data is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum SavePlace {
    /// It starts as the game's `Start` has it, and is never written.
    #[default]
    Nowhere,
    DataFolder,
    File(PathBuf),
}

#[derive(Default)]
pub struct SaveFile {
    name: String,
    /// `None` if what is there could not be read, and so must not be replaced.
    writer: Option<DataWriter>,
    /// The newest.
    data: SaveData,
    /// What the writer was last given, or else what was read.
    sent: SaveData,
    /// Why it could not be read.
    read_warning: Option<Fault>,
    /// Why the last write failed.
    write_warning: Option<Fault>,
    unsaid: Vec<Fault>,
}

impl SaveFile {
    /// Reads it, and changes nothing on the disk. It need not exist.
    pub fn open(path: &Path) -> Self {
        let name = path.display().to_string();
        let read = match data_file::read(path) {
            Ok(bytes) => SaveData::from_json(&bytes),
            Err(ReadError::Missing) => Ok(SaveData::default()),
            Err(error @ ReadError::TooLarge) => Err(error.to_string()),
            Err(error) => return Self::unusable(&name, &error.to_string()),
        };
        let mut file = Self { name, ..Self::default() };
        match read {
            Ok(data) => {
                file.writer = Some(DataWriter::new(path.to_owned()));
                (file.sent, file.data) = (data.clone(), data);
            }
            Err(why) => {
                file.writer = Some(DataWriter::over_damaged(path.to_owned()));
                file.read_warning = Some(file.warn(format!(
                    "the save data is damaged ({why}), so the game starts with none; this file \
                     will be kept beside the new one, with `.damaged` added to its name"
                )));
            }
        }
        file
    }

    /// One that starts empty, and keeps nothing beyond this run.
    pub fn unusable(name: &str, why: &str) -> Self {
        let mut file = Self { name: name.to_owned(), ..Self::default() };
        let message = format!("the game starts with no save data, and will write none: {why}");
        file.read_warning = Some(file.warn(message));
        file
    }

    fn warn(&mut self, message: String) -> Fault {
        let warning = Fault::in_file(&self.name, message).into_warning();
        self.unsaid.push(warning.clone());
        warning
    }

    pub fn data(&self) -> &SaveData {
        &self.data
    }

    /// The next `write` writes it.
    pub fn set(&mut self, data: SaveData) {
        self.data = data;
    }

    /// Starts to write what is new, and learns how the earlier writes went. It does not wait.
    pub fn write(&mut self) {
        if self.sent != self.data {
            self.send();
        }
        // So that the next comparison is of two pointers.
        self.sent = self.data.clone();
        self.hear_outcome();
    }

    fn send(&self) {
        let data = self.data.clone();
        if let Some(writer) = &self.writer {
            writer.write(move || data.to_json().into_bytes());
        }
    }

    fn hear_outcome(&mut self) {
        match self.writer.as_ref().and_then(DataWriter::take_outcome) {
            Some(Ok(())) => self.write_warning = None,
            Some(Err(why)) if self.write_warning.is_none() => self.warn_of_failure(&why),
            _ => {}
        }
    }

    fn warn_of_failure(&mut self, why: &io::Error) {
        let message = format!("the save data cannot be written, and play goes on without: {why}");
        self.write_warning = Some(self.warn(message));
    }

    /// Waits until all is written. A write that has failed gets one more try.
    pub fn finish(&mut self) {
        self.write();
        if self.write_warning.is_some() {
            self.send();
        }
        self.writer.iter_mut().for_each(DataWriter::finish);
        self.hear_outcome();
    }

    /// Those that stand.
    pub fn warnings(&self) -> impl Iterator<Item = &Fault> {
        self.read_warning.iter().chain(&self.write_warning)
    }

    /// Those that are new since the last call.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.unsaid)
    }
}
