//! `position += velocity × dt`.

use legion::{IntoQuery, component};

use super::blocks::{BLOCK, in_blocks};
use crate::components::{TransformComponent, VelocityComponent};
use crate::world::{Frozen, World};

pub fn run(world: &mut World) {
    let dt = world.clock().dt();
    for chunk in world
        .query(|| {
            <(&mut TransformComponent, &VelocityComponent)>::query().filter(!component::<Frozen>())
        })
        .iter_chunks_mut(world.ecs_mut())
    {
        let (transforms, velocities) = chunk.into_components();
        let move_block = |first: usize, block: &mut [TransformComponent]| {
            for (transform, velocity) in block.iter_mut().zip(&velocities[first..]) {
                advance(transform, *velocity, dt);
            }
        };
        in_blocks(transforms.chunks_mut(BLOCK), move_block, drop);
    }
}

#[inline]
pub fn advance(transform: &mut TransformComponent, velocity: VelocityComponent, dt: f32) {
    transform.previous = transform.position();
    transform.move_to(transform.previous + velocity.vector() * dt);
}
