//! The names that the running VM has, read from its own tables so that they cannot drift.

use std::collections::BTreeMap;

use mlua::{Table, Value};

use crate::script::Scripts;
use crate::script::sources::Sources;
use crate::script::syntax::SyntaxCache;

/// Names, each with whether it can be called.
pub(super) type Names = BTreeMap<String, bool>;

/// Longer chains of metatables are circles.
const MAX_INHERITANCE: usize = 20;

/// What hints are read from: a VM's files and tables.
pub struct Running<'a> {
    pub sources: &'a Sources,
    pub parsed: &'a SyntaxCache,
    pub globals: Option<&'a Table>,
    pub entity_names: &'a [Table],
    pub records: Option<&'a Table>,
}

/// What the engine gives every script.
#[derive(Default)]
pub struct Builtins {
    pub(super) globals: Names,
    /// The members of `math` and the like. `game`, which checks its own fields, is not here.
    pub(super) libraries: BTreeMap<String, Names>,
    /// An entity's methods, fields and components.
    pub(super) entity: Names,
}

/// What the entities that run one script have at this moment.
#[derive(Default)]
pub(super) struct Live {
    pub fields: Names,
    pub params: Names,
    /// The functions of the script's table, inherited ones too.
    pub methods: Names,
    /// Those of them that `self` finds.
    pub found: Names,
}

/// These reads are raw, and run none of a script's code. One that fails only costs a hint.
fn for_each_field(table: &Table, mut visit: impl FnMut(String, Value)) {
    let _ = table.for_each(|key: Value, value: Value| {
        if let Value::String(name) = key {
            visit(name.to_string_lossy(), value);
        }
        Ok(())
    });
}

fn add_names(names: &mut Names, table: &Table) {
    for_each_field(table, |name, value| *names.entry(name).or_default() |= value.is_function());
}

fn inner(table: &Table, name: &str) -> Option<Table> {
    table.raw_get(name).ok()
}

impl Builtins {
    pub(super) fn of(vm: &Running) -> Self {
        let own = [("_G".to_owned(), false), ("require".to_owned(), true)];
        let mut builtins = Self { globals: own.into(), ..Self::default() };
        vm.entity_names.iter().for_each(|table| add_names(&mut builtins.entity, table));
        let Some(globals) = vm.globals else { return builtins };
        add_names(&mut builtins.globals, globals);
        for_each_field(globals, |name, value| {
            let mut members = Names::new();
            value.as_table().into_iter().for_each(|table| add_names(&mut members, table));
            builtins.libraries.extend((!members.is_empty()).then_some((name, members)));
        });
        builtins
    }
}

impl Live {
    pub fn of(vm: &Running, path: &str) -> Self {
        let (mut live, mut script) = (Self::default(), None);
        let mut add = |entity: Table, record: Table| {
            let runs_it = |it: &Table| it.raw_get::<String>("path").is_ok_and(|it| it == path);
            if let Some(its) = inner(&record, "script").filter(runs_it) {
                add_names(&mut live.fields, &entity);
                inner(&record, "params").iter().for_each(|it| add_names(&mut live.params, it));
                script = Some(its);
            }
            Ok(())
        };
        let _ = vm.records.map(|records| records.for_each(&mut add));
        let Some(callbacks) = script.and_then(|it| inner(&it, "callbacks")) else { return live };
        inner(&callbacks, "methods").iter().for_each(|names| add_names(&mut live.found, names));
        let table = inner(&callbacks, "returned");
        let chain = std::iter::successors(table, |table| inner(&table.metatable()?, "__index"));
        chain.take(MAX_INHERITANCE).for_each(|table| add_names(&mut live.methods, &table));
        live.methods.retain(|_, is_function| *is_function);
        live.found.retain(|name, _| live.methods.contains_key(name));
        live
    }
}

impl Scripts {
    pub fn builtins(&self) -> Builtins {
        Builtins::of(&self.host.borrow().vm.running())
    }
}
