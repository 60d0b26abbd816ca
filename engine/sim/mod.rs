//! One running game: its state and its scripts, stepped a tick at a time. It knows no clock, disk
//! or window.

mod autopilot;
mod checkpoint;
mod edits;
mod overload;
mod profile;
mod reload;
mod start;
mod summary;

use std::cell::{Ref, RefMut};

pub use autopilot::Autopilot;
pub use checkpoint::Checkpoint;
pub use profile::Profile;
pub use start::{Stalled, Start};
pub use summary::faults_json;

use crate::assets::{Files, Save};
use crate::components::Tick;
use crate::diagnostics::FaultLog;
use crate::events::Event;
use crate::input::{Controls, TickInput};
use crate::script::{Scripts, SharedHost, Stopwatch};
use crate::state::{SaveData, State};
use crate::systems::queries::QueryLog;
use crate::systems::schedule::{Context, HostStep, Role, Step, schedule_for};
use crate::world::{Firing, World};

/// The same files, start and inputs give the same world on every tick. Lua ties it to its thread.
pub struct Sim {
    host: SharedHost,
    scripts: Scripts,
    timer: profile::Timer,
    scripts_load: bool,
}

impl Sim {
    /// Runs one tick, and returns what it has to tell.
    pub fn step(&mut self, input: &TickInput) -> Vec<Event> {
        self.step_watching(input, &mut |_| {})
    }

    /// The same. If the world steps, `watch` sees it once its contacts are found, and before they
    /// take effect.
    pub fn step_watching(
        &mut self,
        input: &TickInput,
        watch: &mut dyn FnMut(&State),
    ) -> Vec<Event> {
        self.timer.begin();
        self.apply_edits(&input.edits);
        self.host.borrow_mut().has_quit = false;
        self.move_to_next_scene();
        self.host.borrow_mut().begin_tick(&input.controls);
        self.apply_saves(&input.saves);
        self.timer.lap("reloads");

        let (clock, controls) =
            (self.world().clock(), self.host.borrow().latch.controls()[0].clone());
        for (name, step) in schedule_for(&clock) {
            if matches!(step, Step::Host(HostStep::PatternBullets)) {
                watch(&self.host.borrow().state);
            }
            self.run(step, &controls);
            self.timer.lap(name);
        }

        self.report_overloads();
        self.scripts.collect_garbage();
        self.timer.lap("Lua's collector");
        self.take_events()
    }

    fn run(&mut self, step: &Step, controls: &Controls) {
        let host_step = {
            let State { world, systems, .. } = &mut self.host.borrow_mut().state;
            step.run(Context { world, systems, role: Role::Game(controls) })
        };
        match host_step {
            Some(HostStep::Scripts) => self.scripts.step(),
            Some(HostStep::Patterns) => self.host.borrow_mut().run_patterns(),
            Some(HostStep::PatternBullets) => self.host.borrow_mut().release_pattern_bullets(),
            Some(HostStep::DamageAndHandlers) => self.scripts.handle(),
            None => {}
        }
    }

    /// What there is to tell that `step` has not returned: before the first tick, what starting did.
    pub fn take_events(&mut self) -> Vec<Event> {
        let host = &mut *self.host.borrow_mut();
        let mut events = std::mem::take(&mut host.world.outbox_mut().events);
        events.extend(host.faults.take_new().into_iter().map(Event::Fault));
        events
    }

    /// The last tick run; 0 before the first.
    pub fn tick(&self) -> Tick {
        self.world().clock().tick
    }

    pub fn world(&self) -> Ref<'_, World> {
        Ref::map(self.host.borrow(), |host| &host.world)
    }

    /// For a game that is only tried out. No recording would hold the change.
    pub fn world_mut(&mut self) -> RefMut<'_, World> {
        RefMut::map(self.host.borrow_mut(), |host| &mut host.world)
    }

    /// All that a tick changes apart from Lua.
    #[cfg(feature = "internals")]
    pub fn state(&self) -> Ref<'_, State> {
        Ref::map(self.host.borrow(), |host| &host.state)
    }

    /// Goes on with another state, which must be of the tick that Lua is at.
    #[cfg(feature = "internals")]
    pub fn replace_state(&mut self, state: State) -> State {
        std::mem::replace(&mut self.host.borrow_mut().state, state)
    }

    /// Whether a script called `quit` on the last tick. It is for whoever steps the game to stop.
    pub fn has_quit(&self) -> bool {
        self.host.borrow().has_quit
    }

    pub fn save_data(&self) -> SaveData {
        self.host.borrow().save_data.clone()
    }

    /// How often `save.set` has been called.
    pub fn save_data_sets(&self) -> u64 {
        self.host.borrow().save_data_sets
    }

    pub fn faults(&self) -> Ref<'_, FaultLog> {
        Ref::map(self.host.borrow(), |host| &host.faults)
    }

    /// The files that the game has asked for.
    pub fn files(&self) -> Ref<'_, Files> {
        Ref::map(self.host.borrow(), |host| &host.files)
    }

    /// The files first read since the last call, which a recording needs.
    pub fn take_first_reads(&mut self) -> Vec<Save> {
        self.host.borrow_mut().files.take_first_reads()
    }

    /// What has been fired since the last call. The first call starts the log.
    pub fn take_firings(&mut self) -> Vec<Firing> {
        self.host.borrow_mut().world.take_firings()
    }

    /// Turns on or off the noting of the line that makes each entity. It changes no hash.
    pub fn trace_call_sites(&mut self, enabled: bool) {
        self.host.borrow_mut().world.call_sites_mut().enabled = enabled;
    }

    /// Turns on or off the noting of each entity's last queries. It changes no hash and no work.
    pub fn log_queries(&mut self, enabled: bool) {
        self.host.borrow_mut().logs_queries = enabled;
    }

    pub fn query_log(&self) -> Ref<'_, QueryLog> {
        Ref::map(self.host.borrow(), |host| &host.systems.query_log)
    }

    /// For the commands that check and test a game.
    pub fn scripts(&mut self) -> &mut Scripts {
        &mut self.scripts
    }

    /// The bytes that Lua holds, garbage included.
    #[cfg(feature = "internals")]
    pub fn lua_memory(&self) -> usize {
        self.scripts.memory()
    }

    /// Times systems and scripts from now on, or with `None` stops.
    pub fn set_stopwatch(&mut self, stopwatch: Option<Stopwatch>) {
        self.timer.stopwatch = stopwatch;
        self.scripts.stopwatch = stopwatch;
    }

    /// The time spent since the last call.
    pub fn take_profile(&mut self) -> Profile {
        self.timer.profile.add_scripts(self.scripts.take_times());
        std::mem::take(&mut self.timer.profile)
    }
}
