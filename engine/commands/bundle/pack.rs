//! Gathers a game's files, and refuses a game in which a player would find one wanting.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use image::ImageReader;

use super::named_files::Scripts;
use super::target::Target;
use crate::assets::{Bytes, Files, MAX_GAME_BYTES, ReadError, text_of};
use crate::commands::project::{Loaded, playable, scenes_of};
use crate::diagnostics::Fault;
use crate::platform::exit::Failure;
use crate::platform::game::Game;
use crate::scene::Scene;
use crate::sim::Sim;

type Packed = BTreeMap<String, Bytes>;

/// The first scene, with all of `scenes/` and `scripts/`, since a script may ask for any of that,
/// and what a scene or a script names.
pub fn pack(game: &Game, target: Target, output: &Path) -> Result<(Arc<Scene>, Packed), Failure> {
    let sim =
        Sim::start(game.source.clone(), &game.start).map_err(|it| Failure::Faults(it.faults))?;
    if sim.faults().has_errors() {
        return Err(Failure::Faults(sim.faults().iter().cloned().collect()));
    }
    let listed = ["scenes", "scripts"].into_iter().flat_map(|folder| game.source.list(folder));
    let mut paths: BTreeSet<String> = listed.chain(sim.files().known().keys().cloned()).collect();

    let mut scenes = BTreeSet::from_iter(scenes_of(&*game.source));
    scenes.insert(game.start.scene.clone());
    let mut files = Files::new(game.source.clone());
    let mut faults = Scripts::among(&paths, &*game.source).check(&mut scenes, &mut files);
    let loaded: Vec<Loaded> = scenes.iter().map(|path| Loaded::new(&game.source, path)).collect();
    let broken = playable(&loaded).into_iter().filter_map(|it| it.scene.as_ref().err());
    faults.extend(broken.flatten().cloned());

    let named: BTreeSet<&String> = loaded.iter().flat_map(|scene| &scene.files).collect();
    paths.extend(named.iter().copied().chain(files.known().keys()).cloned());
    refuse_to_replace(game, &paths, output)?;
    let packed = read_all(game, paths)?;
    let used = packed.iter().filter(|(path, _)| named.contains(path));
    faults.extend(used.filter_map(|(path, bytes)| too_large(path, bytes, target)));

    // Scenes that include one file share its faults.
    faults.sort_by_cached_key(|it| (it.file.clone(), it.line, it.column));
    faults.dedup();
    match faults.is_empty() {
        true => Ok((sim.world().scene().clone(), packed)),
        false => Err(Failure::Faults(faults)),
    }
}

fn refuse_to_replace(game: &Game, paths: &BTreeSet<String>, output: &Path) -> Result<(), Failure> {
    let (Some(root), Ok(output)) = (&game.folder, output.canonicalize()) else { return Ok(()) };
    let is_output = |path: &&String| root.join(path).canonicalize().is_ok_and(|it| it == output);
    paths.iter().find(is_output).map_or(Ok(()), |path| {
        Err(Failure::Usage(format!("the output would replace {path}, one of the game's files")))
    })
}

fn read_all(game: &Game, paths: BTreeSet<String>) -> Result<Packed, Failure> {
    let (mut files, mut bytes) = (Packed::new(), 0);
    for path in paths {
        match game.source.read(&path) {
            Ok(content) => {
                bytes += content.len();
                files.insert(path, content);
            }
            Err(ReadError::Missing) => {}
            failed => return Err(Failure::Faults(Vec::from_iter(text_of(&path, &failed).err()))),
        }
        if bytes > MAX_GAME_BYTES {
            return Err(Failure::Message("the game's files are over the limit of 1 GB".into()));
        }
    }
    Ok(files)
}

fn too_large(path: &str, bytes: &[u8], target: Target) -> Option<Fault> {
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
    let ((width, height), limit) = (reader.into_dimensions().ok()?, target.max_image_side());
    let message = format!(
        "the image is {width} × {height} pixels, over the {target} target's limit of {limit} a \
         side; split it, or make it smaller"
    );
    (width.max(height) > limit).then(|| Fault::in_file(path, message))
}
