//! Bodies among polygons.
//!
//! Walking changes where a body goes and never its velocity: it keeps its pace across the slope, and
//! is put back on the ground at the end of the tick. So nothing launches it at a crest, and nothing
//! draws it downhill while it stands.

use super::Solids;
use super::mover::Mover;
use super::shift::Obstacle;
use super::solid::FLOOR_COSINE;
use super::stop::Stop;
use crate::components::{Crusher, EntityId, PhysicsComponent, Side};
use crate::math::{DVec2, Polygon, Shape, Vec2, first_contact};

/// The most that a floor rises for each unit across.
const STEEPEST: f64 = 1.21;
/// A body that comes at a face by less than this share of its travel is going along it.
const ALONG: f64 = 1e-9;
/// Two faces that would squeeze a body out at over this many times their own pace crush it.
const FASTEST_SQUEEZE: f64 = 3.0;
/// A landing with less than this many ticks of gravity behind it is too soft to bounce aside.
const SOFT_LANDING: f32 = 3.0;

/// What a face is to a body.
#[derive(Clone, Copy, PartialEq)]
enum Face {
    /// It keeps its pace across, and goes up or down.
    Floor(Side),
    /// Too steep to climb: it keeps its fall, and goes aside.
    Wall(Side),
    /// It keeps the part of its travel that is along the face.
    Smooth(Side),
}

impl Face {
    /// `down` is the side toward which the body falls, if it does.
    fn of(normal: DVec2, down: Option<Side>) -> Self {
        match down.map(|down| (down, normal.dot(down.normal()))) {
            Some((down, level)) if level >= FLOOR_COSINE => Self::Floor(down),
            Some((down, level)) if level > -FLOOR_COSINE => {
                let across = 1 - down.axis();
                Self::Wall(Side::toward(across, -normal[across]))
            }
            Some((down, _)) => Self::Smooth(down.opposite()),
            None => Self::Smooth(Side::meeting(normal)),
        }
    }

    fn side(self) -> Side {
        let (Self::Floor(side) | Self::Wall(side) | Self::Smooth(side)) = self;
        side
    }
}

/// A body's way through a tick in which it has met a slanted face.
pub struct Course {
    /// Its travel before any face turned it.
    pub wanted: DVec2,
    pub down: Option<Side>,
    pub last: Option<Stop>,
    pub is_slanted: bool,
}

/// Takes from a velocity what goes toward a side, or turns that back.
pub fn halt(velocity: &mut Vec2, side: Side, rebound: f32) {
    if f64::from(velocity[side.axis()]) * side.sign() > 0.0 {
        velocity[side.axis()] *= -rebound;
    }
}

impl Solids {
    /// The side toward which a body falls.
    pub(super) fn down_for(&self, physics: &PhysicsComponent) -> Option<Side> {
        let falls = physics.responds_to_gravity && self.gravity != Vec2::ZERO;
        falls.then(|| Side::meeting(-self.gravity.as_dvec2()))
    }

    /// `stop_at`, for a polygon.
    pub(super) fn stop_at_polygon(
        &self,
        (index, polygon): (usize, &Polygon),
        body: &Mover,
        now: f64,
    ) -> Option<Stop> {
        let (solid, skin) = (&self.solids[index], body.skin());
        let start = body.centre - solid.mover.after(now).centre;
        let travel = body.travel - solid.mover.travel;
        let (lines, least) = (polygon.grown_by(body.half), travel.abs().max_element() * ALONG);
        let stop_at = |(normal, distance): (DVec2, f64)| {
            let (gap, approach) = (normal.dot(start) - distance, -normal.dot(travel));
            if approach <= least || gap < -skin || approach * (1.0 - now) <= gap {
                return None;
            }
            let wait = if gap <= skin { 0.0 } else { gap / approach };
            let mut at_corner = false;
            for (other, distance) in lines.clone().filter(|(other, _)| *other != normal) {
                let gap = other.dot(start + travel * wait) - distance;
                if gap > skin || gap >= -skin / 2.0 && -other.dot(travel) <= least {
                    return None;
                }
                at_corner |= gap >= -self.corner_margin(skin);
            }
            Some(self.stop(index, now + wait, (normal, gap), at_corner, (travel, skin)))
        };
        let stops = lines.clone().filter(|(normal, _)| solid.blocks(*normal)).filter_map(stop_at);
        stops.reduce(Stop::first)
    }

    /// A slope begins at the corner of some upright face, and rounding must not put that face first.
    #[inline]
    pub(super) fn stop(
        &self,
        solid: usize,
        time: f64,
        (normal, gap): (DVec2, f64),
        at_corner: bool,
        (travel, skin): (DVec2, f64),
    ) -> Stop {
        let side = Side::meeting(normal);
        let mut stop = Stop { time, turn: time, at_corner, solid, side, normal, gap };
        if self.any_polygons && at_corner && !stop.is_slanted() {
            stop.turn += skin / 2.0 / travel.length();
        }
        stop
    }

    /// How near to a corner counts as at it. Along a slope, the skin reaches further.
    pub(super) fn corner_margin(&self, skin: f64) -> f64 {
        if self.any_polygons { skin * 8.0 } else { skin }
    }

