//! Reads and writes what Luau's compiler makes, as far as it takes to add instructions to it.
//! `lvmload.cpp` is the reference. Each function returns `None` for what it does not know.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::instructions::{SETGLOBAL, starts_of};

/// Version 11 is written where there is native code, and 9 elsewhere.
const VERSIONS: RangeInclusive<u8> = 9..=11;
const FIRST_WITH_FEEDBACK: u8 = 11;
const TYPES_VERSION: u8 = 3;
const STRING_CONSTANT: u8 = 3;
const IMPORT_CONSTANT: u8 = 4;

/// One function, in the parts that adding instructions changes.
pub struct Function<'a> {
    pub registers: u8,
    /// Its counts of parameters and upvalues, and its flags.
    signature: &'a [u8],
    pub code: Vec<u32>,
    constant_count: u32,
    constants: Vec<u8>,
    /// Its children, its first line and its name.
    identity: &'a [u8],
    /// For each word of the code.
    pub lines: Vec<i32>,
    /// Each with its name, the words at which it starts and ends, and its register.
    locals: Vec<(u32, [u32; 2], u8)>,
    upvalue_names: &'a [u8],
    /// Each with its kind, and the word of its call.
    feedback: Option<Vec<(u8, u32)>>,
}

struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn word(&mut self) -> Option<u32> {
        Some(u32::from_le_bytes(self.bytes(4)?.try_into().ok()?))
    }

    fn number(&mut self) -> Option<u32> {
        let length = self.0.iter().position(|byte| *byte < 0x80)? + 1;
        Some(self.bytes(length)?.iter().rfold(0, |sum, byte| sum << 7 | u32::from(byte & 0x7f)))
    }

    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        (0..self.number()?).map(|_| item(self)).collect()
    }

    fn text(&mut self) -> Option<&'a [u8]> {
        let length = self.number()?;
        self.bytes(length as usize)
    }

    /// The bytes that `read` goes over.
    fn span<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<&'a [u8]> {
        let start = self.0;
        read(self)?;
        Some(&start[..start.len() - self.0.len()])
    }

    fn constant(&mut self) -> Option<()> {
        match self.byte()? {
            0 => Some(()),
            1 => self.byte().map(drop),
            2 => self.bytes(8).map(drop),
            STRING_CONSTANT | 6 => self.number().map(drop),
            IMPORT_CONSTANT => self.word().map(drop),
            5 => self.list(Self::number).map(drop),
            7 => self.bytes(16).map(drop),
            8 => self.list(|it| it.number().and_then(|_| it.word())).map(drop),
            9 => self.byte().and_then(|_| self.number()).map(drop),
            _ => None,
        }
    }

    /// Each word's line is a byte more than that of its stretch of words. Both are stored as steps.
    fn lines(&mut self, words: usize) -> Option<Vec<i32>> {
        let stretch = 1 << self.byte()?;
        let (mut offset, mut base, mut lines) = (0_u8, 0, Vec::with_capacity(words));
        for steps in self.bytes(words)?.chunks(stretch) {
            base += self.word()?.cast_signed();
            lines.extend(steps.iter().map(|step| {
                offset = offset.wrapping_add(*step);
                base + i32::from(offset)
            }));
        }
        Some(lines)
    }

    fn function(&mut self, version: u8) -> Option<Function<'a>> {
        let (registers, signature) = (self.byte()?, self.bytes(4)?);
        // Types are compiled in only for a file that asks with `--!native`, and are only hints.
        self.text()?;
        let (code, constant_count) = (self.list(Self::word)?, self.number()?);
        let constants = self.span(|it| (0..constant_count).try_for_each(|_| it.constant()))?;
        let identity =
            self.span(|it| Some((it.list(Self::number)?, it.number()?, it.number()?)))?;
        self.byte().filter(|has_lines| *has_lines == 1)?;
        let lines = self.lines(code.len())?;
        let (locals, upvalue_names) = match self.byte()? {
            0 => (Vec::new(), &[0][..]),
            _ => (
                self.list(|it| Some((it.number()?, [it.number()?, it.number()?], it.byte()?)))?,
                self.span(|it| it.list(Self::number))?,
            ),
        };
        let feedback = match version >= FIRST_WITH_FEEDBACK {
            true => Some(self.list(|it| Some((it.byte()?, it.number()?)))?),
            false => None,
        };
        Some(Function {
            registers,
            signature,
            code,
            constant_count,
            constants: constants.to_vec(),
            identity,
            lines,
            locals,
            upvalue_names,
            feedback,
        })
    }
}

fn put_number(out: &mut Vec<u8>, mut number: u32) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

