//! What happens at the edges of the world and of the screen: bouncing, confining and culling.

use legion::{IntoQuery, component};

use super::solids::{Solids, is_body};
use crate::components::{
    ConfineComponent, CullComponent, HitboxComponent, Identity, LaserComponent, MissileComponent,
    PhysicsComponent, TransformComponent, VelocityComponent,
};
use crate::math::{Aabb, Vec2};
use crate::world::{Frozen, World};

/// Reflects only what is heading out, so that a body outside comes in and never jitters.
pub fn bounce(world: &mut World, solids: &mut Solids) {
    let bounds = world.scene().bounds();
    let mut bodies = world.query(|| {
        <(
            &Identity,
            &mut PhysicsComponent,
            &mut TransformComponent,
            &mut VelocityComponent,
            Option<&HitboxComponent>,
            Option<&mut MissileComponent>,
        )>::query()
        .filter(!component::<Frozen>())
    });
    bodies.for_each_mut(
        world.ecs_mut(),
        |(identity, physics, transform, velocity, hitbox, missile)| {
            if !physics.bounce {
                return;
            }
            let (shape, offset) =
                hitbox.map(|hitbox| hitbox.shape(|| Vec2::ZERO)).unwrap_or_default();
            let (mut position, mut vector) = (transform.position(), velocity.vector());
            for axis in 0..2 {
                let fits = shape.extent()[axis] * 2.0 < bounds.size()[axis];
                let (extent, offset) =
                    if fits { (shape.extent()[axis], offset[axis]) } else { (0.0, 0.0) };
                let (low, high) =
                    (bounds.min[axis] + extent - offset, bounds.max[axis] - extent - offset);
                let edge = if vector[axis] < 0.0 { low } else { high };
                if (position[axis] - edge) * vector[axis].signum() > 0.0 && vector[axis] != 0.0 {
                    let was_inside =
                        (transform.previous[axis] - edge) * vector[axis].signum() <= 0.0;
                    if was_inside {
                        position[axis] = (2.0 * edge - position[axis]).min(high).max(low);
                    }
                    vector[axis] = -vector[axis];
                }
            }
            if vector != velocity.vector() {
                if let Some(hitbox) = hitbox.filter(|_| is_body(physics, missile.as_deref())) {
                    solids.shift(identity.id, (hitbox, physics), transform, position);
                } else {
                    transform.move_to(position);
                }
                *velocity = VelocityComponent::of(vector);
                missile.into_iter().for_each(|missile| missile.follow(*velocity));
            }
        },
    );
}

pub fn confine(world: &mut World, solids: &mut Solids) {
    let view = world.view();
    let mut confined = world.query(
        <(
            &Identity,
            &ConfineComponent,
            &mut TransformComponent,
            Option<&HitboxComponent>,
            Option<&mut PhysicsComponent>,
            Option<&MissileComponent>,
        )>::query,
    );
    confined.for_each_mut(
        world.ecs_mut(),
        |(identity, confine, transform, hitbox, physics, missile)| {
            let allowed = view.grown(Vec2::splat(-confine.margin));
            let place = transform.position().min(allowed.max).max(allowed.min);
            match hitbox.zip(physics).filter(|(_, physics)| is_body(physics, missile)) {
                Some(body) if place != transform.position() => {
                    solids.force(identity.id, body, transform, place)
                }
                _ => transform.move_to(place),
            }
        },
    );
}

pub fn cull(world: &mut World) {
    let view = world.view();
    let mut gone = Vec::new();
    let mut query = world.query(
        <(
            &Identity,
            &mut CullComponent,
            &TransformComponent,
            Option<&HitboxComponent>,
            Option<&LaserComponent>,
        )>::query,
    );
    query.for_each_mut(world.ecs_mut(), |(identity, cull, transform, hitbox, laser)| {
        let position = transform.position();
        if !cull.entered {
            // A wall can cross the screen without its centre ever being on it.
            let reach = hitbox.map_or(0.0, HitboxComponent::reach).min(cull.margin);
            cull.entered = view.grown(Vec2::splat(reach)).meets(&transform.path());
        }
        let kept = view.grown(Vec2::splat(cull.margin));
        let is_kept = |point: &Vec2| kept.meets(&Aabb::spanning(*point, *point));
        if cull.entered
            && !is_kept(&position)
            && !laser.is_some_and(|laser| laser.path.iter().any(is_kept))
        {
            gone.push(identity.id);
        }
    });
    gone.into_iter().for_each(|id| world.despawn(id));
}
