//! The time that the last ticks took, by system and by script.

use std::collections::BTreeMap;
use std::time::Duration;

use eframe::egui::ecolor::Hsva;
use eframe::egui::{Align2, Color32, FontId, Label, Mesh, Rect, RichText, Sense, Ui, pos2, vec2};

use super::{INSET, MUTED};
use crate::script::KernelUse;
use crate::sim::Profile;
use crate::studio::timeline::{PROFILED_TICKS, Timeline};

const HEIGHT: f32 = 38.0;
/// The costliest are named, and the rest share a colour.
const NAMED: usize = 4;

type Times<'a> = Vec<(&'a str, Duration)>;

pub fn show(ui: &mut Ui, timeline: &Timeline) {
    fn systems(profile: &Profile) -> Times<'_> {
        profile.systems.clone()
    }
    fn scripts(profile: &Profile) -> Times<'_> {
        profile.scripts.iter().map(|(path, time)| (&**path, *time)).collect()
    }
    if timeline.profiles().is_empty() {
        ui.colored_label(MUTED, "Times are measured as ticks run: press Play.");
        return;
    }
    ui.spacing_mut().item_spacing.y = 1.0;
    stack(ui, "Systems", &timeline.profiles().iter().map(systems).collect::<Vec<_>>());
    stack(ui, "Scripts", &timeline.profiles().iter().map(scripts).collect::<Vec<_>>());
    let mut kernels: BTreeMap<&str, KernelUse> = BTreeMap::new();
    for (path, used) in timeline.profiles().iter().flat_map(|profile| &profile.kernels) {
        kernels.entry(path).or_default().add(used);
    }
    if !kernels.is_empty() {
        ui.colored_label(MUTED, "How each update ran");
    }
    for (path, used) in kernels {
        let row = format!("{path}: {}", used.verdict()).replace("scripts/", "");
        ui.add(Label::new(RichText::new(row).size(11.0)).wrap());
    }
}

fn millis(time: Duration) -> f32 {
    time.as_secs_f32() * 1000.0
}

/// A column for each tick, and a legend with the means.
fn stack(ui: &mut Ui, title: &str, ticks: &[Times]) {
    let mut totals: BTreeMap<&str, Duration> = BTreeMap::new();
    ticks.iter().flatten().for_each(|(name, time)| *totals.entry(name).or_default() += *time);
    let mean = |total: Duration| millis(total) / ticks.len() as f32;
    let all = mean(totals.values().sum());
    let mut named: Times = totals.into_iter().collect();
    named.sort_by_key(|(_, total)| std::cmp::Reverse(*total));
    named.truncate(NAMED);
    let color = |name: &str| match named.iter().position(|(each, _)| *each == name) {
        Some(rank) => Color32::from(Hsva::new((0.55 + rank as f32 * 0.27).fract(), 0.75, 0.9, 1.0)),
        None => MUTED,
    };

    ui.colored_label(MUTED, format!("{title}: {all:.3} ms a tick"));
    let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), HEIGHT), Sense::hover());
    let sums = ticks.iter().map(|times| millis(times.iter().map(|(_, time)| *time).sum()));
    let mut sums: Vec<f32> = sums.collect();
    sums.sort_by(f32::total_cmp);
    // One spike must not flatten the rest, so the tallest few run off the top.
    let (worst, tallest) = (sums[sums.len() - 1], (sums[sums.len() * 9 / 10] * 2.0).max(0.001));
    let (mut mesh, width) = (Mesh::default(), rect.width() / PROFILED_TICKS as f32);
    mesh.add_colored_rect(rect, INSET);
    for (column, times) in ticks.iter().enumerate() {
        let (left, mut foot) = (rect.left() + column as f32 * width, rect.bottom());
        for (name, time) in times {
            let top = (foot - HEIGHT * millis(*time) / tallest).max(rect.top());
            mesh.add_colored_rect(
                Rect::from_min_max(pos2(left, top), pos2(left + width, foot)),
                color(name),
            );
            foot = top;
        }
    }
    ui.painter().add(mesh);
    let top = format!("worst {worst:.2} ms");
    ui.painter().text(rect.right_top(), Align2::RIGHT_TOP, top, FontId::monospace(10.0), MUTED);
    for (name, total) in &named {
        let row = format!("{:6.3} {}", mean(*total), name.trim_start_matches("scripts/"));
        ui.add(Label::new(RichText::new(row).monospace().size(11.0).color(color(name))).truncate());
    }
    ui.add_space(4.0);
}
