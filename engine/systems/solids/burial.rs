//! Bodies that begin a tick inside a solid, because one of the two was made, moved or resized.

use smallvec::SmallVec;

use super::mover::{Mover, is_step};
use super::{Solid, Solids};
use crate::components::{
    Crusher, EntityId, HitboxComponent, PhysicsComponent, Placement, Side, TransformComponent,
};
use crate::math::{Aabb, DVec2, Vec2};

/// Of two ways out that are as short, the earlier is taken.
const WAYS_OUT: [Side; 4] = [Side::Top, Side::Left, Side::Right, Side::Bottom];
/// The most solids that lie one behind another on a way out.
const MAX_LAYERS: usize = 64;
/// A body that is put deep into a mass of solids has to leave through some of them. Such a way out
/// counts as this many times its length.
const COST_OF_PASSING: f64 = 4.0;

/// What has been done to a body since the last tick.
pub struct Past {
    /// Its box, as that tick left it.
    was: Mover,
    /// How far a script has moved it.
    jump: Vec2,
    is_resized: bool,
    /// How much further its hitbox reaches below it.
    grown: f64,
}

impl Past {
    /// A script that gives a lift and its rider the same step carries the rider itself. That step
    /// is taken back from `body`, so that it is not carried twice.
    pub fn new(
        last: Placement,
        transform: &TransformComponent,
        hitbox: &HitboxComponent,
        floor: Option<&Solid>,
        body: &mut Mover,
    ) -> Self {
        let (now, mut jump) =
            (Placement::of(transform, hitbox), transform.previous - last.position);
        let step = floor.map_or(DVec2::ZERO, |floor| floor.step);
        for axis in 0..2 {
            let own = f64::from(jump[axis]);
            if step[axis] != 0.0 && (own - step[axis]).abs() <= body.skin() {
                (body.centre[axis], jump[axis]) = (body.centre[axis] - own, 0.0);
            }
        }
        let foot = |of: Placement| f64::from(of.offset.y) + f64::from(of.half.y);
        let is_resized = (now.offset, now.half) != (last.offset, last.half);
        Self { was: Mover::resting(last), jump, is_resized, grown: foot(now) - foot(last) }
    }

    /// How far a script has moved it along the ground, unless it has been put somewhere else.
    pub fn step_across(&self, down: Side) -> Option<f64> {
        let is_level = self.jump[down.axis()] == 0.0 && is_step(self.jump);
        is_level.then(|| self.jump[1 - down.axis()].abs().into())
    }

    /// The side of the body on which a solid lay, unless a jump has made that meaningless.
    fn side_of(&self, solid: &Mover) -> Option<Side> {
        let is_near = self.jump == Vec2::ZERO || self.is_resized && is_step(self.jump);
        let is_apart = |side: &Side| is_near && self.was.gap(*side, solid) >= -self.was.skin();
        [Side::Bottom, Side::Top, Side::Left, Side::Right].into_iter().find(is_apart)
    }
}

impl Solids {
    /// Feet that were above a solid stay above it when either grows. Feet that a script has moved
    /// below a one-way top drop through, even from within the skin.
    pub(super) fn keep_footing(&self, id: EntityId, body: &mut Mover, past: &Past) {
        let is_lowered = past.jump.y > 0.0;
        if past.grown <= 0.0 && !self.any_risen && !is_lowered {
            return;
        }
        let (skin, mut raised, mut dropped) = (body.skin(), body.centre.y, body.centre.y);
        let area = Aabb::around(body.centre.as_vec2(), body.half.as_vec2());
        self.near(&area, |index| {
            let solid = &self.solids[index];
            let below = solid.crossing(body, Side::Bottom, 0.0, skin).filter(|_| solid.id != id);
            let Some(depth) = below.map(|below| -below.gap) else { return };
            let (on_top, was_deep) =
                (solid.against(body, Side::Bottom), depth - past.grown - solid.risen);
            let scale = solid.mover.centre.y.abs() + solid.mover.half.y + body.half.y;
            let rounding = (scale * 4.0 * f64::from(f32::EPSILON)).min(skin);
            if solid.one_way && is_lowered && depth.min(was_deep) > rounding {
                dropped = dropped.max(on_top + 2.0 * skin);
            } else if depth > skin && was_deep <= skin {
                raised = raised.min(on_top);
            }
        });
        body.centre.y = if raised < body.centre.y { raised } else { dropped };
    }

