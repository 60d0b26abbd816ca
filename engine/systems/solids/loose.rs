//! Solids that are also bodies, such as crates. They go before other bodies and from the bottom up,
//! so that what stands on one meets it where it has really gone.

use std::collections::{BTreeMap, VecDeque};

use legion::{Entity, IntoQuery, component};

use super::mover::{Mover, start_of_step};
use super::{Body, Solids};
use crate::components::{
    EntityId, Identity, PhysicsComponent, Side, SolidComponent, TransformComponent,
};
use crate::math::DVec2;
use crate::world::{Frozen, World};

/// How many crates up a ceiling is looked for.
const MAX_STACK: usize = 16;

/// How a moving solid drives a crate on this tick.
#[derive(Clone, Copy)]
struct Shove {
    toward: Side,
    distance: f64,
    /// How many other crates lie between the two.
    behind: u32,
}

impl Solids {
    pub(super) fn settle_loose(&mut self, world: &mut World) {
        let mut loose: Vec<_> = world
            .query(|| {
                <(Entity, &Identity, &TransformComponent)>::query().filter(
                    component::<SolidComponent>()
                        & component::<PhysicsComponent>()
                        & !component::<Frozen>(),
                )
            })
            .iter(world.ecs())
            .map(|(entity, identity, transform)| (transform.previous.y, identity.id, *entity))
            .collect();
        if loose.is_empty() {
            return;
        }
        loose.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, id, _) in &loose {
            if let Some(index) = self.index_of(*id) {
                let solid = &mut self.solids[index];
                (solid.unsettled, solid.mover.travel) = (true, DVec2::ZERO);
            }
        }
        // The far end of a row that is pushed goes first, to make room for the rest.
        let shoves = self.shoves();
        if !shoves.is_empty() {
            loose.sort_by_key(|(_, id, _)| !shoves.get(id).map_or(0, |shove| shove.behind));
        }
        let mut bodies = <Body>::query();
        for (_, id, entity) in loose {
            if let Ok(body) = bodies.get_mut(world.ecs_mut(), entity) {
                self.settle(body, shoves.get(&id).filter(|shove| shove.behind > 0));
            }
        }
        self.grid.rebuild(self.solids.iter().map(|solid| solid.mover.swept()));
    }

    fn settle(&mut self, body: Body, shove: Option<&Shove>) {
        let (identity, hitbox, physics, transform, velocity, missile) = body;
        if let Some(&Shove { toward, distance, .. }) = shove {
            let (axis, sign, mut end) = (toward.axis(), toward.sign(), transform.position());
            let start = f64::from(transform.previous[axis]);
            end[axis] =
                (start + ((f64::from(end[axis]) - start) * sign).max(distance) * sign) as f32;
            transform.move_to(end);
        }
        self.correct((identity, hitbox, &mut *physics, &mut *transform, velocity, missile));
        if let Some(index) = self.index_of(identity.id) {
            let (solid, mut stepped) = (&mut self.solids[index], *transform);
            stepped.previous = start_of_step(transform, physics.last);
            solid.step = transform.previous.as_dvec2() - stepped.previous.as_dvec2();
            (solid.unsettled, solid.mover) = (false, Mover::new(&stepped, hitbox));
            solid.crushers.clone_from(&physics.crushers);
        }
    }

    /// Whether a crate whose turn has not come has room to be lifted, with those on top of it.
    pub(super) fn can_rise(&self, index: usize, mut distance: f64) -> bool {
        let mut top = &self.solids[index];
        for _ in 0..MAX_STACK {
            if top.crushers.iter().any(|crusher| crusher.side == Side::Top) {
                return false;
            }
            let length = distance - top.mover.skin();
            let above = self.first_in_the_way(top.id, &top.mover, Side::Top, length, 1.0);
            match above.and_then(|above| Some((above.gap, self.find(above.solid)?))) {
                Some((gap, next)) if next.unsettled => (top, distance) = (next, distance - gap),
                Some(_) => return false,
                None => break,
            }
        }
        true
    }

    /// Follows each moving solid's push from crate to crate. A push upward needs no following,
    /// since a crate gives way to what lifts it.
    fn shoves(&self) -> BTreeMap<EntityId, Shove> {
        let mut pushes = VecDeque::new();
        for solid in self.solids.iter().filter(|solid| !solid.one_way && solid.polygon.is_none()) {
            for toward in [Side::Left, Side::Right, Side::Bottom] {
                let distance = solid.mover.travel[toward.axis()] * toward.sign();
                pushes.extend(
                    (distance > 0.0).then_some((solid, Shove { toward, distance, behind: 0 })),
                );
            }
        }
        let mut shoves = BTreeMap::new();
        while let Some((pusher, Shove { toward, distance, behind })) = pushes.pop_front() {
            let (axis, skin) = (toward.axis(), pusher.mover.skin());
            let way =
                Mover { travel: DVec2::AXES[axis] * toward.sign() * distance, ..pusher.mover };
            self.grid.for_each(&way.swept(), &self.pairs_tested, |index| {
                let solid = &self.solids[index];
                let gap = way.gap(toward, &solid.mover);
                if solid.unsettled
                    && !solid.one_way
                    && solid.id != pusher.id
                    && (-skin..distance).contains(&gap)
                    && way.overlap(&solid.mover)[1 - axis] > skin
                    && !shoves.contains_key(&solid.id)
                {
                    let shove = Shove { toward, distance: distance - gap, behind };
                    shoves.insert(solid.id, shove);
                    pushes.push_back((solid, Shove { behind: behind + 1, ..shove }));
                }
            });
        }
        shoves
    }
}