fn put_lines(out: &mut Vec<u8>, lines: &[i32]) {
    let least = |stretch: &[i32]| stretch.iter().copied().min().unwrap_or(0);
    let fits = |stretch: &[i32]| stretch.iter().max().is_none_or(|it| it - least(stretch) < 256);
    let bits = (0..=lines.len().next_power_of_two().ilog2())
        .rfind(|bits| lines.chunks(1 << bits).all(fits))
        .unwrap_or(0);
    out.extend([1, bits as u8]);
    let (mut offset, mut base, mut bases) = (0_u8, 0, Vec::new());
    for stretch in lines.chunks(1 << bits) {
        let before = std::mem::replace(&mut base, least(stretch));
        bases.extend((base - before).to_le_bytes());
        for line in stretch {
            let before = std::mem::replace(&mut offset, (line - base) as u8);
            out.push(offset.wrapping_sub(before));
        }
    }
    out.extend(bases);
}

impl Function<'_> {
    /// Adds a constant for one of the file's strings, and returns its index.
    pub fn add_string(&mut self, string: u32) -> u32 {
        self.constants.push(STRING_CONSTANT);
        put_number(&mut self.constants, string);
        self.constant_count += 1;
        self.constant_count - 1
    }

    /// Adds a constant for a global, which is looked up as the file loads, and returns its index.
    pub fn add_import(&mut self, path: u32) -> u32 {
        self.constants.push(IMPORT_CONSTANT);
        self.constants.extend(path.to_le_bytes());
        self.constant_count += 1;
        self.constant_count - 1
    }

    /// Follows the code's move, given where each instruction's additions begin and where it now is.
    pub fn relocate(&mut self, starts: &[usize], places: &[usize]) {
        for word in self.locals.iter_mut().flat_map(|(_, range, _)| range) {
            *word = starts[*word as usize] as u32;
        }
        for (_, word) in self.feedback.iter_mut().flatten() {
            *word = places[*word as usize] as u32;
        }
    }

    fn put(&self, out: &mut Vec<u8>) {
        out.push(self.registers);
        out.extend(self.signature);
        out.push(0);
        put_number(out, self.code.len() as u32);
        out.extend(self.code.iter().flat_map(|word| word.to_le_bytes()));
        put_number(out, self.constant_count);
        out.extend(&self.constants);
        out.extend(self.identity);
        put_lines(out, &self.lines);
        out.push(1);
        put_number(out, self.locals.len() as u32);
        for (name, [start, end], register) in &self.locals {
            [name, start, end].into_iter().for_each(|number| put_number(out, *number));
            out.push(*register);
        }
        out.extend(self.upvalue_names);
        if let Some(feedback) = &self.feedback {
            put_number(out, feedback.len() as u32);
            for (kind, word) in feedback {
                out.push(*kind);
                put_number(out, *word);
            }
        }
    }
}

/// Adds strings to a compiled file, and offers each function to `change` with those strings' numbers.
/// It says whether it has changed the function.
pub fn rewrite<const COUNT: usize>(
    bytecode: &[u8],
    added: [&str; COUNT],
    mut change: impl FnMut(&mut Function, [u32; COUNT]) -> Option<bool>,
) -> Option<Vec<u8>> {
    let mut reader = Reader(bytecode);
    let version = reader.byte().filter(|version| VERSIONS.contains(version))?;
    let mut out = vec![version, reader.byte().filter(|it| *it == TYPES_VERSION)?];
    let mut strings = reader.list(Reader::text)?;
    let numbers = added.map(|text| {
        strings.push(text.as_bytes());
        strings.len() as u32
    });
    put_number(&mut out, strings.len() as u32);
    for text in strings {
        put_number(&mut out, text.len() as u32);
        out.extend(text);
    }
    out.push(reader.byte().filter(|userdata_types| *userdata_types == 0)?);
    let count = reader.number()?;
    put_number(&mut out, count);
    for _ in 0..count {
        let start = reader.0;
        let mut function = reader.function(version)?;
        match change(&mut function, numbers)? {
            true => function.put(&mut out),
            false => out.extend(&start[..start.len() - reader.0.len()]),
        }
    }
    out.extend(reader.0);
    Some(out)
}

/// The names of the globals that a compiled file assigns anywhere.
pub fn assigned_globals(bytecode: &[u8]) -> Option<Vec<&[u8]>> {
    let mut reader = Reader(bytecode);
    let version = reader.bytes(2)?[0];
    let (strings, mut names) = (reader.list(Reader::text)?, BTreeSet::new());
    reader.byte()?;
    for _ in 0..reader.number()? {
        let Function { code, constants, constant_count, .. } = reader.function(version)?;
        let mut each = Reader(&constants);
        let constants = (0..constant_count).map(|_| each.span(Reader::constant));
        let constants: Vec<_> = constants.collect::<Option<_>>()?;
        for at in starts_of(&code).filter(|at| code[*at] as u8 == SETGLOBAL) {
            let constant = constants.get(*code.get(at + 1)? as usize)?;
            let number = Reader(constant.strip_prefix(&[STRING_CONSTANT])?).number()?;
            names.insert(*strings.get(number.checked_sub(1)? as usize)?);
        }
    }
    Some(Vec::from_iter(names))
}
