//! Solids stop bodies, push them and carry them.
//!
//! A body sweeps along its path, stops at the first face that it meets and slides on along it. One
//! that is caught between two solids stays where it is, and is crushed.

mod burial;
mod loose;
mod mover;
mod shift;
mod slide;
mod slopes;
mod solid;
mod stop;
mod table;

use std::cell::Cell;

use legion::{IntoQuery, component};

use super::blocking::{Block, Blocks};
use crate::components::{
    Crusher, EntityId, HitboxComponent, Identity, MissileComponent, PhysicsComponent, Placement,
    Side, SolidComponent, TransformComponent, VelocityComponent,
};
use crate::math::{Aabb, DVec2, Grid, Vec2};
use crate::world::overload::MAX_PAIRS_PER_TICK;
use crate::world::{Frozen, World};
use burial::Past;
use mover::{Mover, is_step, start_of_step};
pub use slide::MAX_CRUSHERS;
use slopes::halt;
use solid::Solid;
use table::Table;

type Body<'a> = (
    &'a Identity,
    &'a HitboxComponent,
    &'a mut PhysicsComponent,
    &'a mut TransformComponent,
    &'a mut VelocityComponent,
    Option<&'a mut MissileComponent>,
);

#[derive(Default)]
pub struct Solids {
    /// Each body that a solid stopped on this tick, with that solid.
    pub pressed: Vec<(EntityId, EntityId)>,
    /// Each body whose crush began on this tick, with the solid, in id order.
    pub crushed: Vec<(EntityId, EntityId)>,
    pub blocks: Blocks,
    solids: Vec<Solid>,
    any_risen: bool,
    any_polygons: bool,
    /// What gravity adds to a velocity on each tick.
    gravity: Vec2,
    grid: Grid,
    table: Table,
    pairs_tested: Cell<usize>,
}

/// Whether solids stop it. Any other missile is used up by them instead.
pub fn is_body(physics: &PhysicsComponent, missile: Option<&MissileComponent>) -> bool {
    missile.is_none_or(|missile| physics.rebound > 0.0 && !missile.through_solids)
}

/// Notes where bodies and solids are. Whatever differs on the next tick is a script's doing.
pub fn remember(world: &mut World) {
    world
        .query(<(&mut SolidComponent, &TransformComponent, &HitboxComponent)>::query)
        .for_each_mut(world.ecs_mut(), |(solid, transform, hitbox)| {
            solid.last = Some(Placement::of(transform, hitbox))
        });
    let mut bodies =
        world.query(<(&mut PhysicsComponent, &TransformComponent, &HitboxComponent)>::query);
    bodies.for_each_mut(world.ecs_mut(), |(physics, transform, hitbox)| {
        (physics.last, physics.has_settled) = (Some(Placement::of(transform, hitbox)), true);
    });
}

impl Solids {
    pub fn run(&mut self, world: &mut World) {
        self.gather(world);
        self.stop_short_of_muzzles(world);
        self.settle_loose(world);
        self.table.update(
            self.solids.iter().map(|solid| solid.mover.swept()),
            world.population() - world.missile_count(),
        );
        let mut bodies = world.query(|| {
            <Body>::query().filter(!component::<SolidComponent>() & !component::<Frozen>())
        });
        bodies.for_each_mut(world.ecs_mut(), |body| self.correct(body));
        if self.is_overloaded() {
            let message = format!(
                "too many bodies are among too many solids, so some pass through meanwhile: a tick \
                 may test {MAX_PAIRS_PER_TICK} pairs"
            );
            world.report_overload(None, message);
        }
    }

    /// Ends the tick, once nothing more will move.
    pub fn finish(&mut self, world: &mut World) {
        remember(world);
        self.crushed.sort_unstable();
    }

    fn is_overloaded(&self) -> bool {
        self.pairs_tested.get() > MAX_PAIRS_PER_TICK
    }

    /// Visits each solid whose way through the tick meets an area, in no fixed order.
    #[inline]
    fn near(&self, area: &Aabb, visit: impl FnMut(usize)) {
        match self.table.meeting(area) {
            Some((indexes, work)) => {
                self.pairs_tested.update(|pairs| pairs + work / 2);
                indexes.for_each(visit);
            }
            None => self.grid.for_each(area, &self.pairs_tested, visit),
        }
    }

    fn index_of(&self, id: EntityId) -> Option<usize> {
        self.solids.binary_search_by_key(&id, |solid| solid.id).ok()
    }

    fn find(&self, id: EntityId) -> Option<&Solid> {
        self.solids.get(self.index_of(id)?)
    }