    /// Moves a body out by the shortest way that leaves it free and passes through nothing. If there
    /// is none, the solids that it is in become its crushers.
    pub(super) fn push_out(
        &self,
        id: EntityId,
        body: &mut Mover,
        past: Option<&Past>,
        PhysicsComponent { crushers, has_settled, .. }: &mut PhysicsComponent,
    ) {
        self.release(body, past, crushers);
        let buried = self.buried_in(id, body, crushers);
        if buried.is_empty() {
            return;
        }
        // A crate that this one has come into says on which side it belongs.
        let pushed_back_by = |solid: &Solid| {
            Some(solid.crushers.iter().find(|crusher| crusher.solid == id)?.side.opposite())
        };
        let side_of = |solid: &Solid| pushed_back_by(solid).or_else(|| past?.side_of(&solid.mover));
        let is_deep =
            buried.iter().any(|solid| side_of(solid).is_none() && solid.holds_centre(body));
        let was_put_there = !*has_settled || past.is_none_or(|past| past.jump != Vec2::ZERO);
        let cost = |way: Side, exit: DVec2| {
            let (axis, length) = (way.axis(), exit.distance(body.centre));
            let bars = |solid: &&Solid| match (pushed_back_by(solid), side_of(solid)) {
                (Some(side), _) => side != way.opposite(),
                (_, Some(side)) => side == way,
                _ => solid.is_ahead(body, way),
            };
            let is_clear = !buried.iter().any(bars)
                && crushers.iter().all(|crusher| crusher.side != way)
                && self.first_in_the_way(id, body, way, length - body.skin(), 0.0).is_none();
            match is_clear {
                true => (is_deep || length <= 2.0 * body.half[axis]).then_some(length),
                false => (is_deep && was_put_there).then_some(length * COST_OF_PASSING),
            }
        };
        let exits = WAYS_OUT.into_iter().filter_map(|way| {
            let exit = self.exit(id, *body, way, buried[0], crushers);
            Some((cost(way, exit)?, exit))
        });
        if let Some((_, exit)) = exits.min_by(|a, b| a.0.total_cmp(&b.0)) {
            body.centre = exit;
            return self.release(body, past, crushers);
        }
        crushers.extend(buried.iter().map(|solid| Crusher {
            solid: solid.id,
            side: side_of(solid).unwrap_or(solid.depth(body).1),
        }));
    }

    /// Forgets the crushers that a body is no longer in, or that a script has taken it out of.
    fn release(&self, body: &Mover, past: Option<&Past>, crushers: &mut Vec<Crusher>) {
        let jump = past.map_or(Vec2::ZERO, |past| past.jump);
        crushers.retain(|crusher| {
            self.find(crusher.solid).is_some_and(|solid| {
                solid.depth(body).0 > body.skin() / 2.0
                    && is_step(jump)
                    && !(solid.one_way && (jump.y > 0.0 || crusher.side != Side::Bottom))
            })
        });
    }

    /// In id order, and but for its crushers.
    fn buried_in(&self, id: EntityId, body: &Mover, known: &[Crusher]) -> SmallVec<[&Solid; 4]> {
        let mut found = SmallVec::<[&Solid; 4]>::new();
        let area = Aabb::around(body.centre.as_vec2(), body.half.as_vec2());
        self.near(&area, |index| {
            let solid = &self.solids[index];
            if solid.depth(body).0 > body.skin()
                && !solid.one_way
                && solid.id != id
                && known.iter().all(|crusher| crusher.solid != solid.id)
            {
                found.push(solid);
            }
        });
        found.sort_unstable_by_key(|solid| solid.id);
        found
    }

    /// The first free place that a body comes to by going one way.
    fn exit(
        &self,
        id: EntityId,
        mut body: Mover,
        way: Side,
        first: &Solid,
        known: &[Crusher],
    ) -> DVec2 {
        let mut solid = first;
        for _ in 0..MAX_LAYERS {
            body.centre[way.axis()] = solid.against(&body, way.opposite());
            let Some(&next) = self.buried_in(id, &body, known).first() else { break };
            solid = next;
        }
        body.centre
    }
}
