//! `volley bundle`: a game and a runtime, in a form that players can open.

mod executable;
mod named_files;
mod pack;
mod runtime;
mod target;
mod web;
mod windows;

use std::path::{Path, PathBuf};

use clap::Args;

use super::project::counted;
use crate::platform::disk::write_whole;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::terminal::{print, say};
use crate::player::bundle::Bundle;
use runtime::Runtime;
use target::Target;

#[derive(Args)]
pub struct Options {
    /// The scene that the game starts with
    scene: PathBuf,
    /// The executable to write; for the web, a folder or a .zip
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// What it will be played on [default: this machine's system]
    #[arg(long)]
    target: Option<Target>,
    /// The target's built player [default: runtimes/TARGET beside volley, or in its data folder]
    #[arg(long, value_name = "PATH")]
    runtime: Option<PathBuf>,
    /// Let players open the studio and its console with F1
    #[arg(long)]
    studio: bool,
}

pub fn run(options: &Options) -> CommandResult {
    let (target, output) = (options.target.unwrap_or(Target::THIS), &options.output);
    if options.studio && target == Target::Web {
        return Err(Failure::Usage("a web page has no studio; leave out --studio".into()));
    }
    let game = Game::at(&options.scene)?;
    let (first_scene, files) = pack::pack(&game, target, output)?;
    let (name, scene) = (game.name, game.start.scene);
    let bundle = Bundle { name, scene, has_studio: options.studio, files };
    let runtime = Runtime::find(target, options.runtime.as_deref(), options.studio)?;
    if output.canonicalize().is_ok_and(|it| runtime.path.canonicalize().ok() == Some(it)) {
        return Err(Failure::Usage("the output would replace the runtime".into()));
    }
    exit::catch_interrupts();
    match target {
        Target::Web => web::write(&runtime, &bundle, &first_scene, output)?,
        Target::Windows => {
            let player = windows::as_game(&runtime.bytes, &first_scene).map_err(|why| {
                Failure::Message(format!("{} is damaged: {why}", runtime.path.display()))
            })?;
            write_executable(&player, &bundle, output)?;
            if !output.extension().is_some_and(|it| it.eq_ignore_ascii_case("exe")) {
                say("warning: Windows starts only a file whose name ends in .exe");
            }
        }
        Target::Linux | Target::Other => write_executable(&runtime.bytes, &bundle, output)?,
    }
    Ok(print(format!("wrote {}, with {}", output.display(), counted(bundle.files.len(), "file")))?)
}

fn write_executable(player: &[u8], bundle: &Bundle, output: &Path) -> CommandResult {
    write_whole(output, |file| executable::write(player, bundle, file)).map_err(|why| {
        match exit::interrupted() {
            true => Failure::Interrupted,
            false => Failure::Message(format!("cannot write {}: {why}", output.display())),
        }
    })
}
