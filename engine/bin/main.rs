//! The `volley` binary: the engine, with its own games inside.

mod own_maths;

use std::process::ExitCode;

#[cfg(target_os = "emscripten")]
fn main() -> ExitCode {
    own_maths::install();
    volley::binary::run_page()
}

#[cfg(not(target_os = "emscripten"))]
fn main() -> ExitCode {
    use include_dir::{Dir, include_dir};

    static SCENES: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenes");
    static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

    own_maths::install();
    volley::command_line(&[("scenes", &SCENES), ("scripts", &SCRIPTS)])
}
