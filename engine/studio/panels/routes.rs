//! The Dodge switch, and the route that it draws over the game.

use eframe::egui::{Button, Color32, Label, Painter, Rect, RichText, Shape, Stroke, Ui};

use super::{BACKGROUND, BAD, GOOD, MUTED, Panels};
use crate::dodge::{Findings, color_of_room};
use crate::math::Vec2;
use crate::platform::window::Placement;
use crate::studio::timeline::{SECONDS_AHEAD, Timeline};

/// How often a search is asked whether it has ended, in seconds.
const POLL: f32 = 0.1;
/// In points.
const GHOST_RADIUS: f32 = 11.0;

pub fn room_color(clearance: f32) -> Color32 {
    let [red, green, blue, _] = color_of_room(clearance).0;
    Color32::from_rgb(red, green, blue)
}

impl Panels {
    /// The row under the switches, while Dodge is on.
    pub(super) fn show_route_row(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        let (_, outcome) = timeline.route_on_screen();
        let (color, text) = match outcome {
            None => (MUTED, "looking for a route".to_owned()),
            Some(Err(why)) => (MUTED, why.clone()),
            Some(Ok(found)) => {
                let verdict = found.played.verdict(timeline.tick_rate());
                let spots = if found.spots.found.is_empty() {
                    "no safe spot found"
                } else {
                    "it has a safe spot"
                };
                (if found.played.is_hit { BAD } else { GOOD }, format!("{verdict}; {spots}"))
            }
        };
        let doubt = outcome.and_then(|it| it.as_ref().ok()).and_then(Findings::doubt);
        let can_watch = matches!(outcome, Some(Ok(_))) && !timeline.is_following_route();
        let hint = "Plays the route from its start, in place of what came after";
        if ui.add_enabled(can_watch, Button::new("Watch it dodge")).on_hover_text(hint).clicked() {
            timeline.watch_route();
        }
        // On one line, so that the game does not move as the text changes.
        let text = RichText::new(text).color(color);
        let label = ui.add(Label::new(text).truncate());
        if let Some(doubt) = doubt {
            label.on_hover_text(doubt);
        }
        if timeline.is_finding_routes() {
            ui.ctx().request_repaint_after_secs(POLL);
        }
    }
}

/// The safe spots, the route's next seconds, and a ghost where it has the player on a tick.
pub fn paint(painter: &Painter, placement: Placement, timeline: &Timeline, tick: u32) {
    let (_, Some(Ok(Findings { played, spots, .. }))) = timeline.route_on_screen() else { return };
    let at = |point: Vec2| placement.to_window(point);
    for spot in &spots.found {
        for strip in &spot.region {
            let strip = Rect::from_min_max(at(strip.min), at(strip.max));
            painter.rect_filled(strip, 0, GOOD.gamma_multiply(0.15));
        }
        painter.circle_stroke(at(spot.at), 6.0, Stroke::new(2.0, GOOD));
    }
    let legs = played.legs(tick + 1..=tick + SECONDS_AHEAD * timeline.tick_rate());
    for stroke in [Stroke::new(4.0, BACKGROUND), Stroke::new(2.0, Color32::WHITE)] {
        painter.extend(
            legs.iter().map(|(from, to)| Shape::line_segment([at(*from), at(*to)], stroke)),
        );
    }
    if let Some(moment) = played.moment_at(tick.max(played.route.after + 1))
        && let Some(position) = moment.position.map(at)
    {
        let outline = Stroke::new(2.0, room_color(moment.clearance));
        painter.circle(position, GHOST_RADIUS, Color32::WHITE.gamma_multiply(0.3), outline);
        painter.circle_filled(position, 2.0, Color32::WHITE);
    }
}
