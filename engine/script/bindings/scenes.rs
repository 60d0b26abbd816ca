//! Leaving a scene: for another, or for good.

use std::sync::Arc;

use mlua::LuaString;

use super::Binder;
use crate::assets::resolve;
use crate::events::Event;
use crate::schema::{FieldValue, Kind, Record, Text, Value, record};
use crate::script::host::Host;
use crate::script::watchdog;
use crate::state::Arrival;

record! {
    /// The options of `load_scene`.
    pub struct SceneOptions as "load_scene" {
        /// The phase to start at, written as for `--phase`.
        phase: Option<Text> = None => Kind::Optional(&Kind::Text),
    }
}

type Lua = mlua::Value;

impl Host {
    /// A table as a stage's `params`.
    pub(in crate::script) fn params_of(&self, params: &Lua) -> Result<Value, String> {
        const PARAMS: Kind = Kind::Optional(&Kind::Table(&Kind::Any));
        PARAMS.check("params", self.value_of(params)?, &**self.world.scene())
    }

    fn load_scene(&mut self, name: &Lua, arrival: Arrival) -> Result<(), String> {
        let current = self.world.scene().clone();
        let name =
            Kind::Optional(&Kind::Text).check("the scene", self.value_of(name)?, &*current)?;
        let path =
            name.as_text().map_or(Ok(current.path.clone()), |name| resolve(&current.path, name))?;
        // Many entities may see the game end on one tick.
        if let Some((_, given)) = self.next_scene.as_mut().filter(|(next, _)| next.path == path) {
            *given = arrival;
            return Ok(());
        }
        watchdog::charge(1_000_000);
        watchdog::charge(self.files.read_named("scene", &path)?.len() as i64);
        let scene = match crate::scene::load(&path, &mut self.files) {
            Ok(scene) => Arc::new(scene),
            Err(_) if path == current.path => current,
            // The script is sound, so it goes on; saving the scene finishes the move.
            Err(faults) => {
                self.faults.replace(&path, faults);
                self.broken_next_scene = Some((path, arrival));
                return Ok(());
            }
        };
        self.next_scene = Some((scene, arrival));
        Ok(())
    }
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    type Arguments = (Lua, Lua, Option<mlua::Table>, String, LuaString);
    binder.fallible("load_scene", |host, (name, params, options, script, stack): Arguments| {
        let params = host.params_of(&params)?;
        let options = host.value_of(&options.map_or(Lua::Nil, Lua::Table))?;
        let kind = Kind::Optional(&Kind::Record(SceneOptions::SCHEMA));
        let options = kind.check("options", options, &**host.world.scene())?;
        let phase = Option::<SceneOptions>::from_value(&options).and_then(|it| it.phase);
        let phase = phase.map(|phase| {
            watchdog::charge(1000);
            (phase, host.script_fault(&script, "", &stack.to_string_lossy(), None))
        });
        host.load_scene(&name, Arrival { params, phase })
    })?;
    binder.function("has_quit", |host, ()| host.has_quit)?;
    binder.function("quit", |host, ()| {
        if !std::mem::replace(&mut host.has_quit, true) {
            host.world.emit(Event::Quit);
        }
    })
}
