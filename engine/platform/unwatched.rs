//! Takes the place of `watcher` in a web page, where no game has a folder.

use std::path::Path;

use crate::assets::Save;

#[derive(Clone, Copy, Default)]
pub struct Watching {
    pub poll: bool,
}

pub struct Watcher;

impl Watcher {
    pub fn new(_root: &Path, _poll: bool) -> Self {
        Self
    }

    pub fn watch(&self, _file: Save) {}

    pub fn take_saves(&self) -> Vec<Save> {
        Vec::new()
    }
}
