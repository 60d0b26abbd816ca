//! Input, the scene, seeds and printing.

use std::sync::Arc;

use mlua::LuaString;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Binder;
use crate::assets::resolve;
use crate::components::MAX_SEATS;
use crate::diagnostics::unknown;
use crate::events::Event;
use crate::input::{Controls, PlayerInput};
use crate::schema::{FieldValue, Kind, Value};
use crate::script::host::Host;
use crate::script::watchdog;
use crate::state::AwaitedSeats;

const MAX_PRINTED_BYTES: usize = 10_000;

impl Host {
    /// The seats that a script means: the one it names, or all.
    fn seats(&self, seat: &mlua::Value) -> Result<std::ops::RangeInclusive<u8>, String> {
        const SEAT: Kind = Kind::Optional(&Kind::Whole(0.0, MAX_SEATS as f64));
        let seat = Option::<u8>::from_value(&SEAT.check(
            "seat",
            self.value_of(seat)?,
            &**self.world.scene(),
        )?);
        Ok(seat.map_or(1..=MAX_SEATS as u8, |seat| seat..=seat))
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible("button", |host, (button, seat): (mlua::Value, mlua::Value)| {
        let button = Kind::Text.check("button", host.value_of(&button)?, &**host.world.scene())?;
        let (button, buttons) =
            (button.as_text().map_or("", |text| text), host.world.scene().buttons());
        if !buttons.contains(&button) {
            return Err(unknown("button", button, buttons));
        }
        let seats = host.seats(&seat)?;
        let held = |controls: &Controls| {
            seats.clone().filter_map(|seat| controls.of_seat(seat)).any(|input| input.holds(button))
        };
        Ok((held(&host.controls), held(&host.controls_before)))
    })?;
    binder.fallible("axes", |host, seat: mlua::Value| {
        let first = host.seats(&seat)?.find_map(|seat| host.controls.of_seat(seat));
        let axes = first.map(PlayerInput::axes).unwrap_or_default();
        Ok((axes.x, axes.y))
    })?;
    binder.fallible("is_seat_taken", |host, seat: mlua::Value| {
        let mut seats = host.seats(&seat)?;
        host.world.singleton_mut::<AwaitedSeats>().0 |=
            seats.clone().fold(0, |bits, seat| bits | 1 << seat);
        Ok(seats.any(|seat| host.controls.is_taken(seat)))
    })?;
    binder.fallible("scene_field", |host, field: mlua::Value| {
        let (world, field) =
            (&host.world, field.as_string().map(LuaString::to_string_lossy).unwrap_or_default());
        let fields = [
            ("width", f64::from(world.scene().settings.size.x)),
            ("height", f64::from(world.scene().settings.size.y)),
            ("tick_rate", f64::from(world.clock().rate)),
            ("tick", f64::from(world.clock().tick)),
        ];
        let found = fields.iter().find(|(name, _)| *name == field).map(|(_, value)| *value);
        found.ok_or_else(|| unknown("`scene` field", &field, fields.map(|(name, _)| name)))
    })?;
    binder.fallible("load_scene", |host, (name, params): (mlua::Value, mlua::Value)| {
        let current = host.world.scene().clone();
        let name =
            Kind::Optional(&Kind::Text).check("the scene", host.value_of(&name)?, &*current)?;
        let params = Kind::Optional(&Kind::Table(&Kind::Any)).check(
            "params",
            host.value_of(&params)?,
            &*current,
        )?;
        let path =
            name.as_text().map_or(Ok(current.path.clone()), |name| resolve(&current.path, name))?;
        // Many entities may see the game end on one tick.
        if let Some((_, given)) = host.next_scene.as_mut().filter(|(next, _)| next.path == path) {
            *given = params;
            return Ok(());
        }
        watchdog::charge(1_000_000);
        watchdog::charge(host.files.read_named("scene", &path)?.len() as i64);
        let scene = match crate::scene::load(&path, &mut host.files) {
            Ok(scene) => Arc::new(scene),
            Err(_) if path == current.path => current,
            // The script is sound, so it goes on; saving the scene finishes the move.
            Err(faults) => {
                host.faults.replace(&path, faults);
                host.broken_next_scene = Some((path, params));
                return Ok(());
            }
        };
        host.next_scene = Some((scene, params));
        Ok(())
    })?;
    binder.function("seed", |host, phase: Option<LuaString>| {
        let name = phase.map(|name| name.as_bytes().to_vec()).unwrap_or_default();
        xxh3_64_with_seed(&name, host.seed()) as i32
    })?;
    binder.function("show", |host, value: mlua::Value| match host.view_of(&value) {
        Value::None => "nil".to_owned(),
        view => view.to_json().to_string(),
    })?;
    binder.function("print", |host, line: LuaString| {
        let bytes = line.as_bytes();
        let line =
            String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_PRINTED_BYTES)]).into_owned();
        watchdog::charge(300 + line.len() as i64);
        host.world.emit(Event::Printed(line));
    })?;
    binder.with_lua("memory_of", |lua, _, script: usize| Ok(watchdog::memory_of(lua, Some(script))))
}
