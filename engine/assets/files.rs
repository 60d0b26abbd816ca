//! The files that a simulation has asked for.
//!
//! A file is read once, when first needed, and after that changes only by a save in a tick's
//! input. So first reads and saves are all that a recording needs, and all that a watcher watches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::{Content, FileSource, Image, ReadError, Save};
use crate::diagnostics::{Fault, SourceText, unknown};

const MAX_TEXT_BYTES: usize = 16 << 20;
/// For all that a game asks for, missing files included.
const MAX_KNOWN_FILES: usize = 20_000;
pub const MAX_GAME_BYTES: usize = 1 << 30;

#[derive(Clone)]
pub struct Files {
    source: Arc<dyn FileSource>,
    known: BTreeMap<String, Content>,
    first_reads: Vec<Save>,
    bytes_read: usize,
    /// Opening these again would be most of the time that a saved scene takes to load.
    images: BTreeMap<String, Image>,
    good_sounds: BTreeSet<String>,
}

impl Files {
    pub fn new(source: Arc<dyn FileSource>) -> Self {
        let (known, images, good_sounds) = Default::default();
        Self { source, known, first_reads: Vec::new(), bytes_read: 0, images, good_sounds }
    }

    pub fn read(&mut self, path: &str) -> Content {
        if let Some(content) = self.known.get(path) {
            return content.clone();
        }
        if self.known.len() >= MAX_KNOWN_FILES || self.bytes_read > MAX_GAME_BYTES {
            let limit = format!("a game may ask for {MAX_KNOWN_FILES} files, of 1 GB in all");
            return Err(ReadError::Unreadable(limit));
        }
        let content = self.source.read(path);
        self.bytes_read += path.len() + content.as_ref().map_or(0, |bytes| bytes.len());
        self.known.insert(path.to_owned(), content.clone());
        self.first_reads.push(Save { path: path.to_owned(), content: content.clone() });
        content
    }

    /// Reads a file that another file names. `Err` is the message for the line that names it.
    pub fn read_named(&mut self, what: &str, path: &str) -> Result<super::Bytes, String> {
        self.read(path).map_err(|error| match error {
            ReadError::Missing => {
                let top = path.split_once('/').map_or("", |(folder, _)| folder);
                let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
                let mut others = self.source.list(top);
                if others.iter().any(|other| other.ends_with(extension)) {
                    others.retain(|other| other.ends_with(extension));
                }
                unknown(what, path, others)
            }
            other => format!("`{path}`: {other}"),
        })
    }

    /// An image's pixels, which are kept for as long as something else shows them.
    pub fn read_image(&mut self, path: &str) -> Result<Image, String> {
        if let Some(image) = self.images.get(path) {
            return Ok(image.clone());
        }
        self.images.retain(|_, image| Arc::strong_count(&image.rgba) > 1);
        let image = Image::decode(&self.read_named("image", path)?)?;
        self.images.insert(path.to_owned(), image.clone());
        Ok(image)
    }

    /// `Err` says why a file cannot be played.
    pub fn check_sound(&mut self, path: &str) -> Result<(), String> {
        if !self.good_sounds.contains(path) {
            super::sound::check(&self.read_named("sound", path)?)?;
            self.good_sounds.insert(path.to_owned());
        }
        Ok(())
    }

    pub fn read_text(&mut self, path: &str) -> Result<Arc<str>, Fault> {
        text_of(path, &self.read(path))
    }

    /// Takes in a save, and says whether it changed a file that has been read.
    pub fn apply(&mut self, save: &Save) -> bool {
        self.images.remove(&save.path);
        self.good_sounds.remove(&save.path);
        let old = self.known.insert(save.path.clone(), save.content.clone());
        old.is_some_and(|old| old != save.content)
    }

    /// Every file that has been asked for, missing ones included.
    pub fn known(&self) -> &BTreeMap<String, Content> {
        &self.known
    }

    /// The files first read since the last call.
    pub fn take_first_reads(&mut self) -> Vec<Save> {
        std::mem::take(&mut self.first_reads)
    }
}

/// A scene's or script's text, without any byte-order mark and with one kind of line ending.
pub fn text_of(path: &str, content: &Content) -> Result<Arc<str>, Fault> {
    let bytes = content.as_ref().map_err(|error| Fault::in_file(path, error.to_string()))?;
    if bytes.len() > MAX_TEXT_BYTES {
        let limit = MAX_TEXT_BYTES >> 20;
        return Err(Fault::in_file(
            path,
            format!("the file is over the limit of {limit} MB for text"),
        ));
    }
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let source = SourceText { file: path, text: &String::from_utf8_lossy(bytes) };
        let at = error.valid_up_to();
        source.fault_at(at..at + 3, "the file is not UTF-8; save it with the UTF-8 encoding")
    })?;
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    if text.trim().is_empty() {
        return Err(Fault::in_file(path, "the file is empty"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n").into())
}
