//! The studio's ways into Lua: looking at a script's state, changing it, and the console.

use std::collections::{BTreeMap, BTreeSet};

use mlua::Table;

use super::Scripts;
use super::compile::compile;
use super::kernel::word::OPAQUE;
use crate::components::EntityId;
use crate::events::Event;
use crate::schema::{Map, Value};

/// The fields of `self` that are the engine's.
const ENGINE_FIELDS: [&str; 6] = ["id", "x", "y", "vx", "vy", "age"];
/// What messages call a line typed in the console.
const CONSOLE: &str = "console";

/// An entity as its script sees it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ScriptView {
    pub path: Option<String>,
    pub has_failed: bool,
    /// The script's own fields of `self`, and `params`. Large and cyclic tables are cut off.
    pub state: Map,
}

impl Scripts {
    /// It runs no Lua and makes no string or table there, so the collector's rule cannot tell.
    pub fn view(&mut self, entity: EntityId) -> Option<ScriptView> {
        let before = self.memory();
        let view = self.read_view(entity);
        self.collector.unseen += self.memory().saturating_sub(before);
        view
    }

    fn read_view(&self, entity: EntityId) -> Option<ScriptView> {
        let host = self.host.borrow();
        if let Some((index, row)) = host.vm.kernels.find(entity) {
            let (pool, names) = (&host.vm.kernels.pools[index], &host.vm.kernels.names);
            let handles = host.vm.kernel_handles.as_ref()?;
            let (row, path) = (pool.read(row), host.vm.script_paths.get(&pool.script).cloned());
            let show = |name, word| match names.value_of(word) {
                _ if word == OPAQUE => handles
                    .shared_field(index, names.bytes(name), &self.lua)
                    .map_or(Value::None, |object| host.view_of(&object)),
                Value::Number(number) if !number.is_finite() => Value::text(&number.to_string()),
                value => value,
            };
            let fields = row
                .fields
                .into_iter()
                .map(|(name, word)| (names.show(name).into(), show(name, word)));
            let mut state: Map = fields.collect();
            let params = row.params.iter().filter(|(_, value)| **value != Value::None);
            state.insert(
                "params".into(),
                Value::Map(params.map(|(key, it)| (key.clone(), it.clone())).collect()),
            );
            state.retain(|name, _| !ENGINE_FIELDS.contains(&&**name));
            return Some(ScriptView { path, has_failed: false, state });
        }
        let record: Table = self.records.as_ref()?.raw_get(entity).ok()?;
        let mut state = host.view_of_fields(&record.raw_get("entity").ok()?);
        state.insert("params".into(), host.view_of(&record.raw_get("params").ok()?));
        state.retain(|name, _| !ENGINE_FIELDS.contains(&&**name));
        let script = record.raw_get::<Option<Table>>("script").ok()?;
        let path = script.and_then(|script| script.raw_get("path").ok());
        Some(ScriptView { path, has_failed: record.raw_get("failed").ok()?, state })
    }

    /// The files that each file has required, or played. It runs Lua.
    pub fn needs(&mut self) -> BTreeMap<String, BTreeSet<String>> {
        let needs: BTreeMap<String, BTreeMap<String, bool>> = self.call("needs", ());
        needs.into_iter().map(|(path, needed)| (path, needed.into_keys().collect())).collect()
    }

    /// Makes the next tick's saves start no `run` or phase over.
    pub fn keep_running(&mut self) {
        self.call("keep_running", ())
    }

    pub fn set_state(
        &mut self,
        entity: EntityId,
        path: &[String],
        value: &Value,
    ) -> Result<(), String> {
        let refusal: Option<String> =
            self.call("set_state", (entity, path.to_vec(), value.clone()));
        refusal.map_or(Ok(()), Err)
    }

    /// Runs an expression or statements with the entity as `self`, and prints what comes of it.
    pub fn run_console(&mut self, entity: EntityId, code: &str) {
        self.print(format!("> {code}"));
        let Some(globals) = self.call::<Option<Table>>("console_globals", ()) else { return };
        let compile_as = |verb: &str| {
            let text = format!("local self = ... {verb} {code}");
            compile(&self.lua, CONSOLE, &text, globals.clone())
        };
        match compile_as("return").or_else(|_| compile_as(";")) {
            Ok(chunk) => self.call("console", (entity, chunk)),
            Err(mlua::Error::SyntaxError { message, .. }) => {
                self.print(format!("error: {message}"))
            }
            Err(other) => self.print(format!("error: {other}")),
        }
    }

    fn print(&self, line: String) {
        self.host.borrow_mut().world.emit(Event::Printed(line));
    }
}
