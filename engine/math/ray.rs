//! Where a ray meets a hitbox.

use super::{Aabb, DVec2, Polygon, Shape, first_contact};

/// A ray that goes no deeper than this into a shape only touches it.
const TOUCH: f64 = 1e-7;
/// A touch this near either end of a ray is that end resting on a surface.
const AT_END: f64 = 1e-5;

/// A hitbox where it stands. A polygon stands in for the shape, which is then its bounding box.
#[derive(Clone, Copy)]
pub struct Collider<'a> {
    pub shape: Shape,
    pub polygon: Option<&'a Polygon>,
    pub centre: DVec2,
}

impl Collider<'_> {
    pub fn bounds(&self) -> Aabb {
        let Shape { half_size, half_spine, radius } = self.shape;
        let extent = half_size.as_dvec2() + half_spine.abs().as_dvec2() + f64::from(radius);
        Aabb::enclosing(self.centre - extent, self.centre + extent)
    }

    /// Its outline counts, so that no point lies between two that meet.
    pub fn contains(&self, point: DVec2) -> bool {
        let point = point - self.centre;
        match self.polygon {
            Some(polygon) => polygon.depth(point) >= -TOUCH,
            None if self.shape.radius > 0.0 => {
                self.beyond_spine(point).length() <= self.shape.radius.into()
            }
            None => point.abs().cmple(self.shape.half_size.into()).all(),
        }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        let (a, b) = ((&self.shape, self.polygon), (&other.shape, other.polygon));
        super::first_contact_of(a, b, self.centre - other.centre, DVec2::ZERO).is_some()
    }

    /// The way from a round shape's spine to a point, which is measured from the centre.
    fn beyond_spine(&self, point: DVec2) -> DVec2 {
        let spine = self.shape.half_spine.as_dvec2();
        let share = if spine == DVec2::ZERO { 0.0 } else { point.dot(spine) / spine.dot(spine) };
        point - spine * share.clamp(-1.0, 1.0)
    }
}

#[derive(Clone, Copy)]
pub struct Ray {
    pub start: DVec2,
    /// A unit vector, or zero if it has no length.
    pub direction: DVec2,
    pub length: f64,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f64,
    pub point: DVec2,
    /// For a ray that starts inside, it points back along the ray.
    pub normal: DVec2,
    pub starts_inside: bool,
    /// If the ray only touches the outline: whether the shape is on its right, and how far along
    /// the ray that lasts.
    pub touch: Option<(bool, f64)>,
}

impl Ray {
    pub fn between(start: DVec2, end: DVec2) -> Self {
        let length = start.distance(end);
        let direction = if length > 0.0 { (end - start) / length } else { DVec2::ZERO };
        Self { start, direction, length }
    }

