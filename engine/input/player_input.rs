//! What players are pressing.

use serde::{Deserialize, Serialize};

use crate::components::MAX_SEATS;
use crate::math::Vec2;
use crate::schema::Text;

/// The buttons that every game has. A scene's `keys` may name more.
pub const STANDARD_BUTTONS: [&str; 6] = ["fire", "jump", "bomb", "focus", "swap", "start"];

/// One player's input for one tick. The default presses nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerInput {
    move_x: f32,
    move_y: f32,
    /// The buttons held, sorted.
    held: Vec<Text>,
}

impl PlayerInput {
    /// Pushes the stick: each axis from -1 to 1, with +y down.
    #[must_use]
    pub fn moving(self, move_x: f32, move_y: f32) -> Self {
        Self { move_x, move_y, ..self }
    }

    /// Holds a button, such as `"fire"`.
    #[must_use]
    pub fn holding(mut self, button: &str) -> Self {
        if let Err(place) = self.held.binary_search_by(|held| (**held).cmp(button)) {
            self.held.insert(place, button.into());
        }
        self
    }

    /// Each axis within -1 to 1, whatever was given.
    pub(crate) fn axes(&self) -> Vec2 {
        let axis = |value: f32| if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) };
        Vec2::new(axis(self.move_x), axis(self.move_y))
    }

    pub(crate) fn buttons(&self) -> impl Iterator<Item = &str> {
        self.held.iter().map(|held| &**held)
    }

    pub(crate) fn holds(&self, button: &str) -> bool {
        self.held.iter().any(|held| **held == *button)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Controls {
    /// One person, in seat 1, moves every player entity.
    Shared(PlayerInput),
    /// Co-op: each seat moves its own entity. `None` is an empty seat.
    Seats(Box<[Option<PlayerInput>; MAX_SEATS]>),
}

impl Default for Controls {
    fn default() -> Self {
        Self::Shared(PlayerInput::default())
    }
}

impl Controls {
    /// The input that moves the entity in a seat, counted from 1.
    pub fn of_seat(&self, seat: u8) -> Option<&PlayerInput> {
        match self {
            Self::Shared(input) => Some(input),
            Self::Seats(seats) => seats.get(usize::from(seat).checked_sub(1)?)?.as_ref(),
        }
    }

    /// Whether somebody sits there.
    pub fn is_taken(&self, seat: u8) -> bool {
        match self {
            Self::Shared(_) => seat == 1,
            Self::Seats(_) => self.of_seat(seat).is_some(),
        }
    }
}
