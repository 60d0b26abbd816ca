//! An hour of game time in `curtain`.

use crate::measure::{in_a_process, row};

pub fn run() {
    let hour = in_a_process("curtain", 1, 3600, 59 * 3600);
    let (first, last) = (hour.warm_megabytes, hour.last_megabytes);
    row(
        "memory after a minute and after an hour",
        format!("{first:.1} and {last:.1} MB"),
        "flat (2%)",
        last <= first * 1.02,
    );
    row(
        "the most in the hour",
        format!("{:.1} MB", hour.peak_megabytes),
        "64 MB",
        hour.peak_megabytes < 64.0,
    );
}
