use super::{Component, Derived, Tick};
use crate::schema::{Kind, Named, Text, record};

/// How many people can play at once.
pub const MAX_SEATS: usize = 4;

record! {
    /// Moved by input. Under gravity, input sets only `vx`. Its team is `Player` unless given.
    pub struct PlayerComponent as "player" {
        /// Units per second at full input; diagonals are no faster.
        speed: f32 = 200.0 => Kind::NON_NEGATIVE,
        /// The missile prefab that the fire button shoots, along the entity's rotation. The missile
        /// starts 30 units ahead, and still hits any solid or enemy within those 30 units.
        weapon: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Missile)),
        /// Seconds between shots while the button is held.
        cooldown: f32 = 0.15 => Kind::NON_NEGATIVE,
        /// The number of the co-op player who controls it, from 1. If left at 0, it gets the first
        /// free seat.
        seat: u8 = 0 => Kind::Whole(0.0, MAX_SEATS as f64),
        /// Whether input sets its velocity. If false, it keeps its seat and its weapon, and its
        /// script moves it.
        [Added] moves: bool = true => Kind::Flag,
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
