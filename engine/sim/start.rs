//! Starting a scene: the first, or one that a script moves on to.

use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use super::Sim;
use crate::assets::{FileSource, Files};
use crate::diagnostics::{Fault, unknown};
use crate::input::{Setup, Stops};
use crate::schema::Value;
use crate::script::{Host, Scripts};
use crate::state::{SaveData, State, populate};
use crate::world::World;

/// Everything besides the files that decides how a game begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Start {
    /// The scene's path from the game's folder.
    pub scene: String,
    /// In place of the scene's.
    pub seed: Option<u64>,
    /// A phase of the stage, a phase of any other script, or both as `stage/other`.
    pub phase: Option<String>,
    /// For the stage, as `load_scene` gives them.
    pub params: Value,
    /// What `save.get` finds.
    pub save_data: SaveData,
    /// Scripts have the system's `math` functions and `^`, as they had in a recording of format 1.
    pub has_system_maths: bool,
    /// The player's, if it is played in a window.
    pub setup: Arc<Setup>,
}

/// A game that could not start.
pub struct Stalled {
    pub faults: Vec<Fault>,
    /// The files that were asked for: saving one of them may help.
    pub files: Files,
}

impl Start {
    pub fn scene(path: &str) -> Self {
        Self { scene: path.to_owned(), ..Self::default() }
    }
}

impl Sim {
    /// Loads the scene and runs each `init`. A broken script does not stall the game: it is among
    /// `faults`, and its entities stand still.
    pub fn start(source: Arc<dyn FileSource>, start: &Start) -> Result<Self, Box<Stalled>> {
        Self::start_with(source, start, Stops::Undecided)
    }

    /// The same, for a game that may have run before.
    pub fn start_with(
        source: Arc<dyn FileSource>,
        start: &Start,
        stops: Stops,
    ) -> Result<Self, Box<Stalled>> {
        let mut files = Files::new(source.clone());
        let scene = match crate::scene::load(&start.scene, &mut files) {
            Ok(scene) => Arc::new(scene),
            Err(faults) => return Err(Box::new(Stalled { faults, files })),
        };
        let mut state = State::new(World::empty(scene, 0, 1), files, start.seed);
        state.scene_params = start.params.clone();
        state.save_data = start.save_data.clone();
        state.has_system_maths = start.has_system_maths;
        state.setup = start.setup.clone();
        let host = Rc::new(RefCell::new(Host::new(state)));
        host.borrow_mut().stops.given = stops;
        let stall = |fault| {
            let files = std::mem::replace(&mut host.borrow_mut().files, Files::new(source.clone()));
            Box::new(Stalled { faults: vec![fault], files })
        };
        let scripts = Scripts::new(&host).map_err(stall)?;
        let scripts_load = !host.borrow().faults.has_errors();
        let mut sim = Self { host: host.clone(), scripts, timer: Default::default(), scripts_load };
        sim.report_scene_warnings();
        if let Some(phase) = start.phase.as_deref().filter(|_| scripts_load) {
            sim.start_at(phase).map_err(|message| stall(Fault::in_file(&start.scene, message)))?;
        }
        populate(&mut host.borrow_mut().world);
        sim.scripts.start(start.params.clone());
        host.borrow_mut().world.aim_camera();
        Ok(sim)
    }

    /// Whether every script that the scene names could be loaded at the start.
    pub fn started_whole(&self) -> bool {
        self.scripts_load
    }

    /// What the running scene's stage was given when it began.
    pub fn scene_params(&self) -> Ref<'_, Value> {
        Ref::map(self.host.borrow(), |host| &host.scene_params)
    }

    /// The stage's phases, and then those of the other scripts that are loaded.
    pub fn phase_names(&mut self) -> (Vec<String>, Vec<String>) {
        let mut names = self.scripts.phase_names();
        let stage =
            self.scripts.stage_path().and_then(|path| names.remove(&path)).unwrap_or_default();
        (stage, names.into_values().flatten().collect())
    }

    fn start_at(&mut self, phase: &str) -> Result<(), String> {
        let (stage, others) = self.phase_names();
        let has = |names: &[String], name: &str| names.iter().any(|known| known == name);
        let (first, second) = match phase.split_once('/') {
            _ if has(&stage, phase) => (Some(phase), None),
            _ if has(&others, phase) => (None, Some(phase)),
            Some((first, second)) if has(&stage, first) && has(&others, second) => {
                (Some(first), Some(second))
            }
            Some((first, second)) if has(&stage, first) => {
                return Err(unknown("phase", second, others));
            }
            Some((first, _)) => return Err(unknown("phase", first, stage)),
            None => return Err(unknown("phase", phase, stage.iter().chain(&others))),
        };
        self.scripts.start_at(first, second);
        Ok(())
    }

    pub(super) fn move_to_next_scene(&mut self) {
        let Some(arrival) = self.host.borrow_mut().enter_next_scene() else { return };
        self.report_scene_warnings();
        self.timer.profile.add_scripts(self.scripts.take_times());
        match Scripts::new(&self.host) {
            Ok(scripts) => self.scripts = scripts,
            Err(fault) => return self.host.borrow_mut().faults.report(&fault.file.clone(), fault),
        }
        self.scripts.stopwatch = self.timer.stopwatch;
        // A save that the last scene's scripts refused may suit this one's.
        self.scripts.reload([]);
        if let Some((phase, call)) = arrival.phase
            && let Err(problem) = self.start_at(&phase)
        {
            let message = format!("`load_scene`, in {}: {problem}", self.world().scene().path);
            self.host.borrow_mut().faults.report(&call.file.clone(), Fault { message, ..call });
        }
        populate(&mut self.host.borrow_mut().world);
        self.scripts.start(arrival.params);
        self.host.borrow_mut().world.aim_camera();
    }
}
