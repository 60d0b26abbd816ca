//! What scripts ask about the world: what is near, what is in the way, and how to get round it.
//!
//! An answer and its work follow only from the game's state. Trees last for one visit to Lua, and
//! `paths` says how it keeps things for longer.

mod bodies;
mod few;
mod index;
mod log;
mod obstacles;
mod paths;
mod view;

use std::collections::BinaryHeap;

use bodies::Bodies;
pub use few::Few;
use few::Member;
use index::{Indexes, Part, Set, WORK_PER_LOOKUP};
pub use log::{Asked, CastRay, QueryLog, Search};
use obstacles::Obstacles;
use paths::{Asking, Goal, Paths, Walker};
pub use view::Positions;
use view::View;

use crate::components::{EntityId, SolidComponent};
use crate::math::{Aabb, BoxTree, DVec2, Hit, Ray, Vec2, first_seam};
use crate::schema::Text;
use crate::world::{ScriptLink, World};

/// What queries keep from one to the next.
#[derive(Default)]
pub struct Queries {
    /// The entities that have changed since this visit's first query, in order.
    changed: Vec<EntityId>,
    /// The first id that was not given out at the last query.
    next_id: EntityId,
    /// By slot, the positions at the last query. It is empty until one has needed them.
    positions: Vec<Vec2>,
    indexes: Indexes,
    few: Few,
    obstacles: Option<Obstacles>,
    bodies: Bodies,
    paths: Paths,
    /// The squares of distances, as bits, with ids.
    nearest: BinaryHeap<(u64, EntityId)>,
}

/// The queries, on a world that they have caught up with.
pub struct Asker<'a> {
    queries: &'a mut Queries,
    view: View<'a>,
    /// What its answers count for against a script's limit.
    pub work: usize,
}

impl Queries {
    /// Those with a tag, in id order, if it is quicker to measure each than to search a tree. It
    /// leaves the catching up to `ask`, so that a kernel can stand for any call but a visit's first.
    #[inline]
    pub fn few(&mut self, world: &mut World, tag: &Text) -> Option<&[Member]> {
        let written = world.changes_mut().map(|written| written.len()).unwrap_or_else(|| {
            world.start_noting_changes();
            self.begin_visit(world);
            0
        });
        let born = (world.next_id() - self.next_id) as usize;
        self.few.with(tag, world, self.changed.len() + written + born)
    }

    /// Catches up with all but the positions that scripts hold.
    #[inline]
    pub fn ask<'a>(&'a mut self, world: &'a mut World, positions: &'a impl Positions) -> Asker<'a> {
        let first = self.changed.len();
        match world.changes_mut() {
            Some(written) => self.changed.append(written),
            None => {
                world.start_noting_changes();
                self.begin_visit(world);
            }
        }
        self.changed.extend(std::mem::replace(&mut self.next_id, world.next_id())..world.next_id());
        if !self.positions.is_empty() {
            self.positions.resize(positions.count(), Vec2::ZERO);
            for &id in &self.changed[first..] {
                let slot = world.get::<ScriptLink>(id).map_or(0, |link| link.slot as usize);
                positions.get(slot).into_iter().for_each(|at| self.positions[slot] = at);
            }
        }
        Asker { queries: self, view: View { world, positions }, work: 0 }
    }

    /// Hears where an entity is as it is given a slot, which is no move.
    pub fn place(&mut self, slot: usize, position: Vec2) {
        if !self.positions.is_empty() {
            self.positions.resize(self.positions.len().max(slot + 1), Vec2::ZERO);
            self.positions[slot] = position;
        }
    }

    /// The points that an entity's path goes by, from where it is, or none if there is no way. It
    /// is for between ticks.
    pub fn route(&mut self, world: &World, id: EntityId, target: (EntityId, Vec2)) -> Vec<Vec2> {
        let (position, mut route) = (world.position(id).unwrap_or_default(), Vec::new());
        self.begin_visit(world);
        let mut asker = Asker { queries: self, view: View { world, positions: &() }, work: 0 };
        asker.path_direction((id, position), target, Some(&mut route));
        route
    }

    fn begin_visit(&mut self, world: &World) {
        self.changed.clear();
        self.positions.clear();
        self.few.forget();
        (self.next_id, self.indexes, self.obstacles) = (world.next_id(), Indexes::default(), None);
    }
}

