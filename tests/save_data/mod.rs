//! `save.get` and `save.set`: the values, their file, and which runs write it.

mod files;
mod values;
mod writers;

use serde_json::Value as Json;

use crate::support::Folder;

const SCENE: &str = r#"Scene(id: "Test Game", script: "stage.lua")"#;

/// It counts its runs, and its hash shows the count.
const COUNTER: &str = r#"return { init = function()
    game.score = (save.get("runs") or 0) + 1
    save.set("runs", game.score)
end }"#;

fn on_disk(script: &str) -> Folder {
    Folder::with(&[("scenes/main.ron", SCENE), ("scripts/stage.lua", script)])
}

#[track_caller]
fn json_in(folder: &Folder, path: &str) -> Json {
    serde_json::from_slice(&std::fs::read(folder.path(path)).unwrap()).unwrap()
}
