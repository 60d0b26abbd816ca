//! What the window shows over the game: faults, notices and the waiting screen.

use eframe::egui::{
    Align2, Area, Color32, Context, Frame, Id, Label, Order, Rect, RichText, ScrollArea, Stroke,
    Ui, vec2,
};

use super::toast::Toast;
use crate::diagnostics::Fault;

const ERROR: Color32 = Color32::from_rgb(255, 112, 112);
const WARNING: Color32 = Color32::from_rgb(255, 204, 92);
const GOOD: Color32 = Color32::from_rgb(120, 230, 160);
const TEXT: Color32 = Color32::from_rgb(222, 226, 238);
const MUTED: Color32 = Color32::from_rgb(146, 154, 178);
const PANEL: Color32 = Color32::from_rgba_premultiplied(12, 13, 22, 226);
const GAP: f32 = 12.0;
/// More would hide the game; the terminal has them all.
const FAULTS_OVER_GAME: usize = 2;
const LINES_PER_FAULT: usize = 9;

fn panel(edge: Color32) -> Frame {
    Frame::new().fill(PANEL).stroke(Stroke::new(1.0, edge)).corner_radius(6).inner_margin(10)
}

/// Shows something at a corner or the middle of `area`.
fn place(ctx: &Context, name: &str, area: Rect, corner: Align2, add: impl FnOnce(&mut Ui)) {
    let inner = area.shrink(GAP);
    let spot = Area::new(Id::unique(name)).pivot(corner).fixed_pos(corner.pos_in_rect(&inner));
    spot.order(Order::Foreground).fade_in(false).show(ctx, |ui| {
        ui.set_max_size(inner.size().max(vec2(GAP, GAP)));
        add(ui);
    });
}

fn fault_card(ui: &mut Ui, fault: &Fault) {
    let color = if fault.is_error() { ERROR } else { WARNING };
    panel(color.gamma_multiply(0.6)).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ui.add(Label::new(RichText::new(&fault.message).size(15.0).color(color)).wrap());
        ui.add_space(4.0);
        let report = fault.to_string();
        let details = report.lines().skip_while(|line| !line.trim_start().starts_with("-->"));
        for line in details.filter(|line| line.trim() != "|").take(LINES_PER_FAULT) {
            let is_marker = line.trim_start().starts_with('|') && line.ends_with('^');
            let is_source = line.trim_start().starts_with(|first: char| first.is_ascii_digit());
            let shade = if is_marker {
                color
            } else if is_source {
                TEXT
            } else {
                MUTED
            };
            ui.add(Label::new(RichText::new(line).monospace().color(shade)).truncate());
        }
    });
}

/// The faults that stand, errors first, at the foot of the running game.
pub fn show_faults<'a>(ctx: &Context, area: Rect, faults: impl IntoIterator<Item = &'a Fault>) {
    let mut faults: Vec<&Fault> = faults.into_iter().collect();
    if faults.is_empty() {
        return;
    }
    faults.sort_by_key(|fault| !fault.is_error());
    place(ctx, "faults", area, Align2::LEFT_BOTTOM, |ui| {
        faults.iter().take(FAULTS_OVER_GAME).for_each(|fault| fault_card(ui, fault));
        if faults.len() > FAULTS_OVER_GAME {
            let more = format!("and {} more, in the terminal", faults.len() - FAULTS_OVER_GAME);
            ui.label(RichText::new(more).color(TEXT).background_color(PANEL));
        }
    });
}

/// In place of a game that cannot start.
pub fn show_waiting<'a>(ui: &mut Ui, faults: impl IntoIterator<Item = &'a Fault>) {
    Frame::new().inner_margin(32).show(ui, |ui| {
        ui.label(RichText::new("Waiting for a good save").size(26.0).color(TEXT));
        ui.label(
            RichText::new("The game starts as soon as this is fixed.").size(15.0).color(MUTED),
        );
        ui.add_space(GAP);
        ScrollArea::vertical().show(ui, |ui| faults.into_iter().for_each(|it| fault_card(ui, it)));
    });
}

impl Toast {
    pub fn show(&mut self, ctx: &Context, area: Rect) {
        if let Some((text, left)) = self.showing(ctx.input(|input| input.time)) {
            place(ctx, "toast", area, Align2::RIGHT_BOTTOM, |ui| {
                ui.set_opacity((left * 3.0).min(1.0) as f32);
                panel(GOOD.gamma_multiply(0.5)).inner_margin(7).show(ui, |ui| {
                    ui.add(Label::new(RichText::new(text).size(14.0).color(GOOD)).extend());
                });
            });
            ctx.request_repaint();
        }
    }
}
