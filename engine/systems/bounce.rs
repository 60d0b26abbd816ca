//! What has a `bounce` is reflected at the edges of the screen.

use legion::{IntoQuery, component};

use crate::components::{BounceComponent, MissileComponent, TransformComponent, VelocityComponent};
use crate::math::{Aabb, Vec2};
use crate::world::{Frozen, World};

type Bouncer<'a> = (
    &'a mut BounceComponent,
    &'a mut TransformComponent,
    &'a mut VelocityComponent,
    Option<&'a mut MissileComponent>,
);

pub fn run(world: &mut World) {
    let view = world.view();
    let scrolled = view.min - world.camera().previous;
    let mut bouncers = world.query(|| Bouncer::query().filter(!component::<Frozen>()));
    bouncers.for_each_mut(world.ecs_mut(), |(bounce, transform, velocity, missile)| {
        let field = view.grown(Vec2::splat(-bounce.margin));
        let (from, mut to) = (transform.previous + scrolled, transform.position());
        if bounce.times == 0 || field.meets(&Aabb::spanning(to, to)) {
            return;
        }
        let mut mirror = Vec2::ONE;
        let edges = [[bounce.left, bounce.right], [bounce.top, bounce.bottom]];
        for (axis, [has_low, has_high]) in edges.into_iter().enumerate() {
            let (low, high, speed) = (field.min[axis], field.max[axis], velocity.vector()[axis]);
            // Only crossing counts, so what is fired from off the screen comes in or stays out.
            let edge = if has_low && speed < 0.0 && to[axis] < low && low <= from[axis] {
                low
            } else if has_high && speed > 0.0 && to[axis] > high && high >= from[axis] {
                high
            } else {
                continue;
            };
            to[axis] = (2.0 * edge - to[axis]).min(high).max(low);
            mirror[axis] = -1.0;
        }
        if mirror != Vec2::ONE {
            bounce.times -= 1;
            transform.move_to(to);
            *velocity = VelocityComponent::of(velocity.vector() * mirror);
            missile.into_iter().for_each(|missile| missile.point(missile.direction() * mirror));
        }
    });
}
