//! The engine's systems, one to a file. `schedule` has their order.

mod blocks;
mod camera;
pub mod collision;
pub mod damage;
mod destruction;
mod edges;
mod enemies;
mod missile;
pub mod movement;
mod parent;
pub mod patterns;
pub mod physics;
mod pickup;
pub mod player;
pub mod schedule;
pub mod solids;
pub mod steps;
mod turning;

use crate::world::Scratch;

/// What the systems remember. A clone made between ticks is exact.
#[derive(Clone, Default)]
pub struct Systems {
    pub damage: damage::Damage,
    pub patterns: patterns::Patterns,
    missiles: Scratch<missile::Missiles>,
    pickups: Scratch<pickup::Pickups>,
    parents: Scratch<parent::Parents>,
    solids: Scratch<solids::Solids>,
}
