//! How close a player's path comes to a danger on one tick.
//!
//! The player shrinks to a point and the danger grows by it, which leaves a line against a convex
//! polygon with a rounded outline. Paths are measured four at a time.

use glam::Vec4;
use smallvec::SmallVec;

use crate::math::{Aabb, Vec2, trig};
use crate::systems::collision::Swept;

/// Four points.
#[derive(Clone, Copy, Default)]
pub struct Points {
    pub x: Vec4,
    pub y: Vec4,
}

impl Points {
    #[inline]
    pub fn splat(point: Vec2) -> Self {
        Self { x: Vec4::splat(point.x), y: Vec4::splat(point.y) }
    }

    #[inline]
    pub fn get(self, lane: usize) -> Vec2 {
        Vec2::new(self.x[lane], self.y[lane])
    }

    #[inline]
    pub fn set(&mut self, lane: usize, point: Vec2) {
        (self.x[lane], self.y[lane]) = (point.x, point.y);
    }

    #[inline]
    fn minus(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline]
    fn dot(self, other: Self) -> Vec4 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    fn cross(self, other: Self) -> Vec4 {
        self.x * other.y - self.y * other.x
    }

    /// The square of the distance to the line that runs from the origin to `end`.
    #[inline]
    fn squared_to_line(self, end: Self) -> Vec4 {
        let share = self.dot(end) / end.dot(end).max(Vec4::splat(1e-12));
        let share = share.max(Vec4::ZERO).min(Vec4::ONE);
        let off = Self { x: self.x - end.x * share, y: self.y - end.y * share };
        off.dot(off)
    }
}

/// Four paths through one tick.
#[derive(Clone, Copy, Default)]
pub struct Paths {
    pub from: Points,
    pub to: Points,
}

impl Paths {
    #[inline]
    pub fn splat(from: Vec2, to: Vec2) -> Self {
        Self { from: Points::splat(from), to: Points::splat(to) }
    }
}

/// Clockwise on the screen.
type Corners = SmallVec<[Vec2; 8]>;

/// Where the player's position must not be.
pub struct Danger {
    /// The path of the point that it turns about.
    from: Vec2,
    to: Vec2,
    radius: f32,
    /// `None` for a circle, which is most.
    core: Option<Box<Core>>,
    pub bounds: Aabb,
}

struct Core {
    corners: Corners,
    /// The farthest corner's distance.
    reach: f32,
    /// The cosine and sine of its turn on this tick.
    turn: Vec2,
}

fn is_circle(swept: &Swept) -> bool {
    swept.shape.half_size == Vec2::ZERO && swept.shape.half_spine == Vec2::ZERO
}

/// Those of a shape without its radius, from its centre.
fn corners_of(swept: &Swept) -> Corners {
    let (half, spine) = (swept.shape.half_size, swept.shape.half_spine);
    let other = half * Vec2::new(-1.0, 1.0);
    match &swept.polygon {
        Some(polygon) => polygon.corners().map(|corner| corner.as_vec2()).collect(),
        None if half != Vec2::ZERO => Corners::from_slice(&[half, other, -half, -other]),
        None if spine != Vec2::ZERO => Corners::from_slice(&[-spine, spine]),
        None => Corners::from_slice(&[Vec2::ZERO]),
    }
}

/// Andrew's monotone chain.
fn convex_hull(mut points: SmallVec<[Vec2; 16]>) -> Corners {
    points.sort_unstable_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut hull = Corners::new();
    for _ in 0..2 {
        let kept = hull.len();
        for &point in &points {
            while let [.., a, b] = hull[kept..]
                && (b - a).perp_dot(point - a) <= 0.0
            {
                hull.pop();
            }
            hull.push(point);
        }
        hull.pop();
        points.reverse();
    }
    hull
}

