//! A tick with no scripts and no damage, in the simulation's order.

use crate::systems::collision::{Collision, ContactKind};
use crate::systems::missile::Missiles;
use crate::systems::parent::Parents;
use crate::systems::pickup::Pickups;
use crate::systems::solids::Solids;
use crate::systems::{self, destruction, edges, movement, physics};
use crate::world::World;

#[derive(Default)]
pub struct Natives {
    missiles: Missiles,
    pickups: Pickups,
    parents: Parents,
    solids: Solids,
    collision: Collision,
}

pub fn begin_tick(world: &mut World) {
    world.clock.tick = world.clock.tick.saturating_add(1);
    world.clock.birth_tick = world.clock.tick;
}

/// Drops what the world keeps for scripts and for the outside, neither of which a copy has.
pub fn tidy(world: &mut World) {
    world.events.clear();
    world.script_changes.clear();
    world.wounded.clear();
    world.overloads.met.clear();
}

impl Natives {
    pub fn run(&mut self, world: &mut World) {
        self.missiles.run(world);
        world.clock.birth_tick = world.clock.tick.saturating_add(1);
        self.pickups.run(world);
        physics::run(world);
        movement::run(world);
        self.parents.run(world);
        systems::settle(world, &mut self.solids, &self.parents);
        self.missiles.expiring.iter().for_each(|id| world.despawn(*id));
        edges::cull(world);
        destruction::run(world);
    }

    /// Removes the missiles that have just met a wall.
    pub fn stop_at_walls(&mut self, world: &mut World) {
        self.collision.run(world, &[]);
        let blocked = self.collision.contacts.iter().filter(|it| it.kind == ContactKind::Blocked);
        blocked.for_each(|contact| world.despawn(contact.entity));
        world.remove_doomed();
    }
}
