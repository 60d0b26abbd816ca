//! The files that scripts name in so many words, which a game may not ask for until its last level.

use std::collections::{BTreeMap, BTreeSet};

use crate::assets::{FileSource, Files, resolve, script_path, text_of};
use crate::diagnostics::{Fault, SourceText};
use crate::script::syntax::{Kind, Syntax, Token};
use crate::script::{LIBRARY_PREFIX, is_lua, module_path};

/// Finding a fault's line takes a pass over its file, and its suggestion one over the folder.
const MAX_FAULTS: usize = 50;

/// A call that is given a file's name as a whole string.
#[derive(Clone, Copy, PartialEq)]
enum Call {
    Require,
    LoadScene,
    BulletMl,
}

pub struct Scripts {
    syntax: Vec<(String, Syntax)>,
    /// The paths of the game's files, by their last part in lower case.
    by_name: BTreeMap<String, Vec<String>>,
}

fn last_part(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl Scripts {
    pub fn among(paths: &BTreeSet<String>, source: &dyn FileSource) -> Self {
        let read = |path: &String| {
            Some((path.clone(), Syntax::new(text_of(path, &source.read(path)).ok()?)))
        };
        let mut by_name = BTreeMap::<String, Vec<String>>::new();
        for path in paths {
            by_name.entry(last_part(path).to_lowercase()).or_default().push(path.clone());
        }
        Self {
            syntax: paths.iter().filter(|path| is_lua(path)).filter_map(read).collect(),
            by_name,
        }
    }

    /// Reads what they name into `files`, and adds the scenes that they load to `scenes`.
    pub fn check(&self, scenes: &mut BTreeSet<String>, files: &mut Files) -> Vec<Fault> {
        let calls = [
            ("require", Call::Require),
            ("load_scene", Call::LoadScene),
            ("bulletml", Call::BulletMl),
        ];
        let calls = Vec::from_iter(calls.into_iter().filter(|(name, _)| !self.defines(name)));
        let mut faults = Vec::new();
        for (path, syntax) in &self.syntax {
            let source = SourceText { file: path, text: &syntax.text };
            let mut before = [Token::END; 5];
            for [token, next] in syntax.windows() {
                // An escape would have to be read as Luau reads it.
                let is_whole = token.kind == Kind::Text && !token.text.contains('\\');
                if is_whole && faults.len() < MAX_FAULTS {
                    let found = match call_of(&calls, before, next) {
                        Some(call) => follow(call, token.text, scenes, files),
                        None => self.check_case(token.text),
                    };
                    faults.extend(
                        found.err().map(|it| source.fault_at(source.span_of(token.text), it)),
                    );
                }
                before.rotate_left(1);
                before[4] = token;
            }
        }
        faults
    }

    /// Whether the game has a function of its own by this name, which may take anything.
    fn defines(&self, name: &str) -> bool {
        self.syntax.iter().flat_map(|(_, syntax)| syntax.windows()).any(|[before, it, after]| {
            it.is(name) && (before.is("function") || after.is("=") && !before.is("."))
        })
    }

    /// Any string may end up in a path. It is wrong if it is a file's name but for its case.
    fn check_case(&self, text: &str) -> Result<(), String> {
        let name = last_part(text);
        let is_asked_for = [".lua", ".ron", ".xml"].map(|it| name.to_lowercase().ends_with(it));
        match self.by_name.get(&name.to_lowercase()).filter(|_| is_asked_for.contains(&true)) {
            Some(paths) if paths.iter().all(|path| last_part(path) != name) => {
                Err(format!("no file is named `{name}`; did you mean `{}`? Case counts", paths[0]))
            }
            _ => Ok(()),
        }
    }
}

/// The call to which a string is the file's name, from the tokens around it.
fn call_of(calls: &[(&str, Call)], before: [Token; 5], next: Token) -> Option<Call> {
    let ends = next.is_any(&[")", ","]);
    let (holder, callee, is_second) = match before {
        [.., holder, callee, open] if open.is("(") && ends => (holder, callee, false),
        [holder, callee, open, _, comma] if open.is("(") && comma.is(",") && ends => {
            (holder, callee, true)
        }
        [.., holder, callee] => (holder, callee, false),
    };
    let &(_, call) = calls.iter().find(|(name, _)| callee.is(name))?;
    (!holder.is_any(&[".", ":"]) && is_second == (call == Call::BulletMl)).then_some(call)
}

/// `Err` is what the call would say.
fn follow(
    call: Call,
    name: &str,
    scenes: &mut BTreeSet<String>,
    files: &mut Files,
) -> Result<(), String> {
    match call {
        Call::Require => match module_path(name)? {
            (path, _) if path.starts_with(LIBRARY_PREFIX) => Ok(()),
            (_, Some(in_folder)) if files.read(&in_folder).is_ok() => Ok(()),
            (path, _) => files.read_named("module", &path).map(drop),
        },
        Call::BulletMl => files.read_named("pattern", &script_path(name)?).map(drop),
        // The name is relative to whichever scene is playing.
        Call::LoadScene => {
            let paths: BTreeSet<String> =
                scenes.iter().filter_map(|scene| resolve(scene, name).ok()).collect();
            let (found, missing): (Vec<String>, Vec<String>) =
                paths.into_iter().partition(|path| files.read(path).is_ok());
            if found.is_empty() {
                let path = missing.into_iter().min_by_key(String::len);
                return files
                    .read_named("scene", &path.map_or_else(|| resolve("", name), Ok)?)
                    .map(drop);
            }
            scenes.extend(found);
            Ok(())
        }
    }
}
