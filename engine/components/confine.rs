use super::Component;
use crate::schema::{Kind, record};

record! {
    /// Keeps the entity on the screen. A body that is caught between the screen's edge and a solid
    /// is crushed.
    pub struct ConfineComponent as "confine" {
        /// How far inside the screen's edge its centre stays.
        margin: f32 = 0.0 => Kind::REAL,
    }
}

impl Component for ConfineComponent {}
