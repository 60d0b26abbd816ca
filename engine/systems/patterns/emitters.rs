//! The entities that run a pattern's `top` actions: as their behaviour, or for a Lua task.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

use super::instance::{Instance, Output, ScriptContext};
use super::library::Library;
use crate::assets::{Files, script_path};
use crate::bulletml::{Body, Script};
use crate::components::{
    BehaviourComponent, EntityId, MissileComponent, PatternParams, Team, Tick, VelocityComponent,
    is_pattern,
};
use crate::diagnostics::{Fault, FaultLog};
use crate::math::{DVec2, StateHasher};
use crate::schema::{Map, Text, Value};
use crate::systems::enemies::Enemies;
use crate::world::{Origin, ScriptChange, World};

/// A saved scene clears these faults, as does a saved pattern.
const PARAMS_FAULTS: &str = "the params of patterns";

/// A pattern that Lua has started. It plays for as long as its task renews this on every tick, so
/// whatever ends the task ends the pattern.
pub type Lease = u64;
/// Stands in for a lease.
const BEHAVIOUR: Lease = 0;

/// What Lua asks to have played.
pub struct Request {
    pub path: String,
    pub params: Map,
    pub phase: u32,
    pub seed: u64,
}

#[derive(Clone, Default)]
pub struct Emitters {
    all: BTreeMap<(EntityId, Lease), Emitter>,
    /// Entities that may have gained a pattern as their behaviour.
    noted: BTreeSet<EntityId>,
    leases: Lease,
    /// The library's edition when it was last looked at.
    edition: u64,
    /// By team: whether a pattern may need to know where its enemies are.
    pub(super) aims_for: [bool; 2],
}

#[derive(Clone)]
struct Emitter {
    path: String,
    params: Arc<Map>,
    driver: Driver,
    /// Its file or its params may have changed.
    is_stale: bool,
    /// `None` until its file has loaded.
    run: Option<Run>,
}

#[derive(Clone)]
enum Driver {
    /// With the script as the behaviour names it.
    Behaviour(Text),
    Task {
        phase: u32,
        seed: u64,
        renewed_on: Tick,
    },
}

#[derive(Clone)]
struct Run {
    instance: Rc<Instance>,
    body: Body,
    /// Made on its first frame.
    scripts: Option<Vec<Script>>,
    /// `None` while its params are at fault.
    team: Option<Team>,
    pinned: bool,
    /// The velocity that the pattern last knew it to have.
    velocity: VelocityComponent,
}

impl Emitters {
    pub(super) fn shared_mut(&mut self) -> impl Iterator<Item = &mut Rc<Instance>> {
        self.all.values_mut().filter_map(|emitter| Some(&mut emitter.run.as_mut()?.instance))
    }

    pub fn note(&mut self, world: &World, change: &ScriptChange) {
        if let ScriptChange::Behaviour(id) = *change
            && world
                .get::<BehaviourComponent>(id)
                .is_some_and(|behaviour| is_pattern(&behaviour.script))
        {
            self.noted.insert(id);
        }
    }

    pub fn lease(&mut self, id: EntityId, Request { path, params, phase, seed }: Request) -> Lease {
        self.leases += 1;
        let driver = Driver::Task { phase, seed, renewed_on: 0 };
        let emitter = Emitter { path, params: params.into(), driver, is_stale: true, run: None };
        self.all.insert((id, self.leases), emitter);
        self.leases
    }

    /// Says whether the pattern has more to do.
    pub fn renew(&mut self, id: EntityId, lease: Lease, rank: f64, tick: Tick) -> bool {
        let Some(emitter) = self.all.get_mut(&(id, lease)) else { return false };
        if let Driver::Task { renewed_on, .. } = &mut emitter.driver {
            *renewed_on = tick;
        }
        let rank_value = Value::Number(rank);
        if emitter.params.get("rank") != Some(&rank_value) {
            Arc::make_mut(&mut emitter.params).insert("rank".into(), rank_value);
            emitter.run.iter().for_each(|run| run.instance.rank.set(rank));
        }
        !emitter.run.as_ref().is_some_and(Run::is_done)
    }

    pub(super) fn read_params_again(&mut self, faults: &mut FaultLog) {
        faults.clear(PARAMS_FAULTS);
        self.all.values_mut().for_each(|emitter| emitter.is_stale = true);
    }

