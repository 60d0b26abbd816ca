//! `volley new`: a game to start from.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use include_dir::{Dir, include_dir};

use super::built_in::{BuiltIn, built_in_files};
use crate::assets::Bytes;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::terminal::print;
use crate::script::LIBRARY;

static STARTER: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/commands/new/starter");
static SAMPLE_TESTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/commands/new/samples/tests");
static DEFINITIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/engine/script/definitions");

/// For lua-language-server, which knows no Luau: 5.4 with its deprecated names comes nearest.
const EDITOR_SETTINGS: &str = r#"{
  "runtime.version": "Lua 5.4",
  "runtime.path": ["scripts/?.lua", "?.lua"],
  "runtime.builtin": { "io": "disable", "os": "disable", "debug": "disable" },
  "diagnostics.disable": ["deprecated"],
  "workspace.library": [".volley"],
  "workspace.checkThirdParty": false
}
"#;

const SAMPLE_TEST: &str = r#"local test = require("volley.test")

test.case("the autopilot plays twenty seconds with no error", "NAME.ron", function()
  test.autopilot()
  test.step_until(function()
    return #players() > 0
  end)
  test.step(20 * scene.tick_rate)
end)
"#;

#[derive(Args)]
pub struct Options {
    /// The game's folder. It is made if need be, and no file in it is overwritten
    #[arg(value_name = "DIR")]
    pub folder: PathBuf,
    /// Write one of the built-in games in place of the small one
    #[arg(long, value_name = "NAME")]
    pub game: Option<Sample>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Sample {
    /// The side-scrolling shooter
    Demo,
    /// The bullet-hell boss
    Spellcards,
    /// The platform level
    Cavern,
    /// The twin-stick horde
    Dungeon,
}

pub fn run(options: &Options, built_in: BuiltIn) -> CommandResult {
    let sample = options.game.and_then(|sample| sample.to_possible_value());
    let sample = sample.as_ref().map(|sample| sample.get_name());
    let (folder, files) = (&options.folder, files_of(sample, built_in));
    if let Some(taken) =
        files.keys().map(|path| folder.join(path)).find(|it| it.symlink_metadata().is_ok())
    {
        return Err(Failure::Message(format!(
            "{} exists already, so nothing was written",
            taken.display()
        )));
    }
    exit::catch_interrupts();
    let mut made = Vec::new();
    for (path, content) in &files {
        let path = folder.join(path);
        let written = write_new(&path, content, &mut made);
        if written.is_err() || exit::interrupted() {
            for path in made.iter().rev() {
                // What cannot be taken back is ours, and harms nothing.
                let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
            }
            return Err(written.err().map_or(Failure::Interrupted, |why| {
                Failure::Message(format!("cannot write {}: {why}", path.display()))
            }));
        }
    }
    let name = sample.unwrap_or("main");
    let title = format!("{name}/title");
    let scene = if files.contains_key(&format!("scenes/{title}.ron")) { &title } else { name };
    Ok(print(format!(
        "wrote a game in {}. In that folder:\n  \
         volley run scenes/{scene}.ron  plays it, and shows each file that you save\n  \
         volley check  finds its errors\n  \
         volley test  runs its tests",
        folder.display()
    ))?)
}

fn files_of(sample: Option<&str>, built_in: BuiltIn) -> BTreeMap<String, Bytes> {
    let unpacked = |folders: BuiltIn| {
        built_in_files(folders)
            .0
            .into_iter()
            .filter_map(|(path, content)| Some((path, content.ok()?)))
    };
    let mut files: BTreeMap<String, Bytes> =
        unpacked(&[(".volley", &DEFINITIONS), (".volley/volley", &LIBRARY)]).collect();
    files.insert(".luarc.json".into(), EDITOR_SETTINGS.as_bytes().into());
    let Some(name) = sample else {
        files.extend(
            unpacked(&[(".", &STARTER)]).map(|(path, content)| (path[2..].into(), content)),
        );
        return files;
    };
    let belongs =
        |path: &str| path.split(['/', '.']).nth(1).is_some_and(|it| it == name || it == "common");
    files.extend(unpacked(built_in).filter(|(path, _)| belongs(path)));
    files.insert(format!("tests/{name}.lua"), SAMPLE_TEST.replace("NAME", name).as_bytes().into());
    // A game's own tests take the place of that one.
    files.extend(unpacked(&[("tests", &SAMPLE_TESTS)]).filter(|(path, _)| belongs(path)));
    files
}

/// Adds each folder and file that it makes to `made`.
fn write_new(path: &Path, content: &[u8], made: &mut Vec<PathBuf>) -> io::Result<()> {
    let is_missing = |folder: &&Path| *folder != Path::new("") && !folder.exists();
    let missing: Vec<&Path> = path.ancestors().skip(1).take_while(is_missing).collect();
    for folder in missing.into_iter().rev().filter(is_missing) {
        fs::create_dir(folder)?;
        made.push(folder.to_owned());
    }
    let mut file = fs::File::create_new(path)?;
    made.push(path.to_owned());
    file.write_all(content)
}
