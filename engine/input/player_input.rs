//! What players are pressing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::options::Setup;
use crate::components::MAX_SEATS;
use crate::math::{Vec2, finite};
use crate::schema::{Kind, Map, Text, Value};

/// The buttons that every game has. A scene's `keys` may name more.
pub const STANDARD_BUTTONS: [&str; 6] = ["fire", "jump", "bomb", "focus", "swap", "start"];
/// How far a stick is pushed when its direction counts as a button.
const PUSHED: f32 = 0.5;
/// The most letters that are typed on one tick.
pub const MAX_TYPED: usize = 64;

const AXIS: Kind = Kind::Real(-1.0, 1.0);
/// What an input file or a game's test can give besides buttons.
pub const INPUT_FIELDS: [(&str, Kind); 10] = [
    ("seat", Kind::Whole(1.0, MAX_SEATS as f64)),
    ("move_x", AXIS),
    ("move_y", AXIS),
    ("aim_x", AXIS),
    ("aim_y", AXIS),
    ("pointer_x", Kind::REAL),
    ("pointer_y", Kind::REAL),
    ("screen_x", Kind::REAL),
    ("screen_y", Kind::REAL),
    ("typed", Kind::Text),
];

/// Where the mouse is. A window gives it on the screen, where it stays while the camera moves.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pointer {
    World(Vec2),
    /// In units from the top left corner.
    Screen(Vec2),
}

impl Pointer {
    pub fn is_finite(self) -> bool {
        let (Self::World(point) | Self::Screen(point)) = self;
        point.is_finite()
    }
}

/// One player's input for one tick. The default presses nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlayerInput {
    move_x: f32,
    move_y: f32,
    /// The buttons held, sorted.
    held: Vec<Text>,
    #[serde(default)]
    aim: Vec2,
    #[serde(default)]
    pub(crate) pointer: Option<Pointer>,
    #[serde(default)]
    typed: String,
    /// Only a window has one, and gives it with seat 1.
    #[serde(skip)]
    pub(crate) setup: Option<Arc<Setup>>,
}

/// Within -1 to 1, whatever was given.
fn axis(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(-1.0, 1.0) }
}

fn direction_of(button: &str) -> Option<Vec2> {
    Some(match button {
        "left" => Vec2::new(-1.0, 0.0),
        "right" => Vec2::X,
        "up" => Vec2::new(0.0, -1.0),
        "down" => Vec2::Y,
        _ => return None,
    })
}

impl PlayerInput {
    /// Pushes the stick: each axis from -1 to 1, with +y down.
    #[must_use]
    pub fn moving(self, move_x: f32, move_y: f32) -> Self {
        Self { move_x, move_y, ..self }
    }

    /// Holds a button, such as `"fire"`. A direction, such as `"up"`, pushes the stick that way.
    #[must_use]
    pub fn holding(mut self, button: &str) -> Self {
        if let Some(way) = direction_of(button) {
            (self.move_x, self.move_y) = (self.move_x + way.x, self.move_y + way.y);
        } else if let Err(place) = self.held.binary_search_by(|held| (**held).cmp(button)) {
            self.held.insert(place, button.into());
        }
        self
    }

    /// Pushes the right stick: each axis from -1 to 1, with +y down.
    #[must_use]
    pub fn aiming(self, aim_x: f32, aim_y: f32) -> Self {
        Self { aim: Vec2::new(aim_x, aim_y).map(axis), ..self }
    }

    /// Puts the mouse on a point of the world.
    #[must_use]
    pub fn pointing(self, x: f32, y: f32) -> Self {
        let real = |value: f32| if value.is_nan() { 0.0 } else { finite(value) };
        self.with_pointer(Some(Pointer::World(Vec2::new(x, y).map(real))))
    }

    pub(crate) fn with_pointer(self, pointer: Option<Pointer>) -> Self {
        Self { pointer, ..self }
    }

    /// With these letters typed on this tick, in place of any others.
    pub(crate) fn typing(self, letters: &str) -> Self {
        Self { typed: letters.chars().take(MAX_TYPED).collect(), ..self }
    }

    /// From checked `INPUT_FIELDS`, and buttons as flags.
    pub(crate) fn of_fields(fields: &Map) -> Self {
        let pair = |x: &str, y: &str| {
            let given = [x, y].map(|name| fields.get(name).and_then(Value::as_number));
            (given != [None, None]).then(|| Vec2::from(given.map(|it| it.unwrap_or(0.0) as f32)))
        };
        let [stick, aim] = [pair("move_x", "move_y"), pair("aim_x", "aim_y")];
        let (stick, aim) = (stick.unwrap_or_default(), aim.unwrap_or_default());
        let on_screen = pair("screen_x", "screen_y").map(Pointer::Screen);
        let input = Self::default()
            .moving(stick.x, stick.y)
            .aiming(aim.x, aim.y)
            .with_pointer(pair("pointer_x", "pointer_y").map(Pointer::World).or(on_screen))
            .typing(fields.get("typed").and_then(Value::as_text).map_or("", |text| text));
        let buttons = fields.iter().filter(|(_, value)| **value == Value::Flag(true));
        buttons.fold(input, |input, (button, _)| input.holding(button))
    }

    /// Each axis within -1 to 1, whatever was given.
    pub(crate) fn axes(&self) -> Vec2 {
        Vec2::new(self.move_x, self.move_y).map(axis)
    }

    pub(crate) fn aim(&self) -> Vec2 {
        self.aim.map(axis)
    }

    pub(crate) fn typed(&self) -> &str {
        &self.typed
    }

    /// Without the directions.
    pub(crate) fn buttons(&self) -> impl Iterator<Item = &str> {
        self.held.iter().map(|held| &**held)
    }

    pub(crate) fn holds(&self, button: &str) -> bool {
        match direction_of(button) {
            Some(way) => self.axes().dot(way) >= PUSHED,
            None => self.held.iter().any(|held| **held == *button),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Controls {
    /// One person, in seat 1, moves every player entity.
    Shared(PlayerInput),
    /// Each seat moves its own entity. `None` is an empty seat.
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

    /// `None` if nobody sits there.
    pub fn of_seat_mut(&mut self, seat: u8) -> Option<&mut PlayerInput> {
        match self {
            Self::Shared(input) => (seat == 1).then_some(input),
            Self::Seats(seats) => seats.get_mut(usize::from(seat).checked_sub(1)?)?.as_mut(),
        }
    }

    /// Whether somebody sits there.
    pub fn is_taken(&self, seat: u8) -> bool {
        match self {
            Self::Shared(_) => seat == 1,
            Self::Seats(_) => self.of_seat(seat).is_some(),
        }
    }

    pub fn setup(&self) -> Option<&Arc<Setup>> {
        self.of_seat(1)?.setup.as_ref()
    }

    #[must_use]
    pub fn with_setup(mut self, setup: Option<Arc<Setup>>) -> Self {
        if let Some(input) = self.of_seat_mut(1) {
            input.setup = setup;
        }
        self
    }
}
