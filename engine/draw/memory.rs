//! What a picture depends on that the world does not keep: when an entity's animation began, and
//! which way it last moved.

use std::sync::Arc;

use legion::{IntoQuery, component};
use rustc_hash::FxHashMap;

use crate::components::{
    EntityId, Facing, Identity, SpriteComponent, Tick, TransformComponent, VelocityComponent,
};
use crate::math::Vec2;
use crate::schema::Text;
use crate::world::{Flight, World};

#[derive(Clone, Debug, Default)]
pub struct Recollection {
    pub animation: Option<Text>,
    pub began_on: Tick,
    pub heading: Option<Vec2>,
    pub faces_left: bool,
    seen_on: Tick,
}

/// Missiles are not in it: they have a direction of their own, and there are too many.
#[derive(Clone, Default)]
pub struct Memory(FxHashMap<EntityId, Recollection>);

impl Memory {
    pub fn of(&self, id: EntityId) -> Option<&Recollection> {
        self.0.get(&id)
    }

    pub fn observe(&mut self, world: &World) {
        let tick = world.clock.tick;
        let mut query = world.kept(|| {
            <(&Identity, &Arc<SpriteComponent>, &VelocityComponent, &TransformComponent)>::query()
                .filter(!component::<Flight>())
        });
        query.for_each(&world.ecs, |(identity, sprite, velocity, transform)| {
            let turns = matches!(sprite.facing, Facing::Travel | Facing::Sideways);
            if sprite.animation.is_none() && !turns {
                return;
            }
            let known = self.0.entry(identity.id).or_default();
            if known.animation != sprite.animation {
                (known.animation, known.began_on) = (sprite.animation.clone(), tick);
            }
            // A child is carried along with no velocity of its own.
            let carried = (transform.position() - transform.previous).try_normalize();
            known.heading = velocity.vector().try_normalize().or(carried).or(known.heading);
            if velocity.vx != 0.0 {
                known.faces_left = velocity.vx < 0.0;
            }
            known.seen_on = tick;
        });
        self.0.retain(|_, known| known.seen_on == tick);
    }
}
