//! Compiling files, and reporting their faults.

use std::collections::BTreeSet;

use mlua::{Function, Lua, LuaString, Table};

use super::{Binder, reply};
use crate::assets::{ReadError, text_of};
use crate::diagnostics::{Fault, closest, unknown};
use crate::script::compile::compile;
use crate::script::declarations::with_checks;
use crate::script::hints::{LastPhase, habits};
use crate::script::host::Host;
use crate::script::sources::{LIBRARY, LIBRARY_PREFIX, module_path, split_place};
use crate::script::watchdog;

/// Suggesting another lists the game's folder.
const WORK_PER_MISSING_FILE: i64 = 250_000;

impl Host {
    /// A file that cannot be read is still there, so that compiling it says what is wrong.
    fn has_file(&mut self, path: &str) -> bool {
        match path.strip_prefix(LIBRARY_PREFIX) {
            Some(file) => LIBRARY.contains(file),
            None => {
                self.vm.sources.0.contains_key(path)
                    || !matches!(self.files.read(path), Err(ReadError::Missing))
            }
        }
    }

    fn compile(&mut self, lua: &Lua, path: &str, environment: Table) -> Result<Function, String> {
        let text = match path.strip_prefix(LIBRARY_PREFIX) {
            Some(file) => LIBRARY
                .get_file(file)
                .and_then(|file| file.contents_utf8())
                .map(|text| with_checks(text).into())
                .ok_or_else(|| {
                    let dotted = |file: &std::path::Path| {
                        format!("volley.{}", file.with_extension("").display())
                    };
                    unknown(
                        "module",
                        &dotted(file.as_ref()),
                        LIBRARY.files().map(|file| dotted(file.path())),
                    )
                })?,
            None => self.source(path)?,
        };
        self.vm.hints = Default::default();
        compile(lua, path, &text, environment).map_err(|error| match error {
            mlua::Error::SyntaxError { message, .. } => {
                let habit = split_place(&message).and_then(|(_, line, cause)| {
                    habits::for_syntax(&self.vm.parsed.get(path, &text), line, cause)
                });
                habit.map_or(message.clone(), |habit| format!("{message}: {habit}"))
            }
            other => other.to_string(),
        })
    }

    /// The version of a file that is running or, if there is none, the one on disk.
    fn source(&mut self, path: &str) -> Result<std::sync::Arc<str>, String> {
        if let Some(text) = self.vm.sources.0.get(path) {
            return Ok(text.clone());
        }
        let bytes = self.files.read_named("module", path).map_err(|problem| {
            watchdog::charge(WORK_PER_MISSING_FILE);
            habits::for_module(path)
                .map_or(problem, |habit| format!("unknown module `{path}`: {habit}"))
        })?;
        let text = text_of(path, &Ok(bytes))
            .map_err(|fault| self.vm.unreadable.insert(fault).message.clone())?;
        self.vm.sources.0.insert(path.to_owned(), text.clone());
        Ok(text)
    }

    pub(in crate::script) fn script_fault(
        &mut self,
        script: &str,
        message: &str,
        traceback: &str,
        field: Option<&str>,
    ) -> Fault {
        match self.vm.unreadable.take() {
            Some(fault) if fault.message == message => fault,
            _ => {
                let mut fault =
                    self.vm.sources.fault(&self.vm.parsed, script, message, traceback, field);
                let mut hints = std::mem::take(&mut self.vm.hints);
                hints.add(&self.vm.running(), script, &mut fault);
                self.vm.hints = hints;
                fault
            }
        }
    }

    /// Warns of each name that is nearly one that the engine would call, and that the file never uses.
    fn warn_if_misspelt(&mut self, path: &str, names: Vec<String>, missing: &[String]) {
        for name in names {
            let Some(meant) = closest(&name, missing) else { continue };
            let Some(syntax) = self.vm.syntax(path) else { return };
            let lines: Vec<u32> = syntax.lines_with(&name).take(2).collect();
            if let [line] = lines[..] {
                let message = format!("the engine never uses `{name}`; did you mean `{meant}`?");
                self.state.faults.report(
                    path,
                    self.vm.sources.text(path).fault_on_line(line, message).into_warning(),
                );
            }
        }
    }
}

