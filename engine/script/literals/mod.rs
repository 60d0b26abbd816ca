//! The numbers written in scripts, each with a label and what it may be, so that they can be rewritten.
//!
//! An argument takes both from its parameter, and a constant takes its kind from where it is used.

mod walk;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use walk::{Callee, Link, Reading, Role, Signature};

use super::shots;
use super::sources::{LIBRARY, LIBRARY_PREFIX, module_path};
use super::syntax::with_tree;
use crate::components::ComponentType;
use crate::scene::literals::Literal;
use crate::schema::Kind;

/// Required modules beyond this many are not read.
const MAX_FILES: usize = 32;
const WHOLE: Kind = Kind::Whole(i32::MIN as f64, i32::MAX as f64);

/// The functions of the engine, and those of each file of the standard library.
static BUILT_IN: LazyLock<(Reading, BTreeMap<String, Reading>)> = LazyLock::new(|| {
    let read = |text: &str| with_tree(text, walk::read).unwrap_or_default();
    let library = LIBRARY.files().map(|file| {
        let path = format!("{LIBRARY_PREFIX}{}", file.path().display());
        (path, read(file.contents_utf8().unwrap_or_default()))
    });
    (read(include_str!("../definitions/functions.lua")), library.collect())
});

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// On the line that was asked about, or in a call that spans it.
    Line,
    /// Given a name outside any function.
    Constant,
    Elsewhere,
}

pub struct Script {
    pub path: String,
    /// In file order. `None` if the file is too long to parse, or has a syntax error.
    pub literals: Option<Vec<(Place, Literal)>>,
    /// The line that was asked about names one of its constants.
    pub is_used_on_line: bool,
}

/// The scripts at `paths` and then the game's modules that they require. `line` is in the first.
pub fn of_scripts(
    paths: &[&str],
    line: Option<u32>,
    text_of: impl FnMut(&str) -> Option<Arc<str>>,
) -> Vec<Script> {
    let files = Files::read(paths, text_of);
    let (mut kinds, mut named_on_line) = (BTreeMap::new(), Vec::new());
    for (index, reading) in files.readings() {
        let is_on_line = on_line(reading, line.filter(|_| index == 0));
        for used in &reading.uses {
            named_on_line.extend(is_on_line(used.line, used.call).then_some(&used.name));
            if matches!(used.role.link, Link::Direct | Link::Counting) {
                let (kind, known) = (files.kind(reading, &used.role), kinds.get(&used.name));
                if !matches!((kind, known), (Kind::Any, _) | (_, Some(Kind::Whole(..)))) {
                    kinds.insert(&used.name, unbounded(kind));
                }
            }
        }
    }
    let script = |(index, (path, reading)): (usize, &(String, Option<Reading>))| {
        let mut is_used_on_line = false;
        let literals = reading.as_ref().map(|reading| {
            let is_on_line = on_line(reading, line.filter(|_| index == 0));
            let literals = reading.numbers.iter().map(|found| {
                let role = &found.role;
                let name =
                    role.keys.last().or(role.target.last().filter(|_| role.argument.is_none()));
                is_used_on_line |=
                    found.is_constant && name.is_some_and(|it| named_on_line.contains(&it));
                let by_use =
                    name.filter(|_| role.link == Link::Direct).and_then(|it| kinds.get(it));
                let kind = match (files.kind(reading, role), by_use) {
                    (Kind::Any, Some(kind)) => *kind,
                    (kind, _) => kind,
                };
                let place = match found.is_constant {
                    _ if is_on_line(found.line, found.call) => Place::Line,
                    true => Place::Constant,
                    false => Place::Elsewhere,
                };
                let label = files.label(reading, role, place);
                (place, Literal { span: found.span.clone(), label, kind })
            });
            literals.collect()
        });
        Script { path: path.clone(), literals, is_used_on_line }
    };
    files.0.iter().enumerate().map(script).collect()
}

/// A test of whether something, given its line and its call, belongs to the code on `line`.
fn on_line(reading: &Reading, line: Option<u32>) -> impl Fn(u32, Option<usize>) -> bool {
    let spanning = || {
        let calls = reading.calls.iter().enumerate();
        calls.filter(|(_, (_, lines))| line.is_some_and(|line| lines.contains(&line)))
    };
    // A call whose argument is a function spans that function's lines without being on them.
    let innermost = spanning().filter(|(_, (outer, _))| {
        !spanning().any(|(_, (inner, _))| outer.start < inner.start && inner.end <= outer.end)
    });
    let calls: Vec<usize> = innermost.map(|(index, _)| index).collect();
    move |own, call| Some(own) == line || call.is_some_and(|call| calls.contains(&call))
}

