//! Solids also stop a body that is moved by something other than its velocity: by the world's edge,
//! by the screen's, or out to a muzzle.

use legion::IntoQuery;

use super::mover::Mover;
use super::{Body, Solids, is_body};
use crate::components::{
    Crusher, EntityId, HitboxComponent, PhysicsComponent, Placement, Side, TransformComponent,
};
use crate::math::{DVec2, Shape, Vec2, first_contact};
use crate::world::World;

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
                Some(crusher) => Some((0.0, crusher.solid)),
                None => self.first_in_the_way(id, &body, side, length, 1.0),
            };
            let start = f64::from(at[axis]);
            at[axis] = stop.map_or(place[axis], |(gap, _)| (start + gap * side.sign()) as f32);
            transform.move_to(at);
            stops[axis] = stop.map(|(_, solid)| Crusher { solid, side });
        }
        for stop in stops.into_iter().flatten() {
            self.press(id, physics, stop.side, stop.solid);
        }
        stops[0].or(stops[1])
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

    /// The gap to the first solid within `length` of a body's side, and that solid. They all stand
    /// where they are once `time` of the tick has passed.
    pub(super) fn first_in_the_way(
        &self,
        id: EntityId,
        body: &Mover,
        side: Side,
        length: f64,
        time: f64,
    ) -> Option<(f64, EntityId)> {
        let (axis, skin, mut first) = (side.axis(), body.skin(), None);
        let way = Mover { travel: DVec2::AXES[axis] * side.sign() * length, ..*body };
        self.grid.for_each(&way.swept(), &self.pairs_tested, |index| {
            let solid = &self.solids[index];
            let mover = solid.mover.after(time);
            let stop = (body.gap(side, &mover), solid.id);
            if (-skin..length).contains(&stop.0)
                && body.overlap(&mover)[1 - axis] > skin
                && (!solid.one_way || side == Side::Bottom)
                && solid.id != id
                && first.is_none_or(|first| stop < first)
            {
                first = Some(stop);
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
        self.grid.for_each(&body.swept(), &self.pairs_tested, |index| {
            let solid = &self.solids[index];
            let is_above = body.gap(Side::Bottom, &solid.mover) >= -body.skin();
            if ignored.contains(&solid.id) || solid.one_way && !is_above {
                return;
            }
            let meets = |half: DVec2| {
                let [own, other] =
                    [half, solid.mover.half].map(|it| Shape::rectangle(it.as_vec2() * 2.0));
                first_contact(&own, &other, body.centre - solid.mover.centre, body.travel)
            };
            let by_centre = meets(DVec2::ZERO);
            is_inside |= by_centre == Some(0.0);
            let share = meets(body.half).filter(|share| *share > 0.0 || by_centre.is_some());
            first = first.into_iter().chain(share).reduce(f64::min);
        });
        first.filter(|_| !is_inside)
    }
}
