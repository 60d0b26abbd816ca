use std::sync::Arc;

use super::{Component, SpriteComponent, Tick};
use crate::math::StateHasher;
use crate::schema::{FieldValue, Kind, Map, Named, Text, Value, record};

/// Some of a sprite's fields. Like a sprite, it is not in the hash.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SpriteChange(pub Option<Arc<Map>>);

impl FieldValue for SpriteChange {
    fn to_value(&self) -> Value {
        self.0.as_deref().cloned().map_or(Value::None, Value::Map)
    }

    fn from_value(value: &Value) -> Self {
        Self(value.as_map().cloned().map(Arc::new))
    }

    fn feed(&self, _: &mut StateHasher) {}
}

record! {
    /// One timed change to a missile. Fields that are left out stay as they are.
    pub struct Step as "step" {
        /// Seconds after the step before, or after firing.
        [Required] after: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// Points it at the nearest enemy.
        aim: bool = false => Kind::Flag,
        /// Points it at this angle.
        angle: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// Turns it by this angle, after `aim` or `angle`.
        turn: f32 = 0.0 => Kind::REAL,
        /// Its new speed; 0 stops it.
        speed: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Its new acceleration.
        acceleration: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// Its new turn rate.
        turn_rate: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// Its new homing rate.
        homing: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Fields to set on its `sprite`, such as `tint`, `shape` or `animation`.
        sprite: SpriteChange = SpriteChange(None) => Kind::Optional(&Kind::Record(SpriteComponent::SCHEMA)),
        /// Replaces it with `count` missiles of this prefab.
        split: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Missile)),
        /// How many it splits into.
        count: u32 = 1 => Kind::Whole(1.0, 10_000.0),
        /// The arc that they fan over, about its direction; a ring when left out.
        spread: Option<f32> = None => Kind::Optional(&Kind::REAL),
    }
}

record! {
    /// Timed changes to a missile, such as stop, re-aim and split. They run no Lua.
    pub struct StepsComponent as "steps" {
        /// The steps, in order. When a script sets them, they run from the first, counted from then.
        value: Arc<[Step]> = Arc::default() => Kind::List(&Kind::Record(Step::SCHEMA)),
    }
    replicated {
        /// How many steps it has taken.
        taken: u32,
        /// Ticks flown since the last one.
        waited: Tick,
    }
}

const MAX_STEPS: usize = 256;

impl Component for StepsComponent {
    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        if self.value.len() > MAX_STEPS {
            return Err(format!("a missile may have {MAX_STEPS} `steps`"));
        }
        if changed.contains_key("value") {
            (self.taken, self.waited) = (0, 0);
        }
        Ok(())
    }
}
