//! The files that make a scene: its RON, maps, images and sounds. A guest keeps them in memory and
//! loads the scene itself, so it has every prefab and picture, checked by the scene's own rules.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Refusal;
use super::protocol::Message;
use super::stream::Outbox;
use crate::assets::{Bytes, Content, FileSource, Files, ReadError};
use crate::components::is_pattern;
use crate::scene::{self, Scene};

pub const MAX_SCENE_BYTES: usize = 64 << 20;
const MAX_SCENE_FILES: usize = 10_000;

/// By path from the game's folder.
#[derive(Clone, Default)]
pub struct SceneFiles(BTreeMap<String, Bytes>);

impl SceneFiles {
    /// Call it as soon as the scene has loaded, since a later save may break its files.
    pub fn of(scene: &Scene, files: &Files) -> Self {
        let read = |path: &String| Some((path.clone(), files.known().get(path)?.clone().ok()?));
        Self(scene.sources.difference(&scene.scripts).filter_map(read).collect())
    }

    pub fn check_size(&self) -> Result<(), String> {
        let bytes: usize = self.0.iter().map(|(path, bytes)| path.len() + bytes.len()).sum();
        if bytes > MAX_SCENE_BYTES || self.0.len() > MAX_SCENE_FILES {
            return Err(format!(
                "the scene's files are over co-op's limit of {} MB in {MAX_SCENE_FILES} files",
                MAX_SCENE_BYTES >> 20
            ));
        }
        Ok(())
    }

    /// Sends what it takes to turn these files into others, and becomes those.
    pub fn send_changes(&mut self, new: &Self, outbox: &mut Outbox) {
        let is_kept = |path: &String| self.0.get(path) == new.0.get(path);
        // All go before any comes, so that the guest is never over the limit on the way.
        for path in self.0.keys().filter(|path| !is_kept(path)) {
            outbox.push(&Message::Forget { path });
        }
        for (path, bytes) in new.0.iter().filter(|(path, _)| !is_kept(path)) {
            outbox.push(&Message::File { path, bytes });
        }
        self.clone_from(new);
    }

    pub fn insert(&mut self, path: &str, bytes: &[u8]) -> Result<(), Refusal> {
        self.0.insert(path.to_owned(), bytes.into());
        self.check_size()
    }

    pub fn forget(&mut self, path: &str) {
        self.0.remove(path);
    }

    #[cfg(feature = "internals")]
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn load(&self, path: &str) -> Result<Scene, Refusal> {
        scene::load(path, &mut Files::new(Arc::new(self.clone()))).map_err(|faults| {
            let first = faults.first().map(|fault| format!("{}: {}", fault.file, fault.message));
            format!("a scene that does not load ({})", first.unwrap_or_default())
        })
    }
}

impl FileSource for SceneFiles {
    /// A scene only asks whether its scripts exist, and a guest never runs one.
    fn read(&self, path: &str) -> Content {
        let absent_script =
            || (path.starts_with("scripts/") || is_pattern(path)).then(Bytes::default);
        self.0.get(path).cloned().or_else(absent_script).ok_or(ReadError::Missing)
    }

    fn list(&self, _folder: &str) -> Vec<String> {
        Vec::new()
    }
}
