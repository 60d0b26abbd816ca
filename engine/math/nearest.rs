//! The nearest of many points, without looking at them all.

use super::Vec2;

/// A k-d tree kept in a list: each range has its splitting point in the middle.
#[derive(Default)]
pub struct PointTree(Vec<Vec2>);

impl PointTree {
    pub fn rebuild(&mut self, points: impl Iterator<Item = Vec2>) {
        self.0.clear();
        self.0.extend(points);
        arrange(&mut self.0, 0);
    }

    /// Which of two equally near points is chosen does not depend on the order they were given in.
    pub fn nearest(&self, to: Vec2) -> Option<Vec2> {
        let mut best = (f32::INFINITY, *self.0.first()?);
        search(&self.0, 0, to, Vec2::ZERO, &mut best);
        Some(best.1)
    }
}

fn arrange(points: &mut [Vec2], axis: usize) {
    if points.len() > 1 {
        let (before, _, after) = points.select_nth_unstable_by(points.len() / 2, |a, b| {
            a[axis].total_cmp(&b[axis]).then(a[1 - axis].total_cmp(&b[1 - axis]))
        });
        arrange(before, 1 - axis);
        arrange(after, 1 - axis);
    }
}

/// `gap` is how far `to` lies outside the region that holds `points`.
fn search(points: &[Vec2], axis: usize, to: Vec2, mut gap: Vec2, best: &mut (f32, Vec2)) {
    if points.is_empty() || gap.length_squared() >= best.0 {
        return;
    }
    let middle = points.len() / 2;
    let (before, split, after) = (&points[..middle], points[middle], &points[middle + 1..]);
    if split.distance_squared(to) < best.0 {
        *best = (split.distance_squared(to), split);
    }
    let (near, far) = if to[axis] < split[axis] { (before, after) } else { (after, before) };
    search(near, 1 - axis, to, gap, best);
    gap[axis] = to[axis] - split[axis];
    search(far, 1 - axis, to, gap, best);
}