impl Danger {
    /// `player` is the player's hitbox, and `offset` is where its centre is from the player.
    #[inline]
    pub fn new(danger: &Swept, player: &Swept, offset: Vec2) -> Self {
        let (pivot, area) = (danger.shape.half_spine, danger.bounds());
        let bounds = Aabb { min: area.min - offset, max: area.max - offset };
        let core = (!is_circle(danger) || !is_circle(player)).then(|| {
            let (own, players) = (corners_of(danger), corners_of(player));
            let sums = own.iter().flat_map(|own| players.iter().map(move |it| own + pivot - it));
            let corners = convex_hull(sums.collect());
            let reach = corners.iter().map(|corner| corner.length()).fold(0.0, f32::max);
            let turn = if danger.turn == 0.0 { Vec2::X } else { trig::direction(danger.turn) };
            Box::new(Core { corners, reach, turn })
        });
        Self {
            from: danger.start - pivot - offset,
            to: danger.end - pivot - offset,
            radius: danger.shape.radius + player.shape.radius,
            core,
            bounds: bounds.grown(player.shape.extent()),
        }
    }

    /// The least distance between the hitboxes on one path. It is 0 or less if they meet.
    pub fn clearance(&self, from: Vec2, to: Vec2) -> f32 {
        self.clearances(&Paths::splat(from, to), Vec4::INFINITY).x
    }

    /// Lowers each of `least` to its path's clearance. No two paths are further than `spread` apart.
    #[inline]
    pub fn lower(&self, paths: &[Paths], spread: f32, least: &mut [Vec4]) {
        if self.core.as_ref().is_some_and(|core| core.reach > spread) {
            let most = least.iter().copied().fold(Vec4::ZERO, Vec4::max).max_element();
            if self.clearances(&paths[0], Vec4::INFINITY).x - spread > most {
                return;
            }
        }
        for (paths, least) in paths.iter().zip(least) {
            *least = self.clearances(paths, *least);
        }
    }

    /// None is over `most`.
    #[inline]
    pub fn clearances(&self, paths: &Paths, most: Vec4) -> Vec4 {
        let start = paths.from.minus(Points::splat(self.from));
        let end = paths.to.minus(Points::splat(self.to));
        let to_pivot = start.squared_to_line(start.minus(end)).sqrt() - self.radius;
        match &self.core {
            None => to_pivot.min(most),
            Some(core) if (to_pivot - core.reach).cmpge(most).all() => most,
            Some(core) => (core.distances(start, end) - self.radius).min(most),
        }
    }
}

impl Core {
    fn distances(&self, start: Points, end: Points) -> Vec4 {
        // As the core sees it, which has the facing that it ends the tick with.
        let Vec2 { x: cosine, y: sine } = self.turn;
        let start =
            Points { x: start.x * cosine - start.y * sine, y: start.x * sine + start.y * cosine };
        let (path, mut least) = (end.minus(start), Vec4::INFINITY);
        let (mut leftmost, mut rightmost) = (Vec4::INFINITY, Vec4::NEG_INFINITY);
        let (mut is_apart, mut bounds) = (Vec4::ZERO.cmpgt(Vec4::ZERO), Aabb::EMPTY);
        let mut last = self.corners.last().copied().unwrap_or_default();
        for &corner in &self.corners {
            let (edge, origin) = (Points::splat(last - corner), Points::splat(corner));
            let (from, to) = (start.minus(origin), end.minus(origin));
            least = least.min(from.squared_to_line(edge)).min(to.squared_to_line(edge));
            least = least.min(origin.minus(start).squared_to_line(path));
            is_apart |= edge.cross(from).min(edge.cross(to)).cmpgt(Vec4::ZERO);
            let side = path.cross(from);
            (leftmost, rightmost) = (leftmost.min(side), rightmost.max(side));
            (last, bounds) = (corner, bounds.union(Aabb::spanning(corner, corner)));
        }
        is_apart |= leftmost.cmpgt(Vec4::ZERO) | rightmost.cmplt(Vec4::ZERO);
        // Only these tell a path from a capsule that is in line with it.
        for (axis, (from, to)) in [(start.x, end.x), (start.y, end.y)].into_iter().enumerate() {
            is_apart |= from.min(to).cmpgt(Vec4::splat(bounds.max[axis]))
                | from.max(to).cmplt(Vec4::splat(bounds.min[axis]));
        }
        Vec4::select(is_apart, least.sqrt(), Vec4::ZERO)
    }
}