    /// Brings the emitters up to date with their entities, files and params.
    pub(super) fn start(
        &mut self,
        world: &World,
        library: &mut Library,
        files: &mut Files,
        faults: &mut FaultLog,
        seed: u64,
    ) {
        // Lua has not yet been told of what was spawned in this tick.
        world.outbox().script_changes.iter().for_each(|change| self.note(world, change));
        self.all.retain(|(id, _), emitter| world.is_alive(*id) && emitter.keeps_up(world, *id));
        for id in std::mem::take(&mut self.noted) {
            if let Some(behaviour) =
                world.get::<BehaviourComponent>(id).filter(|_| world.is_alive(id))
                && let Ok(path) = script_path(&behaviour.script)
                && is_pattern(&path)
            {
                let (params, driver) =
                    (behaviour.params.clone(), Driver::Behaviour(behaviour.script.clone()));
                let emitter = Emitter { path, params, driver, is_stale: true, run: None };
                self.all.entry((id, BEHAVIOUR)).or_insert(emitter);
            }
        }
        if self.edition != library.edition {
            self.read_params_again(faults);
        }
        for ((id, _), emitter) in self.all.iter_mut().filter(|(_, emitter)| emitter.is_stale) {
            emitter.is_stale = false;
            let Some(file) = library.get(&emitter.path, files, faults) else { continue };
            if !emitter.run.as_ref().is_some_and(|run| Rc::ptr_eq(&run.instance.file, &file)) {
                let (phase, seed) = match emitter.driver {
                    Driver::Task { phase, seed, .. } => (Some(phase), seed),
                    Driver::Behaviour(_) => (None, mixed(&emitter.path, seed, *id)),
                };
                let position = world.position(*id).unwrap_or_default();
                emitter.run = Some(Run::new(Instance::new(file, position, phase, seed)));
            }
            let Some(run) = &mut emitter.run else { continue };
            match run.configure(world, *id, &emitter.params) {
                Ok(team) => self.aims_for[team as usize] = true,
                Err(fault) => faults.report(PARAMS_FAULTS, fault),
            }
        }
        self.edition = library.edition;
    }

    pub(super) fn run(&mut self, world: &mut World, enemies: &Enemies, output: &mut Output) {
        let has_frozen = world.has_frozen();
        for ((id, _), emitter) in &mut self.all {
            if has_frozen && world.is_frozen(*id) {
                emitter.delay();
            } else if let Some(run) = emitter.run.as_mut().filter(|run| !run.is_done()) {
                run.frame(world, *id, enemies, output);
            }
        }
    }
}

fn mixed(path: &str, seed: u64, id: EntityId) -> u64 {
    let mut hasher = StateHasher::named(path);
    hasher.word(seed);
    hasher.word(id);
    hasher.finish()
}

impl Emitter {
    /// Stands still for a frame, as its task does.
    fn delay(&mut self) {
        if let Driver::Task { renewed_on, .. } = &mut self.driver {
            *renewed_on += 1;
        }
        let scripts = self.run.iter_mut().flat_map(|run| &mut run.scripts).flatten();
        scripts.for_each(|script| script.delay(1));
    }

    /// Takes in changed params, and says whether it is still wanted.
    fn keeps_up(&mut self, world: &World, id: EntityId) -> bool {
        match (&self.driver, world.get::<BehaviourComponent>(id)) {
            (Driver::Task { renewed_on, .. }, _) => {
                *renewed_on == world.clock().world_tick || world.is_frozen(id)
            }
            (Driver::Behaviour(script), Some(behaviour)) if *script == behaviour.script => {
                if !Arc::ptr_eq(&self.params, &behaviour.params) {
                    (self.params, self.is_stale) = (behaviour.params.clone(), true);
                }
                true
            }
            _ => false,
        }
    }
}

impl Run {
    fn new(instance: Instance) -> Self {
        Self {
            instance: Rc::new(instance),
            body: Body::new(DVec2::ZERO, 180.0, 1.0),
            scripts: None,
            team: None,
            pinned: false,
            velocity: VelocityComponent::default(),
        }
    }

    /// Returns the team that it fires for.
    fn configure(&mut self, world: &World, id: EntityId, params: &Map) -> Result<Team, Fault> {
        self.team = None;
        let pattern = &self.instance.file.pattern;
        let params = PatternParams::check(params, &**world.scene()).map_err(|cause| {
            Fault::in_file(&pattern.path, format!("{}: {cause}", world.describe(id)))
        })?;
        self.instance.configure(&params, world)?;
        let prefab = pattern.fires.first().map(|fire| self.instance.prefab(fire.bullet()));
        let shot = prefab.and_then(|prefab| world.shot_from(id, prefab, Origin::default()));
        self.pinned = params.pinned;
        Ok(*self.team.insert(shot.map_or(Team::Monster, |shot| shot.missile.team())))
    }

    fn is_done(&self) -> bool {
        let has_run_out = |scripts: &Vec<Script>| scripts.is_empty();
        self.body.vanished || self.scripts.as_ref().is_some_and(has_run_out)
    }

    fn frame(
        &mut self,
        world: &mut World,
        id: EntityId,
        enemies: &Enemies,
        output: &mut Output,
    ) -> Option<()> {
        let (now, rate, instance) =
            (world.clock().world_tick, f64::from(world.clock().rate), &self.instance);
        let mut frame = ScriptContext { id, team: self.team?, instance, enemies, output };
        let velocity = *world.get::<VelocityComponent>(id)?;
        if std::mem::replace(&mut self.velocity, velocity) != velocity && !self.pinned {
            self.body.follow(velocity.vector().as_dvec2() / rate);
        }
        self.body.position = instance.in_pattern(world.position(id)?);
        self.body.steered = false;
        let tops = instance.file.pattern.tops.iter();
        let scripts =
            self.scripts.get_or_insert_with(|| tops.map(|top| Script::new(*top, now)).collect());
        scripts.retain_mut(|script| {
            frame.run(script, &mut self.body, now);
            script.due(now).is_some()
        });
        if self.pinned {
            return Some(());
        }
        output.vanished.extend(self.body.vanished.then_some(id));
        if self.body.steered {
            self.velocity = VelocityComponent::of((self.body.step() * rate).as_vec2());
            *world.get_mut(id)? = self.velocity;
            world.get_mut::<MissileComponent>(id)?.follow(self.velocity);
        }
        Some(())
    }
}
