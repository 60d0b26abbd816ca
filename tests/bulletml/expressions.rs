use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use volley::internals::bulletml::{Expression, Variables};

struct Fixed;

impl Variables for Fixed {
    fn rank(&self) -> f64 {
        0.25
    }

    fn rand(&mut self) -> f64 {
        0.7
    }
}

fn value(text: &str) -> Result<f64, String> {
    Expression::parse(text).map(|expression| expression.evaluate(&[3.0], &mut Fixed))
}

#[test]
fn arithmetic_is_real_and_has_the_usual_order() {
    for (text, expected) in [
        ("7/2", 3.5),
        ("1+2*3", 7.0),
        ("8-2-1", 5.0),
        ("8/2/2", 2.0),
        (" -(1 + $1)\r\n* -.5 ", 2.0),
        ("2--$rank+$2", 3.25),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn a_bad_expression_says_why() {
    for (text, words) in [
        ("", "missing"),
        ("1+", "missing"),
        ("(1", "not closed"),
        ("1)", "has no `(`"),
        ("1 2", "operator"),
        ("5%2", "`%`"),
        ("1.2.3", "not a number"),
        ("sin(1)", "`s`"),
        ("$rnak", "did you mean `$rank`"),
        ("$0", "`$1` to `$9`"),
        ("$10", "`$1` to `$9`"),
        (&"(".repeat(100_000), "over 256"),
        (&"-".repeat(100_000), "over 256"),
        (&"$1+".repeat(100_000), "over 256"),
    ] {
        assert!(value(text).unwrap_err().contains(words), "{text:.20}");
    }
}

/// An expression with only the brackets that it needs, its value, and how tightly it binds.
fn expressions() -> impl Strategy<Value = (String, f64, u8)> {
    let variables = vec![("$rank", 0.25), ("$rand", 0.7), ("$1", 3.0), ("$7", 1.0)];
    let leaf = prop_oneof![
        (0..40_000_u32).prop_map(|n| f64::from(n) / 100.0).prop_map(|n| (n.to_string(), n, 2)),
        prop::sample::select(variables).prop_map(|(name, value)| (name.to_owned(), value, 2)),
    ];
    let held = |(text, _, binds): &(String, f64, u8), least| {
        if *binds < least { format!("({text})") } else { text.clone() }
    };
    leaf.prop_recursive(5, 30, 2, move |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(move |term| (format!("-{}", held(&term, 2)), -term.1, 2)),
            4 => (inner.clone(), 0..4_usize, " ?", inner).prop_map(move |(a, operator, gap, b)| {
                let (sign, value, binds) =
                    [('+', a.1 + b.1, 0), ('-', a.1 - b.1, 0), ('*', a.1 * b.1, 1), ('/', a.1 / b.1, 1)][operator];
                (format!("{}{gap}{sign}{gap}{}", held(&a, binds), held(&b, binds + 1)), value, binds)
            }),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_written_expression_has_the_value_of_its_tree((text, expected, _) in expressions()) {
        let found = value(&text).unwrap();
        prop_assert!(found == expected || found.is_nan() && expected.is_nan());
    }
}

#[test]
fn a_million_mutated_expressions_give_a_value_or_a_cause() {
    let seeds = ["1+$rank*2.5", "($1-1)*12/2", "-(60-$rand*120)/-$2", "((.5))"];
    let letters: Vec<char> = "0123456789.+-*/()$rankd \n%é\0".chars().collect();
    let mut random = rand_pcg::Pcg32::seed_from_u64(7);
    let mut parsed = 0;
    for round in 0..1_000_000 {
        let mut text: Vec<char> = seeds[round % seeds.len()].chars().collect();
        for _ in 0..random.random_range(1..4) {
            let (at, letter) = (
                random.random_range(0..text.len()),
                letters[random.random_range(0..letters.len())],
            );
            match random.random_range(0..3) {
                0 => text[at] = letter,
                1 => text.insert(at, letter),
                _ => drop(text.remove(at)),
            }
        }
        match value(&String::from_iter(text)) {
            Ok(_) => parsed += 1,
            Err(cause) => assert!(!cause.is_empty()),
        }
    }
    assert!((50_000..950_000).contains(&parsed), "{parsed} parsed");
}
