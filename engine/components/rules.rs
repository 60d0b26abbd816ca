//! What a component's declaration can say of how the engine treats it.

/// Something that the world keeps in step with a component.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Derived {
    /// A missile's speed and direction, from its velocity.
    MissileCourse,
    /// A missile's velocity, from its speed and direction.
    Velocity,
    Flight,
    Turning,
    TagIndex,
    /// Whether it has run out of health, or is invulnerable.
    Wounds,
    /// A player's seat and team.
    Seat,
    /// The id of a parent that is given by name.
    ParentId,
    /// The script that runs for it.
    Script,
}

impl Derived {
    /// Whether a prefab's entities differ in it, so that it is derived for each one that is fired.
    pub fn is_per_entity(self) -> bool {
        !matches!(
            self,
            Self::MissileCourse | Self::Velocity | Self::Flight | Self::Turning | Self::Script
        )
    }
}

/// How co-op sends a component's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Replication {
    /// Whenever a guest's differ from the server's.
    OnChange,
    /// As corrections to the guest's own movement, and never as fields.
    AsMotion,
    /// When the game ends, only so that a guest ends with the server's hash.
    AtEnd,
}
