//! Nothing that a designer types takes the engine down.

mod files;
mod hoards;
mod limits;
mod loads;
mod mutations;
mod properties;
mod runaways;
mod scripts;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

/// The same cases on every run. `VOLLEY_CASES` asks for another number of them.
fn runner(cases: u32) -> TestRunner {
    let cases = std::env::var("VOLLEY_CASES").map_or(cases, |given| given.parse().unwrap());
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}
