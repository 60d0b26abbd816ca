use super::{Component, Derived, Tick};
use crate::schema::{Kind, Map, record};

record! {
    /// Lets the entity be hurt. At 0 or less it dies, once.
    pub struct HealthComponent as "health" {
        /// Full health.
        [Required] max: f64 = 1.0 => Kind::NON_NEGATIVE,
        /// Health left. It starts at `max` unless given.
        current: f64 = 1.0 => Kind::REAL,
        /// Seconds for which nothing can hurt it and missiles pass through. It counts down.
        invulnerable: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// Seconds of invulnerability that each hit grants.
        grace: f32 = 0.0 => Kind::NON_NEGATIVE,
    }
    replicated {
        /// When it was last hurt, for the hit flash; 0 for never.
        hurt_on: Tick,
    }
}

impl Component for HealthComponent {
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::Wounds];

    fn settle(&mut self, changed: &Map, is_new: bool) -> Result<(), String> {
        if is_new && !changed.contains_key("current") {
            self.current = self.max;
        }
        Ok(())
    }
}
