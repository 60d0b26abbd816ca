//! The arithmetic inside a pattern's elements.

use std::ops::Range;

use crate::diagnostics::unknown;

/// Parsing, evaluating and dropping all recurse, and this bounds their depth.
const MAX_TOKENS: u32 = 256;

pub trait Variables {
    fn rank(&self) -> f64;
    fn rand(&mut self) -> f64;
}

#[derive(Debug)]
pub struct Expression {
    root: Term,
    /// How many operations it takes.
    pub cost: u32,
}

#[derive(Debug)]
enum Term {
    Number(f64),
    Rank,
    Rand,
    /// Counted from 0.
    Param(usize),
    Negated(Box<Term>),
    Binary(char, Box<[Term; 2]>),
}

impl Expression {
    /// `Err` is the cause.
    pub fn parse(text: &str) -> Result<Self, String> {
        let mut parser = Parser::new(text);
        let root = parser.sum()?;
        match parser.rest.trim().chars().next() {
            None => Ok(Self { cost: root.size(), root }),
            Some(')') => Err("a `)` has no `(`".into()),
            Some(other) => Err(format!("expected an operator (+ - * /), not `{other}`")),
        }
    }

    /// The bytes of each number in an expression, with its sign. None if it does not parse.
    pub fn literals(text: &str) -> Vec<Range<usize>> {
        let mut parser = Parser::new(text);
        let is_whole = parser.sum().is_ok() && parser.rest.trim().is_empty();
        if is_whole { parser.literals } else { Vec::new() }
    }

    pub fn negated(self) -> Self {
        Self { root: Term::Negated(Box::new(self.root)), ..self }
    }

    /// A parameter that was not given is 1.
    #[inline]
    pub fn evaluate(&self, params: &[f64], variables: &mut impl Variables) -> f64 {
        self.root.value(params, variables)
    }
}

impl Term {
    /// Most terms are a number or a parameter, which need no call.
    #[inline(always)]
    fn value(&self, params: &[f64], variables: &mut impl Variables) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Param(index) => params.get(*index).copied().unwrap_or(1.0),
            _ => self.evaluate(params, variables),
        }
    }

    fn evaluate(&self, params: &[f64], variables: &mut impl Variables) -> f64 {
        match self {
            Self::Number(_) | Self::Param(_) => self.value(params, variables),
            Self::Rank => variables.rank(),
            Self::Rand => variables.rand(),
            Self::Negated(term) => -term.value(params, variables),
            Self::Binary(operator, sides) => {
                let left = sides[0].value(params, variables);
                apply(*operator, left, sides[1].value(params, variables))
            }
        }
    }

    fn size(&self) -> u32 {
        match self {
            Self::Negated(term) => 1 + term.size(),
            Self::Binary(_, sides) => 1 + sides[0].size() + sides[1].size(),
            _ => 1,
        }
    }
}

#[inline]
fn apply(operator: char, left: f64, right: f64) -> f64 {
    match operator {
        '+' => left + right,
        '-' => left - right,
        '*' => left * right,
        _ => left / right,
    }
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit() || letter == '.'
}

struct Parser<'a> {
    rest: &'a str,
    tokens: u32,
    length: usize,
    literals: Vec<Range<usize>>,
}

impl<'a> Parser<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: text, tokens: 0, length: text.len(), literals: Vec::new() }
    }

    fn position(&self) -> usize {
        self.length - self.rest.len()
    }

    fn sum(&mut self) -> Result<Term, String> {
        self.chain(['+', '-'], |parser| parser.chain(['*', '/'], Self::operand))
    }

    fn chain(
        &mut self,
        operators: [char; 2],
        side: fn(&mut Self) -> Result<Term, String>,
    ) -> Result<Term, String> {
        let mut left = side(self)?;
        while let Some(operator) = operators.into_iter().find(|operator| self.take(*operator)) {
            left = match (left, side(self)?) {
                (Term::Number(left), Term::Number(right)) => {
                    Term::Number(apply(operator, left, right))
                }
                sides => Term::Binary(operator, Box::new(sides.into())),
            };
        }
        Ok(left)
    }

    fn operand(&mut self) -> Result<Term, String> {
        self.tokens += 1;
        if self.tokens > MAX_TOKENS {
            return Err(format!("it has over {MAX_TOKENS} numbers, variables, signs and brackets"));
        }
        if self.take('-') {
            let (after_sign, has_digits) = (self.position(), self.rest.starts_with(is_digit));
            let operand = self.operand()?;
            if let Some(literal) = self.literals.last_mut().filter(|_| has_digits) {
                literal.start = after_sign - 1;
            }
            return Ok(match operand {
                Term::Number(number) => Term::Number(-number),
                term => Term::Negated(Box::new(term)),
            });
        } else if self.take('+') {
            return self.operand();
        } else if self.take('(') {
            let inner = self.sum()?;
            return if self.take(')') { Ok(inner) } else { Err("a `(` is not closed".into()) };
        } else if self.take('$') {
            return self.variable();
        }
        let (start, digits) = (self.position(), self.word(is_digit));
        self.literals.push(start..self.position());
        match (digits, self.rest.chars().next()) {
            ("", None) => Err("a number is missing".into()),
            ("", Some(other)) => Err(format!("expected a number or a `$` variable, not `{other}`")),
            (digits, _) => digits
                .parse()
                .map(Term::Number)
                .map_err(|_| format!("`{digits:.40}` is not a number")),
        }
    }

    fn variable(&mut self) -> Result<Term, String> {
        let name = self.word(char::is_alphanumeric);
        match name.as_bytes() {
            b"rank" => Ok(Term::Rank),
            b"rand" => Ok(Term::Rand),
            [digit @ b'1'..=b'9'] => Ok(Term::Param(usize::from(digit - b'1'))),
            [b'0'..=b'9', ..] => Err("parameters run from `$1` to `$9`".into()),
            _ => Err(unknown("variable", &format!("${name}"), ["$rank", "$rand", "$1"])),
        }
    }

    fn take(&mut self, symbol: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(symbol).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self, is_part: fn(char) -> bool) -> &'a str {
        let (word, rest) =
            self.rest.split_at(self.rest.find(|c| !is_part(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }
}
