//! What a player can press on one tick, and a list of that for every tick.

use std::fmt::Write;

use crate::input::PlayerInput;
use crate::math::Vec2;

/// Standing still, and then clockwise from the right.
const STICKS: [(i8, i8); 9] =
    [(0, 0), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// One of the eight directions or none, with or without `focus`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Move {
    /// 0 for none, and then clockwise from the right.
    pub direction: u8,
    pub focus: bool,
}

impl Move {
    pub const STILL: Self = Self { direction: 0, focus: false };

    pub fn directions(focus: bool) -> impl Iterator<Item = Self> {
        (1..=8).map(move |direction| Self { direction, focus })
    }

    pub fn stick(self) -> Vec2 {
        let (x, y) = STICKS[usize::from(self.direction)];
        Vec2::new(x.into(), y.into())
    }

    pub fn input(self) -> PlayerInput {
        let input = PlayerInput::default().moving(self.stick().x, self.stick().y);
        if self.focus { input.holding("focus") } else { input }
    }
}

/// What to press on each tick from some tick on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Route {
    /// The tick that has run before its first move.
    pub after: u32,
    pub moves: Vec<Move>,
}

impl Route {
    /// The move for the tick that follows this one, if the route reaches that far.
    pub fn move_after(&self, tick: u32) -> Option<Move> {
        self.moves.get(tick.checked_sub(self.after)? as usize).copied()
    }

    /// Each move that differs from the one before, with the tick on which it is first made.
    pub fn changes(&self) -> impl Iterator<Item = (u32, Move)> {
        self.moves.chunk_by(PartialEq::eq).scan(self.after + 1, |tick, run| {
            Some((std::mem::replace(tick, *tick + run.len() as u32), run[0]))
        })
    }

    /// As a file for `--input`, which lets go of everything at the end.
    pub fn to_ron(&self) -> String {
        let end = (self.after + self.moves.len() as u32 + 1, Move::STILL);
        let mut text = "[\n".to_owned();
        for (tick, each) in self.changes().chain([end]) {
            let _ = write!(text, "    (tick: {tick}");
            for (name, axis) in [("move_x", each.stick().x), ("move_y", each.stick().y)] {
                if axis != 0.0 {
                    let _ = write!(text, ", {name}: {axis}");
                }
            }
            text += if each.focus { ", focus: true),\n" } else { "),\n" };
        }
        text + "]\n"
    }
}
