//! A missile's timed steps: stop, re-aim, change its look, split.

use std::collections::BTreeSet;
use std::sync::Arc;

use legion::{IntoQuery, component};
use rustc_hash::FxHashMap;

use super::enemies::Enemies;
use crate::components::{
    ComponentType, EntityId, Identity, MissileComponent, STAGE, SpriteComponent, Step,
    StepsComponent, Tick,
};
use crate::math::{length_and_direction, trig};
use crate::schema::Map;
use crate::world::overload::MAX_PIECES_PER_TICK;
use crate::world::{Formation, Frozen, MAX_ENTITIES, Origin, World};

/// The prefabs whose missiles split no more until the scene is saved.
#[derive(Clone, Default)]
struct Unsplit(BTreeSet<u32>);

type Sprite = Arc<SpriteComponent>;

struct Restyling {
    change: Arc<Map>,
    /// Kept so that its address is not used again.
    _old: Option<Sprite>,
    new: Option<Sprite>,
}

/// The last change that this tick's steps have made to each sprite, by its address and the
/// missile's birth. Missiles that share a sprite are drawn together, so a ring must go on sharing one.
#[derive(Default)]
struct Restyled(FxHashMap<(usize, Tick), Restyling>);

impl Restyled {
    fn apply(&mut self, world: &mut World, identity: &Identity, change: &Arc<Map>) {
        let (id, old) = (identity.id, world.get::<Sprite>(identity.id).cloned());
        let key = (old.as_ref().map_or(0, |old| Arc::as_ptr(old).addr()), identity.born);
        if let Some(last) = self.0.get(&key).filter(|last| last.change == *change) {
            return last.new.iter().for_each(|new| world.attach(id, new.clone()));
        }
        if let Err(problem) = world.write(id, &ComponentType::of::<Sprite>(), change) {
            let prefab = world.prefab_name(id).map(Into::into);
            world.report_overload(prefab, format!("a step cannot set its `sprite`: {problem}"));
        }
        let new = world.get::<Sprite>(id).cloned();
        self.0.insert(key, Restyling { change: change.clone(), _old: old, new });
    }
}

pub fn allow_splitting(world: &mut World) {
    world.detach::<Unsplit>(STAGE);
}

pub fn run(world: &mut World, enemies: &mut Enemies) {
    let clock = world.clock();
    let mut due = Vec::new();
    let mut query =
        world.query(|| <(&Identity, &mut StepsComponent)>::query().filter(!component::<Frozen>()));
    query.for_each_mut(world.ecs_mut(), |(identity, steps)| {
        let first = steps.taken as usize;
        while let Some(step) = steps.value.get(steps.taken as usize) {
            if steps.waited < clock.ticks(step.after) {
                steps.waited += 1;
                break;
            }
            (steps.taken, steps.waited) = (steps.taken + 1, 0);
        }
        if steps.taken as usize > first {
            due.push((*identity, steps.value.clone(), first..steps.taken as usize));
        }
    });
    due.sort_by_key(|(identity, ..)| identity.id);
    let first_piece = world.next_id();
    let mut restyled = Restyled::default();
    world.log_as_steps(|world| {
        for (identity, steps, taken) in &due {
            for step in &steps[taken.clone()] {
                step.sprite.0.iter().for_each(|change| restyled.apply(world, identity, change));
                if step.split.is_some() && !may_split(world, identity, step, first_piece) {
                    world.despawn(identity.id);
                }
                take(world, enemies, identity, step);
            }
        }
    });
    world.commit_shots();
    // What split must not fly or hit beside its pieces.
    super::destruction::run(world);
}

/// Pieces that split again can double for ever. A prefab that meets a limit splits no more.
fn may_split(world: &mut World, identity: &Identity, step: &Step, first_piece: EntityId) -> bool {
    let pieces = (world.next_id() - first_piece) as usize + step.count as usize;
    let fits = pieces <= MAX_PIECES_PER_TICK && world.has_room_for(step.count as usize);
    if !fits && world.singleton_mut::<Unsplit>().0.insert(identity.prefab) {
        let prefab = world.prefabs().get(identity.prefab).map(|prefab| prefab.name.clone());
        let message = format!(
            "`steps` may split into {MAX_PIECES_PER_TICK} missiles in one tick, in a world of up to \
             {MAX_ENTITIES} entities, so `{}` splits no more. Do its pieces split for ever?",
            prefab.as_deref().unwrap_or("a missile with no prefab")
        );
        world.report_overload(prefab, message);
    }
    !world.get(STAGE).is_some_and(|Unsplit(prefabs)| prefabs.contains(&identity.prefab))
}

fn take(world: &mut World, enemies: &mut Enemies, identity: &Identity, step: &Step) -> Option<()> {
    let id = identity.id;
    let mut missile = *world.get::<MissileComponent>(id).filter(|_| world.is_alive(id))?;
    let position = world.position(id)?;
    let mut direction = step.angle.map_or(missile.direction(), trig::direction);
    if step.aim {
        let toward = enemies
            .nearest(world, missile.team(), position)
            .map(|enemy| enemy / 2.0 - position / 2.0);
        direction = toward.and_then(length_and_direction).map_or(direction, |(_, unit)| unit);
    }
    missile.point(trig::direction(step.turn).rotate(direction));
    missile.speed = step.speed.unwrap_or(missile.speed);
    missile.acceleration = step.acceleration.unwrap_or(missile.acceleration);
    missile.turn_rate = step.turn_rate.unwrap_or(missile.turn_rate);
    missile.homing = step.homing.unwrap_or(missile.homing);
    world.steer_missile(id, missile);

    let prefab = world.prefabs().index_of(step.split.as_ref()?)?;
    let mut shot = world.shot_from(
        id,
        prefab,
        Origin { phase: identity.phase, call_site: identity.call_site },
    )?;
    shot.point(missile.direction());
    world.fire(
        &shot,
        &Formation { count: step.count, spread: step.spread.map(f64::from), ..Formation::SINGLE },
    );
    world.despawn(id);
    Some(())
}
