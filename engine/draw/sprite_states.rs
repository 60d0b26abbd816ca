//! What a picture depends on that the world does not keep: which way an entity last moved or
//! tried to.

use std::sync::Arc;

use legion::{IntoQuery, component};
use rustc_hash::FxHashMap;

use crate::components::{
    EntityId, Facing, Identity, PhysicsComponent, SpriteComponent, Tick, TransformComponent,
    VelocityComponent,
};
use crate::math::Vec2;
use crate::world::{Flight, World};

#[derive(Clone, Debug, Default)]
pub struct SpriteState {
    pub heading: Option<Vec2>,
    pub faces_left: bool,
    seen_on: Tick,
}

/// Missiles are not in it: they have a direction of their own, and there are too many.
#[derive(Clone, Default)]
pub struct SpriteStates(FxHashMap<EntityId, SpriteState>);

/// The velocity that solids have stopped. Standing on one is not trying to go through it.
fn blocked_velocity(physics: &PhysicsComponent, gravity: Vec2) -> Vec2 {
    let pull = if physics.responds_to_gravity { gravity } else { Vec2::ZERO };
    Vec2::select(pull.cmpeq(Vec2::ZERO), physics.stopped, Vec2::ZERO)
}

impl SpriteStates {
    pub fn of(&self, id: EntityId) -> Option<&SpriteState> {
        self.0.get(&id)
    }

    pub fn observe(&mut self, world: &World) {
        let (tick, gravity) = (world.clock().tick, world.scene().settings.gravity);
        let mut query = world.query(|| {
            <(
                &Identity,
                &Arc<SpriteComponent>,
                &VelocityComponent,
                &TransformComponent,
                Option<&PhysicsComponent>,
            )>::query()
            .filter(!component::<Flight>())
        });
        query.for_each(world.ecs(), |(identity, sprite, velocity, transform, physics)| {
            if !matches!(sprite.facing, Facing::Travel | Facing::Sideways) {
                return;
            }
            let known = self.0.entry(identity.id).or_default();
            // A child is carried along with no velocity of its own.
            let carried = (transform.position() - transform.previous).try_normalize();
            let intent =
                velocity.vector() + physics.map_or(Vec2::ZERO, |it| blocked_velocity(it, gravity));
            known.heading = intent.try_normalize().or(carried).or(known.heading);
            if intent.x != 0.0 {
                known.faces_left = intent.x < 0.0;
            }
            known.seen_on = tick;
        });
        self.0.retain(|_, known| known.seen_on == tick);
    }
}
