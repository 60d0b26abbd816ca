//! A shape on its path through one tick, and when two of them meet.

use crate::components::{HitboxComponent, TransformComponent};
use crate::math::{Aabb, DVec2, Polygon, Shape, Vec2, first_contact_of, trig};
use crate::world::Turning;

/// A turn is halved until a capsule moves no further than this in each part.
const FINEST: f32 = 0.02;
const MAX_HALVINGS: u32 = 12;

#[derive(Clone)]
pub struct Swept {
    /// As the tick ends.
    pub shape: Shape,
    /// If there is one, `shape` is its bounding box.
    pub polygon: Option<Polygon>,
    pub start: Vec2,
    pub end: Vec2,
    /// The radians by which a capsule has turned about the start of its spine.
    pub turn: f32,
}

impl Swept {
    #[inline]
    pub fn new(transform: &TransformComponent, (shape, offset): (Shape, Vec2)) -> Self {
        let (start, end) = (transform.previous + offset, transform.position() + offset);
        Self { shape, polygon: None, start, end, turn: 0.0 }
    }

    /// Only a capsule asks for `facing`.
    #[inline]
    pub fn of(
        transform: &TransformComponent,
        hitbox: &HitboxComponent,
        facing: impl FnOnce() -> Vec2,
    ) -> Self {
        Self { polygon: hitbox.polygon().cloned(), ..Self::new(transform, hitbox.shape(facing)) }
    }

    pub fn still(shape: Shape, at: Vec2) -> Self {
        Self { shape, polygon: None, start: at, end: at, turn: 0.0 }
    }

    /// The same shape, standing still.
    pub fn held_at(&self, at: Vec2) -> Self {
        Self { polygon: self.polygon.clone(), ..Self::still(self.shape, at) }
    }

    #[inline]
    fn outline(&self) -> (&Shape, Option<&Polygon>) {
        (&self.shape, self.polygon.as_ref())
    }

    #[inline]
    pub fn turning(self, turning: Option<&Turning>) -> Self {
        let Some(Turning { from: Some(from), last: Some((to, _)), .. }) = turning else {
            return self;
        };
        Self { turn: trig::angle_of(Vec2::new(from.dot(*to), from.perp_dot(*to))), ..self }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let straight = Aabb::spanning(self.start, self.end).grown(self.shape.extent());
        if self.turn == 0.0 { straight } else { straight.union(self.bounds_of_turn()) }
    }

    #[cold]
    fn bounds_of_turn(&self) -> Aabb {
        let shape = self.shape_after(0.0);
        let shift = shape.half_spine - self.shape.half_spine;
        let first = Aabb::spanning(self.start + shift, self.end + shift).grown(shape.extent());
        let last = Aabb::spanning(self.start, self.end).grown(self.shape.extent());
        // The tip's arc bulges past its chord.
        first.union(last).grown(Vec2::splat(self.length() * self.turn * self.turn / 8.0))
    }

    /// The share of the tick after which the two first overlap.
    #[inline]
    pub fn meets(&self, other: &Self) -> Option<f32> {
        let start = self.start.as_dvec2() - other.start.as_dvec2();
        let end = self.end.as_dvec2() - other.end.as_dvec2();
        if self.turn != 0.0 || other.turn != 0.0 {
            return self.meets_turning(other, start, end);
        }
        first_contact_of(self.outline(), other.outline(), start, end - start)
            .map(|time| time as f32 + 0.0)
    }

    /// The time is that of a capsule that has had its last facing all along, where there is one.
    #[cold]
    fn meets_turning(&self, other: &Self, start: DVec2, end: DVec2) -> Option<f32> {
        let unturned = first_contact_of(self.outline(), other.outline(), start, end - start);
        let at_end =
            first_contact_of(self.outline(), other.outline(), end, DVec2::ZERO).map(|_| 1.0);
        let found =
            at_end.or_else(|| Search::new([self, other]).between(0.0, 1.0, MAX_HALVINGS))?;
        Some(unturned.unwrap_or(found) as f32 + 0.0)
    }

    fn length(&self) -> f32 {
        (self.shape.half_spine.as_dvec2().length() * 2.0) as f32
    }

    fn shape_after(&self, time: f64) -> Shape {
        let back = trig::direction(f64::from(self.turn) * (time - 1.0));
        Shape { half_spine: back.rotate(self.shape.half_spine), ..self.shape }
    }

    /// The point that it turns about.
    fn pivot_after(&self, time: f64) -> DVec2 {
        self.start.as_dvec2().lerp(self.end.as_dvec2(), time) - self.shape.half_spine.as_dvec2()
    }
}

/// Looks for a meeting in ever shorter spans of the tick. In each, a capsule keeps the facing that
/// it has in the middle, and is made as much thicker as it moves on either side of that.
struct Search<'a> {
    pair: [&'a Swept; 2],
    /// How far each one's turn moves the part of it that is within reach of the other.
    swings: [f32; 2],
}

impl<'a> Search<'a> {
    fn new(pair: [&'a Swept; 2]) -> Self {
        let apart = |time| pair[0].pivot_after(time).distance(pair[1].pivot_after(time)) as f32;
        let swing = |own: &Swept, other: &Swept| {
            let size = other.length() + other.shape.half_size.length() + other.shape.radius;
            let reach = apart(0.0).max(apart(1.0)) + size + own.shape.radius;
            own.turn.abs() * own.length().min(reach)
        };
        Self { pair, swings: [swing(pair[0], pair[1]), swing(pair[1], pair[0])] }
    }

    fn between(&self, from: f64, to: f64, halvings: u32) -> Option<f64> {
        let (middle, swings) = (from.midpoint(to), self.swings.map(|it| it * (to - from) as f32));
        let is_finest = halvings == 0 || swings[0] + swings[1] <= FINEST;
        let [own, other] = [0, 1].map(|index| {
            let shape = self.pair[index].shape_after(middle);
            let margin = if is_finest { 0.0 } else { swings[index] / 2.0 };
            Shape { radius: shape.radius + margin, ..shape }
        });
        let spines = own.half_spine.as_dvec2() - other.half_spine.as_dvec2();
        let apart = |time| self.pair[0].pivot_after(time) - self.pair[1].pivot_after(time) + spines;
        let [own, other] = [(&own, self.pair[0].outline().1), (&other, self.pair[1].outline().1)];
        let share = first_contact_of(own, other, apart(from), apart(to) - apart(from))?;
        if is_finest {
            return Some(from + share * (to - from));
        }
        self.between(from, middle, halvings - 1).or_else(|| self.between(middle, to, halvings - 1))
    }
}
