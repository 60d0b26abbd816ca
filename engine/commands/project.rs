//! A whole game's folder, for the commands that work on more than one scene.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::assets::{Content, FileSource, Files, text_of};
use crate::diagnostics::Fault;
use crate::platform::disk::Folder;
use crate::platform::exit::Failure;
use crate::platform::game::Game;
use crate::scene::Scene;
use crate::sim::{Sim, Start};

/// No file can have this name, so it hides none.
const BLANK_SCENE: &str = ":blank.ron";
/// As much as a main thread has, so that a game nests as deeply on any.
const STACK_BYTES: usize = 8 << 20;

pub struct Project {
    pub source: Arc<dyn FileSource>,
    /// The file that was asked for, from the game's folder, if it was not a folder.
    pub file: Option<String>,
}

impl Project {
    /// `path` is a game's folder, or a folder or file within its `scenes/`, `scripts/` or `tests/`.
    pub fn at(path: &Path) -> Result<Self, Failure> {
        let refuse = |why: String| Failure::Message(format!("{}: {why}", path.display()));
        let real = path.canonicalize().map_err(|error| refuse(error.to_string()))?;
        if real.is_file() && real.extension().is_some_and(|extension| extension == "ron") {
            let game = Game::at(path)?;
            return Ok(Self { source: game.source, file: Some(game.start.scene) });
        }
        let is_part =
            |folder: &&Path| ["scenes", "scripts", "tests"].iter().any(|it| folder.ends_with(it));
        let holds_scenes = |folder: &&Path| !scenes_of(&Folder { root: folder.into() }).is_empty();
        let mut candidates = real.ancestors().filter(is_part).filter_map(Path::parent);
        let root = Some(&*real)
            .filter(|folder| folder.join("scenes").is_dir())
            .or_else(|| candidates.find(holds_scenes))
            .or_else(|| Some(&*real).filter(holds_scenes))
            .ok_or_else(|| refuse("there is no game here: no scene in `scenes/`".into()))?;
        let inside = real.strip_prefix(root).ok().filter(|_| real.is_file());
        let file = inside.map(|file| file.to_string_lossy().replace('\\', "/"));
        Ok(Self { source: Arc::new(Folder { root: root.into() }), file })
    }

    pub fn files(&self, folder: &str, extension: &str) -> Vec<String> {
        let mut files = self.source.list(folder);
        files.retain(|path| path.ends_with(extension));
        files
    }

    pub fn text(&self, path: &str) -> Result<Arc<str>, Fault> {
        text_of(path, &self.source.read(path))
    }

    /// A game with no scene of its own, in which to load files. It may name one behaviour.
    pub fn blank_game(&self, behaviour: Option<&str>) -> Result<Sim, Vec<Fault>> {
        let script = behaviour.and_then(|path| path.strip_prefix("scripts/"));
        let scene = script.map_or("Scene()".to_owned(), |script| {
            format!(r#"Scene(prefabs: {{"it": (behaviour: (script: {script:?}))}})"#)
        });
        let source = Arc::new(WithBlankScene { others: self.source.clone(), scene });
        Sim::start(source, &Start::scene(BLANK_SCENE)).map_err(|stalled| stalled.faults)
    }
}

/// The scene files in `scenes/` or, with no such folder, at the top. Input and key files are RON too.
pub fn scenes_of(source: &dyn FileSource) -> Vec<String> {
    let mut files = source.list("scenes");
    if files.is_empty() {
        files = source.list("");
        files.retain(|path| !path.contains('/'));
    }
    let is_other = |text: Arc<str>| {
        ron::Deserializer::from_str(&text).is_ok_and(|it| it.remainder().starts_with(['[', '{']))
    };
    files.retain(|path| {
        path.ends_with(".ron") && !text_of(path, &source.read(path)).is_ok_and(is_other)
    });
    files
}

/// One scene file, loaded by itself.
pub struct Loaded {
    pub path: String,
    pub scene: Result<Scene, Vec<Fault>>,
    pub files: BTreeSet<String>,
}

impl Loaded {
    pub fn new(source: &Arc<dyn FileSource>, path: &str) -> Self {
        let mut files = Files::new(source.clone());
        let scene = crate::scene::load(path, &mut files);
        Self { path: path.to_owned(), scene, files: files.known().keys().cloned().collect() }
    }
}

/// A file that another includes may lean on that one. It is a scene too only if it has something to play.
pub fn playable(loaded: &[Loaded]) -> Vec<&Loaded> {
    let includes = |outer: &Loaded, inner: &Loaded| {
        outer.files.contains(&inner.path) && !inner.files.contains(&outer.path)
    };
    let has_play = |scene: &Scene| !scene.entities.is_empty() || scene.settings.script.is_some();
    let is_scene = |it: &&Loaded| {
        it.scene.as_ref().is_ok_and(has_play) || !loaded.iter().any(|outer| includes(outer, it))
    };
    loaded.iter().filter(is_scene).collect()
}

/// Runs `work` where rayon's iterators spread over every core.
pub fn on_all_cores<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, Failure> {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_BYTES).build();
    Ok(pool.map_err(|error| Failure::Message(error.to_string()))?.install(work))
}

/// "1 scene", "2 scenes".
pub fn counted(count: usize, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

struct WithBlankScene {
    others: Arc<dyn FileSource>,
    scene: String,
}

impl FileSource for WithBlankScene {
    fn read(&self, path: &str) -> Content {
        if path == BLANK_SCENE { Ok(self.scene.as_bytes().into()) } else { self.others.read(path) }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.others.list(folder)
    }
}
