//! Regression tests that need no Rust: each is a folder under `tests/cases/`.
//!
//! A case is a game with a `main.ron` and an `expected.json`. That holds the `flags` for
//! `volley sim`, the exit `status`, and the part of the JSON `state` that matters. Numbers match to
//! 0.001, and text matches if it is contained. It may also list texts that stderr, where `print` and
//! faults go, must have as `stderr`, and must lack as `not_stderr`.

use serde_json::Value as Json;

use crate::support::{Ran, repository, volley};

fn matches(found: &Json, expected: &Json) -> bool {
    match (found, expected) {
        (_, Json::Object(fields)) => fields.iter().all(|(key, value)| matches(&found[key], value)),
        (Json::Array(found), Json::Array(items)) => {
            found.len() == items.len()
                && found.iter().zip(items).all(|(found, item)| matches(found, item))
        }
        (Json::String(found), Json::String(part)) => found.contains(part),
        (Json::Number(found), Json::Number(number)) => {
            (found.as_f64().unwrap() - number.as_f64().unwrap()).abs() <= 1e-3
        }
        _ => found == expected,
    }
}

#[test]
fn every_case_gives_its_expected_state() {
    let folders: Vec<_> = std::fs::read_dir(repository().join("tests/cases"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .collect();
    assert!(!folders.is_empty());
    let mut failures = Vec::new();
    for folder in folders {
        let expected: Json =
            serde_json::from_slice(&std::fs::read(folder.join("expected.json")).unwrap()).unwrap();
        let flags = expected["flags"].as_str().unwrap().split_whitespace();
        let ran =
            Ran::of(volley().current_dir(&folder).args(["sim", "main.ron", "--json"]).args(flags));
        let said = |key: &str| {
            let texts = expected[key].as_array().into_iter().flatten();
            texts.map(|text| ran.stderr.contains(text.as_str().unwrap())).collect::<Vec<_>>()
        };
        if expected["status"] != ran.status
            || !matches(&ran.json(), &expected["state"])
            || said("stderr").contains(&false)
            || said("not_stderr").contains(&true)
        {
            failures.push(format!(
                "{} ended with {}:\n{}{}",
                folder.display(),
                ran.status,
                ran.stdout,
                ran.stderr
            ));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
