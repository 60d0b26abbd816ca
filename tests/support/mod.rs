//! What the tests share: a game in memory, a game on disk, the real binary and a desktop.

mod binary;
mod desktop;
mod game;
mod picture;
mod window;

use std::io::Write;
use std::path::{Path, PathBuf};

pub use binary::{Folder, Live, Ran, volley};
pub use desktop::{Desktop, Process, wait_until};
pub use game::Game;
pub use picture::{Picture, Rgb};
pub use window::Window;

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Reports the running test as skipped. It writes past the harness, which hides a passing test's output.
pub fn skip(why: &str) {
    let thread = std::thread::current();
    let line = format!("SKIPPED {}: {why}\n", thread.name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

/// Whether all these programs are installed. If not, the running test is reported as skipped.
pub fn has_tools(tools: &[&str]) -> bool {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let is_found =
        |tool: &str| std::env::split_paths(&folders).any(|folder| folder.join(tool).is_file());
    let missing = tools.iter().find(|tool| !is_found(tool));
    missing.inspect(|tool| skip(&format!("{tool} is not installed"))).is_none()
}

/// A path in the outside test files beside the repository, or `None` after a `skip`.
pub fn shared(path: &str) -> Option<PathBuf> {
    let found = repository().join("../shared").join(path).canonicalize().ok();
    if found.is_none() {
        skip(&format!("../shared/{path} is absent"));
    }
    found
}

/// A font from one of Debian's packages, or `None` after a `skip`.
pub fn font(path: &str) -> Option<Vec<u8>> {
    let found = std::fs::read(Path::new("/usr/share/fonts").join(path)).ok();
    if found.is_none() {
        skip(&format!("the font {path} is not installed"));
    }
    found
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!(
        (found - expected).abs() <= tolerance,
        "{found} is not within {tolerance} of {expected}"
    );
}

#[track_caller]
pub fn assert_contains(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
