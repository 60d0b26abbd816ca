//! A bundle's errors, written down for a player to send to the designer.

use std::collections::BTreeSet;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;

use super::History;
use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::platform::fault_folder::{LOG_NAME, add_recording, add_to_log};
use crate::platform::terminal::say;
use crate::replay::{Encoder, EngineVersion, Recording};
use crate::sim::Sim;

/// The input is kept in memory for this long: four hours at 60 Hz.
pub const MAX_RECORDED_TICKS: Tick = 864_000;
/// In one run of the game. The first errors tend to cause the rest.
const MAX_REPORTS: usize = 50;
const MAX_REPORTS_WITH_RECORDINGS: usize = 3;

pub struct FaultReports {
    folder: PathBuf,
    /// The file and line of each error that has been reported.
    known: BTreeSet<(String, u32)>,
    made: usize,
    /// Each report's thread waits for the one before, so they are in order.
    writing: Option<JoinHandle<()>>,
}

impl FaultReports {
    pub fn new(data_folder: PathBuf) -> Self {
        Self { folder: data_folder, known: BTreeSet::new(), made: 0, writing: None }
    }

    /// Reports the new errors of the history's last tick, which the simulation has just run.
    pub fn observe(&mut self, events: &[Event], history: &History, sim: Option<&Sim>) {
        if self.made == MAX_REPORTS {
            return;
        }
        let errors = events.iter().filter_map(|event| match event {
            Event::Fault(fault) if fault.is_error() => Some(fault),
            _ => None,
        });
        let new = errors.filter(|fault| self.known.insert((fault.file.clone(), fault.line)));
        let errors: String = new.map(|fault| format!("{fault}\n")).collect();
        if errors.is_empty() {
            return;
        }
        self.made += 1;
        // A web page has no folder to write in. Its player can save the recording.
        if cfg!(target_os = "emscripten") {
            return;
        }
        let tick = history.recording.ticks();
        let scene = sim
            .map_or(history.recording.start.scene.clone(), |sim| sim.world().scene().path.clone());
        let recording = match sim {
            None => Err("the game did not start"),
            _ if tick > MAX_RECORDED_TICKS => Err("the game had run for too long"),
            _ if self.made > MAX_REPORTS_WITH_RECORDINGS => Err("earlier errors have theirs"),
            Some(sim) => Ok(history.whole_recording(sim)),
        };
        let (folder, earlier) = (self.folder.clone(), self.writing.take());
        self.writing = Some(std::thread::spawn(move || {
            earlier.map(JoinHandle::join);
            write(&folder, &format!("{scene}, tick {tick}"), &errors, recording);
        }));
    }

    /// What a player is shown in place of the errors.
    pub fn notice(&self) -> Option<Fault> {
        let log = self.folder.join(LOG_NAME).display().to_string();
        let message = match cfg!(target_os = "emscripten") {
            true => "Something has gone wrong in this game. Save a recording for its makers.",
            false => "Something has gone wrong in this game. Its makers can use this report.",
        };
        (self.made > 0).then(|| Fault::in_file(&log, message).into_warning())
    }

    /// Waits until all are written.
    pub fn finish(&mut self) {
        self.writing.take().map(JoinHandle::join);
    }
}

impl Drop for FaultReports {
    fn drop(&mut self) {
        self.finish();
    }
}

fn write(folder: &Path, place: &str, errors: &str, recording: Result<Recording, &str>) {
    let record = || -> Result<_, Box<dyn Error>> {
        Ok(add_recording(folder, &Encoder::new(&recording?)?.finish()?)?)
    };
    let recorded = match record() {
        Ok(name) => format!("`volley replay {name}` plays the game up to this tick."),
        Err(why) => format!("There is no recording: {why}."),
    };
    let EngineVersion { version, platform } = EngineVersion::default();
    let entry = format!("== {place} (Volley {version}, {platform})\n{errors}{recorded}\n\n");
    let log = folder.join(LOG_NAME);
    match add_to_log(folder, &entry) {
        Ok(()) => say(format!("the error has been written to {}", log.display())),
        Err(why) => say(format!("warning: cannot write {}: {why}", log.display())),
    }
}
