//! A player of sorts, who looks at the world and answers with ordinary input.

mod fly;
mod walk;

use legion::IntoQuery;

use crate::components::{
    HitboxComponent, Identity, Outcome, PhysicsComponent, PlayerComponent, TransformComponent,
    VelocityComponent,
};
use crate::input::PlayerInput;
use crate::math::{Shape, Vec2, trig};
use crate::world::World;

/// It keeps nothing from tick to tick, so that it plays the same after a rewind.
pub struct Autopilot;

struct Ship {
    /// The centre of its hitbox.
    position: Vec2,
    velocity: Vec2,
    facing: Vec2,
    speed: f32,
    shape: Shape,
}

impl Autopilot {
    /// The input for a seat's next tick.
    pub fn input(world: &World, seat: u8) -> PlayerInput {
        let tick = world.clock().tick;
        // Tapping gets past titles and defeats, and letting go of the trigger looses charged shots.
        let mut input = PlayerInput::default();
        if tick % 30 == 1 && world.game().outcome != Outcome::Victory {
            input = input.holding("start");
        }
        if tick % 90 < 88 {
            input = input.holding("fire");
        }
        let mut players = world.query(
            <(
                &Identity,
                &PlayerComponent,
                &TransformComponent,
                &VelocityComponent,
                Option<&HitboxComponent>,
                Option<&PhysicsComponent>,
            )>::query,
        );
        let seated = players.iter(world.ecs()).filter(|(_, player, ..)| player.seat == seat);
        let Some((_, player, transform, velocity, hitbox, physics)) =
            seated.min_by_key(|(identity, ..)| identity.id)
        else {
            return input;
        };
        let facing = trig::direction(transform.rotation);
        let (shape, offset) = hitbox.map(|hitbox| hitbox.shape(|| facing)).unwrap_or_default();
        let (position, velocity) = (transform.position() + offset, velocity.vector());
        let ship = Ship { position, velocity, facing, speed: player.speed, shape };
        match physics {
            Some(physics)
                if physics.responds_to_gravity && world.scene().settings.gravity != Vec2::ZERO =>
            {
                walk::walk(world, &ship, physics.on_floor, input)
            }
            _ => fly::fly(world, &ship, input),
        }
    }
}
