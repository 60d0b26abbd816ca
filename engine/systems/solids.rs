//! Solids stop bodies, push them and carry them.
//!
//! A body sweeps along its path, stops at the first face that it meets and slides on along it.

use std::cell::Cell;

use legion::{Entity, IntoQuery, component};

use crate::components::{
    EntityId, HitboxComponent, Identity, MissileComponent, PhysicsComponent, SolidComponent,
    TransformComponent, VelocityComponent,
};
use crate::math::{Aabb, DVec2, Grid, Vec2, trig};
use crate::world::World;
use crate::world::overload::MAX_PAIRS_PER_TICK;

/// An overlap this thin is rounding: it neither snags on a seam nor lets a body through.
const SKIN: f64 = 0.005;
const MAX_SLIDES: usize = 4;

/// A bounding box over one tick.
#[derive(Clone, Copy)]
struct Mover {
    centre: DVec2,
    half: DVec2,
    travel: DVec2,
}

impl Mover {
    fn new(transform: &TransformComponent, hitbox: &HitboxComponent) -> Self {
        let (shape, offset) = hitbox.shape(|| trig::direction(transform.rotation));
        let start = transform.previous.as_dvec2();
        Self {
            centre: start + offset.as_dvec2(),
            half: shape.extent().as_dvec2(),
            travel: transform.position().as_dvec2() - start,
        }
    }

    fn swept(&self) -> Aabb {
        let path = Aabb::spanning(self.centre.as_vec2(), (self.centre + self.travel).as_vec2());
        path.grown((self.half + self.skin()).as_vec2())
    }

    /// Far from the origin, `f32` positions are coarser.
    fn skin(&self) -> f64 {
        SKIN.max(self.centre.abs().max_element() * 2.0 * f64::from(f32::EPSILON))
    }
}

struct Solid {
    id: EntityId,
    mover: Mover,
    one_way: bool,
    /// It is a body whose turn has not come. It stands still, and gives way to what lifts it.
    unsettled: bool,
}

type Body<'a> = (
    &'a Identity,
    &'a HitboxComponent,
    &'a mut PhysicsComponent,
    &'a mut TransformComponent,
    &'a mut VelocityComponent,
    Option<&'a mut MissileComponent>,
);

/// A face of a solid that a body runs into.
#[derive(Clone, Copy)]
struct Stop {
    /// The share of the tick that passes first.
    time: f64,
    /// It meets only a corner, so any face met at the same time goes first.
    at_corner: bool,
    solid: usize,
    axis: usize,
    /// +1 if the solid lies toward the positive end of the axis.
    side: f64,
}

#[derive(Default)]
pub struct Solids {
    /// Each body that a solid stopped on this tick, with that solid.
    pub pressed: Vec<(EntityId, EntityId)>,
    solids: Vec<Solid>,
    grid: Grid,
    pairs_tested: Cell<usize>,
}

/// Whether solids stop it. Any other missile is used up by them instead.
pub fn is_body(physics: &PhysicsComponent, missile: Option<&MissileComponent>) -> bool {
    missile.is_none_or(|missile| physics.rebound > 0.0 && !missile.through_solids)
}

impl Solids {
    pub fn run(&mut self, world: &mut World) {
        self.gather(world);
        self.settle_loose(world);
        let mut bodies = world.kept(|| <Body>::query().filter(!component::<SolidComponent>()));
        bodies.for_each_mut(&mut world.ecs, |body| self.correct(body));
        if self.is_overloaded() {
            let message = format!(
                "too many bodies are among too many solids, so some pass through meanwhile: a tick \
                 may test {MAX_PAIRS_PER_TICK} pairs"
            );
            world.overloads.report(None, message);
        }
    }

    fn is_overloaded(&self) -> bool {
        self.pairs_tested.get() > MAX_PAIRS_PER_TICK
    }

