use super::Component;
use crate::schema::{Kind, record};

record! {
    /// What co-op sends of the entity besides its position. It never changes the hash.
    pub struct ReplicateComponent as "replicate" {
        /// Sends its exact position and velocity, which guests otherwise infer. Use it for a lift
        /// or anything else whose sudden turns a guest should see at once.
        velocity: bool = false => Kind::Flag,
    }
}

impl Component for ReplicateComponent {
    const HASHED: bool = false;
}