    /// Finds the solids, as they have moved on this tick.
    fn gather(&mut self, world: &mut World) {
        self.pairs_tested.set(0);
        self.pressed.clear();
        self.crushed.clear();
        self.blocks.begin(world);
        self.solids.clear();
        self.table.set_aside();
        self.gravity = world.scene().settings.gravity / world.clock().rate as f32;
        let mut query = world.query(
            <(
                &Identity,
                &SolidComponent,
                &HitboxComponent,
                &mut TransformComponent,
                Option<&PhysicsComponent>,
            )>::query,
        );
        query.for_each_mut(world.ecs_mut(), |(identity, solid, hitbox, transform, physics)| {
            if hitbox.is_trigger {
                return;
            }
            let written = transform.previous;
            // A body's own step is a jump, as any body's is. It counts once the body has settled.
            if physics.is_none() {
                transform.previous = start_of_step(transform, solid.last);
            }
            let mover = Mover::new(transform, hitbox);
            let last = solid.last.filter(|last| solid.one_way && is_step(written - last.position));
            let top = |mover: Mover| mover.centre.y - mover.half.y;
            self.solids.push(Solid {
                id: identity.id,
                mover,
                polygon: hitbox.polygon().cloned(),
                one_way: solid.one_way,
                unsettled: false,
                step: written.as_dvec2() - transform.previous.as_dvec2(),
                risen: last.map_or(0.0, |last| top(Mover::resting(last)) - top(mover)),
                crushers: physics.map(|physics| physics.crushers.clone()).unwrap_or_default(),
            });
        });
        self.any_risen = self.solids.iter().any(|solid| solid.risen > 0.0);
        self.any_polygons = self.solids.iter().any(|solid| solid.polygon.is_some());
        self.solids.sort_by_key(|solid| solid.id);
        self.grid.rebuild(self.solids.iter().map(|solid| solid.mover.swept()));
    }

    fn correct(&mut self, (identity, hitbox, physics, transform, velocity, missile): Body) {
        if is_body(physics, missile.as_deref()) {
            let before = *velocity;
            self.resolve(identity.id, hitbox, physics, transform, velocity);
            let is_stopped = velocity.vector().cmpeq(Vec2::ZERO);
            physics.stopped = Vec2::select(is_stopped, before.vector(), Vec2::ZERO);
            if let Some(missile) = missile.filter(|_| before != *velocity) {
                missile.follow(*velocity);
            }
        }
    }

    /// Corrects one body's movement on this tick.
    fn resolve(
        &mut self,
        id: EntityId,
        hitbox: &HitboxComponent,
        physics: &mut PhysicsComponent,
        transform: &mut TransformComponent,
        velocity: &mut VelocityComponent,
    ) {
        let floor = std::mem::take(&mut physics.floor);
        let down = self.any_polygons.then(|| self.down_for(physics)).flatten();
        let stood = down.is_some_and(|down| *physics.flag(down));
        (physics.on_floor, physics.on_ceiling) = (false, false);
        (physics.on_left_wall, physics.on_right_wall) = (false, false);
        physics.was_crushed = std::mem::take(&mut physics.is_crushed);
        if self.solids.is_empty() || self.is_overloaded() {
            return physics.crushers.clear();
        }
        let mut body = Mover::new(transform, hitbox);
        let free_end = body.centre + body.travel;
        let floor = Some(floor).filter(|floor| *floor != 0).and_then(|floor| self.find(floor));
        let past = physics.last.map(|last| Past::new(last, transform, hitbox, floor, &mut body));
        if let Some(past) = &past {
            self.keep_footing(id, &mut body, past);
        }
        let own_travel = body.travel;
        body.travel += floor.map_or(DVec2::ZERO, |floor| carry(floor, &body));
        self.push_out(id, &mut body, past.as_ref(), physics);
        let start = body.centre;
        let mut vector = self.slide(id, &mut body, physics, velocity.vector());
        if let Some(down) = down
            && (stood || *physics.flag(down))
            && vector.as_dvec2().dot(down.normal()) <= 0.0
            && let Some(step) = past.map_or(Some(0.0), |past| past.step_across(down))
        {
            let way = (start, step + own_travel[1 - down.axis()].abs());
            if self.keep_to_ground((id, physics), &mut body, down, way) {
                halt(&mut vector, down, 0.0);
            }
        }
        transform.move_to((transform.position().as_dvec2() + body.centre - free_end).as_vec2());
        *velocity = VelocityComponent::of(vector + Vec2::ZERO);
    }

    /// Notes that a solid has stopped a body.
    fn press(&mut self, id: EntityId, physics: &mut PhysicsComponent, side: Side, solid: EntityId) {
        self.press_at(id, physics, side, solid, side.normal());
    }

    /// The same, by a face that may slant.
    fn press_at(
        &mut self,
        id: EntityId,
        physics: &mut PhysicsComponent,
        side: Side,
        solid: EntityId,
        normal: DVec2,
    ) {
        *physics.flag(side) = true;
        if side == Side::Bottom {
            physics.floor = solid;
        }
        self.pressed.push((id, solid));
        self.blocks.note(id, Block { solid, side, normal: normal.as_vec2() });
    }

    /// Notes that a body is caught between a solid and whatever is on its other side.
    fn crush(&mut self, id: EntityId, physics: &mut PhysicsComponent, by: Crusher) {
        *physics.flag(by.side) = true;
        *physics.flag(by.side.opposite()) = true;
        if !std::mem::replace(&mut physics.is_crushed, true) && !physics.was_crushed {
            self.crushed.push((id, by.solid));
        }
    }
}

/// The movement that a body gets from the solid that it still stands on.
fn carry(solid: &Solid, body: &Mover) -> DVec2 {
    let floor = &solid.mover;
    let stands = if solid.polygon.is_some() {
        solid.depth(body).0.abs() <= body.skin()
    } else {
        let gap = (floor.centre - body.centre).abs() - floor.half - body.half;
        gap.y.abs() <= body.skin() && gap.x < 0.0
    };
    match (stands, body.travel.y < 0.0) {
        (false, _) => DVec2::ZERO,
        (true, true) => floor.travel.with_y(0.0),
        (true, false) => floor.travel,
    }
}
