//! `position += velocity × dt`.

use legion::IntoQuery;

use crate::components::{TransformComponent, VelocityComponent};
use crate::world::World;

pub fn run(world: &mut World) {
    let dt = world.clock.dt();
    for chunk in
        <(&mut TransformComponent, &VelocityComponent)>::query().iter_chunks_mut(&mut world.ecs)
    {
        let (transforms, velocities) = chunk.into_components();
        for (transform, velocity) in transforms.iter_mut().zip(velocities) {
            advance(transform, *velocity, dt);
        }
    }
}

#[inline]
pub fn advance(transform: &mut TransformComponent, velocity: VelocityComponent, dt: f32) {
    transform.previous = transform.position();
    transform.move_to(transform.previous + velocity.vector() * dt);
}