fn texts(strings: Vec<LuaString>) -> Vec<String> {
    let mut texts: Vec<String> = strings.iter().map(LuaString::to_string_lossy).collect();
    watchdog::charge(texts.len() as i64 * 200);
    texts.sort_unstable();
    texts
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible("module_path", |_, name: LuaString| module_path(&name.to_string_lossy()))?;
    binder.function("has_file", |host, path: String| host.has_file(&path))?;
    binder.with_lua("compile", |lua, host, (path, environment): (String, Table)| {
        Ok(reply(host.compile(lua, &path, environment).map(Some)))
    })?;
    binder.raise_errors_of("compile", 1)?;
    binder.function("name_script", |host, (index, path): (usize, String)| {
        host.vm.script_paths.extend((!path.is_empty()).then_some((index, path)));
    })?;
    binder.function("line_of", |host, (path, word): (String, LuaString)| {
        let (syntax, word) = (host.vm.syntax(&path), word.to_string_lossy());
        let first = syntax.filter(|_| !word.is_empty()).and_then(|it| it.lines_with(&word).next());
        first.unwrap_or_else(|| host.vm.sources.text(&path).text.trim_end().lines().count() as u32)
    })?;
    binder.function("methods_in", |host, path: String| {
        let Some(syntax) = host.vm.syntax(&path) else { return Default::default() };
        watchdog::charge(syntax.text.len() as i64);
        let called: BTreeSet<&str> = syntax.methods_called().collect();
        let (defined, lines): (Vec<String>, Vec<u32>) =
            syntax.methods_defined().map(|(name, line)| (name.to_owned(), line)).unzip();
        (Vec::from_iter(called.into_iter().map(str::to_owned)), defined, lines)
    })?;
    binder.function(
        "note_last_phase",
        |host, (path, phase, any_has_health): (String, Table, bool)| {
            let last = LastPhase::read(&phase, any_has_health);
            host.vm.last_phases.extend(last.ok().map(|last| (path, last)));
        },
    )?;
    // It is called while a shot is half written, so it must not flush the queue.
    binder.with_lua(
        "unknown",
        |_, _, (what, name, valid): (String, LuaString, Vec<LuaString>)| {
            Ok(unknown(&what, &name.to_string_lossy(), texts(valid)))
        },
    )?;
    binder.function(
        "warn_if_misspelt",
        |host, (path, names, missing): (String, Vec<LuaString>, Vec<LuaString>)| {
            host.warn_if_misspelt(&path, texts(names), &texts(missing));
        },
    )?;
    binder.function(
        "warn",
        |host, (script, message, traceback): (String, LuaString, LuaString)| {
            let fault = host.script_fault(
                &script,
                &message.to_string_lossy(),
                &traceback.to_string_lossy(),
                None,
            );
            watchdog::charge(500);
            host.faults.report(&script, fault.into_warning());
        },
    )?;
    type Report = (String, LuaString, LuaString, u32, Option<String>);
    binder.function("report", |host, (script, message, traceback, count, field): Report| {
        let fault = host.script_fault(
            &script,
            &message.to_string_lossy(),
            &traceback.to_string_lossy(),
            field.as_deref(),
        );
        host.faults.report(&script, Fault { count, ..fault });
    })?;
    binder
        .function("know_entity_names", |host, tables: Vec<Table>| host.vm.entity_names = tables)?;
    binder.function("know_globals", |host, globals: Table| host.vm.globals = Some(globals))?;
    binder.function("ran_away", |_, (script, message): (usize, LuaString)| {
        let message = message.as_bytes();
        watchdog::is_exhausted(script)
            || [&b"stack overflow"[..], b"not enough memory"]
                .iter()
                .any(|end| message.ends_with(end))
    })?;
    binder.function("clear_faults", |host, path: String| host.faults.clear(&path))
}