    /// Solids that are also bodies, such as crates, go first and from the bottom up, so that what
    /// stands on one meets it where it has really gone.
    fn settle_loose(&mut self, world: &mut World) {
        let mut loose: Vec<_> = world
            .kept(|| {
                <(Entity, &Identity, &TransformComponent)>::query()
                    .filter(component::<SolidComponent>() & component::<PhysicsComponent>())
            })
            .iter(&world.ecs)
            .map(|(entity, identity, transform)| (transform.previous.y, identity.id, *entity))
            .collect();
        if loose.is_empty() {
            return;
        }
        loose.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, id, _) in &loose {
            if let Some(solid) = self.find(*id) {
                (solid.unsettled, solid.mover.travel) = (true, DVec2::ZERO);
            }
        }
        let mut bodies = <Body>::query();
        for (_, id, entity) in loose {
            let Ok((identity, hitbox, physics, transform, velocity, missile)) =
                bodies.get_mut(&mut world.ecs, entity)
            else {
                continue;
            };
            self.correct((identity, hitbox, physics, &mut *transform, velocity, missile));
            if let Some(solid) = self.find(id) {
                (solid.unsettled, solid.mover) = (false, Mover::new(transform, hitbox));
            }
        }
        self.grid.rebuild(self.solids.iter().map(|solid| solid.mover.swept()));
    }

    fn find(&mut self, id: EntityId) -> Option<&mut Solid> {
        let index = self.solids.binary_search_by_key(&id, |solid| solid.id).ok()?;
        self.solids.get_mut(index)
    }

    fn correct(&mut self, (identity, hitbox, physics, transform, velocity, missile): Body) {
        if is_body(physics, missile.as_deref()) {
            let before = *velocity;
            self.resolve(identity.id, hitbox, physics, transform, velocity);
            if let Some(missile) = missile.filter(|_| before != *velocity) {
                missile.follow(*velocity);
            }
        }
    }

    /// Finds the solids, as they have moved on this tick.
    pub fn gather(&mut self, world: &World) {
        self.pairs_tested.set(0);
        self.pressed.clear();
        self.solids.clear();
        let mut query = world
            .kept(<(&Identity, &SolidComponent, &HitboxComponent, &TransformComponent)>::query);
        for (identity, solid, hitbox, transform) in query.iter(&world.ecs) {
            if !hitbox.is_trigger {
                self.solids.push(Solid {
                    id: identity.id,
                    mover: Mover::new(transform, hitbox),
                    one_way: solid.one_way,
                    unsettled: false,
                });
            }
        }
        self.solids.sort_by_key(|solid| solid.id);
        self.grid.rebuild(self.solids.iter().map(|solid| solid.mover.swept()));
    }

    /// Corrects one body's movement on this tick.
    pub fn resolve(
        &mut self,
        id: EntityId,
        hitbox: &HitboxComponent,
        physics: &mut PhysicsComponent,
        transform: &mut TransformComponent,
        velocity: &mut VelocityComponent,
    ) {
        let floor = std::mem::take(&mut physics.floor);
        (physics.on_floor, physics.on_ceiling) = (false, false);
        (physics.on_left_wall, physics.on_right_wall) = (false, false);
        if self.solids.is_empty() || self.is_overloaded() {
            return;
        }
        let mut body = Mover::new(transform, hitbox);
        let free_end = body.centre + body.travel;
        body.travel += self.carry(floor, &body);
        self.push_out(id, &mut body);
        let (mut time, mut vector) = (0.0, velocity.vector());
        for _ in 0..MAX_SLIDES {
            let Some(stop) = self.first_stop(id, &body, time) else {
                body.centre += body.travel * (1.0 - time);
                break;
            };
            let (Solid { id: solid_id, mover: solid, .. }, axis) =
                (&self.solids[stop.solid], stop.axis);
            body.centre += body.travel * (stop.time - time);
            time = stop.time;
            let face =
                solid.centre[axis] + solid.travel[axis] * time - stop.side * solid.half[axis];
            body.centre[axis] = face - stop.side * body.half[axis];
            body.travel[axis] = solid.travel[axis];
            if f64::from(vector[axis]) * stop.side > 0.0 {
                vector[axis] *= -physics.rebound;
            }
            match (axis, stop.side > 0.0) {
                (0, true) => physics.on_right_wall = true,
                (0, false) => physics.on_left_wall = true,
                (_, true) => (physics.on_floor, physics.floor) = (true, *solid_id),
                (_, false) => physics.on_ceiling = true,
            }
            self.pressed.push((id, *solid_id));
        }
        transform.move_to((transform.position().as_dvec2() + body.centre - free_end).as_vec2());
        *velocity = VelocityComponent::of(vector + Vec2::ZERO);
    }

    /// The movement that a body gets from the solid that it still stands on.
    fn carry(&self, floor: EntityId, body: &Mover) -> DVec2 {
        let Ok(index) = self.solids.binary_search_by_key(&floor, |solid| solid.id) else {
            return DVec2::ZERO;
        };
        let solid = &self.solids[index].mover;
        let gap = (solid.centre - body.centre).abs() - solid.half - body.half;
        let stands = gap.y.abs() <= body.skin() && gap.x < 0.0;
        match (stands, body.travel.y < 0.0) {
            (false, _) => DVec2::ZERO,
            (true, true) => solid.travel.with_y(0.0),
            (true, false) => solid.travel,
        }
    }

    /// Moves a body that starts inside solids out by the shortest way that leaves it free.
    fn push_out(&self, id: EntityId, body: &mut Mover) {
        let skin = body.skin();
        let buried_in = |centre: DVec2| {
            let mut found: Option<usize> = None;
            let area = Aabb::around(centre.as_vec2(), body.half.as_vec2());
            self.grid.for_each(&area, &self.pairs_tested, |index| {
                let Solid { id: solid_id, mover, one_way, .. } = &self.solids[index];
                let depth = mover.half + body.half - (centre - mover.centre).abs();
                if depth.min_element() > skin && !one_way && *solid_id != id {
                    found = Some(found.map_or(index, |other| other.min(index)));
                }
            });
            found.map(|index| &self.solids[index].mover)
        };
        let Some(first) = buried_in(body.centre) else { return };
        let exit = |(axis, side): (usize, f64)| {
            let (mut centre, mut solid) = (body.centre, first);
            for _ in 0..64 {
                centre[axis] = solid.centre[axis] + side * (solid.half[axis] + body.half[axis]);
                let Some(next) = buried_in(centre) else { break };
                solid = next;
            }
            centre
        };
        let exits = [(1, -1.0), (0, -1.0), (0, 1.0), (1, 1.0)].map(exit);
        let distance = |centre: &DVec2| centre.distance_squared(body.centre);
        body.centre = exits
            .into_iter()
            .min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .unwrap_or(body.centre);
    }

    /// `body` is where it stands once `now` of the tick has passed.
    fn first_stop(&self, id: EntityId, body: &Mover, now: f64) -> Option<Stop> {
        let mut first: Option<Stop> = None;
        self.grid.for_each(&body.swept(), &self.pairs_tested, |index| {
            let key = |stop: &Stop| (stop.time, stop.at_corner, stop.solid);
            if self.solids[index].id != id
                && let Some(stop) = self.stop_at(index, body, now)
                && first.is_none_or(|first| key(&stop) < key(&first))
            {
                first = Some(stop);
            }
        });
        first
    }

    fn stop_at(&self, index: usize, body: &Mover, now: f64) -> Option<Stop> {
        let Solid { mover: solid, one_way, unsettled, .. } = &self.solids[index];
        let skin = body.skin();
        let start = body.centre - (solid.centre + solid.travel * now);
        let (travel, reach) = (body.travel - solid.travel, body.half + solid.half);
        // Landing comes first, so that a body that meets a ledge's very corner gets onto it.
        [1, 0].into_iter().find_map(|axis| {
            let (side, across) = (travel[axis].signum(), 1 - axis);
            let gap = -start[axis] * side - reach[axis];
            let lets_by =
                *one_way && (axis, side) != (1, 1.0) || *unsettled && (axis, side) == (1, -1.0);
            if travel[axis] == 0.0 || gap < -skin || lets_by {
                return None;
            }
            let wait = if gap <= skin { 0.0 } else { gap / travel[axis].abs() };
            let overlap_after =
                |wait: f64| reach[across] - (start[across] + travel[across] * wait).abs();
            let at_corner = overlap_after(wait) <= skin;
            let closing = travel[across] * (start[across] + travel[across] * wait) < 0.0;
            let meets = !at_corner || closing && overlap_after(wait) >= -skin;
            let arrives = gap < travel[axis].abs() * (1.0 - now);
            (meets && arrives).then_some(Stop {
                time: now + wait,
                at_corner,
                solid: index,
                axis,
                side,
            })
        })
    }
}
