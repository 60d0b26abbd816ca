//! Finding a game from a scene's path. The working directory never matters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Folder;
use super::save_file::SavePlace;
use crate::assets::FileSource;
use crate::diagnostics::Fault;
use crate::sim::Start;

/// Where a game's files are, and how it starts.
#[derive(Clone)]
pub struct Game {
    pub source: Arc<dyn FileSource>,
    /// The folder to watch, if the files are on disk.
    pub folder: Option<PathBuf>,
    /// The name of the folder that it was made in, which stands in for an `id`.
    pub name: String,
    pub start: Start,
    pub save_place: SavePlace,
    /// It is in a player's hands: `quit` closes it, and its errors are reported in its data folder.
    pub is_bundle: bool,
}

impl Game {
    /// One whose files are in no folder.
    pub fn new(source: Arc<dyn FileSource>, name: &str, start: Start) -> Self {
        let (name, save_place) = (name.to_owned(), SavePlace::Nowhere);
        Self { source, folder: None, name, start, save_place, is_bundle: false }
    }

    /// A scene's game is the parent of its nearest `scenes/` ancestor, or else its own folder.
    pub fn at(scene: &Path) -> Result<Self, Fault> {
        let refuse = |why: String| Fault::in_file(&scene.display().to_string(), why);
        let name = scene.file_name().ok_or_else(|| refuse("this is not a scene file".into()))?;
        let folder =
            scene.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."));
        let folder = folder
            .canonicalize()
            .map_err(|error| refuse(format!("its folder cannot be opened: {error}")))?;
        let scenes = folder.ancestors().find(|ancestor| ancestor.ends_with("scenes"));
        let root = scenes.and_then(Path::parent).unwrap_or(&folder).to_owned();
        let inside = folder.strip_prefix(&root).unwrap_or(&folder).join(name);
        let parts: Vec<_> = inside.iter().map(|part| part.to_string_lossy()).collect();
        let start = Start::scene(&parts.join("/"));
        let name = root.file_name().unwrap_or_default().to_string_lossy();
        let game = Self::new(Arc::new(Folder { root: root.clone() }), &name, start);
        Ok(Self { folder: Some(root), ..game })
    }

    /// With its save data in this place, unless it has one already.
    #[must_use]
    pub fn or_saving_to(self, save_place: SavePlace) -> Self {
        if self.save_place == SavePlace::Nowhere { Self { save_place, ..self } } else { self }
    }

    /// With a seed in place of the scene's, and from a phase.
    #[must_use]
    pub fn starting_with(self, seed: Option<u64>, phase: Option<String>) -> Self {
        Self { start: Start { seed, phase, ..self.start }, ..self }
    }
}
