//! Adds two checks to a script's bytecode, since Luau has no hook for either.
//!
//! ```lua
//! -- Before `list[key] = value` and `rawset`:
//! if type(key) ~= "number" and type(key) ~= "string" then note_key(list, key) end
//! -- Before `for ... in list` and `for ... in next, list`:
//! if any_marks[1] and rawget(marks, list) then iterator, state, control = walk(iterator, state, control) end
//! ```
//!
//! Adding them to the source would change the sizes that the compiler gives to new tables, and so
//! the order of those that are never marked.

use super::bytecode::{self, Function};
use super::instructions::*;

/// The names of `note_key`, `marks`, `walk` and `any_marks`, which no script can spell as a variable.
pub const GLOBALS: [&str; 4] = ["(note key)", "(marks)", "(walk)", "(any marks)"];
const STRINGS: [&str; 6] = [GLOBALS[0], GLOBALS[1], GLOBALS[2], GLOBALS[3], "number", "string"];
// Their places in that list.
const NOTE_KEY: usize = 0;
const MARKS: usize = 1;
const WALK: usize = 2;
const ANY_MARKS: usize = 3;
const NUMBER: usize = 4;
const STRING: usize = 5;

const BUILTIN_TYPE: u8 = 40;
const BUILTIN_RAWSET: u8 = 49;
const BUILTIN_RAWGET: u8 = 50;
/// An import can name only so many of a function's constants.
const IMPORTABLE: u32 = 1024;

struct Instruction {
    at: usize,
    /// The check that goes before it.
    check: Vec<u32>,
    /// Its jump no longer fits, and goes by way of a `JUMPX` just before it.
    is_far: bool,
}

/// Writes the checks for one function, and adds the constants that they need.
struct Checks<'a, 'code> {
    function: &'a mut Function<'code>,
    strings: [u32; 6],
    /// For each of `STRINGS` that is in use: its constant, and that of its import.
    constants: [Option<(u32, Option<u32>)>; 6],
    /// The first register that the function never uses.
    spare: u8,
}

impl Checks<'_, '_> {
    fn constant(&mut self, string: usize) -> (u32, Option<u32>) {
        *self.constants[string].get_or_insert_with(|| {
            let name = self.function.add_string(self.strings[string]);
            let is_import = string < GLOBALS.len() && name < IMPORTABLE;
            (name, is_import.then(|| self.function.add_import(1 << 30 | name << 20)))
        })
    }

    fn load(&mut self, register: u8, global: usize) -> [u32; 2] {
        match self.constant(global) {
            (name, Some(import)) => {
                [ad(GETIMPORT, register, import as isize), 1 << 30 | name << 20]
            }
            (name, None) => [abc(GETGLOBAL, register, 0, 0), name],
        }
    }

    /// `None` for the rare function that has no registers left, which goes unchecked.
    fn reserve(&mut self, first: u8, count: u8) -> Option<u8> {
        self.function.registers = self.function.registers.max(first.checked_add(count)?);
        Some(first)
    }

    /// Luau skips what follows a fast call, up to its `CALL`, but needs it to be there.
    fn before_write(&mut self, list: u8, key: u8) -> Option<Vec<u32>> {
        let free = self.reserve(self.spare, 3)?;
        let ([load, name], number, string) =
            (self.load(free, NOTE_KEY), self.constant(NUMBER).0, self.constant(STRING).0);
        Some(vec![
            abc(FASTCALL1, BUILTIN_TYPE, key, 3),
            abc(MOVE, free + 1, key, 0),
            load,
            name,
            abc(CALL, free, 2, 2),
            ad(JUMPXEQKS, free, 8),
            number,
            ad(JUMPXEQKS, free, 6),
            string,
            load,
            name,
            abc(MOVE, free + 1, list, 0),
            abc(MOVE, free + 2, key, 0),
            abc(CALL, free, 3, 1),
        ])
    }

    /// The loop's three registers begin at `first`, and those after them are not yet in use.
    fn before_loop(&mut self, first: u8, list: u8) -> Option<Vec<u32>> {
        let free = self.reserve(first + 3, 4)?;
        let ([load, name], marks) = (self.load(free, WALK), self.load(free + 1, MARKS));
        let any_marks = self.load(free, ANY_MARKS);
        let mut words = vec![
            any_marks[0],
            any_marks[1],
            abc(GETTABLEN, free, free, 0),
            ad(JUMPIFNOT, free, 18),
            marks[0],
            marks[1],
            abc(FASTCALL2, BUILTIN_RAWGET, free + 1, 4),
            list.into(),
            abc(MOVE, free + 2, list, 0),
            load,
            name,
            abc(CALL, free, 3, 2),
            ad(JUMPIFNOT, free, 9),
            load,
            name,
        ];
        words.extend((0..3).map(|index| abc(MOVE, free + 1 + index, first + index, 0)));
        words.push(abc(CALL, free, 4, 4));
        words.extend((0..3).map(|index| abc(MOVE, first + index, free + index, 0)));
        Some(words)
    }

