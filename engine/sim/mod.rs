//! One running game: the order of a tick, and nothing that knows a clock, a disk or a window.

mod autopilot;
mod edits;
mod overload;
mod profile;
mod reload;
mod start;
mod summary;

use std::cell::{Ref, RefMut};

pub use autopilot::Autopilot;
pub use profile::Profile;
pub use start::{Stalled, Start};
pub use summary::faults_json;

use crate::assets::{Files, Save};
use crate::components::Tick;
use crate::diagnostics::FaultLog;
use crate::events::Event;
use crate::input::TickInput;
use crate::script::{Host, Scripts, SharedHost, Stopwatch};
use crate::systems::{self, destruction, edges, movement, parent, physics, player};
use crate::world::{Firing, World};

/// The same files, start and inputs give the same world on every tick. Lua ties it to its thread.
pub struct Sim {
    host: SharedHost,
    scripts: Scripts,
    natives: Natives,
    timer: profile::Timer,
    scripts_load: bool,
    /// The scene was saved with faults, so any save may be the one that mends it.
    scene_is_broken: bool,
    scene_params: crate::schema::Value,
}

/// The native systems that keep memory from tick to tick.
#[derive(Default)]
struct Natives {
    missiles: systems::missile::Missiles,
    pickups: systems::pickup::Pickups,
    parents: parent::Parents,
    solids: systems::solids::Solids,
}

impl Sim {
    /// Runs one tick, and returns what it has to tell.
    pub fn step(&mut self, input: &TickInput) -> Vec<Event> {
        self.timer.begin();
        self.apply_edits(&input.edits);
        self.move_to_next_scene();
        self.begin_tick(input);
        self.apply_saves(&input.saves);
        self.timer.lap("reloads");

        player::run(&mut self.host.borrow_mut().world, &input.controls);
        self.timer.lap("players");

        self.scripts.step();
        self.timer.lap("scripts");

        self.host.borrow_mut().run_patterns();
        self.timer.lap("patterns");

        self.run_natives();

        self.scripts.handle();
        self.timer.lap("damage and handlers");

        edges::cull(&mut self.host.borrow_mut().world);
        destruction::run(&mut self.host.borrow_mut().world);
        self.timer.lap("destruction");

        self.report_overloads();
        self.scripts.collect_garbage();
        self.timer.lap("Lua's collector");
        self.take_events()
    }

    fn run_natives(&mut self) {
        let (Host { world, damage, patterns, faults, .. }, natives) =
            (&mut *self.host.borrow_mut(), &mut self.natives);
        // What scripts have despawned must neither hit nor be hit.
        destruction::run(world);
        natives.missiles.run(world);
        self.timer.lap("missiles");

        // From here on, a new entity starts on the next tick.
        world.clock.birth_tick = world.clock.tick.saturating_add(1);
        natives.pickups.run(world);
        physics::run(world);
        self.timer.lap("physics");

        movement::run(world);
        natives.parents.run(world);
        self.timer.lap("movement");

        systems::settle(world, &mut natives.solids, &natives.parents);
        self.timer.lap("solids and edges");

        systems::turning::run(world);
        damage.collision.run(world, &natives.solids.pressed);
        damage.begin(world, &natives.missiles.expiring, &natives.solids.crushed);
        self.timer.lap("collision");

        patterns.release(world, faults);
        self.timer.lap("patterns");
    }

    fn begin_tick(&mut self, input: &TickInput) {
        let host = &mut *self.host.borrow_mut();
        host.world.clock.tick = host.world.clock.birth_tick;
        host.controls_before = std::mem::replace(&mut host.controls, input.controls.clone());
    }

    /// What there is to tell that `step` has not returned: before the first tick, what starting did.
    pub fn take_events(&mut self) -> Vec<Event> {
        let host = &mut *self.host.borrow_mut();
        let mut events = std::mem::take(&mut host.world.events);
        events.extend(host.faults.take_new().into_iter().map(Event::Fault));
        events
    }

    /// The last tick run; 0 before the first.
    pub fn tick(&self) -> Tick {
        self.world().clock.tick
    }

    pub fn world(&self) -> Ref<'_, World> {
        Ref::map(self.host.borrow(), |host| &host.world)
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
        self.host.borrow_mut().world.firings.replace(Vec::new()).unwrap_or_default()
    }

    /// Turns on or off the noting of the line that makes each entity. It changes no hash.
    pub fn trace_call_sites(&mut self, enabled: bool) {
        RefMut::map(self.host.borrow_mut(), |host| &mut host.world.call_sites).enabled = enabled;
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