    /// Whether a body only brushes a box's corner, as it does that of each block under a slope.
    pub(super) fn brushes(&self, start: DVec2, travel: DVec2, reach: DVec2, skin: f64) -> bool {
        self.any_polygons && {
            let core = Shape::rectangle((reach * 2.0 - skin).max(reach).as_vec2());
            let onward = travel.normalize() * (start.length() + reach.length());
            first_contact(&Shape::default(), &core, start, onward).is_none()
        }
    }

    /// Turns a body that has come to a face, on a tick in which this face or an earlier one slants.
    pub(super) fn glance(
        &mut self,
        (id, physics): (EntityId, &mut PhysicsComponent),
        body: &mut Mover,
        velocity: &mut Vec2,
        stop: Stop,
        course: &Course,
    ) {
        let (normal, solid) = (stop.normal, &self.solids[stop.solid]);
        let (face, solid_id) = (Face::of(normal, course.down), solid.id);
        let way = match face {
            Face::Floor(side) | Face::Wall(side) => side.normal(),
            Face::Smooth(_) => normal,
        };
        let way = way / way.dot(normal);
        if stop.gap.abs() <= body.skin() {
            body.centre -= way * stop.gap;
        }
        body.travel =
            course.wanted + way * (solid.mover.travel - course.wanted).dot(normal).max(0.0);

        let impact = -velocity.dot(normal.as_vec2());
        let bounces = physics.rebound > 0.0 && impact > self.gravity.length() * SOFT_LANDING;
        if !stop.is_slanted() || !bounces && !matches!(face, Face::Smooth(_)) {
            halt(velocity, face.side(), physics.rebound);
        } else if impact > 0.0 {
            *velocity += normal.as_vec2() * impact * (1.0 + physics.rebound);
        }
        self.press_at(id, physics, face.side(), solid_id, normal);

        let is_in_the_way = |last: &Stop| {
            let again = self.stop_at(last.solid, body, stop.time);
            again.is_some_and(|again| again.time == stop.time)
                && physics.crushers.iter().all(|it| it.solid != self.solids[last.solid].id)
        };
        if let Some(last) = course.last.filter(|it| it.solid != stop.solid).filter(is_in_the_way) {
            self.wedge((id, physics), body, velocity, [last, stop], course);
        }
    }

    /// A body that each of two faces turns into the other goes with the corner that they make.
    fn wedge(
        &mut self,
        (id, physics): (EntityId, &mut PhysicsComponent),
        body: &mut Mover,
        velocity: &mut Vec2,
        stops: [Stop; 2],
        course: &Course,
    ) {
        let [first, second] = stops.map(|stop| stop.normal);
        let travels = stops.map(|stop| self.solids[stop.solid].mover.travel);
        let closing = (travels[1] - travels[0]).dot(second);
        let sine = first.perp_dot(second);
        if closing.abs() < sine.abs() * FASTEST_SQUEEZE * travels[0].distance(travels[1]) {
            body.travel = travels[0] + first.perp() * (closing / sine);
        } else if closing > 0.0 {
            let by = usize::from(travels[1].dot(second) >= travels[0].dot(first));
            let side = Face::of(stops[by].normal, course.down).side();
            physics.crushers.push(Crusher { solid: self.solids[stops[by].solid].id, side });
            body.travel = travels[1 - by];
        } else {
            body.travel = travels[0];
        }
        let Some(down) = course.down else {
            return *velocity *= f32::from(physics.rebound > 0.0);
        };
        // Two walls hold it up as a floor does, and a floor and a ceiling stop it as a wall does.
        let (across, out) = (1 - down.axis(), (first + second).normalize_or_zero());
        let side = match stops.map(|stop| Face::of(stop.normal, course.down)) {
            [Face::Wall(_), Face::Wall(_)] => Side::toward(down.axis(), -out[down.axis()]),
            [Face::Wall(_), _] | [_, Face::Wall(_)] => return,
            _ => Side::toward(across, -out[across]),
        };
        if course.wanted.dot(side.normal()) < 0.0 {
            halt(velocity, side, physics.rebound);
            self.press_at(id, physics, side, self.solids[stops[1].solid].id, second);
        }
    }

    /// Puts a body that has walked from `start` back on the ground, if a slope is why it left it.
    /// `stride` is how far it has gone across the ground, as opposed to being carried.
    pub(super) fn keep_to_ground(
        &mut self,
        (id, physics): (EntityId, &mut PhysicsComponent),
        body: &mut Mover,
        down: Side,
        (start, stride): (DVec2, f64),
    ) -> bool {
        let climbed = (body.centre - start).dot(down.normal()).max(0.0);
        let length = climbed + stride * STEEPEST + body.skin();
        let (mut is_near_polygon, half) = (false, body.half + length);
        let way = Mover { centre: start, half, travel: body.centre - start };
        self.near(&way.swept(), |index| is_near_polygon |= self.solids[index].polygon.is_some());
        let below = is_near_polygon.then(|| self.first_in_the_way(id, body, down, length, 1.0));
        let Some(Obstacle { gap, solid, normal }) = below.flatten() else { return false };
        if Face::of(normal, Some(down)) != Face::Floor(down) {
            return false;
        }
        body.centre -= down.normal() * gap;
        self.press_at(id, physics, down, solid, normal);
        true
    }
}
