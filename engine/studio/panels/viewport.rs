//! What the studio draws over the game: ghosts, paths, hitboxes, velocities and the selection.

use std::sync::Arc;

use eframe::egui::accesskit::Role;
use eframe::egui::{
    Align2, Color32, FontId, Painter, Pos2, Rect, Sense, Shape, Stroke, StrokeKind, Ui, WidgetInfo,
    pos2, vec2,
};

use super::queries::QueryOverlay;
use super::selection::Selection;
use super::{BACKGROUND, GOOD, NEW, OLD, TEXT, routes};
use crate::components::Tick;
use crate::math::Vec2;
use crate::platform::window::{Canvas, Placement};
use crate::studio::frame_cache::{Body, Frame};
use crate::studio::paths::{Path, Standing, paths_ahead};
use crate::studio::timeline::{PlayState, SECONDS_AHEAD, Timeline};

const GHOST_OPACITY: f32 = 0.3;
/// Of the paths outside the selection's family.
const FADED_OPACITY: f32 = 0.1;
/// How far from an entity a click still picks it, in points.
const PICK_SLACK: f32 = 4.0;
/// Beyond this many, the ones nearest the pointer are outlined.
const MAX_OUTLINED: usize = 4000;
/// A velocity's line reaches to where it leads in this long.
const VELOCITY_SECONDS: f32 = 0.25;

/// All that the paths depend on.
#[derive(Clone, Copy, PartialEq)]
struct PathsKey {
    tick: Tick,
    replays: u32,
    revisions: (u64, Option<u64>),
    choices: u32,
}

#[derive(Default)]
pub struct Viewport {
    pub screen: Option<Rect>,
    shows_hitboxes: bool,
    shows_velocities: bool,
    shows_paths: bool,
    hides_ghosts: bool,
    has_compared: bool,
    paths_of: Option<PathsKey>,
    new_paths: Vec<Path>,
    old_paths: Vec<Path>,
    queries: QueryOverlay,
}

impl Viewport {
    pub fn needs_bodies(&self) -> bool {
        self.shows_hitboxes || self.shows_velocities
    }

    pub fn show_switches(&mut self, ui: &mut Ui) {
        let mut shows_ghosts = !self.hides_ghosts;
        ui.checkbox(&mut shows_ghosts, "Ghosts")
            .on_hover_text("The game before the last save or drag");
        self.hides_ghosts = !shows_ghosts;
        ui.checkbox(&mut self.shows_paths, "Paths").on_hover_text("What comes next, while paused");
        ui.checkbox(&mut self.shows_hitboxes, "Hitboxes");
        ui.checkbox(&mut self.shows_velocities, "Velocities");
    }

    pub fn show(
        &mut self,
        ui: &Ui,
        canvas: &Canvas,
        area: Rect,
        frame: &Frame,
        timeline: &Timeline,
        selection: &mut Selection,
    ) {
        let [under, hud] = frame.list.split_hud().map(Arc::new);
        let placement = canvas.show(ui.painter(), area, &under);
        self.screen = Some(placement.rect);
        let painter = ui.painter_at(placement.rect);
        let response = ui.interact(area, ui.scope_id().with("game"), Sense::CLICK);
        let pointer = response.hover_pos().map(|point| placement.to_world(point));
        let hovered = pointer.and_then(|at| frame.list.pick(at, PICK_SLACK / placement.zoom));
        if response.clicked() {
            selection.choose(hovered, &frame.list);
        }
        // The first replay on save turns paths on, and after that they are the user's to switch.
        if timeline.replays() > 0 && !std::mem::replace(&mut self.has_compared, true) {
            self.shows_paths = true;
        }
        let ghost = timeline.ghost_frames().filter(|_| !self.hides_ghosts);
        let ghost = ghost.and_then(|it| it.cache.nearest(frame.list.tick).cloned());
        if let Some(ghost) = ghost.filter(|ghost| ghost.list.tick == frame.list.tick) {
            canvas.show(ui.painter(), area, &Arc::new(ghost.list.ghost(GHOST_OPACITY)));
        }
        let has_paths = self.shows_paths
            && timeline.play_state() == PlayState::Paused
            && !timeline.wants.is_dragging;
        if has_paths {
            self.show_paths(&painter, placement, timeline, selection);
        }
        if timeline.wants.routes {
            routes::paint(&painter, placement, timeline, frame.list.tick);
        }
        canvas.show(ui.painter(), area, &hud);
        if has_paths && !self.hides_ghosts && timeline.ghost_frames().is_some() {
            let corner = area.left_bottom() + vec2(12.0, -10.0);
            let after = badge(ui.painter(), corner, Align2::LEFT_BOTTOM, "after", NEW);
            let above = pos2(corner.x, after.top() - 8.0);
            badge(ui.painter(), above, Align2::LEFT_BOTTOM, "before", OLD);
        }
        if let Some(bodies) = frame.bodies.as_deref().filter(|_| self.needs_bodies()) {
            let middle = frame.list.corner + frame.list.size / 2.0;
            self.show_bodies(&painter, placement, bodies, pointer.unwrap_or(middle));
        }
        if let Some((sim, id)) = timeline.sim().zip(selection.id()) {
            self.queries.show(&painter, placement, sim, id);
        }
        for (id, color) in [(hovered, TEXT.gamma_multiply(0.5)), (selection.id(), Color32::WHITE)] {
            let found = id.and_then(|id| frame.list.entities().find(|(each, ..)| *each == id));
            if let Some((_, instance, style)) = found {
                let centre = placement.to_window(frame.list.corner + instance.position());
                let radius = style.half.abs().max_element() * placement.zoom + 3.0;
                painter.circle_stroke(centre, radius, Stroke::new(1.5, color));
            }
        }
    }

