//! The timeline's bar, with its marks and its loop.

use eframe::egui::{
    Align, Align2, Color32, FontId, Label, Layout, Painter, Rangef, Rect, Response, RichText,
    Sense, Stroke, Ui, UiBuilder, WidgetInfo, pos2, vec2,
};

use super::routes::room_color;
use super::{BAD, GOOD, INSET, MUTED, NEW, OLD, TEXT, clock};
use crate::components::Tick;
use crate::dodge::{Findings, MAX_MARGIN};
use crate::studio::frame_cache::{FrameCache, MarkKind};
use crate::studio::timeline::Timeline;

const HEIGHT: f32 = 34.0;
/// A click this near a mark, in points, goes to the mark.
const SNAP: f32 = 4.0;
/// A bar for less than this would race along as the game began.
const SHORTEST_SECONDS: u32 = 10;
const POINTS_SCROLLED_PER_TICK: f32 = 10.0;
const PHASE_SHADES: [Color32; 2] = [Color32::from_rgb(40, 46, 72), Color32::from_rgb(52, 60, 92)];

#[derive(Default)]
pub struct TimelineBar {
    /// Where the drag that is marking a loop began.
    loop_anchor: Option<Tick>,
    scrolled: f32,
}

#[derive(Clone, Copy)]
struct Scale {
    rect: Rect,
    span: Tick,
}

impl Scale {
    fn x(self, tick: Tick) -> f32 {
        self.rect.left() + self.rect.width() * (tick as f32 / self.span as f32)
    }

    fn tick(self, x: f32) -> Tick {
        ((x - self.rect.left()) / self.rect.width() * self.span as f32).round() as Tick
    }

    fn part(self, from: Tick, to: Tick) -> Rect {
        Rect::from_x_y_ranges(self.x(from)..=self.x(to), self.rect.y_range())
    }

    fn marked_tick(self, cache: &FrameCache, x: f32) -> Option<Tick> {
        let near = cache.marks.range(self.tick(x - SNAP)..=self.tick(x + SNAP));
        near.map(|(tick, _)| *tick).min_by_key(|tick| tick.abs_diff(self.tick(x)))
    }
}

impl TimelineBar {
    /// Says whether the tick on screen is being dragged.
    pub fn show(&mut self, ui: &mut Ui, timeline: &mut Timeline) -> bool {
        let size = vec2(ui.available_width().max(1.0), HEIGHT);
        let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK | Sense::DRAG);
        let routes = if timeline.wants.routes { timeline.routes() } else { Vec::new() };
        // The last route goes on past what has been played.
        let span = routes.last().map_or(0, |(_, last)| *last).max(timeline.end());
        let span = span.max(SHORTEST_SECONDS * timeline.tick_rate());
        let scale = Scale { rect, span };
        let is_dragging = self.take_pointer(ui, &response, scale, timeline);
        response.widget_info(|| WidgetInfo::slider(true, timeline.cursor().into(), "Timeline"));
        paint(&ui.painter_at(rect.expand(2.0)), scale, timeline);
        show_replay_start(ui, rect, timeline);
        if let Some(pointer) = response.hover_pos().filter(|_| !is_dragging) {
            let cache = &timeline.frames().cache;
            if let Some(tick) = scale.marked_tick(cache, pointer.x) {
                let labels: Vec<&str> =
                    cache.marks[&tick].iter().map(|mark| &*mark.label).collect();
                let time = clock(tick, timeline.tick_rate());
                response.on_hover_text_at_pointer(format!("{time}  {}", labels.join("\n")));
            }
        }
        is_dragging
    }

    fn take_pointer(
        &mut self,
        ui: &Ui,
        bar: &Response,
        scale: Scale,
        timeline: &mut Timeline,
    ) -> bool {
        if bar.hovered() {
            self.scrolled -=
                ui.input(|input| input.smooth_scroll_delta.y) / POINTS_SCROLLED_PER_TICK;
            let ticks = self.scrolled.trunc();
            self.scrolled -= ticks;
            if ticks != 0.0 {
                timeline.seek(timeline.cursor().saturating_add_signed(ticks as i32));
            }
        }
        let Some(pointer) = bar.interact_pointer_pos() else {
            self.loop_anchor = None;
            return false;
        };
        let tick = scale.tick(pointer.x).min(timeline.end());
        let (marks_loop, origin) = ui.input(|it| (it.modifiers.shift, it.pointer.press_origin()));
        if marks_loop && self.loop_anchor.is_none() {
            self.loop_anchor = origin.map(|origin| scale.tick(origin.x).min(timeline.end()));
        }
        if let Some(anchor) = self.loop_anchor {
            timeline.looped = (anchor != tick).then(|| anchor.min(tick)..=anchor.max(tick));
            if bar.drag_stopped() && timeline.looped.is_some() {
                timeline.play();
            }
            return false;
        }
        let marked =
            scale.marked_tick(&timeline.frames().cache, pointer.x).filter(|_| bar.clicked());
        timeline.seek(marked.unwrap_or(tick));
        bar.is_pointer_button_down_on()
    }
}

