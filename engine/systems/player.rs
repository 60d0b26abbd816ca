//! Input moves players and fires their weapons.

use legion::{IntoQuery, TryRead};

use crate::components::{
    EntityId, Identity, MissileComponent, PhysicsComponent, PlayerComponent, TransformComponent,
    VelocityComponent,
};
use crate::input::{Controls, PlayerInput};
use crate::math::{Vec2, trig};
use crate::world::{Formation, Origin, Way, World};

/// How far ahead of a player its shots appear.
const MUZZLE_DISTANCE: f32 = 30.0;

/// The velocity that input gives a player. `falls` says that gravity acts on it.
pub fn steer(
    velocity: VelocityComponent,
    speed: f32,
    input: &PlayerInput,
    falls: bool,
) -> VelocityComponent {
    if falls {
        VelocityComponent { vx: input.axes().x * speed, ..velocity }
    } else {
        VelocityComponent::of(input.axes().clamp_length_max(1.0) * speed)
    }
}

pub fn run(world: &mut World, controls: &Controls) {
    let has_gravity = world.scene.settings.gravity != Vec2::ZERO;
    let (clock, idle) = (world.clock, PlayerInput::default());
    let mut firing = Vec::new();
    let mut players = world.kept(
        <(
            &Identity,
            &mut PlayerComponent,
            &mut VelocityComponent,
            TryRead<PhysicsComponent>,
            Option<&mut MissileComponent>,
        )>::query,
    );
    for (identity, player, velocity, physics, missile) in players.iter_mut(&mut world.ecs) {
        let input = controls.of_seat(player.seat).unwrap_or(&idle);
        let falls = has_gravity && physics.is_some_and(|physics| physics.responds_to_gravity);
        *velocity = steer(*velocity, player.speed, input, falls);
        missile.into_iter().for_each(|missile| missile.follow(*velocity));
        if let Some(weapon) = &player.weapon
            && input.holds("fire")
            && clock.tick >= player.ready_on
            && !identity.doomed
        {
            firing.push((identity.id, weapon.clone()));
            player.ready_on = clock.after(player.cooldown);
        }
    }
    firing.sort_unstable();
    for (id, weapon) in firing {
        fire(world, id, &weapon);
    }
    world.commit_shots();
}

fn fire(world: &mut World, id: EntityId, weapon: &str) -> Option<()> {
    let mut shot = world.shot_from(id, world.prefabs.index_of(weapon)?, Origin::default())?;
    shot.point(trig::direction(world.get::<TransformComponent>(id)?.rotation));
    let formation = Formation { radius: MUZZLE_DISTANCE, ..Formation::SINGLE };
    world.fire_from_muzzle(id, &shot, &formation, Way::Weapon);
    Some(())
}
