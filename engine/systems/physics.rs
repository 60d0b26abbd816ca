//! Gravity, the terminal clamp, drag and the speed limit, in that order.

use legion::{IntoQuery, component};

use crate::components::{MissileComponent, PhysicsComponent, VelocityComponent};
use crate::math::{Vec2, length_and_direction};
use crate::scene::Settings;
use crate::world::{Frozen, World};

/// Under drag, an axis slower than this stops.
const STOPPING_SPEED: f32 = 0.1;
/// `drag` is the share kept per tick at this rate.
const DRAG_RATE: f32 = 60.0;

pub fn run(world: &mut World) {
    let scene = world.scene().clone();
    let mut bodies = world.query(|| {
        <(&PhysicsComponent, &mut VelocityComponent, Option<&mut MissileComponent>)>::query()
            .filter(!component::<Frozen>())
    });
    bodies.for_each_mut(world.ecs_mut(), |(physics, velocity, missile)| {
        let changed = accelerate(*velocity, physics, &scene.settings);
        if changed != *velocity {
            *velocity = changed;
            missile.into_iter().for_each(|missile| missile.follow(changed));
        }
    });
}

pub fn accelerate(
    velocity: VelocityComponent,
    physics: &PhysicsComponent,
    settings: &Settings,
) -> VelocityComponent {
    let rate = settings.tick_rate as f32;
    let mut vector = velocity.vector();
    if physics.responds_to_gravity {
        let terminal = settings.terminal_velocity.unwrap_or(Vec2::MAX);
        vector = (vector + settings.gravity / rate).clamp(-terminal, terminal);
    }
    if physics.drag < 1.0 {
        vector *= libm::powf(physics.drag, DRAG_RATE / rate);
        vector = vector.map(|axis| if axis.abs() < STOPPING_SPEED { 0.0 } else { axis });
    }
    if let Some(most) = physics.max_speed
        && let Some((speed, direction)) = length_and_direction(vector)
        && speed > most
    {
        vector = direction * most;
    }
    VelocityComponent::of(vector)
}
