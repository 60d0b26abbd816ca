//! Ten times the entities, and how even the ticks are.

use crate::measure::{in_a_process, mean, quantile, row};
use crate::workloads::NAMES;

const WARM_UP: u32 = 400;

pub fn run() {
    for name in NAMES {
        let (small, large) =
            (in_a_process(name, 1, WARM_UP, 3600), in_a_process(name, 10, WARM_UP, 900));
        let (median, slow) = (quantile(&small.times, 0.5), quantile(&small.times, 0.99));
        let figure = format!(
            "{:.2}x ({slow:.2} ms; slowest {:.2} ms)",
            slow / median,
            quantile(&small.times, 1.0)
        );
        row(
            &format!("{name}: 99th percentile tick over the median"),
            figure,
            "3x",
            slow <= 3.0 * median,
        );

        let (before, after) = (mean(&small.times), mean(&large.times));
        let figure = format!("{:.1}x ({before:.2} to {after:.2} ms)", after / before);
        row(&format!("{name}: time for ten times as many"), figure, "13x", after <= 13.0 * before);
        if name == "curtain" {
            row(
                &format!("{name}: a tick of {} missiles", large.missiles),
                format!("{after:.2} ms"),
                "16.67 ms",
                after <= 1000.0 / 60.0,
            );
        }

        let (before, after) = (small.peak_megabytes, large.peak_megabytes);
        let figure = format!("{:.1}x ({before:.0} to {after:.0} MB)", after / before);
        row(
            &format!("{name}: memory for ten times as many"),
            figure,
            "13x",
            after <= 13.0 * before,
        );
    }
}
