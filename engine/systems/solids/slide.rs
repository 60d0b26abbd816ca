//! A body's way through one tick, from face to face.

use super::mover::Mover;
use super::slopes::{Course, halt};
use super::stop::Stop;
use super::{Solid, Solids};
use crate::components::{Crusher, EntityId, PhysicsComponent, Side};
use crate::math::Vec2;

const MAX_SLIDES: usize = 8;
/// Past this many, a crusher's faces use up slides as any others do.
pub const MAX_CRUSHERS: usize = 256;

/// By `Side`, the solid that last stopped a body there.
type Faces = [Option<usize>; 4];

impl Solids {
    /// Takes a body to where this tick ends, and gives what is left of its velocity.
    pub(super) fn slide(
        &mut self,
        id: EntityId,
        body: &mut Mover,
        physics: &mut PhysicsComponent,
        mut velocity: Vec2,
    ) -> Vec2 {
        let rebound = physics.rebound;
        let mut faces = self.yield_to_crushers(body, &physics.crushers);
        for Crusher { solid, side } in physics.crushers.clone() {
            halt(&mut velocity, side, rebound);
            self.press(id, physics, side, solid);
        }
        let mut course = Course {
            wanted: body.travel,
            down: self.down_for(physics),
            last: None,
            is_slanted: false,
        };
        let (mut time, mut slides) = (0.0, 0);
        while slides < MAX_SLIDES + physics.crushers.len().min(MAX_CRUSHERS) {
            let Some(stop) = self.first_stop(id, body, time, &physics.crushers) else {
                body.centre += body.travel * (1.0 - time);
                break;
            };
            body.centre += body.travel * (stop.time - time);
            (time, slides) = (stop.time, slides + 1);
            course.is_slanted |= stop.is_slanted();
            if course.is_slanted {
                self.glance((id, physics), body, &mut velocity, stop, &course);
            } else {
                self.meet(body, stop, faces[stop.side.opposite() as usize], &mut physics.crushers);
                faces[stop.side as usize] = Some(stop.solid);
                halt(&mut velocity, stop.side, rebound);
                self.press(id, physics, stop.side, self.solids[stop.solid].id);
            }
            course.last = Some(stop);
        }
        // The gap, and not the overlap, since a fast crusher can be all the way through by now.
        physics.crushers.retain(|crusher| {
            let (solid, least) = (self.find(crusher.solid), body.skin() / 2.0);
            let crossing = solid.and_then(|solid| solid.crossing(body, crusher.side, 1.0, least));
            crossing.is_some_and(|crossing| crossing.gap < -least)
        });
        for crusher in physics.crushers.clone() {
            self.crush(id, physics, crusher);
        }
        velocity
    }

    /// Sends a body back out of the solids that are inside it, as far as the others will let it go.
    /// One that has come past its middle only holds it.
    fn yield_to_crushers(&self, body: &mut Mover, crushers: &[Crusher]) -> Faces {
        let mut faces = Faces::default();
        for &Crusher { solid, side } in crushers {
            let Some(index) = self.index_of(solid) else { continue };
            let (solid, axis, sign) =
                (self.solids[index].mover.after(1.0), side.axis(), side.sign());
            let is_past = (solid.centre[axis] - body.centre[axis]) * sign < 0.0;
            let room = match self.solids[index].polygon {
                None if is_past => 0.0,
                None => body.gap(side, &solid),
                Some(_) => (self.solids[index].crossing(body, side, 1.0, 0.0))
                    .map_or(0.0, |it| if it.gap + it.through < 0.0 { 0.0 } else { it.gap }),
            };
            body.travel[axis] = (body.travel[axis] * sign).min(room) * sign;
            faces[side as usize] = Some(index);
        }
        for (axis, pair) in faces.chunks(2).enumerate() {
            if pair.iter().all(Option::is_some) {
                body.travel[axis] = 0.0;
            }
        }
        faces
    }

