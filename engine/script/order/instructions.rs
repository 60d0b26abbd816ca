//! Luau's instructions, which `Bytecode.h` describes, and what can be told from them of a register.

pub const NOP: u8 = 0;
pub const LOADNIL: u8 = 2;
pub const LOADB: u8 = 3;
pub const LOADN: u8 = 4;
pub const LOADK: u8 = 5;
pub const MOVE: u8 = 6;
pub const GETGLOBAL: u8 = 7;
pub const SETGLOBAL: u8 = 8;
pub const GETUPVAL: u8 = 9;
pub const SETUPVAL: u8 = 10;
pub const GETIMPORT: u8 = 12;
pub const GETTABLE: u8 = 13;
pub const SETTABLE: u8 = 14;
pub const GETTABLEKS: u8 = 15;
pub const SETTABLEKS: u8 = 16;
pub const GETTABLEN: u8 = 17;
pub const SETTABLEN: u8 = 18;
pub const NEWCLOSURE: u8 = 19;
pub const NAMECALL: u8 = 20;
pub const CALL: u8 = 21;
pub const RETURN: u8 = 22;
pub const JUMP: u8 = 23;
pub const JUMPBACK: u8 = 24;
pub const JUMPIF: u8 = 25;
pub const JUMPIFNOT: u8 = 26;
pub const JUMPIFEQ: u8 = 27;
pub const JUMPIFLE: u8 = 28;
pub const JUMPIFLT: u8 = 29;
pub const JUMPIFNOTEQ: u8 = 30;
pub const JUMPIFNOTLE: u8 = 31;
pub const JUMPIFNOTLT: u8 = 32;
pub const ADD: u8 = 33;
pub const SUB: u8 = 34;
pub const MUL: u8 = 35;
pub const DIV: u8 = 36;
pub const POW: u8 = 38;
pub const ADDK: u8 = 39;
pub const MODK: u8 = 43;
pub const POWK: u8 = 44;
pub const AND: u8 = 45;
pub const OR: u8 = 46;
pub const ANDK: u8 = 47;
pub const ORK: u8 = 48;
pub const CONCAT: u8 = 49;
pub const NOT: u8 = 50;
pub const MINUS: u8 = 51;
pub const LENGTH: u8 = 52;
pub const NEWTABLE: u8 = 53;
pub const DUPTABLE: u8 = 54;
pub const SETLIST: u8 = 55;
pub const FORNPREP: u8 = 56;
pub const FORNLOOP: u8 = 57;
pub const FORGLOOP: u8 = 58;
pub const FORGPREP_INEXT: u8 = 59;
pub const FASTCALL3: u8 = 60;
pub const FORGPREP_NEXT: u8 = 61;
pub const DUPCLOSURE: u8 = 64;
pub const LOADKX: u8 = 66;
pub const JUMPX: u8 = 67;
pub const FASTCALL: u8 = 68;
pub const CAPTURE: u8 = 70;
pub const SUBRK: u8 = 71;
pub const DIVRK: u8 = 72;
pub const FASTCALL1: u8 = 73;
pub const FASTCALL2: u8 = 74;
pub const FASTCALL2K: u8 = 75;
pub const FORGPREP: u8 = 76;
pub const JUMPXEQKNIL: u8 = 77;
pub const JUMPXEQKB: u8 = 78;
pub const JUMPXEQKN: u8 = 79;
pub const JUMPXEQKS: u8 = 80;
pub const IDIV: u8 = 81;
pub const IDIVK: u8 = 82;
pub const CALLFB: u8 = 87;
pub const LAST_KNOWN: u8 = CALLFB;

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
