//! Which names are valid in a place, and what to say of one that is not.

use std::rc::Rc;

use super::builtins::{Builtins, Live, Names};
use super::habits;
use crate::diagnostics::{choices, closest};
use crate::script::syntax::{Access, Outline, Syntax, Usage, Value};

/// One file, and what it can see.
pub(super) struct Context<'a> {
    pub outline: &'a Outline,
    /// Whether entities run the table that it returns.
    pub is_script: bool,
    pub builtins: &'a Builtins,
    pub live: &'a Live,
    /// The file that `require` gives for a name.
    pub module: &'a dyn Fn(&str) -> Option<Rc<Syntax>>,
}

/// A name that nothing in sight defines.
pub(super) struct Unknown {
    pub message: String,
    /// The message says what to write, and does not only list what is valid.
    pub has_remedy: bool,
}

fn names_in(outline: &Outline, holder: &Value) -> Names {
    let fields = outline.fields_of(holder);
    let may_call = |value: &Value| *value != Value::Plain && !outline.is_closed(value);
    fields.map(|(name, value)| (name.clone(), may_call(value))).collect()
}

impl Context<'_> {
    fn is_script_table(&self, table: usize) -> bool {
        self.is_script && self.outline.returned == Value::Table(table)
    }

    /// Whether a value is an entity. The `self` of a class of the designer's own is not.
    pub fn is_entity(&self, value: &Value) -> bool {
        match *value {
            Value::Entity | Value::SelfOf(None) => true,
            Value::SelfOf(Some(table)) => {
                let is_class = || self.outline.instances.iter().any(|(_, class)| *class == table);
                self.is_script_table(table) || self.outline.closed.contains(&table) && !is_class()
            }
            _ => false,
        }
    }

    fn entity_names(&self, access: &Access) -> Names {
        let outline = self.outline;
        let mut names = Names::new();
        for holder in outline.fields.keys().filter(|holder| self.is_entity(holder)) {
            names.extend(names_in(outline, holder));
        }
        if let Value::SelfOf(table) = access.holder {
            if let Some(defaults) = outline.field(&outline.returned, "defaults") {
                names.extend(names_in(outline, defaults));
            }
            if let Some(table) = table.filter(|table| !self.is_script_table(*table)) {
                names.extend(names_in(outline, &Value::Table(table)));
            }
            if self.is_script && access.is_method {
                names.extend(names_in(outline, &outline.returned));
            }
            let live = if access.is_method { &self.live.methods } else { &self.live.found };
            names.extend(live.keys().map(|name| (name.clone(), true)));
            names.extend(self.live.fields.clone());
        }
        names.extend(self.builtins.entity.clone());
        names
    }

    /// What a class, its methods' `self` and its instances hold between them.
    fn object_names(&self, class: usize) -> Names {
        let instances = self.outline.instances.iter().filter(|(_, its)| *its == class);
        let own = [Value::Table(class), Value::SelfOf(Some(class))];
        let holders = instances.map(|(instance, _)| instance).chain(&own);
        holders.flat_map(|holder| names_in(self.outline, holder)).collect()
    }

    /// The names that are valid for an access, and whether they are all that could be.
    fn valid(&self, access: &Access) -> Option<(Names, bool)> {
        let (outline, holder) = (self.outline, &access.holder);
        let with_own = |mut names: Names| {
            names.extend(names_in(outline, holder));
            names
        };
        Some(match holder {
            Value::Globals => {
                let locals = outline.locals_at(access.span.start).map(|name| (name.clone(), true));
                (with_own(self.builtins.globals.clone().into_iter().chain(locals).collect()), true)
            }
            Value::Global(name) if outline.field(&Value::Globals, name).is_none() => {
                (self.builtins.libraries.get(name)?.clone(), true)
            }
            Value::Module(name) => {
                let module = (self.module)(name)?;
                let module = module.outline()?;
                (with_own(names_in(module, &module.returned)), module.is_closed(&module.returned))
            }
            Value::Params if !self.live.params.is_empty() => {
                (with_own(self.live.params.clone()), true)
            }
            _ if self.is_entity(holder) => {
                (self.entity_names(access), access.is_method && *holder != Value::Entity)
            }
            Value::SelfOf(Some(class)) => (self.object_names(*class), false),
            Value::Table(table) => {
                let class = outline.instances.iter().find(|(instance, _)| instance == holder);
                let mut names = self.object_names(*table);
                names.extend(class.into_iter().flat_map(|(_, class)| self.object_names(*class)));
                (names, false)
            }
            _ => return None,
        })
    }

    /// A quick answer for most accesses, which spares gathering all that is valid.
    pub fn is_plainly_known(&self, access: &Access) -> bool {
        let has = |names: &Names| names.contains_key(&access.name);
        self.outline.field(&access.holder, &access.name).is_some()
            || match &access.holder {
                Value::Globals => has(&self.builtins.globals),
                Value::Global(name) => self.builtins.libraries.get(name).is_none_or(has),
                Value::SelfOf(_) | Value::Entity => has(&self.builtins.entity),
                _ => false,
            }
    }

    /// For a name that the script's table has, and that is looked for on `self` in vain.
    pub fn only_in_script_table(&self, access: &Access) -> Option<String> {
        let Access { name, holder, .. } = access;
        let value = self.outline.field(&self.outline.returned, name)?;
        let is_ours =
            self.is_script && matches!(holder, Value::SelfOf(_)) && self.is_entity(holder);
        if !is_ours || self.live.fields.contains_key(name) {
            return None;
        }
        match (self.builtins.entity.get(name), value) {
            (Some(false), Value::Function) if access.is_method => Some(format!(
                "`{name}` is the engine's name on every entity, and hides the script's function; give that another name"
            )),
            (None, Value::Function) if !self.live.found.contains_key(name) => Some(format!(
                "`{name}` is the script's function; call it with a colon, as in `self:{name}()`"
            )),
            (Some(_), _) | (_, Value::Function) => None,
            _ => Some(format!(
                "`{name}` is in the script's table and not on the entity; put it in `defaults`"
            )),
        }
    }

    pub fn unknown(&self, access: &Access) -> Option<Unknown> {
        let (valid, is_complete) = self.valid(access)?;
        if valid.contains_key(&access.name) {
            return None;
        }
        let member = if let Usage::Indexed(key) = &access.usage { key.as_deref() } else { None };
        let habit = match &access.holder {
            Value::Globals => habits::for_name(&access.name, member),
            Value::Global(library) => habits::for_name(library, Some(&access.name)),
            _ => None,
        };
        habit
            .map(|message| Unknown { message, has_remedy: true })
            .or_else(|| among(access, &valid, is_complete))
    }
}

/// The closest of the valid names or else, if no other could be valid, the list of them.
pub(super) fn among(access: &Access, valid: &Names, is_complete: bool) -> Option<Unknown> {
    let Access { prefix, name, .. } = access;
    let fits = |is_function: bool| is_function || access.usage != Usage::Called;
    let valid = || valid.iter().filter(|(_, it)| fits(**it)).map(|(name, _)| name.as_str());
    let what = if access.is_method { "method" } else { "name" };
    let meant = closest(name, valid());
    let rest = match meant {
        Some(meant) => format!("did you mean `{prefix}{meant}`?"),
        None if is_complete => choices(valid()),
        None => return None,
    };
    let message = format!("unknown {what} `{prefix}{name}`; {rest}");
    Some(Unknown { message, has_remedy: meant.is_some() })
}