    /// A body goes with the face that it meets. If a solid `behind` it closes on that face, it goes
    /// as little as either does, and the other comes into it.
    fn meet(
        &self,
        body: &mut Mover,
        stop: Stop,
        behind: Option<usize>,
        crushers: &mut Vec<Crusher>,
    ) {
        let (Stop { time, side, .. }, ahead) = (stop, &self.solids[stop.solid]);
        let (axis, sign, back) = (side.axis(), side.sign(), side.opposite());
        let pace_of = |solid: &Solid| solid.mover.travel[axis] * sign;
        let closes = |behind: &&Solid| {
            let (solid, skin) = (behind.mover.after(time), body.skin());
            pace_of(behind) > pace_of(ahead)
                && body.gap(back, &solid) <= skin
                && body.overlap(&solid)[1 - axis] > skin
        };
        let mut pace = pace_of(ahead);
        if let Some(behind) = behind.map(|index| &self.solids[index]).filter(closes) {
            pace = pace.max(0.0).min(pace_of(behind));
            let crusher = Crusher { solid: behind.id, side: back };
            if pace < pace_of(behind) && !crushers.contains(&crusher) {
                crushers.push(crusher);
            }
        }
        if pace > pace_of(ahead) {
            crushers.push(Crusher { solid: ahead.id, side });
        } else {
            let face = ahead.mover.after(time).centre[axis] - sign * ahead.mover.half[axis];
            body.centre[axis] = face - sign * body.half[axis];
        }
        body.travel[axis] = pace * sign;
    }

    /// `body` is where it stands once `now` of the tick has passed.
    fn first_stop(&self, id: EntityId, body: &Mover, now: f64, inside: &[Crusher]) -> Option<Stop> {
        let mut first: Option<Stop> = None;
        self.near(&body.swept(), |index| {
            let solid = self.solids[index].id;
            if solid != id
                && let Some(stop) = self.stop_at(index, body, now)
                && inside.iter().all(|crusher| crusher.solid != solid)
            {
                first = Some(first.map_or(stop, |first| first.first(stop)));
            }
        });
        first
    }

    pub(super) fn stop_at(&self, index: usize, body: &Mover, now: f64) -> Option<Stop> {
        let Solid { mover: solid, polygon, one_way, unsettled, .. } = &self.solids[index];
        if let Some(polygon) = polygon {
            return self.stop_at_polygon((index, polygon), body, now);
        }
        let skin = body.skin();
        let start = body.centre - solid.after(now).centre;
        let (travel, reach) = (body.travel - solid.travel, body.half + solid.half);
        // Landing comes first, so that a body that meets a ledge's very corner gets onto it.
        [1, 0].into_iter().find_map(|axis| {
            let (side, across) = (Side::toward(axis, travel[axis]), 1 - axis);
            let gap = -start[axis] * side.sign() - reach[axis];
            if travel[axis] == 0.0 || gap < -skin || *one_way && side != Side::Bottom {
                return None;
            }
            let wait = if gap <= skin { 0.0 } else { gap / travel[axis].abs() };
            let overlap_after =
                |wait: f64| reach[across] - (start[across] + travel[across] * wait).abs();
            let at_corner = overlap_after(wait) <= skin;
            let closing = travel[across] * (start[across] + travel[across] * wait) < 0.0;
            let meets = !at_corner || closing && overlap_after(wait) >= -skin;
            let push = travel[axis].abs() * (1.0 - now) - gap;
            let gives_way = || *unsettled && side == Side::Top && self.can_rise(index, push);
            let at_corner = overlap_after(wait) <= self.corner_margin(skin);
            let stop =
                self.stop(index, now + wait, (side.normal(), gap), at_corner, (travel, skin));
            let brushes = || at_corner && self.brushes(start, travel, reach, skin);
            (meets && push > 0.0 && !gives_way() && !brushes()).then_some(stop)
        })
    }
}
