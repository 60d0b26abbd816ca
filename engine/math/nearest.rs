//! The nearest of many points, without looking at them all.

use super::{Aabb, DVec2, Vec2};

/// A range of up to this many points is quicker to look through than to bound.
const FEW: usize = 7;

/// A k-d tree kept in a list: each range has its splitting point in the middle.
#[derive(Default)]
pub struct PointTree {
    points: Vec<Vec2>,
    /// Of each range of more than a few points, by the place of its middle.
    bounds: Vec<Bounds>,
}

/// Upright boxes alone fit a ring or a slanted row so loosely that a search from afar would look
/// into most of them.
#[derive(Clone, Copy)]
struct Bounds {
    upright: Aabb,
    /// Turns a point, measured from the upright box's first corner, into the slanted box's frame.
    turn: DVec2,
    slanted: [DVec2; 2],
}

impl Bounds {
    const NONE: Self = Self { upright: Aabb::EMPTY, turn: DVec2::X, slanted: [DVec2::ZERO; 2] };

    /// The box is slanted along the line between the two ends of the points' longer side.
    fn of(points: &[Vec2]) -> Self {
        let upright =
            points.iter().fold(Aabb::EMPTY, |all, at| all.union(Aabb::spanning(*at, *at)));
        let axis = usize::from(upright.size().y > upright.size().x);
        let [first, last] = [upright.min, upright.max]
            .map(|end| points.iter().find(|at| at[axis] == end[axis]).map_or(end, |at| *at));
        let along = (last.as_dvec2() - first.as_dvec2()).normalize_or(DVec2::X);
        let turn = along.with_y(-along.y);
        let turned = points.iter().map(|at| turn.rotate(at.as_dvec2() - upright.min.as_dvec2()));
        let empty = [DVec2::INFINITY, DVec2::NEG_INFINITY];
        Self { upright, turn, slanted: turned.fold(empty, |[a, b], at| [a.min(at), b.max(at)]) }
    }

    /// No more than `distance_squared` gives for any of the points, rounding included.
    #[inline]
    fn least_from(&self, to: Vec2) -> f32 {
        let (Aabb { min, max }, [low, high]) = (self.upright, self.slanted);
        let turned = self.turn.rotate(to.as_dvec2() - min.as_dvec2());
        let rounding = (high - low).max_element() * 1e-14;
        let gap = ((turned.max(low).min(high) - turned).abs() - rounding).max(DVec2::ZERO);
        let slanted = (gap.length_squared() * (1.0 - 5e-7) - 1e-30) as f32;
        to.max(min).min(max).distance_squared(to).max(slanted)
    }
}

/// Some of the tree's points. `turn` is when the first would come, if each range were gone through
/// from its middle to the side of the point sought and then the other. That settles ties.
#[derive(Clone, Copy)]
struct Range {
    start: usize,
    count: usize,
    turn: usize,
}

impl PointTree {
    pub fn rebuild(&mut self, points: impl Iterator<Item = Vec2>) {
        self.points.clear();
        self.points.extend(points);
        self.bounds.resize(self.points.len(), Bounds::NONE);
        arrange(&mut self.points, &mut self.bounds, 0);
    }

    /// Which of two equally near points is chosen does not depend on the order they were given in.
    pub fn nearest(&self, to: Vec2) -> Option<Vec2> {
        let mut best = ((f32::INFINITY, 0), *self.points.first()?);
        self.search(Range { start: 0, count: self.points.len(), turn: 0 }, 0, to, &mut best);
        Some(best.1)
    }

    fn search(&self, range: Range, axis: usize, to: Vec2, best: &mut ((f32, usize), Vec2)) {
        let Range { start, count, turn } = range;
        let split = self.points[start + count / 2];
        if (split.distance_squared(to), turn) < best.0 {
            *best = ((split.distance_squared(to), turn), split);
        }
        let (before, after) = ((start, count / 2), (start + count / 2 + 1, (count - 1) / 2));
        let (near, far) = if to[axis] < split[axis] { (before, after) } else { (after, before) };
        let beyond = (to[axis] - split[axis]) * (to[axis] - split[axis]);
        let side = |(start, count): (usize, usize), turn, least: f32| {
            let bounds = (count > FEW).then(|| &self.bounds[start + count / 2]);
            (bounds.map_or(least, |bounds| bounds.least_from(to)), Range { start, count, turn })
        };
        let (near, far) = (side(near, turn + 1, 0.0), side(far, turn + 1 + near.1, beyond));
        for (least, range) in if far.0 < near.0 { [far, near] } else { [near, far] } {
            if range.count > 0 && (least, range.turn) < best.0 {
                self.search(range, 1 - axis, to, best);
            }
        }
    }
}

fn arrange(points: &mut [Vec2], bounds: &mut [Bounds], axis: usize) {
    let middle = points.len() / 2;
    if points.len() > FEW {
        bounds[middle] = Bounds::of(points);
    }
    if points.len() > 1 {
        let (before, _, after) = points.select_nth_unstable_by(middle, |a, b| {
            a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]))
        });
        arrange(before, &mut bounds[..middle], 1 - axis);
        arrange(after, &mut bounds[middle + 1..], 1 - axis);
    }
}
