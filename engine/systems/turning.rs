//! Finds how each capsule has turned on this tick, whatever turned it, and turns straight lasers
//! with their parents.

use legion::IntoQuery;

use crate::components::{
    HitboxComponent, LONGEST_STEP, LaserComponent, MissileComponent, ParentComponent,
    TransformComponent, VelocityComponent,
};
use crate::math::{Vec2, is_jump_in_angle, trig};
use crate::world::{Flight, Turning, World};

pub fn run(world: &mut World) {
    turn_with_parents(world);
    let mut capsules = world.query(
        <(
            &mut Turning,
            &HitboxComponent,
            &TransformComponent,
            Option<&MissileComponent>,
            Option<&Flight>,
        )>::query,
    );
    capsules.for_each_mut(world.ecs_mut(), |(turning, _, transform, missile, flight)| {
        let facing =
            missile.map_or_else(|| trig::direction(transform.rotation), |it| it.direction());
        let from = match turning.last.replace((facing, transform.position())) {
            Some((from, at)) => {
                ((transform.previous - at).abs().max_element() <= LONGEST_STEP).then_some(from)
            }
            // A new missile has made its first turn already.
            None => flight.map(|it| Vec2::new(it.turn.x, -it.turn.y).rotate(facing)),
        };
        turning.from = from.filter(|from| *from != facing && !is_jump_in_angle(*from, facing));
    });
}

/// A laser that something else has turned on this tick is left to that.
fn turn_with_parents(world: &mut World) {
    let mut lasers = world.query(
        <(
            &mut Turning,
            &LaserComponent,
            &ParentComponent,
            &TransformComponent,
            &mut MissileComponent,
            &mut VelocityComponent,
        )>::query,
    );
    lasers.for_each_mut(world.ecs_mut(), |(turning, _, link, transform, missile, velocity)| {
        let rotation = (link.rotate && link.id != 0).then_some(transform.rotation);
        if let Some((before, now)) =
            std::mem::replace(&mut turning.followed, rotation).zip(rotation)
            && before != now
            && missile.turn_rate == 0.0
            && turning.last.is_none_or(|(facing, _)| facing == missile.direction())
        {
            let turn = trig::direction(f64::from(now) - f64::from(before));
            missile.point(turn.rotate(missile.direction()).normalize());
            *velocity = missile.velocity();
        }
    });
}