    fn show_paths(
        &mut self,
        painter: &Painter,
        placement: Placement,
        timeline: &Timeline,
        selection: &Selection,
    ) {
        let (tick, ticks) = (timeline.cursor(), SECONDS_AHEAD * timeline.tick_rate());
        let (new, old) =
            (timeline.frames(), timeline.ghost_frames().filter(|_| !self.hides_ghosts));
        let revisions = (new.cache.revision, old.as_ref().map(|it| it.cache.revision));
        let of =
            PathsKey { tick, replays: timeline.replays(), revisions, choices: selection.choices() };
        let selected = selection.birth();
        if self.paths_of.replace(of) != Some(of) {
            self.new_paths = paths_ahead(&new.cache, tick, ticks, selected);
            self.old_paths =
                old.iter().flat_map(|it| paths_ahead(&it.cache, tick, ticks, selected)).collect();
        }
        // The more there are, the fainter, so that the bullets stay visible.
        let standing_out = self.new_paths.iter().filter(|it| it.standing != Standing::Stranger);
        let strength = (7.0 / (standing_out.count() as f32 + 1.0).sqrt()).clamp(0.45, 0.8);
        for (standing, width, opacity) in [
            (Standing::Stranger, 1.0, FADED_OPACITY),
            (Standing::Family, 1.0, strength),
            (Standing::Selected, 3.0, 1.0),
        ] {
            for (paths, color) in [(&self.old_paths, OLD), (&self.new_paths, NEW)] {
                let stroke = Stroke::new(width, color.gamma_multiply(opacity));
                for path in paths.iter().filter(|path| path.standing == standing) {
                    let points = path.points.iter().map(|point| placement.to_window(*point));
                    painter.add(Shape::line(points.collect(), stroke));
                }
            }
        }
    }

    fn show_bodies(&self, painter: &Painter, placement: Placement, bodies: &[Body], near: Vec2) {
        let mut bodies: Vec<&Body> = bodies.iter().collect();
        if bodies.len() > MAX_OUTLINED {
            let distance = |body: &Body| body.position.distance_squared(near);
            bodies.select_nth_unstable_by(MAX_OUTLINED, |a, b| distance(a).total_cmp(&distance(b)));
            bodies.truncate(MAX_OUTLINED);
        }
        let (at, outline) = (|point| placement.to_window(point), Stroke::new(1.0, GOOD));
        for body in bodies {
            if self.shows_velocities && body.velocity != Vec2::ZERO {
                let ends = [body.position, body.position + body.velocity * VELOCITY_SECONDS];
                painter.line_segment(ends.map(at), Stroke::new(1.0, Color32::YELLOW));
            }
            let Some((shape, offset)) = body.hitbox.filter(|_| self.shows_hitboxes) else {
                continue;
            };
            let centre = body.position + offset;
            if let Some(polygon) = &body.polygon {
                let corners = polygon.corners().map(|corner| at(centre + corner.as_vec2()));
                painter.add(Shape::closed_line(corners.collect(), outline));
                continue;
            }
            if shape.radius == 0.0 {
                let rect =
                    Rect::from_min_max(at(centre - shape.half_size), at(centre + shape.half_size));
                painter.rect_stroke(rect, 0, outline, StrokeKind::Middle);
                continue;
            }
            let ends = [centre - shape.half_spine, centre + shape.half_spine];
            painter.circle_stroke(at(ends[0]), shape.radius * placement.zoom, outline);
            if let Some(along) = shape.half_spine.try_normalize() {
                painter.circle_stroke(at(ends[1]), shape.radius * placement.zoom, outline);
                for side in [along.perp() * shape.radius, -along.perp() * shape.radius] {
                    painter.line_segment(ends.map(|end| at(end + side)), outline);
                }
            }
        }
    }
}

/// A word or two on a dark ground. Returns where the text is.
fn badge(painter: &Painter, at: Pos2, corner: Align2, text: &str, color: Color32) -> Rect {
    let text = painter.layout_no_wrap(text.to_owned(), FontId::proportional(13.0), color);
    let rect = corner.anchor_size(at, text.size());
    painter.rect_filled(rect.expand2(vec2(5.0, 3.0)), 3, BACKGROUND.gamma_multiply(0.9));
    painter.galley(rect.min, text, color);
    rect
}

/// How far the run that the screen waits for has come.
pub fn show_progress(ui: &Ui, area: Rect, timeline: &Timeline) {
    let Some(share) = timeline.progress().filter(|_| !timeline.wants.is_dragging) else { return };
    let doing =
        if timeline.is_replaying() { "Replaying with the new files" } else { "Catching up" };
    let (painter, text) = (ui.painter(), format!("{doing}: {:.0}%", share * 100.0));
    painter.rect_filled(Rect::from_min_size(area.min, vec2(area.width() * share, 3.0)), 0, NEW);
    let rect = badge(painter, area.min + vec2(12.0, 12.0), Align2::LEFT_TOP, &text, NEW);
    let response = ui.interact(rect, ui.scope_id().with("progress"), Sense::hover());
    response.widget_info(|| WidgetInfo::labeled(Role::ProgressIndicator, true, &text));
}
