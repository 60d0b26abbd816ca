use legion::world::Duplicate;

use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Removes the entity, without a death, when it leaves the screen after having been on it.
    pub struct CullComponent as "cull" {
        /// How far beyond the screen's edge its centre must be.
        margin: f32 = 32.0 => Kind::NON_NEGATIVE,
    }
    replicated {
        /// It has been on the screen.
        entered: bool,
    }
}

impl Copy for CullComponent {}

impl Component for CullComponent {
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_copy::<Self>;
}