    /// No further than the distance at which it meets anything within the box.
    #[inline]
    pub fn reaches(&self, bounds: &Aabb) -> Option<f64> {
        let (mut enter, mut leave) = (0.0_f64, self.length);
        let near = bounds.min.as_dvec2() - self.start - AT_END;
        let far = bounds.max.as_dvec2() - self.start + AT_END;
        for (near, far, pace) in
            [(near.x, far.x, self.direction.x), (near.y, far.y, self.direction.y)]
        {
            if pace != 0.0 {
                let (a, b) = (near / pace, far / pace);
                (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
            } else if near > 0.0 || far < 0.0 {
                return None;
            }
        }
        (enter <= leave).then_some(enter)
    }

    pub fn hit(&self, collider: &Collider) -> Option<Hit> {
        let half = collider.shape.half_size.as_dvec2();
        match collider.polygon {
            Some(polygon) => {
                let inner = polygon.corners().sum::<DVec2>() / polygon.faces().len() as f64;
                let faces = polygon.faces().iter().map(|face| (face.normal, face.distance()));
                self.hit_faces(collider.centre, inner, faces)
            }
            None if collider.shape.radius > 0.0 => self.hit_round(collider),
            None => {
                let normals = [DVec2::NEG_Y, DVec2::NEG_X, DVec2::X, DVec2::Y].into_iter();
                let faces = normals.map(|normal| (normal, normal.abs().dot(half)));
                self.hit_faces(collider.centre, DVec2::ZERO, faces)
            }
        }
    }

    /// `inner` is a point inside the shape. It and the faces are measured from `centre`.
    fn hit_faces(
        &self,
        centre: DVec2,
        inner: DVec2,
        faces: impl Iterator<Item = (DVec2, f64)> + Clone,
    ) -> Option<Hit> {
        let start = self.start - centre;
        // Where the ray is behind every face, once those have moved out by a margin.
        let within = |margin: f64| {
            let (mut enter, mut leave, mut crossed) = (0.0_f64, self.length, None);
            for (normal, distance) in faces.clone() {
                let gap = normal.dot(start) - (distance + margin);
                let approach = -normal.dot(self.direction);
                if approach > 0.0 && gap / approach > enter {
                    (enter, crossed) = (gap / approach, Some((normal, distance)));
                } else if approach < 0.0 {
                    leave = leave.min(gap / approach);
                } else if approach == 0.0 && gap > 0.0 {
                    return None;
                }
            }
            (enter <= leave).then_some((enter, leave, crossed))
        };
        let outer @ (enter, leave, _) = within(TOUCH)?;
        let deep = within(-TOUCH);
        if deep.is_none() && (leave < AT_END || enter > self.length - AT_END) {
            return None;
        }
        let is_on_right = self.direction.perp_dot(inner - start) > 0.0;
        let touch = deep.is_none().then_some((is_on_right, leave));
        let Some((normal, face)) = deep.unwrap_or(outer).2 else {
            return Some(Hit { touch, ..self.hit_from_inside() });
        };
        let distance = ((face - normal.dot(start)) / normal.dot(self.direction)).max(0.0);
        // Put exactly on the face, so that an upright wall gives back its own coordinate.
        let along = normal.perp() * normal.perp_dot(start + self.direction * distance);
        let point = centre + along + normal * face;
        Some(Hit { distance, point, normal, starts_inside: false, touch })
    }

    fn hit_round(&self, collider: &Collider) -> Option<Hit> {
        let (start, travel) = (self.start - collider.centre, self.direction * self.length);
        let outward = collider.beyond_spine(start);
        let depth = f64::from(collider.shape.radius) - outward.length();
        if depth > TOUCH {
            return Some(self.hit_from_inside());
        } else if depth > -TOUCH && outward.dot(self.direction) >= 0.0 {
            return None;
        }
        let distance =
            first_contact(&Shape::default(), &collider.shape, start, travel)? * self.length;
        let reached = self.direction * distance;
        let normal = collider.beyond_spine(start + reached).normalize_or(-self.direction);
        let point = self.start + reached;
        Some(Hit { distance, point, normal, starts_inside: false, touch: None })
    }

    fn hit_from_inside(&self) -> Hit {
        let normal = DVec2::ZERO - self.direction;
        Hit { distance: 0.0, point: self.start, normal, starts_inside: true, touch: None }
    }
}

/// The first of the touches at which the ray has something on both sides, as it has in the seam
/// between two walls or where their corners meet.
pub fn first_seam(touches: &mut [(u64, Hit)]) -> Option<(u64, Hit)> {
    touches.sort_by(|(a, at_a), (b, at_b)| at_a.distance.total_cmp(&at_b.distance).then(a.cmp(b)));
    let mut lasts = [f64::NEG_INFINITY; 2];
    touches.iter().copied().find(|(_, hit)| {
        hit.touch.is_some_and(|(is_on_right, until)| {
            let side = usize::from(is_on_right);
            lasts[side] = lasts[side].max(until);
            hit.distance <= lasts[1 - side]
        })
    })
}