    fn plan(&mut self, code: &[u32]) -> Option<Vec<Instruction>> {
        let (mut plain, mut last_call) = (PlainRegisters::of(code), None);
        let instruction = |at: usize| {
            let [op, a, b, c] = code[at].to_le_bytes();
            let check = match op {
                SETTABLE if !plain.has(at, c) => self.before_write(b, c),
                FASTCALL3 if a == BUILTIN_RAWSET => self.before_write(b, code[at + 1] as u8),
                // Its arguments are not yet counted, so it is left to the function itself. Native
                // code cannot return to a `NOP`, so this clears the register that is loaded next.
                FASTCALL if a == BUILTIN_RAWSET => {
                    let [_, function, ..] = code[at + 1 + usize::from(c)].to_le_bytes();
                    self.function.code[at] = abc(LOADNIL, function, 0, 0);
                    None
                }
                FORGPREP => self.before_loop(a, a),
                // Straight after a call, it is that of `pairs`, which has looked for itself.
                FORGPREP_NEXT if last_call != Some(a) => self.before_loop(a, a + 1),
                _ if op > LAST_KNOWN => return None,
                _ => None,
            };
            plain.read(at, code[at]);
            last_call = matches!(op, CALL | CALLFB).then_some(a);
            Some(Instruction { at, check: check.unwrap_or_default(), is_far: false })
        };
        starts_of(code).map(instruction).collect()
    }
}

/// By each instruction's old word: where its check begins, and where it lies itself.
fn lay_out(code: &[u32], instructions: &mut [Instruction]) -> (Vec<usize>, Vec<usize>) {
    loop {
        let (mut starts, mut places, mut added) = (Vec::new(), Vec::new(), 0);
        for Instruction { at, check, is_far } in &*instructions {
            starts.resize(at + 1, at + added);
            added += check.len() + if *is_far { 2 } else { 0 };
            places.resize(at + 1, at + added);
        }
        starts.resize(code.len() + 1, code.len() + added);
        let mut all_fit = true;
        for it in instructions.iter_mut().filter(|it| !it.is_far && code[it.at] as u8 != JUMPX) {
            let Some(distance) = jump_distance(code[it.at]) else { continue };
            let target = starts[(it.at + 1).wrapping_add_signed(distance)];
            it.is_far = target.abs_diff(places[it.at] + 1) > i16::MAX as usize;
            all_fit &= !it.is_far;
        }
        if all_fit {
            return (starts, places);
        }
    }
}

fn check_function(function: &mut Function, strings: [u32; 6]) -> Option<bool> {
    let (original, spare) = (function.code.clone(), function.registers);
    let mut instructions =
        Checks { function, strings, constants: [None; 6], spare }.plan(&original)?;
    if instructions.iter().all(|it| it.check.is_empty()) {
        return Some(function.code != original);
    }
    let (old, old_lines) =
        (std::mem::take(&mut function.code), std::mem::take(&mut function.lines));
    let (starts, places) = lay_out(&old, &mut instructions);
    for Instruction { at, check, is_far } in instructions {
        let ([op, a, ..], code) = (old[at].to_le_bytes(), &mut function.code);
        let distance = jump_distance(old[at]).map(|distance| {
            starts[(at + 1).wrapping_add_signed(distance)] as isize - (places[at] + 1) as isize
        });
        code.extend(check);
        match distance {
            Some(distance) if is_far => {
                code.extend([ad(JUMP, 0, 1), jumpx(distance + 1), ad(op, a, -2)])
            }
            Some(distance) if op == JUMPX => code.push(jumpx(distance)),
            Some(distance) => code.push(ad(op, a, distance)),
            None => code.push(old[at]),
        }
        code.extend(has_second_word(op).then(|| old[at + 1]));
        function.lines.resize(code.len(), old_lines[at]);
    }
    function.relocate(&starts, &places);
    Some(true)
}

/// `None` if this build of Luau writes bytecode that the engine does not know.
pub fn add_checks(bytecode: &[u8]) -> Option<Vec<u8>> {
    bytecode::rewrite(bytecode, STRINGS, check_function)
}
