//! What the world knows of scripts: which entities they hold, and what they want to hear.

use crate::components::EntityId;
use crate::schema::Map;

/// The handlers that an entity's script has, as bits. Lua gets the numbers from `NAMED`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Listens(pub u16);

impl Listens {
    pub const HIT: Self = Self(1);
    pub const TOUCH: Self = Self(2);
    pub const GRAZE: Self = Self(4);
    pub const SPENT: Self = Self(8);
    pub const DEATH: Self = Self(16);
    /// It is in a phase before its last, so running out of health does not kill it.
    pub const EMPTIED: Self = Self(32);
    pub const CRUSH: Self = Self(64);
    pub const ANIMATION_END: Self = Self(128);
    pub const BLOCKED: Self = Self(256);
    pub const TOUCH_END: Self = Self(512);

    pub const NAMED: [(&str, Self); 10] = [
        ("on_hit", Self::HIT),
        ("on_touch", Self::TOUCH),
        ("on_touch_end", Self::TOUCH_END),
        ("on_blocked", Self::BLOCKED),
        ("on_graze", Self::GRAZE),
        ("on_spent", Self::SPENT),
        ("on_death", Self::DEATH),
        ("on_crush", Self::CRUSH),
        ("on_animation_end", Self::ANIMATION_END),
        ("emptied", Self::EMPTIED),
    ];

    pub fn to(self, what: Self) -> bool {
        self.0 & what.0 != 0
    }
}

/// On each entity that has a behaviour or that a script holds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ScriptLink {
    /// Its place in the buffer shared with Lua; 0 until Lua holds it.
    pub slot: u32,
    pub listens: Listens,
}

impl ScriptLink {
    /// A slot with this bit is not in that buffer. It has a pool's number and a row below the bit.
    pub const POOLED: u32 = 1 << 31;
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScriptChange {
    /// It has gained a behaviour, lost it, or names another script.
    Behaviour(EntityId),
    /// These params have new values; `None` is one that has gone.
    Params(EntityId, Map),
    /// `components` has a bit for each of `COMPONENTS` that it had.
    Removed { slot: u32, components: u32 },
}
