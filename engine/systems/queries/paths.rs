//! Which way a body should go, with the meshes and fields that are kept for that.
//!
//! They are found by what they were made from, so one that is kept is the same as a new one. On
//! each visit to Lua, the first to use one is charged as if it had been made.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::obstacles::Obstacles;
use crate::components::{EntityId, Tick};
use crate::math::navmesh::{Field, Navmesh, Spot, steer};
use crate::math::{Aabb, DVec2, Vec2};

/// A body counts as this much smaller on each side, so that it goes through a door of its own
/// width. Solids overlook more than this.
const SQUEEZE: f64 = 0.002;
/// Bodies share a mesh if half their sizes round up to the same multiple of this.
const SIZE_STEP: f32 = 0.25;
/// Half the size of the least body. A mere point would slip through the seams of a wall.
const LEAST_HALF: f32 = 0.01;
/// A body that is further than this from free space has to get out first.
const BURIED: f64 = 0.5;
/// A field serves while its goal stays in one square. Each of these is the side of a square, and the
/// length of the paths that go by it. So a moving goal is often searched from nearby, and seldom from
/// afar. A walker takes the first that reaches it, and so only ever goes on to a smaller square.
const SQUARES: [(f64, f64); 3] = [(16.0, 512.0), (128.0, 4096.0), (1024.0, f64::INFINITY)];
/// A mesh with no more cells is so quick to search that the smallest square serves for all of it.
const SMALL_MESH: usize = 256;
/// What is taken for the stride of a body that has no velocity.
const USUAL_STRIDE: f64 = 4.0;
/// What has not been used for this many ticks is dropped.
const KEPT_TICKS: Tick = 120;
/// Past this much work in all, so is whatever the last tick did not use.
const MOST_KEPT: usize = 2_000_000;
const REMEMBERED_CELLS: usize = 1 << 16;

/// The one that asks the way.
pub struct Walker {
    pub id: EntityId,
    /// Its hitbox's bounding box.
    pub centre: Vec2,
    pub half_size: Vec2,
    /// How far it goes in a tick.
    pub stride: f32,
}

#[derive(Clone, Copy)]
pub struct Goal {
    /// Where the walker's centre would be.
    pub at: Vec2,
    /// If there is no room there, it is enough to touch this.
    pub area: Aabb,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct MeshKey {
    obstacles: u64,
    half_size: [u32; 2],
    is_bounded: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Visit {
    number: u64,
    tick: Tick,
}

struct KeptMesh {
    mesh: Navmesh,
    used: Visit,
    /// On that visit, by goal and region.
    ends: FxHashMap<[u32; 7], Option<End>>,
    fields: FxHashMap<(u32, [u64; 2]), KeptField>,
}

/// Where a walker should end.
struct End {
    spot: Spot,
    /// By square, its field's goal, once that has been wanted.
    anchors: [Option<Spot>; SQUARES.len()],
}

struct KeptField {
    field: Field,
    used: Visit,
    /// On that visit: the longest path that has been charged for, and the work.
    charged: (f64, usize),
}

#[derive(Default)]
pub struct Paths {
    visit: Visit,
    bounds: Option<Aabb>,
    meshes: FxHashMap<MeshKey, KeptMesh>,
    /// By the low bits of its id, the cell that each walker was last in.
    cells: Vec<u32>,
}

/// One question.
pub struct Asking<'a> {
    pub walker: Walker,
    pub goal: Goal,
    pub obstacles: &'a Obstacles,
    pub work: &'a mut usize,
    /// If there is one, it is given the points that the path goes by.
    pub route: Option<&'a mut Vec<Vec2>>,
}

impl Paths {
    pub fn begin_visit(&mut self, tick: Tick, bounds: Aabb) {
        let last = self.visit.tick;
        self.cells.resize(REMEMBERED_CELLS, 0);
        self.visit = Visit { number: self.visit.number + 1, tick };
        if self.bounds.replace(bounds) != Some(bounds) {
            self.meshes.clear();
        }
        let size = |kept: &KeptMesh| {
            kept.mesh.work + kept.fields.values().map(|it| it.field.work() + 16).sum::<usize>()
        };
        let is_full = self.meshes.values().map(size).sum::<usize>() > MOST_KEPT;
        let oldest = if is_full {
            last.min(tick.saturating_sub(1))
        } else {
            tick.saturating_sub(KEPT_TICKS)
        };
        self.meshes.retain(|_, kept| {
            kept.fields.retain(|_, field| field.used.tick >= oldest);
            kept.used.tick >= oldest
        });
    }

    /// A unit vector, or zero if there is no way or the walker is there.
    pub fn direction(&mut self, mut asking: Asking) -> DVec2 {
        let exact = asking.walker.half_size.max(Vec2::splat(LEAST_HALF));
        let rounded = ((exact / SIZE_STEP).ceil() * SIZE_STEP).min(Vec2::MAX);
        let shared = (rounded != exact).then(|| self.aim(&mut asking, rounded, false)).flatten();
        let aim = shared.or_else(|| self.aim(&mut asking, exact, true));
        aim.map_or(DVec2::ZERO, |aim| (aim - asking.walker.centre.as_dvec2()).normalize_or_zero())
    }

