//! No text takes the game down by way of the parser that hints use.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use volley::internals::script::syntax::Syntax;

use crate::support::{Game, assert_contains};

/// It has a method, and fails on its second tick in a way that asks for a hint.
fn script_with(code: &str) -> String {
    format!(
        "local A = {{}}
        function A:chase() self.vx = 60 end
        function A:update() self:chase(); if self.age > 0 then math.coss(1) end end
        function A.unused(a) {code}
        end
        return A"
    )
}

fn nestings(depth: usize) -> Vec<String> {
    let nest =
        |open: &str, middle: &str, close: &str| open.repeat(depth) + middle + &close.repeat(depth);
    vec![
        format!("return {}", nest("(", "a", ")")),
        format!("return {}", nest("{", "a", "}")),
        format!("return {}", nest("not ", "a", "")),
        format!("return {}", nest("a + ", "a", "")),
        format!("return {}", nest("a .. ", "a", "")),
        format!("return {}", nest("", "a", ".b")),
        format!("return {}", nest("if a then a else ", "a", "")),
        format!("local b: {}", nest("{", "a", "}")),
        nest("do ", "", " end"),
        nest("while a do ", "", " end"),
    ]
}

#[test]
fn the_deepest_nesting_that_luau_takes_is_parsed() {
    let mut parsed = 0;
    for script in nestings(990).iter().chain(&nestings(200)).map(|code| script_with(code)) {
        let loads = Game::scripted("", &script).faults().is_empty();
        assert_eq!(Syntax::new(script.as_str().into()).outline().is_some(), loads, "{script:.300}");
        parsed += usize::from(loads);
    }
    assert!(parsed > nestings(0).len());
}

#[test]
fn deeper_nesting_is_a_fault_and_is_not_parsed() {
    for code in nestings(20_000) {
        let script = script_with(&code);
        assert!(Syntax::new(script.as_str().into()).outline().is_none());
        assert!(Syntax::new(format!("--\0\n{script}").into()).outline().is_none());
    }
}

#[test]
fn a_file_with_no_outline_runs_and_has_its_methods() {
    let long = format!("--{}", "x".repeat(600 << 10));
    for code in [&long, "local text = 'a\\z\n\n  b'", "@[native] local function b() end"] {
        let mut game = Game::scripted("", &script_with(code));
        game.run(1).expect(&[("a.velocity.vx", 60.0)]);
        assert_contains(&game.step(1).fault().message, "attempt to call a nil value");
    }
}

#[test]
fn any_text_has_tokens() {
    let pieces =
        "a|self|function|:|(|)|{|}|[|]|[[|]]|=|`|'|\"|\\|--|\n| |0x|1e|.|é|~|!|<|@|#|\\u{|\\z";
    let soup =
        prop::collection::vec(prop::sample::select(Vec::from_iter(pieces.split('|'))), 0..30);
    let config = Config { cases: 2000, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&soup, |pieces| {
        let syntax = Syntax::new(format!("first {}", pieces.concat()).into());
        let lines: Vec<u32> = syntax.windows().map(|[token]| token.line).collect();
        prop_assert!(lines[0] == 1 && lines.is_sorted());
        Ok(())
    });
    result.unwrap();
}

/// Luau counts each bracket's chain of operators by itself, so this reaches its compiler.
#[test]
fn long_chains_within_brackets_overflow_no_stack() {
    let chain = (0..100).fold("a".to_owned(), |inner, _| format!("({inner}{})", "+a".repeat(850)));
    let mut game = Game::scripted("", &script_with(&format!("return {chain}")));
    assert_contains(&game.step(2).fault().message, "Out of registers");
}
