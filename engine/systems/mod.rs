//! The engine's systems, one to a file. A new one is a file here and a row in `schedule`.

// Every file of this folder is a module.
automod::dir!(pub "engine/systems");
pub mod collision;
pub mod patterns;
pub mod queries;
pub mod separation;
pub mod solids;

use crate::world::Scratch;

/// What the systems remember. A clone made between ticks is exact.
#[derive(Clone, Default)]
pub struct Systems {
    pub damage: damage::Damage,
    pub patterns: patterns::Patterns,
    pub queries: Scratch<queries::Queries>,
    pub query_log: queries::QueryLog,
    missiles: Scratch<missile::Missiles>,
    pickups: Scratch<pickup::Pickups>,
    parents: Scratch<parent::Parents>,
    separation: Scratch<separation::Separation>,
    solids: Scratch<solids::Solids>,
}