/// On the bar itself, since a row of its own would move the game as a drag begins.
fn show_replay_start(ui: &mut Ui, bar: Rect, timeline: &Timeline) {
    let Some(start) = timeline.replayed_from() else { return };
    let time = clock(start.tick, timeline.tick_rate());
    let place = match &start.phase {
        _ if start.tick == 0 => "the beginning".to_owned(),
        Some(phase) => format!("{phase}, {time}"),
        None => time,
    };
    let text = RichText::new(format!("replayed from {place}")).size(11.0).color(NEW);
    let corner = UiBuilder::new().max_rect(bar.shrink(3.0)).layout(Layout::bottom_up(Align::Max));
    ui.new_child(corner).add(Label::new(text.background_color(INSET)).selectable(false).truncate());
}

/// Colours the bar's lower half by the least room that a route has on each column's ticks.
fn shade(painter: &Painter, scale: Scale, Findings { played, .. }: &Findings, last: Tick) {
    let stride = ((scale.span as f32 / scale.rect.width()) as Tick).max(1);
    for from in (played.route.after..last).step_by(stride as usize) {
        let to = last.min(from + stride);
        let moments = (from + 1..=to).filter_map(|tick| played.moment_at(tick));
        let room = moments.map(|moment| moment.clearance).fold(MAX_MARGIN, f32::min);
        let part = scale.part(from, to).with_min_y(scale.rect.center().y + 3.0);
        let part = part.with_min_x(part.left().floor()).with_max_x(part.right().ceil());
        painter.rect_filled(part, 0, INSET.lerp_to_gamma(room_color(room), 0.75));
    }
}

fn paint(painter: &Painter, scale: Scale, timeline: &Timeline) {
    let (rect, end) = (scale.rect, timeline.end());
    painter.rect_filled(rect, 3, INSET);
    painter.rect_filled(scale.part(0, end), 3, PHASE_SHADES[0]);
    let cache = &timeline.frames().cache;
    let marks = || cache.marks.iter().flat_map(|(at, marks)| marks.iter().map(move |it| (*at, it)));

    let mut phases =
        marks().filter(|(_, mark)| mark.kind == MarkKind::Phase).enumerate().peekable();
    while let Some((number, (from, phase))) = phases.next() {
        let part = scale.part(from, phases.peek().map_or(end, |(_, (next, _))| *next));
        if part.width() >= 1.0 {
            painter.rect_filled(part, 0, PHASE_SHADES[number % 2]);
            painter.vline(part.left(), rect.y_range(), Stroke::new(1.0, MUTED));
        }
        if part.width() >= 20.0 {
            let (within, corner) = (painter.with_clip_rect(part), part.left_top() + vec2(5.0, 3.0));
            within.text(corner, Align2::LEFT_TOP, &phase.label, FontId::proportional(12.0), TEXT);
        }
    }
    if timeline.wants.routes {
        timeline.routes().into_iter().for_each(|(found, last)| shade(painter, scale, found, last));
    }
    if let Some(looped) = &timeline.looped {
        let part = scale.part(*looped.start(), *looped.end());
        painter.rect_filled(part, 0, NEW.gamma_multiply(0.18));
        painter.hline(part.x_range(), rect.bottom() - 1.0, Stroke::new(2.0, NEW));
    }
    for (kind, color) in [(MarkKind::Reload, GOOD), (MarkKind::Death, OLD), (MarkKind::Fault, BAD)]
    {
        let mut last = f32::MIN;
        for x in marks().filter(|(_, mark)| mark.kind == kind).map(|(tick, _)| scale.x(tick)) {
            if x - last >= 2.0 {
                let stem = Rangef::new(rect.bottom() - 10.0, rect.bottom());
                painter.vline(x, stem, Stroke::new(1.5, color));
                painter.circle_filled(pos2(x, stem.min), 3.0, color);
                last = x;
            }
        }
    }
    let cursor = scale.x(timeline.cursor());
    painter.vline(cursor, rect.expand(2.0).y_range(), Stroke::new(2.0, Color32::WHITE));
}
