//! `volley replay`: a recording, shown or checked.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use indicatif::ProgressBar;

use super::launch;
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::terminal::{print, say, say_events};
use crate::replay::{EngineVersion, Jumps, MAGIC, MAX_WEIGHT, Recording, Verifier, decode};

#[derive(Args)]
pub struct Options {
    /// A file written by --record
    pub file: PathBuf,
    /// Run it again with no window, and name the first tick that differs
    #[arg(long)]
    pub verify: bool,
    /// With --verify, print the state that it stopped on as JSON
    #[arg(long, requires = "verify")]
    pub json: bool,
    /// With --verify, also go back to this many random ticks, and play a second from each
    #[arg(long, value_name = "N", requires = "verify")]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1_000_000))]
    pub jumps: Option<u32>,
}

pub fn run(options: &Options) -> CommandResult {
    let recording = read(&options.file)
        .map_err(|why| Failure::Message(format!("{}: {why}", options.file.display())))?;
    say_notes(&recording);
    if options.verify {
        return verify(&recording, options);
    }
    launch::show_recording(recording).map_err(|why| why.failure("--verify needs none."))?
}

fn read(path: &Path) -> Result<Recording, Box<dyn std::error::Error>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    (&mut file).take(MAGIC.len() as u64).read_to_end(&mut bytes)?;
    // Something else may be of any size, and is refused by its first bytes.
    if bytes == MAGIC {
        file.take(2 * MAX_WEIGHT as u64).read_to_end(&mut bytes)?;
    }
    Ok(decode(&bytes)?)
}

fn say_notes(recording: &Recording) {
    let (theirs, ours) = (&recording.made_by, EngineVersion::default());
    if *theirs != ours {
        say(format!(
            "note: this was recorded by Volley {} on {}, and this is Volley {} on {}; it may play differently",
            theirs.version, theirs.platform, ours.version, ours.platform
        ));
    }
    if !recording.is_finished {
        say(format!(
            "note: the recording was cut short; it plays up to tick {}",
            recording.ticks()
        ));
    }
}

fn verify(recording: &Recording, options: &Options) -> CommandResult {
    let mut verifier = Verifier::new(recording).map_err(Failure::Faults)?;
    let mut jumps = Jumps::new(options.jumps.unwrap_or(0), &verifier);
    let progress = ProgressBar::new(recording.ticks().into());
    let difference = loop {
        match jumps.step(&mut verifier) {
            Ok(Some(events)) if events.is_empty() => {}
            Ok(Some(events)) => progress.suspend(|| say_events(&events)),
            Ok(None) => break None,
            Err(difference) => break Some(difference),
        }
        progress.inc(1);
    };
    progress.finish_and_clear();
    let (sim, checked) = (&verifier.sim, recording.last_checked().unwrap_or(0));
    if options.json {
        print(sim.to_json(true))?;
    }
    if let Some(difference) = difference {
        return Err(Failure::Message(difference.to_string()));
    }
    if checked < sim.tick() {
        say(format!("note: the recording has no hashes after tick {checked}"));
    }
    if !options.json {
        let (tick, hash) = (sim.tick(), sim.world().hash());
        let with = match jumps.made {
            0 => String::new(),
            1 => ", with 1 jump".to_owned(),
            made => format!(", with {made} jumps"),
        };
        print(format!("tick {tick}, hash {hash:016x}: the same as the recording{with}"))?;
    }
    Ok(())
}
