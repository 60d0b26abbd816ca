use super::{Component, Derived, Tick};
use crate::schema::{Kind, Named, Text, record};

/// How many people can play at once.
pub const MAX_SEATS: usize = 4;

record! {
    /// Moved by input. Under gravity, input sets only `vx`. Its team is `Player` unless given.
    pub struct PlayerComponent as "player" {
        /// Units per second at full input; diagonals are no faster.
        speed: f32 = 200.0 => Kind::NON_NEGATIVE,
        /// The missile prefab that the fire button shoots, along its rotation from 30 units ahead.
        /// It meets whatever is on the way there.
        weapon: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Missile)),
        /// Seconds between shots while the button is held.
        cooldown: f32 = 0.15 => Kind::NON_NEGATIVE,
        /// Whose input moves it in co-op, from 1. Left at 0, it becomes the first free seat.
        seat: u8 = 0 => Kind::Whole(0.0, MAX_SEATS as f64),
    }
    state {
        /// The first tick on which the weapon can fire again.
        ready_on: Tick,
    }
}

impl Component for PlayerComponent {
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::Seat];
}
