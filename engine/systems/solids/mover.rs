//! Bounding boxes on their way through one tick.

use crate::components::{HitboxComponent, LONGEST_STEP, Placement, Side, TransformComponent};
use crate::math::{Aabb, DVec2, Vec2};

/// An overlap this thin is rounding: it neither snags on a seam nor lets a body through.
const SKIN: f64 = 0.005;

#[derive(Clone, Copy)]
pub struct Mover {
    pub centre: DVec2,
    pub half: DVec2,
    pub travel: DVec2,
}

impl Mover {
    pub fn new(transform: &TransformComponent, hitbox: &HitboxComponent) -> Self {
        let start = Placement { position: transform.previous, ..Placement::of(transform, hitbox) };
        let travel = transform.position().as_dvec2() - transform.previous.as_dvec2();
        Self { travel, ..Self::resting(start) }
    }

    pub fn resting(Placement { position, offset, half }: Placement) -> Self {
        let centre = position.as_dvec2() + offset.as_dvec2();
        Self { centre, half: half.as_dvec2(), travel: DVec2::ZERO }
    }

    /// Where it is once a share of the tick has passed.
    pub fn after(&self, time: f64) -> Self {
        Self { centre: self.centre + self.travel * time, ..*self }
    }

    pub fn swept(&self) -> Aabb {
        let path = Aabb::spanning(self.centre.as_vec2(), (self.centre + self.travel).as_vec2());
        path.grown((self.half + self.skin()).as_vec2())
    }

    /// Far from the origin, `f32` positions are coarser.
    pub fn skin(&self) -> f64 {
        SKIN.max(self.centre.abs().max_element() * 2.0 * f64::from(f32::EPSILON))
    }

    /// How far the two overlap along each axis. Below zero, they are apart.
    pub fn overlap(&self, other: &Self) -> DVec2 {
        other.half + self.half - (self.centre - other.centre).abs()
    }

    /// From one of its sides to the other's near face. Below zero, that face is past the side.
    pub fn gap(&self, side: Side, other: &Self) -> f64 {
        let axis = side.axis();
        (other.centre[axis] - self.centre[axis]) * side.sign() - self.half[axis] - other.half[axis]
    }

    /// Its centre on a side's axis when that side touches the other.
    pub fn against(&self, side: Side, other: &Self) -> f64 {
        let axis = side.axis();
        other.centre[axis] - side.sign() * (other.half[axis] + self.half[axis])
    }
}

/// Where a solid's movement on this tick began, counting a step that a script gave it by writing
/// its position. On an axis that has a velocity too, that is a jump: it is how a conveyor belt
/// stays in its place.
pub fn start_of_step(transform: &TransformComponent, last: Option<Placement>) -> Vec2 {
    let start = transform.previous;
    match last.filter(|last| is_step(start - last.position)) {
        Some(last) => Vec2::select(start.cmpeq(transform.position()), last.position, start),
        None => start,
    }
}

pub fn is_step(jump: Vec2) -> bool {
    jump.abs().max_element() <= LONGEST_STEP
}