impl Asker<'_> {
    /// Takes the slot and id of each entity that scripts may have moved since the last call.
    #[inline]
    pub fn follow(&mut self, moved: impl Iterator<Item = (usize, EntityId)>) {
        let (Queries { positions: known, changed, indexes, .. }, now) =
            (&mut *self.queries, self.view.positions);
        if known.is_empty() {
            return known.extend((0..now.count()).filter_map(|slot| now.get(slot)));
        }
        for (slot, id) in moved {
            if let Some(at) = now.get(slot).filter(|at| *at != known[slot]) {
                known[slot] = at;
                changed.extend(indexes.may_hold(self.view, id).then_some(id));
            }
        }
    }

    fn tree(&mut self, set: Set) -> &mut BoxTree {
        self.queries.indexes.tree(set, self.view, &self.queries.changed, &mut self.work)
    }

    /// Up to `limit` of those whose centres are within the radius, nearest first and then by id.
    pub fn find_near(
        &mut self,
        (centre, radius): (Vec2, f64),
        tag: Option<&str>,
        limit: usize,
        except: EntityId,
    ) -> Vec<EntityId> {
        if limit == 0 {
            return Vec::new();
        }
        let (mut nearest, centre) = (std::mem::take(&mut self.queries.nearest), centre.as_dvec2());
        let tree = self.tree(tag.map_or(Set::Everything, |tag| Set::Tagged(tag, Part::Centre)));
        let measure = |bounds: &Aabb| Some(bounds.distance_squared(centre));
        let work = tree.search((radius * radius, u64::MAX), measure, |(distance, id), last| {
            if id == except {
                return;
            } else if nearest.len() == limit {
                nearest.pop();
            }
            nearest.push((distance.to_bits(), id));
            if let Some((distance, id)) = nearest.peek().filter(|_| nearest.len() == limit) {
                *last = (f64::from_bits(*distance), *id);
            }
        });
        let mut sorted = nearest.into_vec();
        sorted.sort_unstable();
        self.work += work + 4 * sorted.len();
        let found = sorted.drain(..).map(|(_, id)| id).collect();
        self.queries.nearest = sorted.into();
        found
    }

    /// It measures in `f32`. Of those at one distance, it gives the lowest id.
    pub fn nearest(&mut self, tag: &str, except: EntityId, to: Vec2) -> Option<EntityId> {
        let mut best = None;
        let measure = |it: &Aabb| Some(f64::from(to.max(it.min).min(it.max).distance_squared(to)));
        let tree = self.tree(Set::Tagged(tag, Part::Centre));
        let work = tree.search((f64::INFINITY, u64::MAX), measure, |rank @ (_, id), last| {
            if id != except {
                (*last, best) = (rank, Some(id));
            }
        });
        self.work += work;
        best
    }

    /// Those with the tag whose hitboxes overlap an entity's, in id order.
    pub fn overlapping(&mut self, id: EntityId, tag: &str) -> Vec<EntityId> {
        let (view, mut found) = (self.view, Vec::new());
        let entity = view.entity(id);
        let Some(own) = entity.as_ref().and_then(|it| it.collider()) else { return found };
        let tree = self.tree(Set::Tagged(tag, Part::Hitbox));
        let work = tree.for_each(&own.bounds(), |other| found.push(other));
        self.work += work + WORK_PER_LOOKUP * found.len();
        let overlaps = |other| Some(view.entity(other)?.collider()?.overlaps(&own));
        found.retain(|other| *other != id && overlaps(*other) == Some(true));
        found.sort_unstable();
        found
    }

    /// Of several, it gives the lowest id.
    pub fn solid_at(&mut self, point: DVec2) -> Option<EntityId> {
        let (view, area, mut best) = (self.view, Aabb::enclosing(point, point), None);
        let contains = |id| Some(view.entity(id)?.collider()?.contains(point));
        let measure = |bounds: &Aabb| bounds.meets(&area).then_some(0.0);
        let work =
            self.tree(Set::Solids).search((0.0, u64::MAX), measure, |rank @ (_, id), last| {
                if contains(id) == Some(true) {
                    (*last, best) = (rank, Some(id));
                }
            });
        self.work += work;
        best
    }

    /// The first solid, or hitbox with the tag, that a ray meets. Of several, it gives the lowest id.
    pub fn raycast(
        &mut self,
        ray: &Ray,
        tag: Option<&str>,
        except: EntityId,
    ) -> Option<(EntityId, Hit)> {
        let (view, mut first, mut touches) = (self.view, None::<(EntityId, Hit)>, Vec::new());
        let rank = |(id, hit): &(EntityId, Hit)| (hit.distance, *id);
        let is_first = |first: &Option<_>, new: &_| first.is_none_or(|old| rank(new) < rank(&old));
        for set in tag.map(|tag| Set::Tagged(tag, Part::Hitbox)).into_iter().chain([Set::Solids]) {
            let meet = |id| {
                let entity = view.entity(id).filter(|_| id != except)?;
                let hit = ray.hit(&entity.collider()?)?;
                let lands = !hit.starts_inside && hit.normal.y < 0.0;
                let is_one_way = || entity.get::<SolidComponent>().is_some_and(|it| it.one_way);
                (lands || !matches!(set, Set::Solids) || !is_one_way()).then_some((id, hit))
            };
            let last = first.as_ref().map_or((ray.length, u64::MAX), rank);
            let work = self.tree(set).search(
                last,
                |it| ray.reaches(it),
                |(_, id), last| match meet(id) {
                    Some(met) if met.1.touch.is_some() => touches.push(met),
                    Some(met) if is_first(&first, &met) => (*last, first) = (rank(&met), Some(met)),
                    _ => {}
                },
            );
            self.work += 2 * work;
        }
        first_seam(&mut touches).filter(|seam| is_first(&first, seam)).or(first)
    }

    /// The way toward a point, which is the position of `target` unless that is 0. `route` is given
    /// the points that the path goes by.
    #[inline]
    pub fn path_direction(
        &mut self,
        (id, position): (EntityId, Vec2),
        (target, to): (EntityId, Vec2),
        route: Option<&mut Vec<Vec2>>,
    ) -> DVec2 {
        let Self { queries, view, work } = self;
        let (Queries { changed, obstacles, bodies, paths, .. }, world) = (queries, view.world);
        let obstacles = obstacles.get_or_insert_with(|| {
            paths.begin_visit(world.clock().tick, world.scene().bounds());
            bodies.clear();
            Obstacles::gather(*view, changed, work)
        });
        obstacles.follow(*view, changed, work).iter().for_each(|id| bodies.forget(*id));
        let Some(body) = bodies.get(world, id) else { return DVec2::ZERO };
        let finite = |at: Vec2| at.max(Vec2::MIN).min(Vec2::MAX);
        let walker = Walker {
            id,
            centre: finite(position + body.offset),
            half_size: finite(body.half_size),
            stride: body.velocity.length() * world.clock().dt(),
        };
        let sought = bodies.get(world, target).unwrap_or_default();
        let area = Aabb::around(to + sought.offset, sought.half_size);
        let goal = Goal { at: finite(to + body.offset), area };
        paths.direction(Asking { walker, goal, obstacles, work, route })
    }
}
