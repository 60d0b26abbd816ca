//! Which solids have begun to stop which bodies, for the scripts that have `on_blocked`.

use legion::{IntoQuery, component};

use crate::components::{EntityId, Identity, PhysicsComponent, Side};
use crate::math::Vec2;
use crate::world::{Listens, ScriptLink, World};

/// A solid's face against one of a body's sides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block {
    pub solid: EntityId,
    pub side: Side,
    pub normal: Vec2,
}

/// What solids do on one tick to the bodies that listen.
#[derive(Default)]
pub struct Blocks {
    /// In id order.
    listeners: Vec<EntityId>,
    found: Vec<(EntityId, Block)>,
}

impl Blocks {
    pub fn begin(&mut self, world: &World) {
        self.found.clear();
        self.listeners.clear();
        let mut bodies = world
            .query(|| <(&Identity, &ScriptLink)>::query().filter(component::<PhysicsComponent>()));
        bodies.for_each(world.ecs(), |(identity, link)| {
            if link.listens.to(Listens::BLOCKED) {
                self.listeners.push(identity.id);
            }
        });
        self.listeners.sort_unstable();
    }

    #[inline]
    pub fn note(&mut self, id: EntityId, block: Block) {
        if self.listeners.binary_search(&id).is_ok() {
            self.found.push((id, block));
        }
    }

    /// Those that are not in `held`, which is the last tick's and becomes this one's. They come in
    /// the order of their bodies' ids.
    pub fn begun(&self, held: &mut Vec<(EntityId, Block)>) -> Vec<(EntityId, Block)> {
        let key = |(id, block): &(EntityId, Block)| (*id, block.solid, block.side as u8);
        let before = std::mem::replace(held, self.found.clone());
        held.sort_by_key(key);
        held.dedup_by_key(|it| key(it));
        held.iter()
            .copied()
            .filter(|it| before.binary_search_by_key(&key(it), key).is_err())
            .collect()
    }
}
