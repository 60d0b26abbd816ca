//! `position += velocity × dt`, for all but the missiles that have moved as they flew.

use legion::storage::EntityLayout;
use legion::{IntoQuery, component};

use super::blocks::{BLOCK, in_blocks};
use crate::components::{
    BounceComponent, ConfineComponent, LaserComponent, ParentComponent, PhysicsComponent,
    PlayerComponent, SeparationComponent, SolidComponent, TransformComponent, VelocityComponent,
};
use crate::world::{Flight, Frozen, World};

/// Whether these are missiles that are moved as they fly. No later system of the tick may steer or
/// move one of those, so a component that has it do either belongs in this list.
pub fn flies_freely(layout: &EntityLayout) -> bool {
    layout.has_component::<Flight>()
        && !(layout.has_component::<PhysicsComponent>()
            || layout.has_component::<PlayerComponent>()
            || layout.has_component::<ParentComponent>()
            || layout.has_component::<LaserComponent>()
            || layout.has_component::<BounceComponent>()
            || layout.has_component::<ConfineComponent>()
            || layout.has_component::<SeparationComponent>()
            || layout.has_component::<SolidComponent>()
            || layout.has_component::<Frozen>())
}

pub fn run(world: &mut World) {
    let dt = world.clock().dt();
    for chunk in world
        .query(|| {
            <(&mut TransformComponent, &VelocityComponent)>::query().filter(!component::<Frozen>())
        })
        .iter_chunks_mut(world.ecs_mut())
    {
        if chunk.archetype().entities().is_empty() || flies_freely(chunk.archetype().layout()) {
            continue;
        }
        let (transforms, velocities) = chunk.into_components();
        let move_block = |first: usize, block: &mut [TransformComponent]| {
            for (transform, velocity) in block.iter_mut().zip(&velocities[first..]) {
                advance(transform, *velocity, dt);
            }
        };
        in_blocks(transforms.chunks_mut(BLOCK), move_block, drop);
    }
}

#[inline(always)]
pub fn advance(transform: &mut TransformComponent, velocity: VelocityComponent, dt: f32) {
    transform.previous = transform.position();
    transform.move_to(transform.previous + velocity.vector() * dt);
}