    /// The point to head for, if there is a way for a body of this size.
    fn aim(&mut self, asking: &mut Asking, half_size: Vec2, may_be_buried: bool) -> Option<DVec2> {
        let Asking { walker, goal, obstacles, work, route } = asking;
        let (visit, bounds) = (self.visit, self.bounds?);
        // A wall from edge to edge divides the world, except for one who is outside it already.
        let is_bounded =
            [walker.centre, goal.at].iter().all(|at| bounds.meets(&Aabb::spanning(*at, *at)));
        let key = MeshKey {
            obstacles: obstacles.hash_for(walker.id),
            half_size: half_size.to_array().map(f32::to_bits),
            is_bounded,
        };
        let kept = match self.meshes.entry(key) {
            Entry::Occupied(kept) => kept.into_mut(),
            Entry::Vacant(place) => {
                let Aabb { min, max } =
                    if is_bounded { bounds } else { Aabb { min: Vec2::MIN, max: Vec2::MAX } };
                let (others, half) = (obstacles.in_the_way_of(walker.id), half_size.as_dvec2());
                let mesh = Navmesh::new(others, half - SQUEEZE, [min.into(), max.into()]);
                let (used, ends, fields) = Default::default();
                place.insert(KeptMesh { mesh, used, ends, fields })
            }
        };
        let KeptMesh { mesh, used, ends, fields } = kept;
        if std::mem::replace(used, visit) != visit {
            **work += mesh.work + obstacles.count();
            ends.clear();
        }

        let centre = walker.centre.as_dvec2();
        let last_cell = &mut self.cells[walker.id as usize % REMEMBERED_CELLS];
        let start = mesh.nearest(centre, *last_cell)?;
        *last_cell = start.cell;
        let is_buried = start.at.distance_squared(centre) > BURIED * BURIED;
        if is_buried && !may_be_buried {
            return None;
        }
        let (region, Goal { at, area }) = (mesh.region(start), *goal);
        let [a, b, c, d, e, f] =
            [at.x, at.y, area.min.x, area.min.y, area.max.x, area.max.y].map(f32::to_bits);
        let half = half_size.as_dvec2() + SQUEEZE;
        let touching = [area.min.as_dvec2() - half, area.max.as_dvec2() + half];
        let found = ends.entry([a, b, c, d, e, f, region]).or_insert_with(|| {
            **work += 20;
            let spot = mesh.nearest_within(at.into(), region, touching)?;
            Some(End { spot, anchors: Default::default() })
        });
        let &mut End { spot: end, ref mut anchors } = found.as_mut()?;

        let stride =
            if walker.stride > 0.0 { 1.05 * f64::from(walker.stride) } else { USUAL_STRIDE };
        let body = Spot { at: centre, ..start };
        let last = [end.at, at.into()];
        // With no room at the goal, the first side that it can touch will do.
        let side =
            (last[0] != last[1]).then(|| first_within(start.at, last[1], touching)).flatten();
        let aim = if side.is_some_and(|at| mesh.is_clear(start, Spot { at, cell: u32::MAX }, work))
        {
            route.iter_mut().for_each(|route| route.extend([walker.centre, at]));
            last[1]
        } else if mesh.is_clear(start, end, work) {
            route.iter_mut().for_each(|route| route.extend([walker.centre, end.at.as_vec2()]));
            // It presses on toward a goal that it has no room to reach.
            let has_arrived = end.at.distance_squared(centre) <= 4.0 * SQUEEZE * SQUEEZE;
            last[usize::from(has_arrived)]
        } else {
            let mut squares = SQUARES.into_iter().zip(anchors).enumerate();
            let points = loop {
                let (rank, ((side, reach), anchor)) = squares.next()?;
                let reach = if mesh.cell_count() <= SMALL_MESH { f64::INFINITY } else { reach };
                if start.at.distance_squared(end.at) > reach * reach {
                    continue;
                }
                let anchor = *anchor.get_or_insert_with(|| match rank {
                    0 => mesh.snapped(end, side),
                    _ => mesh.snapped_in_view(end, side, work),
                });
                let key = (anchor.cell, anchor.at.to_array().map(f64::to_bits));
                let kept = fields.entry(key).or_insert_with(|| KeptField {
                    field: Field::new(mesh, anchor),
                    used: Visit::default(),
                    charged: (0.0, 0),
                });
                if let Some(first) = kept.first_waypoint(mesh, (start, reach), visit, work) {
                    break kept.field.route(first).chain([end.at]);
                }
            };
            if let Some(route) = route {
                route.extend([centre].into_iter().chain(points.clone()).map(|at| at.as_vec2()));
            }
            steer(mesh, body, stride, points)?
        };
        Some(if is_buried { start.at } else { aim })
    }
}

impl KeptField {
    /// The first waypoint of a path that is shorter than `reach`.
    #[inline]
    fn first_waypoint(
        &mut self,
        mesh: &Navmesh,
        (start, reach): (Spot, f64),
        visit: Visit,
        work: &mut usize,
    ) -> Option<u32> {
        if std::mem::replace(&mut self.used, visit) != visit {
            self.charged = (f64::NEG_INFINITY, 0);
        }
        let found = self.field.shortest(mesh, start, reach);
        let length = found.map_or(reach, |(length, _)| length);
        if length > self.charged.0 {
            let total = self.field.work_for(length);
            *work += total - std::mem::replace(&mut self.charged, (length, total)).1;
        }
        found.map(|(_, first)| first)
    }
}

/// Where the straight way between two points first comes into an area.
fn first_within(from: DVec2, to: DVec2, [min, max]: [DVec2; 2]) -> Option<DVec2> {
    let (gap, way) = (from.max(min).min(max) - from, to - from);
    let shares = DVec2::select(gap.cmpeq(DVec2::ZERO), DVec2::ZERO, gap / way);
    let has_goal = to.max(min).min(max) == to;
    has_goal.then(|| from + way * shares.max_element())
}
