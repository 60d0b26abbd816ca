//! Adds to a fault of a running script the name that was nil, and what was meant.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::builtins::{Builtins, Live, Running};
use super::habits;
use super::names::{Context, among};
use crate::diagnostics::Fault;
use crate::script::syntax::{Access, Syntax, Usage};

/// Each takes a pass over the names that are valid, and a generated line can have any number.
const MAX_SUSPECTS: usize = 50;

/// What Luau's message says was done with nil.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Misuse {
    Call,
    Method {
        name: String,
        of_string: bool,
    },
    /// With the key, if that is a string.
    Index(Option<String>),
    Operand,
    /// It was passed or assigned to something that checks its values.
    Given,
}

impl Misuse {
    fn in_message(message: &str) -> Option<Self> {
        let quoted = || message.split('\'').nth(1).map(str::to_owned);
        let mut words = message.split(|letter: char| !letter.is_alphanumeric());
        Some(if message.starts_with("attempt to call missing method") {
            Self::Method { name: quoted()?, of_string: message.ends_with("of string") }
        } else if !words.any(|word| word == "nil") {
            return None;
        } else if message.starts_with("attempt to call") {
            Self::Call
        } else if message.starts_with("attempt to index") {
            Self::Index(quoted())
        } else if message.starts_with("attempt to") || message.starts_with("invalid 'for'") {
            Self::Operand
        } else {
            Self::Given
        })
    }

    fn fits(&self, access: &Access) -> bool {
        match (self, &access.usage) {
            (Self::Method { name, .. }, _) => access.is_method && access.name == *name,
            (Self::Index(key), Usage::Indexed(its)) => its.is_none() || its == key,
            (Self::Call, Usage::Called)
            | (Self::Operand, Usage::Operand)
            | (Self::Given, Usage::Read) => true,
            _ => false,
        }
    }
}

/// A script, a file and a line.
type Place = (String, String, u32);

/// Each hint that has been worked out, since thousands of entities may fail on one line. It is for
/// one version of the file: a save that is refused has hints too.
#[derive(Clone, Default)]
pub struct Hints(BTreeMap<(Place, Misuse), (Rc<Syntax>, Option<String>)>);

impl Hints {
    /// Adds a hint, if there is one, to a fault that `script` has met.
    pub fn add(&mut self, vm: &Running, script: &str, fault: &mut Fault) {
        let habit = || habits::for_message(&fault.message).map(str::to_owned);
        if let Some(hint) = self.remembered(vm, script, fault).or_else(habit) {
            fault.message = format!("{}: {hint}", fault.message);
        }
    }

    fn remembered(&mut self, vm: &Running, script: &str, fault: &Fault) -> Option<String> {
        let misuse = Misuse::in_message(&fault.message)?;
        let syntax = vm.parsed.get(&fault.file, vm.sources.0.get(&fault.file)?);
        let key = ((script.to_owned(), fault.file.clone(), fault.line), misuse);
        if let Some((_, hint)) = self.0.get(&key).filter(|(its, _)| Rc::ptr_eq(its, &syntax)) {
            return hint.clone();
        }
        let hint = vm.hint(&syntax, &key.0, &key.1);
        self.0.insert(key, (syntax, hint.clone()));
        hint
    }
}

impl Running<'_> {
    fn hint(&self, syntax: &Syntax, place: &Place, misuse: &Misuse) -> Option<String> {
        let (script, file, line) = place;
        let outline = syntax.outline()?;
        let is_near = |it: &&Access| (it.statement.0..=it.statement.1).contains(line);
        let mut near: Vec<&Access> = outline.accesses.iter().filter(is_near).collect();
        near.sort_by_key(|access| access.line.abs_diff(*line));
        let builtins = Builtins::of(self);
        if let Misuse::Method { of_string: true, name } = misuse {
            let habit = habits::for_name("string", Some(name));
            let valid = builtins.libraries.get("string")?;
            return habit.or_else(|| {
                Some(among(near.iter().find(|it| misuse.fits(it))?, valid, true)?.message)
            });
        }
        let context = Context {
            outline,
            is_script: file == script,
            builtins: &builtins,
            live: &Live::of(self, script),
            module: &|name| self.sources.module(name, self.parsed),
        };
        let mut fitting = near.iter().filter(|access| misuse.fits(access));
        if let Some(hint) = fitting.find_map(|access| context.only_in_script_table(access)) {
            return Some(hint);
        }
        near.retain(|access| !context.is_plainly_known(access));
        let best = |misuse: &Misuse| {
            let suspects = near.iter().filter(|access| misuse.fits(access)).take(MAX_SUSPECTS);
            suspects.filter_map(|access| context.unknown(access)).min_by_key(|it| !it.has_remedy)
        };
        // The standard library's failures are placed on the line that gave it the nil.
        Some(best(misuse).or_else(|| best(&Misuse::Given).filter(|it| it.has_remedy))?.message)
    }
}
