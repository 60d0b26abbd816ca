//! Solids also stop a body that is moved by something other than its velocity: by the world's edge,
//! by the screen's, or out to a muzzle.

use legion::IntoQuery;

use super::mover::Mover;
use super::solid::Crossing;
use super::{Body, Solids, is_body};
use crate::components::{
    Crusher, EntityId, HitboxComponent, PhysicsComponent, Placement, Side, TransformComponent,
};
use crate::math::{DVec2, Shape, Vec2, first_contact_of};
use crate::world::World;

/// A solid that is straight ahead of one of a body's sides.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub gap: f64,
    pub solid: EntityId,
    pub normal: DVec2,
}

impl Solids {
    /// Takes a body toward a place after solids have moved, and gives what stopped it short.
    pub fn shift(
        &mut self,
        id: EntityId,
        (hitbox, physics): (&HitboxComponent, &mut PhysicsComponent),
        transform: &mut TransformComponent,
        place: Vec2,
    ) -> Option<Crusher> {
        let mut stops = [None; 2];
        // Across once more at the end, since going up or down may have cleared the way.
        for axis in [0, 1, 0] {
            let (body, mut at) =
                (Mover::resting(Placement::of(transform, hitbox)), transform.position());
            let distance = f64::from(place[axis]) - f64::from(at[axis]);
            let (side, length) = (Side::toward(axis, distance), distance.abs() - body.skin() / 2.0);
            let crusher = physics.crushers.iter().find(|crusher| crusher.side == side);
            let stop = match crusher {
                _ if length <= 0.0 || self.is_overloaded() => None,
                Some(crusher) => {
                    Some(Obstacle { gap: 0.0, solid: crusher.solid, normal: side.normal() })
                }
                None => self.first_in_the_way(id, &body, side, length, 1.0),
            };
            let start = f64::from(at[axis]);
            at[axis] = stop.map_or(place[axis], |stop| (start + stop.gap * side.sign()) as f32);
            transform.move_to(at);
            stops[axis] = stop.map(|stop| (Crusher { solid: stop.solid, side }, stop.normal));
        }
        for (stop, normal) in stops.into_iter().flatten() {
            self.press_at(id, physics, stop.side, stop.solid, normal);
        }
        stops[0].or(stops[1]).map(|(stop, _)| stop)
    }

    /// As much of a step as takes an entity that is no body into no solid, after solids have moved.
    pub fn clear_part(
        &self,
        id: EntityId,
        transform: &TransformComponent,
        hitbox: Option<&HitboxComponent>,
        step: Vec2,
    ) -> Vec2 {
        let point =
            Placement { position: transform.position(), offset: Vec2::ZERO, half: Vec2::ZERO };
        let mut mover = Mover::resting(hitbox.map_or(point, |it| Placement::of(transform, it)));
        // A point would slip into the seam between two solids.
        mover.half = mover.half.max(DVec2::splat(mover.skin() * 4.0));
        let mut clear = step.as_dvec2();
        for axis in (0..2).filter(|_| !self.is_overloaded()) {
            let side = Side::toward(axis, clear[axis]);
            if let Some(stop) = self.first_in_the_way(id, &mover, side, clear[axis].abs(), 1.0) {
                clear[axis] = stop.gap * side.sign();
            }
            mover.centre[axis] += clear[axis];
        }
        clear.as_vec2()
    }

    /// Like `shift`, for an edge that does not give way.
    pub fn force(
        &mut self,
        id: EntityId,
        (hitbox, physics): (&HitboxComponent, &mut PhysicsComponent),
        transform: &mut TransformComponent,
        place: Vec2,
    ) {
        if let Some(crusher) = self.shift(id, (hitbox, physics), transform, place) {
            self.crush(id, physics, crusher);
        }
    }

    /// The first solid within `length` of a body's side. They all stand where they are
    /// once `time` of the tick has passed.
    pub(super) fn first_in_the_way(
        &self,
        id: EntityId,
        body: &Mover,
        side: Side,
        length: f64,
        time: f64,
    ) -> Option<Obstacle> {
        let (axis, skin, mut first) = (side.axis(), body.skin(), None::<Obstacle>);
        let way = Mover { travel: DVec2::AXES[axis] * side.sign() * length, ..*body };
        self.near(&way.swept(), |index| {
            let solid = &self.solids[index];
            if let Some(Crossing { gap, normal, .. }) = solid.crossing(body, side, time, skin)
                && (-skin..length).contains(&gap)
                && solid.blocks(normal)
                && solid.id != id
                && first.is_none_or(|first| (gap, solid.id) < (first.gap, first.solid))
            {
                first = Some(Obstacle { gap, solid: solid.id, normal });
            }
        });
        first
    }

    /// A missile that rebounds starts at the first solid on the way to its muzzle.
    pub(super) fn stop_short_of_muzzles(&self, world: &mut World) {
        if self.solids.is_empty() {
            return;
        }
        let (muzzles, mut bodies) = (world.muzzles().to_vec(), world.query(<Body>::query));
        for (muzzle, id) in muzzles.iter().flat_map(|it| it.ids.clone().map(move |id| (it, id))) {
            if world.get::<PhysicsComponent>(id).is_some()
                && let Some(entity) = world.entity(id).filter(|_| muzzle.has_way_to(world, id))
                && let Ok((_, hitbox, physics, transform, _, missile)) =
                    bodies.get_mut(world.ecs_mut(), entity)
                && is_body(physics, missile.as_deref())
            {
                let start =
                    Placement { position: muzzle.firer_at, ..Placement::of(transform, hitbox) };
                let way = transform.previous - muzzle.firer_at;
                let body = Mover { travel: way.as_dvec2(), ..Mover::resting(start) };
                if let Some(share) = self.clear_share(&body, [id, muzzle.firer]) {
                    let back = way * (share as f32 - 1.0);
                    transform.previous += back;
                    transform.move_to(transform.position() + back);
                }
            }
        }
    }

    /// How much of a way out to a muzzle is clear, if not all. What the missile starts in stops it
    /// only if its centre would go in too, and nothing stops one that is fired from inside a solid.
    fn clear_share(&self, body: &Mover, ignored: [EntityId; 2]) -> Option<f64> {
        let (mut first, mut is_inside) = (None::<f64>, false);
        self.near(&body.swept(), |index| {
            let solid = &self.solids[index];
            let below =
                solid.polygon.as_ref().and_then(|_| solid.crossing(body, Side::Bottom, 0.0, 0.0));
            let gap = below.map_or(body.gap(Side::Bottom, &solid.mover), |below| below.gap);
            let is_above = gap >= -body.skin();
            if ignored.contains(&solid.id) || solid.one_way && !is_above {
                return;
            }
            let meets = |half: DVec2| {
                let [own, other] =
                    [half, solid.mover.half].map(|it| Shape::rectangle(it.as_vec2() * 2.0));
                first_contact_of(
                    (&own, None),
                    (&other, solid.polygon.as_ref()),
                    body.centre - solid.mover.centre,
                    body.travel,
                )
            };
            let by_centre = meets(DVec2::ZERO);
            is_inside |= by_centre == Some(0.0);
            let share = meets(body.half).filter(|share| *share > 0.0 || by_centre.is_some());
            first = first.into_iter().chain(share).reduce(f64::min);
        });
        first.filter(|_| !is_inside)
    }
}
