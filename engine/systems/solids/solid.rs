//! A solid as bodies meet it: a box or a polygon, on its way through one tick.

use super::mover::Mover;
use crate::components::{Crusher, EntityId, Side};
use crate::math::{DVec2, Polygon};

/// The cosine of the steepest slope that is a floor, which is just over 50 degrees.
pub const FLOOR_COSINE: f64 = 0.64;

pub struct Solid {
    pub id: EntityId,
    /// Its bounding box.
    pub mover: Mover,
    pub polygon: Option<Polygon>,
    pub one_way: bool,
    /// It is a body whose turn has not come. It stands still, and gives way to what can lift it.
    pub unsettled: bool,
    /// The part of its travel that a script gave it by writing its position.
    pub step: DVec2,
    /// How far its top has risen since the last tick, other than by travel.
    pub risen: f64,
    /// If it is a body, the solids that are inside it.
    pub crushers: Vec<Crusher>,
}

/// Where a body would be in a solid if it went straight toward one of its sides.
#[derive(Clone, Copy)]
pub struct Crossing {
    /// How far it would go before it touched. Below zero, that place is behind it.
    pub gap: f64,
    /// How far before it came out at the other side.
    pub through: f64,
    /// The solid's, where they would touch.
    pub normal: DVec2,
}

impl Solid {
    /// `None` if the body would pass by, or overlap by no more than `margin` on the way. The solid
    /// is where it stands once `time` of the tick has passed.
    pub fn crossing(&self, body: &Mover, side: Side, time: f64, margin: f64) -> Option<Crossing> {
        let (solid, axis) = (self.mover.after(time), side.axis());
        let Some(polygon) = &self.polygon else {
            let gap = body.gap(side, &solid);
            let through = gap + 2.0 * (body.half[axis] + solid.half[axis]);
            let crossing = Crossing { gap, through, normal: side.normal() };
            return (body.overlap(&solid)[1 - axis] > margin).then_some(crossing);
        };
        let mut found =
            Crossing { gap: f64::NEG_INFINITY, through: f64::INFINITY, normal: side.normal() };
        for (normal, distance) in polygon.grown_by(body.half) {
            let gap = normal.dot(body.centre - solid.centre) - distance;
            let approach = normal.dot(side.normal());
            if approach > 0.0 {
                // An overlap that is only rounding is long when it is measured along the face.
                let gap = if (-body.skin()..0.0).contains(&gap) { gap } else { gap / approach };
                if gap > found.gap {
                    (found.gap, found.normal) = (gap, normal);
                }
            } else if approach < 0.0 {
                found.through = found.through.min(gap / approach);
            } else if gap >= -margin {
                return None;
            }
        }
        (found.through - found.gap > margin).then_some(found)
    }

    /// How deep a body is in it as the tick begins, and the side of the body on which it lies.
    pub fn depth(&self, body: &Mover) -> (f64, Side) {
        let apart = self.mover.centre - body.centre;
        let Some(polygon) = &self.polygon else {
            let overlap = body.overlap(&self.mover);
            let axis = usize::from(overlap.y <= overlap.x);
            return (overlap[axis], Side::toward(axis, apart[axis]));
        };
        let depths = polygon.grown_by(body.half).map(|(it, far)| (far + it.dot(apart), it));
        let (depth, normal) = depths.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        (depth, Side::meeting(normal))
    }

    /// Whether it holds a body's centre as the tick begins.
    pub fn holds_centre(&self, body: &Mover) -> bool {
        let within = match &self.polygon {
            Some(polygon) => polygon.depth(body.centre - self.mover.centre),
            None => (body.overlap(&self.mover) - body.half).min_element(),
        };
        within >= -body.skin()
    }

    /// Whether a body that overlaps it would have to go through it to leave by a side.
    pub fn is_ahead(&self, body: &Mover, side: Side) -> bool {
        if self.polygon.is_none() {
            return body.gap(side, &self.mover) > -body.half[side.axis()];
        }
        let mut middle = *body;
        middle.half[side.axis()] = 0.0;
        self.crossing(&middle, side, 0.0, 0.0).is_some_and(|crossing| crossing.gap > 0.0)
    }

    /// A body's centre on a side's axis when that side touches it, as the tick begins.
    pub fn against(&self, body: &Mover, side: Side) -> f64 {
        match self.polygon.as_ref().and_then(|_| self.crossing(body, side, 0.0, 0.0)) {
            Some(crossing) => body.centre[side.axis()] + crossing.gap * side.sign(),
            None => body.against(side, &self.mover),
        }
    }

    /// Whether a face with this normal stops a body.
    pub fn blocks(&self, normal: DVec2) -> bool {
        !self.one_way || -normal.y >= FLOOR_COSINE
    }
}