/// For a value that may be changed on its way to a field, or that only has a field's name.
fn unbounded(kind: Kind) -> Kind {
    match kind {
        Kind::Whole(..) => WHOLE,
        Kind::Real(..) => Kind::REAL,
        _ => Kind::Any,
    }
}

/// The kind of the component's field or the option of `fire` that a path ends with.
fn field_kind(path: &[&String]) -> Kind {
    let field = match path {
        [.., holder, name] if let Some(component) = ComponentType::find(holder) => {
            component.schema.field(name).ok()
        }
        [.., holder, _] if *holder == "params" => None,
        [.., name] => shots::options().find(|field| field.name == *name),
        [] => None,
    };
    match field.map(|field| field.kind) {
        Some(Kind::Optional(kind)) => *kind,
        kind => kind.unwrap_or(Kind::Any),
    }
}

struct Files(Vec<(String, Option<Reading>)>);

impl Files {
    fn read(paths: &[&str], mut text_of: impl FnMut(&str) -> Option<Arc<str>>) -> Self {
        let mut files: Vec<(String, Option<Reading>)> = Vec::new();
        let mut wanted: Vec<String> = paths.iter().map(|path| (*path).to_owned()).collect();
        for next in 0.. {
            let Some(path) = wanted.get(next).filter(|_| files.len() < MAX_FILES).cloned() else {
                break;
            };
            if files.iter().any(|(known, _)| *known == path) {
                continue;
            }
            let reading = text_of(&path).and_then(|text| with_tree(&text, walk::read));
            for (name, _) in reading.iter().flat_map(|reading| &reading.requires) {
                wanted.extend(paths_of(name).find(|path| text_of(path).is_some()));
            }
            files.push((path, reading));
        }
        Self(files)
    }

    fn readings(&self) -> impl Iterator<Item = (usize, &Reading)> {
        self.0.iter().enumerate().filter_map(|(index, (_, it))| Some((index, it.as_ref()?)))
    }

    fn signature<'a>(&'a self, caller: &'a Reading, callee: &Callee) -> Option<&'a Signature> {
        let (engine, library) = &*BUILT_IN;
        let is_holder =
            |variable: &Option<String>| variable.is_some() && *variable == callee.holder;
        let Some((module, _)) = caller.requires.iter().find(|(_, it)| is_holder(it)) else {
            let built_in = engine.functions.get(&callee.name).filter(|_| callee.holder.is_none());
            return caller.functions.get(&callee.name).or(built_in);
        };
        let reading = paths_of(module).find_map(|path| {
            library.get(&path).or_else(|| self.0.iter().find(|it| it.0 == path)?.1.as_ref())
        });
        reading?.functions.get(&callee.name)
    }

    /// The name and annotated type of the parameter that takes a value.
    fn parameter<'a>(&'a self, caller: &'a Reading, role: &Role) -> Option<&'a (String, String)> {
        let (callee, place) = role.argument.as_ref()?;
        self.signature(caller, callee)?.get(*place)
    }

    fn kind(&self, caller: &Reading, role: &Role) -> Kind {
        let declared = self.parameter(caller, role).map_or("", |(_, declared)| declared);
        let target = role.target.iter().filter(|_| role.argument.is_none());
        let path: Vec<&String> = target.chain(&role.keys).collect();
        let kind = match (declared, path.len()) {
            ("integer", 0) => WHOLE,
            ("number", 0) => Kind::REAL,
            ("FireOptions" | "SpawnOptions", _) => field_kind(&path),
            _ => unbounded(field_kind(&path)),
        };
        match (role.link, kind) {
            (Link::Counting, _) => WHOLE,
            (Link::Direct, Kind::Whole(..) | Kind::Real(..)) => kind,
            (Link::Arithmetic, Kind::Real(..)) => Kind::REAL,
            _ => Kind::Any,
        }
    }

    fn label(&self, caller: &Reading, role: &Role, place: Place) -> String {
        let path = |parts: &[&[String]]| parts.concat().join(".").replace(".[", "[");
        let Some((callee, index)) = &role.argument else {
            let label = path(&[&role.target, &role.keys]);
            return if label.is_empty() { "return".to_owned() } else { label };
        };
        let name = match self.parameter(caller, role) {
            _ if role.keys.first().is_some_and(|key| !key.starts_with('[')) => path(&[&role.keys]),
            Some((name, _)) => path(&[std::slice::from_ref(name), &role.keys]),
            None => return format!("{} #{}{}", callee.name, index + 1, path(&[&role.keys])),
        };
        match place {
            Place::Line => name,
            Place::Constant if !role.target.is_empty() => {
                format!("{} {name}", path(&[&role.target]))
            }
            _ => format!("{} {name}", callee.name),
        }
    }
}

/// Where `require` looks for a module.
fn paths_of(name: &str) -> impl Iterator<Item = String> {
    module_path(name).into_iter().flat_map(|(path, other)| [Some(path), other]).flatten()
}
