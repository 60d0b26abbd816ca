//! Limits on what the systems do by themselves, where there is no script to stop.

use super::World;
use crate::schema::Text;

/// Missiles that `steps` may split into in one tick.
pub const MAX_PIECES_PER_TICK: usize = 200_000;
/// Points in all lasers' trails, and again in all lagging children's paths.
pub const MAX_PATH_POINTS: usize = 4_000_000;
pub const MAX_CONTACTS_PER_TICK: usize = 2_000_000;
/// Pairs of hitboxes that are near enough to need testing.
pub const MAX_PAIRS_PER_TICK: usize = 20_000_000;

/// A limit that was met, and what the system did about it.
#[derive(Clone)]
pub struct Overload {
    /// The prefab to point at.
    pub prefab: Option<Text>,
    pub message: String,
}

impl World {
    pub fn report_overload(&mut self, prefab: Option<Text>, message: String) {
        self.outbox.overloads.push(Overload { prefab, message });
    }
}
