//! The mouse, pads, seats and the player's options, from the devices to a recording.

mod files;
mod options;
#[cfg(target_os = "linux")]
mod pads;
mod seats;
mod shell;
mod window;

const PAGE: &str = include_str!("../../docs/controls.md");

/// The example that a page marks as this file.
fn example(page: &'static str, file: &str) -> &'static str {
    let (_, rest) = page.split_once(&format!("<!-- file: {file} -->")).unwrap();
    rest.split("```").nth(1).unwrap().split_once('\n').unwrap().1
}
