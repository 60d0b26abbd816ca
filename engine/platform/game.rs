//! Finding a game from a scene's path. The working directory never matters.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::Folder;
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
}

impl Game {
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
        let name = root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self {
            source: Arc::new(Folder { root: root.clone() }),
            folder: Some(root),
            name,
            start,
        })
    }

    /// With a seed in place of the scene's, and from a phase.
    #[must_use]
    pub fn starting_with(self, seed: Option<u64>, phase: Option<String>) -> Self {
        Self { start: Start { seed, phase, ..self.start }, ..self }
    }
}
