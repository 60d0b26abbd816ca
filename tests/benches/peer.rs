//! The engine beside the same work written by hand for LuaJIT, which lies outside the repository.

use std::process::Command;

use crate::measure::repository;

pub fn run() {
    let compare = repository().join("../shared/bench/compare");
    if !compare.is_file() || Command::new("luajit").arg("-v").output().is_err() {
        return println!("  skipped: it needs ../shared/bench/ and luajit");
    }
    let output =
        Command::new("python3").arg(compare).arg(env!("CARGO_BIN_EXE_volley")).output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout)
        .trim()
        .split("; ")
        .for_each(|line| println!("  {line}"));
}
