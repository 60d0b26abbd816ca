//! Luau's instructions, which `Bytecode.h` describes, and what can be told from them of a register.

pub const LOADNIL: u8 = 2;
pub const MOVE: u8 = 6;
pub const GETGLOBAL: u8 = 7;
pub const SETGLOBAL: u8 = 8;
pub const GETIMPORT: u8 = 12;
pub const SETTABLE: u8 = 14;
pub const GETTABLEN: u8 = 17;
pub const CALL: u8 = 21;
pub const JUMP: u8 = 23;
pub const JUMPIFNOT: u8 = 26;
pub const FASTCALL3: u8 = 60;
pub const FORGPREP_NEXT: u8 = 61;
pub const JUMPX: u8 = 67;
pub const FASTCALL: u8 = 68;
pub const FASTCALL1: u8 = 73;
pub const FASTCALL2: u8 = 74;
pub const FORGPREP: u8 = 76;
pub const JUMPXEQKS: u8 = 80;
pub const CALLFB: u8 = 87;
pub const LAST_KNOWN: u8 = CALLFB;

const LOADN: u8 = 4;
const LOADK: u8 = 5;
const LENGTH: u8 = 52;
const FORNPREP: u8 = 56;
const FORNLOOP: u8 = 57;
const LOADKX: u8 = 66;
const CAPTURE: u8 = 70;
const BY_REFERENCE: u8 = 1;

pub fn has_second_word(op: u8) -> bool {
    matches!(op, 7 | 8 | 12 | 15 | 16 | 20 | 27..=32 | 53 | 55 | 58 | 60 | 66 | 74 | 75 | 77..=80 | 83..=87)
}

/// In words, from the one after its first.
pub fn jump_distance(word: u32) -> Option<isize> {
    match word as u8 {
        23..=32 | 56..=59 | 61 | 76..=80 => Some((word.cast_signed() >> 16) as isize),
        JUMPX => Some((word.cast_signed() >> 8) as isize),
        _ => None,
    }
}

pub fn abc(op: u8, a: u8, b: u8, c: u8) -> u32 {
    u32::from_le_bytes([op, a, b, c])
}

pub fn ad(op: u8, a: u8, d: isize) -> u32 {
    abc(op, a, 0, 0) | (d as u32) << 16
}

pub fn jumpx(distance: isize) -> u32 {
    u32::from(JUMPX) | (distance as u32) << 8
}

/// The word at which each instruction begins.
pub fn starts_of(code: &[u32]) -> impl Iterator<Item = usize> {
    let next = |at: &usize| Some(at + 1 + usize::from(has_second_word(*code.get(*at)? as u8)));
    std::iter::successors(Some(0), next).take_while(|at| *at < code.len())
}

/// The registers that surely hold no object, as a function's instructions are read in turn.
pub struct PlainRegisters {
    /// By word.
    is_jump_target: Vec<bool>,
    /// By register: another function can set it.
    is_shared: [bool; 256],
    /// Those of the numeric loops that are open, which a script cannot set.
    counters: Vec<u8>,
    /// Those that have been given a constant or a sum since the last place to which anything jumps.
    results: Vec<u8>,
}

impl PlainRegisters {
    pub fn of(code: &[u32]) -> Self {
        let (mut is_jump_target, mut is_shared) = (vec![false; code.len() + 1], [false; 256]);
        for at in starts_of(code) {
            if let Some(distance) = jump_distance(code[at]) {
                is_jump_target[(at + 1).wrapping_add_signed(distance)] = true;
            } else if let [CAPTURE, BY_REFERENCE, register, _] = code[at].to_le_bytes() {
                is_shared[usize::from(register)] = true;
            }
        }
        Self { is_jump_target, is_shared, counters: Vec::new(), results: Vec::new() }
    }

    /// Just before the instruction at a word, which is the next to be read.
    pub fn has(&self, at: usize, register: u8) -> bool {
        self.counters.contains(&register)
            || !self.is_jump_target[at] && self.results.contains(&register)
    }

    pub fn read(&mut self, at: usize, word: u32) {
        let [op, a, b, c] = word.to_le_bytes();
        let is_plain = match op {
            LOADN | LOADK | LOADKX | LENGTH => true,
            // Arithmetic, with two registers and with one. An object's could give anything.
            33..=38 | 81 => self.has(at, b) && self.has(at, c),
            39..=44 | 82 => self.has(at, b),
            _ => false,
        };
        if self.is_jump_target[at] {
            self.results.clear();
        }
        // No instruction writes below its first register.
        self.results.retain(|register| *register < a);
        self.results.extend((is_plain && !self.is_shared[usize::from(a)]).then_some(a));
        match op {
            FORNPREP => self.counters.push(a + 2),
            FORNLOOP => drop(self.counters.pop()),
            _ => {}
        }
    }
}
