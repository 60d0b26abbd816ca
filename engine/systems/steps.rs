//! A missile's timed steps: stop, re-aim, split.

use legion::IntoQuery;

use super::missile::Enemies;
use crate::components::{Identity, MissileComponent, Step, StepsComponent};
use crate::math::{length_and_direction, trig};
use crate::world::{Formation, Origin, World};

pub fn run(world: &mut World, enemies: &mut Enemies) {
    let clock = world.clock;
    let mut due = Vec::new();
    <(&Identity, &mut StepsComponent)>::query().for_each_mut(
        &mut world.ecs,
        |(identity, steps)| {
            while let Some(step) = steps.value.get(steps.taken as usize) {
                if steps.waited < clock.ticks(step.after) {
                    steps.waited += 1;
                    break;
                }
                due.push((*identity, step.clone()));
                (steps.taken, steps.waited) = (steps.taken + 1, 0);
            }
        },
    );
    due.sort_by_key(|(identity, _)| identity.id);
    for (identity, step) in due {
        take(world, enemies, &identity, &step);
    }
    world.commit_shots();
    // What split must not fly or hit beside its pieces.
    super::destruction::run(world);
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

    let prefab = world.prefabs.index_of(step.split.as_ref()?)?;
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
