//! The steps that take a replica through one tick.

use serde::{Deserialize, Serialize};

use super::drawings::DrawingChange;
use super::fields::Fields;
use super::lifespan::Lifespan;
use crate::components::{Crusher, Tick};
use crate::events::Cue;
use crate::math::Vec2;
use crate::schema::Text;
use crate::state::{HudContent, Music};
use crate::world::Progress;

/// A decoder sees no more than this at once, which bounds what one `Op` can allocate.
pub const MAX_OP_BYTES: usize = 256 << 10;
/// Steps to a unit, in a nudge.
pub const NUDGE_SCALE: f32 = 128.0;

/// An entity's id, as how far it lies past the last one named in this tick.
pub type Gap = u64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Op {
    /// The world's tick and its progress, where the replica's `game.time_scale` gave others.
    Clock(Tick, Progress),
    /// So many ids went to entities that were not fired.
    Skip(u64),
    /// What `Fire` fires from now on.
    SetWeapon(Weapon),
    /// One shot, ring, fan or stack, with the next ids.
    Fire {
        position: Vec2,
        angle: f32,
        speed: f32,
    },
    /// The systems run. Missiles that split make so many pieces.
    RunSystems {
        pieces: u64,
    },
    /// The entity is this far from where the replica has it.
    Nudge(Gap, i32, i32),
    Remove(Gap),
    Fix(Gap, Fix),
    Cue(Cue),
    /// `None` removes the item.
    Hud(Text, Option<(HudContent, Fields, Option<Tick>)>),
    Music(Music),
    /// How many more missiles were fired, how many more hit, and how many more kills there were.
    Totals([i64; 3]),
    /// The hash that the replica should now have.
    Check(u64),
    /// A layer's cell has this tile. Its solids come as entities.
    Tile(usize, [i32; 2], u32),
    /// With true, it is among those that last for one tick.
    Draw(bool, DrawingChange),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weapon {
    pub prefab: u32,
    /// Where its `missile` is not the prefab's.
    pub fields: Fields,
    pub count: u32,
    pub spread: Option<f64>,
    pub stack: u32,
    pub speed_step: f32,
    pub radius: f32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fix {
    /// It is made afresh, exactly as its prefab has it.
    Spawn {
        prefab: Option<u32>,
        name: Option<Text>,
    },
    /// Its movement on this tick began here.
    Jump(Vec2),
    /// Its movement on this tick ended here.
    Move(Vec2),
    Rotate(f32),
    Velocity(Vec2),
    /// A missile's new course.
    Steer {
        angle: f32,
        speed: f32,
    },
    /// Changes a component, by its place in `components()`. `None` removes it.
    Set(u8, Option<Fields>),
    /// A component's `replicated` fields, by the same number.
    Hidden(u8, Vec<u8>),
    Lifespan(Lifespan),
    /// A curved laser's body.
    Trail(Vec<Vec2>),
    /// The solids that are inside a body.
    Crushers(Vec<Crusher>),
    /// The velocity that solids took from a body on this tick.
    Stopped(Vec2),
    Frozen(bool),
}
