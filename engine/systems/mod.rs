//! The native systems, one to a file. `sim` runs them in order.

mod blocks;
mod camera;
pub mod collision;
pub mod damage;
pub mod destruction;
pub mod edges;
pub mod missile;
pub mod movement;
pub mod parent;
pub mod patterns;
pub mod physics;
pub mod pickup;
pub mod player;
pub mod solids;
mod steps;
pub mod turning;

use crate::world::World;

/// Corrects this tick's movement for solids and edges, alike on a server and on its guests.
pub fn settle(world: &mut World, solids: &mut solids::Solids, parents: &parent::Parents) {
    solids.run(world);
    edges::bounce(world, solids);
    camera::run(world);
    edges::confine(world, solids);
    parents.correct(world);
    parent::lay_trails(world);
    solids.finish(world);
}
