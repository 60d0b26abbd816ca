//! What each seat presses and points at.

use std::ops::RangeInclusive;

use super::Binder;
use crate::components::MAX_SEATS;
use crate::diagnostics::unknown;
use crate::events::{Event, Request};
use crate::input::{Controls, DIRECTIONS, MOUSE_BUTTONS, PlayerInput, Pointer};
use crate::math::{Vec2, finite};
use crate::schema::{FieldValue, Kind, Text};
use crate::script::host::Host;
use crate::state::{Anchor, AwaitedSeats};
use crate::world::World;

impl Host {
    pub(super) fn checked<T: FieldValue>(
        &self,
        label: &str,
        kind: Kind,
        value: &mlua::Value,
    ) -> Result<T, String> {
        Ok(T::from_value(&kind.check(label, self.value_of(value)?, &**self.world.scene())?))
    }

    /// The seats that a script means: the one it names, or all.
    fn seats(&self, seat: &mlua::Value) -> Result<RangeInclusive<u8>, String> {
        const SEAT: Kind = Kind::Optional(&Kind::Whole(0.0, MAX_SEATS as f64));
        let seat: Option<u8> = self.checked("seat", SEAT, seat)?;
        Ok(seat.map_or(1..=MAX_SEATS as u8, |seat| seat..=seat))
    }

    /// The seat's input, or the first taken seat's.
    fn first_input(&self, seat: &mlua::Value) -> Result<Option<&PlayerInput>, String> {
        Ok(self.seats(seat)?.find_map(|seat| self.controls.of_seat(seat)))
    }

    /// The seats, of those meant, that have moved their mouse on this tick.
    fn moved_pointers(&self, seats: RangeInclusive<u8>) -> impl Iterator<Item = Pointer> {
        let [controls, before] = match self.runs_in_real_time() {
            true => [&self.controls, &self.controls_before],
            false => self.latch.controls(),
        };
        let before = |seat| before.of_seat(seat)?.pointer;
        seats.filter_map(move |seat| {
            controls.of_seat(seat)?.pointer.filter(|now| before(seat) != Some(*now))
        })
    }
}

/// In units from an anchor.
fn locate(pointer: Pointer, anchor: Anchor, world: &World) -> Vec2 {
    let (corner, size) = (world.view().min - world.playfield().min, world.screen_size());
    match (pointer, anchor) {
        (Pointer::World(point), Anchor::World) => point,
        (Pointer::Screen(point), Anchor::World) => point + corner,
        (Pointer::World(point), anchor) => point - corner - size * anchor.share(),
        (Pointer::Screen(point), anchor) => point - size * anchor.share(),
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible("button", |host, (button, seat): (mlua::Value, mlua::Value)| {
        let button: Text = host.checked("button", Kind::Text, &button)?;
        let buttons = host.world.scene().buttons();
        let buttons = || buttons.iter().chain(&DIRECTIONS).chain(&MOUSE_BUTTONS);
        if !buttons().any(|known| **known == *button) {
            return Err(unknown("button", &button, buttons()));
        }
        let seats = host.seats(&seat)?;
        if !host.runs_in_real_time() {
            let each = seats.map(|seat| host.latch.button(seat, &button));
            return Ok(each.fold((false, false), |any, it| (any.0 || it.0, any.1 || it.1)));
        }
        let held = |controls: &Controls| {
            seats.clone().filter_map(|seat| controls.of_seat(seat)).any(|it| it.holds(&button))
        };
        Ok((held(&host.controls), held(&host.controls_before)))
    })?;
    binder.fallible("axes", |host, seat: mlua::Value| {
        let axes = host.first_input(&seat)?.map(PlayerInput::axes).unwrap_or_default();
        Ok((axes.x, axes.y))
    })?;
    binder.fallible("aim_axes", |host, seat: mlua::Value| {
        let axes = host.first_input(&seat)?.map(PlayerInput::aim).unwrap_or_default();
        Ok((axes.x, axes.y))
    })?;
    binder.fallible("pointer", |host, (seat, anchor): (mlua::Value, mlua::Value)| {
        let anchor: Option<Anchor> =
            host.checked("anchor", Kind::Optional(&Anchor::KIND), &anchor)?;
        let first = host.seats(&seat)?.find_map(|seat| host.controls.of_seat(seat)?.pointer);
        let point = first.map(|it| locate(it, anchor.unwrap_or(Anchor::World), &host.world));
        let point = point.unwrap_or_default().map(finite);
        Ok((point.x, point.y))
    })?;
    binder.fallible("pointer_moved", |host, seat: mlua::Value| {
        Ok(host.moved_pointers(host.seats(&seat)?).next().is_some())
    })?;
    binder.fallible("typed", |host, seat: mlua::Value| {
        let taken = host.seats(&seat)?.filter(|it| !seat.is_nil() || host.controls.is_taken(*it));
        let letters: String =
            taken.filter_map(|it| host.controls.of_seat(it)).map(PlayerInput::typed).collect();
        let asks = Event::Request(Request::Letters);
        if host.world.outbox_mut().events.last() != Some(&asks) {
            host.world.emit(asks);
        }
        Ok(letters)
    })?;
    binder.fallible("is_seat_taken", |host, seat: mlua::Value| {
        let mut seats = host.seats(&seat)?;
        host.world.singleton_mut::<AwaitedSeats>().0 |=
            seats.clone().fold(0, |bits, seat| bits | 1 << seat);
        Ok(seats.any(|seat| host.controls.is_taken(seat)))
    })
}
