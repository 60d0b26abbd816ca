//! Input moves players and fires their weapons.

use legion::{IntoQuery, component};

use crate::components::{
    EntityId, Identity, MissileComponent, PhysicsComponent, PlayerComponent, TransformComponent,
    VelocityComponent,
};
use crate::input::PlayerInput;
use crate::math::{Vec2, trig};
use crate::world::{Formation, Frozen, Origin, Way, World};

/// How far ahead of a player its shots appear.
const MUZZLE_DISTANCE: f32 = 30.0;

/// Sets the velocity of each player for whose seat `input_of` has input.
pub fn steer<'a>(world: &mut World, input_of: impl Fn(u8) -> Option<&'a PlayerInput>) {
    let has_gravity = world.scene().settings.gravity != Vec2::ZERO;
    let mut players = world.query(|| {
        <(
            &PlayerComponent,
            &mut VelocityComponent,
            Option<&PhysicsComponent>,
            Option<&mut MissileComponent>,
        )>::query()
        .filter(!component::<Frozen>())
    });
    players.for_each_mut(world.ecs_mut(), |(player, velocity, physics, missile)| {
        let Some(axes) = input_of(player.seat).filter(|_| player.moves).map(PlayerInput::axes)
        else {
            return;
        };
        if has_gravity && physics.is_some_and(|physics| physics.responds_to_gravity) {
            velocity.vx = axes.x * player.speed;
        } else {
            *velocity = VelocityComponent::of(axes.clamp_length_max(1.0) * player.speed);
        }
        missile.into_iter().for_each(|missile| missile.follow(*velocity));
    });
}

pub fn fire_weapons<'a>(world: &mut World, input_of: impl Fn(u8) -> Option<&'a PlayerInput>) {
    let (clock, mut firing) = (world.clock(), Vec::new());
    let mut players =
        world.query(|| <(&Identity, &mut PlayerComponent)>::query().filter(!component::<Frozen>()));
    players.for_each_mut(world.ecs_mut(), |(identity, player)| {
        if let Some(weapon) = &player.weapon
            && input_of(player.seat).is_some_and(|input| input.holds("fire"))
            && clock.world_tick >= player.ready_on
            && !identity.doomed
        {
            firing.push((identity.id, weapon.clone()));
            player.ready_on = clock.world_after(player.cooldown);
        }
    });
    firing.sort_unstable();
    for (id, weapon) in firing {
        fire(world, id, &weapon);
    }
    world.commit_shots();
}

fn fire(world: &mut World, id: EntityId, weapon: &str) -> Option<()> {
    let mut shot = world.shot_from(id, world.prefabs().index_of(weapon)?, Origin::default())?;
    shot.point(trig::direction(world.get::<TransformComponent>(id)?.rotation));
    let formation = Formation { radius: MUZZLE_DISTANCE, ..Formation::SINGLE };
    world.fire_from_muzzle(id, &shot, &formation, Way::Weapon);
    Some(())
}
