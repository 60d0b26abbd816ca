//! One start of a pattern: what its emitter and all its bullets share, and their frames.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::library::{MAX_SHOTS, MAX_WORK, PatternFile};
use crate::bulletml::{Body, Context, Failure, Fired, MAX_CALL_DEPTH, Script, Stop, Variables};
use crate::components::{EntityId, NO_PREFAB, PatternParams, Team, Tick};
use crate::diagnostics::Fault;
use crate::math::{DVec2, Vec2};
use crate::systems::enemies::Enemies;
use crate::world::World;

#[derive(Clone)]
pub struct Instance {
    pub file: Rc<PatternFile>,
    /// The phase that its bullets count toward, if not their firer's.
    pub phase: Option<u32>,
    /// Bodies are placed from here, so a pattern rounds the same way wherever it starts.
    anchor: DVec2,
    pub rank: Cell<f64>,
    fixed_rand: Cell<Option<f64>>,
    random: RefCell<Pcg64Mcg>,
    /// For each of the pattern's bullets.
    prefabs: RefCell<Vec<u32>>,
}

impl Instance {
    pub fn new(file: Rc<PatternFile>, position: Vec2, phase: Option<u32>, seed: u64) -> Self {
        let (rank, fixed_rand, prefabs) = Default::default();
        let random = RefCell::new(Pcg64Mcg::seed_from_u64(seed));
        Self { file, phase, anchor: position.as_dvec2(), rank, fixed_rand, random, prefabs }
    }

    /// Takes on params, for its bullets in flight too. `Err` is a fire that has no prefab.
    pub fn configure(&self, params: &PatternParams, world: &World) -> Result<(), Fault> {
        let missile = |name: &str| {
            let index = world.prefabs().index_of(name)?;
            world.prefabs().get(index)?.missile.map(|_| index)
        };
        let (pattern, usual) = (&self.file.pattern, params.bullet.as_deref().and_then(missile));
        let chosen = pattern
            .bullets
            .iter()
            .map(|bullet| bullet.label.as_deref().and_then(missile).or(usual));
        let prefabs: Vec<u32> = chosen.map(|prefab| prefab.unwrap_or(NO_PREFAB)).collect();
        if let Some(fire) = pattern.fires.iter().find(|fire| prefabs[fire.bullet()] == NO_PREFAB) {
            let message = "there is no prefab to fire: name a missile prefab as `bullet` in the \
                           pattern's params, or as this bullet's label";
            return Err(pattern.fault(fire.line, message));
        }
        self.prefabs.replace(prefabs);
        self.rank.set(params.rank);
        self.fixed_rand.set(params.rand);
        Ok(())
    }

    pub fn prefab(&self, bullet: usize) -> u32 {
        self.prefabs.borrow()[bullet]
    }

    #[inline]
    pub fn in_world(&self, position: DVec2) -> Vec2 {
        (self.anchor + position).as_vec2()
    }

    #[inline]
    pub fn in_pattern(&self, position: Vec2) -> DVec2 {
        position.as_dvec2() - self.anchor
    }
}

/// A bullet that is to be fired.
pub struct FireRequest {
    pub firer: EntityId,
    pub instance: Rc<Instance>,
    pub fired: Fired,
}

/// What a tick's frames ask of the world.
#[derive(Default)]
pub struct Output {
    pub fire_requests: Vec<FireRequest>,
    pub vanished: Vec<EntityId>,
    pub faults: Vec<Fault>,
}

/// What a body's script can reach while it runs one of BulletML's frames.
pub struct ScriptContext<'a> {
    pub id: EntityId,
    pub team: Team,
    pub instance: &'a Rc<Instance>,
    pub enemies: &'a Enemies,
    pub output: &'a mut Output,
}

impl ScriptContext<'_> {
    #[inline]
    pub fn run(&mut self, script: &mut Script, body: &mut Body, now: Tick) {
        let file = &self.instance.file;
        file.count_for(now);
        if !file.is_stopped()
            && let Err(failure) = script.run(&file.pattern, body, now, self)
        {
            self.fail(failure);
        }
    }

    #[cold]
    fn fail(&mut self, Failure { stop, line }: Failure) {
        let file = &self.instance.file;
        self.output.faults.push(match stop {
            Stop::NotFinite if !file.failed.borrow_mut().insert(line) => return,
            Stop::NotFinite => {
                file.pattern.fault(line, "this is not a finite number; is it divided by 0?")
            }
            Stop::TooDeep => {
                file.stop(line, &format!("actions call each other over {MAX_CALL_DEPTH} deep"))
            }
            Stop::TooMuchWork => file
                .stop(line, &format!("over {MAX_WORK} steps in one tick: does a loop never wait?")),
            Stop::TooManyShots => file.stop(line, &format!("over {MAX_SHOTS} bullets in one tick")),
        });
    }
}

impl Variables for ScriptContext<'_> {
    fn rank(&self) -> f64 {
        self.instance.rank.get()
    }

    fn rand(&mut self) -> f64 {
        self.instance.fixed_rand.get().unwrap_or_else(|| self.instance.random.borrow_mut().random())
    }
}

impl Context for ScriptContext<'_> {
    fn target(&self, from: DVec2) -> Option<DVec2> {
        let found = self.enemies.nearest_found(self.team, self.instance.in_world(from));
        found.map(|target| self.instance.in_pattern(target))
    }

    #[inline]
    fn work(&mut self, amount: u32) -> bool {
        let work = &self.instance.file.work;
        work.set(work.get() + u64::from(amount));
        work.get() <= MAX_WORK
    }

    fn fire(&mut self, fired: Fired) -> bool {
        let shots = &self.instance.file.shots;
        shots.set(shots.get() + 1);
        self.output.fire_requests.push(FireRequest {
            firer: self.id,
            instance: self.instance.clone(),
            fired,
        });
        shots.get() <= MAX_SHOTS
    }
}
