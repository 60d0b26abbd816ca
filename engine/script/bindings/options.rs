//! The player's options. A change takes effect in the game's copy at once, and the window is told.

use std::sync::Arc;

use super::Binder;
use crate::components::MAX_SEATS;
use crate::diagnostics::unknown;
use crate::events::{Event, Request};
use crate::input::{Options, key_names};
use crate::schema::{Field, Kind, Named, Record, Text};
use crate::script::host::Host;
use crate::script::watchdog;

/// What working out the keys, or a change that the window has to follow, counts for.
const WORK: i64 = 2000;

impl Host {
    fn request(&mut self, request: Request) {
        watchdog::charge(WORK);
        request.apply(Arc::make_mut(&mut self.setup));
        self.world.emit(Event::Request(request));
    }

    fn option(&self, name: &mlua::Value) -> Result<&'static Field, String> {
        let name: Text = self.checked("name", Kind::Text, name)?;
        let fields = || Options::SCHEMA.fields.iter().filter(|field| field.name != "keys");
        let found = fields().find(|field| *field.name == *name);
        found.ok_or_else(|| unknown("option", &name, fields().map(|field| field.name)))
    }

    /// With the seat counted from 0.
    fn action(&self, action: &mlua::Value, seat: &mlua::Value) -> Result<(Text, usize), String> {
        const SEAT: Kind = Kind::Optional(&Kind::Whole(1.0, MAX_SEATS as f64));
        let action: Text = self.checked("action", Kind::Name(Named::Action), action)?;
        let seat: Option<u8> = self.checked("seat", SEAT, seat)?;
        Ok((action, usize::from(seat.unwrap_or(1)) - 1))
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.function("open_options", |host, ()| host.request(Request::OpenOptions))?;
    binder.function("reset_options", |host, ()| host.request(Request::ResetOptions))?;
    binder.fallible("option", |host, name: mlua::Value| {
        Ok(host.setup.options.get(host.option(&name)?.name))
    })?;
    binder.fallible("set_option", |host, (name, value): (mlua::Value, mlua::Value)| {
        let field = host.option(&name)?;
        let value = field.kind.check(field.name, host.value_of(&value)?, &**host.world.scene())?;
        if value != host.setup.options.get(field.name) {
            host.request(Request::SetOption { name: field.name.into(), value });
        }
        Ok(())
    })?;
    binder.fallible("keys_of", |host, (action, seat): (mlua::Value, mlua::Value)| {
        watchdog::charge(WORK);
        let (action, seat) = host.action(&action, &seat)?;
        let bindings = host.world.scene().bindings(&host.setup);
        Ok(bindings[seat].keys(&action).iter().map(|key| key.to_string()).collect::<Vec<_>>())
    })?;
    binder.fallible(
        "set_keys",
        |host, (action, keys, seat): (mlua::Value, mlua::Value, mlua::Value)| {
            let (action, seat) = host.action(&action, &seat)?;
            let given: Arc<[Text]> =
                host.checked("keys", Kind::List(&Kind::Name(Named::Key)), &keys)?;
            if given.len() > key_names().count() {
                return Err("`keys` lists more keys than there are".into());
            }
            host.request(Request::SetKeys { seat, action, keys: given.to_vec() });
            Ok(())
        },
    )?;
    binder.fallible("rebind", |host, (action, seat): (mlua::Value, mlua::Value)| {
        let (action, seat) = host.action(&action, &seat)?;
        host.request(Request::Rebind { seat, action });
        Ok(())
    })?;
    binder.function("rebinding", |host, ()| host.setup.rebinding.as_deref().map(str::to_owned))
}
