//! The studio's widgets. They hold only what is shown; the game is the timeline's.

mod console;
mod fields;
mod inspector;
mod numbers;
mod phase_menu;
mod playback;
mod profiler;
mod queries;
mod routes;
mod selection;
mod timeline_bar;
mod viewport;

use eframe::egui::{self, Color32, Context, Key, Margin, Panel, Rect, Ui, ViewportCommand};

use super::frame_cache::Frame;
use super::timeline::{PlayState, Timeline, Wants};
use crate::components::Tick;
use crate::draw::DrawList;
use crate::platform::window::Canvas;

const BACKGROUND: Color32 = Color32::from_rgb(20, 22, 32);
const INSET: Color32 = Color32::from_rgb(11, 12, 19);
const TEXT: Color32 = Color32::from_rgb(222, 226, 238);
const MUTED: Color32 = Color32::from_rgb(146, 154, 178);
const NEW: Color32 = Color32::from_rgb(96, 220, 255);
const OLD: Color32 = Color32::from_rgb(255, 170, 70);
const BAD: Color32 = Color32::from_rgb(255, 112, 112);
const GOOD: Color32 = Color32::from_rgb(120, 230, 160);
const SIDE_WIDTH: f32 = 290.0;
const ROOMY_WIDTH: f32 = 1040.0;

pub struct Panels {
    pub is_open: bool,
    pub has_autopilot: bool,
    /// It shows a recording, so leaving a pause goes on with the recorded input.
    is_viewer: bool,
    speed: f64,
    shows_times: bool,
    shows_routes: bool,
    is_dragging: bool,
    was_typing: bool,
    has_made_room: bool,
    timeline_bar: timeline_bar::TimelineBar,
    console: console::Console,
    inspector: inspector::Inspector,
    phase_menu: phase_menu::PhaseMenu,
    viewport: viewport::Viewport,
}

impl Default for Panels {
    fn default() -> Self {
        Self {
            is_open: false,
            has_autopilot: false,
            is_viewer: false,
            speed: 1.0,
            shows_times: false,
            shows_routes: false,
            is_dragging: false,
            was_typing: false,
            has_made_room: false,
            timeline_bar: Default::default(),
            console: Default::default(),
            inspector: Default::default(),
            phase_menu: Default::default(),
            viewport: Default::default(),
        }
    }
}

/// Such as `1:58.35`.
fn clock(tick: Tick, tick_rate: u32) -> String {
    let hundredths = u64::from(tick) * 100 / u64::from(tick_rate);
    format!("{}:{:02}.{:02}", hundredths / 6000, hundredths / 100 % 60, hundredths % 100)
}

fn ground() -> egui::Frame {
    egui::Frame::new().fill(BACKGROUND).inner_margin(Margin::symmetric(10, 8))
}

/// Widens a window that was made for a tall game, as far as the monitor allows.
fn make_room(ctx: &Context) {
    let (size, window) = (ctx.content_rect().size(), ctx.input(|input| input.viewport().clone()));
    let width = ROOMY_WIDTH.min(window.monitor_size.map_or(0.0, |monitor| monitor.x));
    if size.x < width && window.fullscreen != Some(true) && window.maximized != Some(true) {
        ctx.send_viewport_cmd(ViewportCommand::InnerSize([width, size.y].into()));
    }
}

impl Panels {
    /// Open, for a recording.
    pub fn viewer() -> Self {
        Self { is_open: true, is_viewer: true, ..Self::default() }
    }

    /// How fast the game's time passes.
    pub fn speed(&self) -> f64 {
        if self.is_open { self.speed } else { 1.0 }
    }

    /// While it is, or a number is dragged, keys are not the game's.
    pub fn is_typing(&self) -> bool {
        self.is_open && (self.was_typing || self.inspector.numbers.is_dragging())
    }

    /// Where the tick on screen was last drawn.
    #[cfg(feature = "internals")]
    pub fn screen(&self) -> Option<Rect> {
        self.viewport.screen
    }

    /// What the pause key does.
    pub fn toggle_pause(&self, timeline: &mut Timeline) {
        match timeline.play_state() {
            PlayState::Paused if self.is_open || self.is_viewer => timeline.play(),
            PlayState::Paused => timeline.play_on(),
            _ => timeline.pause(),
        }
    }

    /// Takes the studio's keys and tells the timeline what is needed. Call it before the ticks.
    pub fn prepare(&mut self, ctx: &Context, timeline: &mut Timeline) {
        let is_switched = ctx.input(|input| input.key_pressed(Key::F1));
        self.inspector.numbers.notice_cancel(ctx, timeline, !is_switched);
        if is_switched {
            self.is_open = !self.is_open;
            timeline.pause();
            if !self.is_open {
                self.toggle_pause(timeline);
            }
        }
        if self.is_open && !std::mem::replace(&mut self.has_made_room, true) {
            make_room(ctx);
        }
        if self.is_open && !self.is_typing() {
            // Space, Enter and the arrows must not also work a widget that Tab has come to.
            ctx.memory_mut(|memory| memory.stop_text_input());
            playback::take_keys(ctx, timeline);
        }
        self.phase_menu.follow(timeline);
        let wants = Wants {
            is_open: true,
            bodies: self.viewport.needs_bodies(),
            profile: self.shows_times,
            routes: self.shows_routes,
            sim: self.shows_times || self.inspector.needs_sim(),
            is_dragging: self.is_dragging,
        };
        timeline.wants = if self.is_open { wants } else { Wants::default() };
    }

    /// Shows the game, and the studio round it if that is open. Returns the game's area and frame.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        timeline: &mut Timeline,
        canvas: &Canvas,
        between: f32,
    ) -> (Rect, Option<Frame>) {
        if self.is_open {
            ui.visuals_mut().widgets.noninteractive.fg_stroke.color = TEXT;
            self.show_bottom(ui, timeline);
        }
        let frame = timeline.frame(between);
        if self.is_open {
            let list = frame.as_ref().map(|frame| frame.list.clone()).unwrap_or_default();
            self.inspector.selection.follow(&list);
            self.show_side(ui, timeline, &list);
        }
        let area = ui.available_rect_before_wrap();
        match &frame {
            Some(frame) if self.is_open => {
                self.viewport.show(
                    ui,
                    canvas,
                    area,
                    frame,
                    timeline,
                    &mut self.inspector.selection,
                );
            }
            Some(frame) => drop(canvas.show(ui.painter(), area, &frame.list)),
            None => {}
        }
        if !self.inspector.numbers.is_dragging() {
            viewport::show_progress(ui, area, timeline);
        }
        self.was_typing = ui.ctx().text_edit_focused();
        (area, frame)
    }

    fn show_bottom(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        Panel::bottom("timeline").frame(ground()).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| self.show_playback(ui, timeline));
            self.is_dragging = self.timeline_bar.show(ui, timeline);
            ui.horizontal_wrapped(|ui| self.show_switches(ui, timeline));
            if self.shows_routes {
                ui.horizontal(|ui| self.show_route_row(ui, timeline));
            }
        });
    }

    fn show_side(&mut self, ui: &mut Ui, timeline: &mut Timeline, list: &DrawList) {
        let widest = (ui.available_width() / 2.0).max(1.0);
        let side = Panel::right("side").frame(ground()).default_size(SIDE_WIDTH.min(widest));
        side.max_size(widest).show(ui, |ui| {
            let part = egui::Frame::new().inner_margin(Margin { top: 6, ..Margin::ZERO });
            let height = ui.available_height();
            let console = Panel::bottom("console").frame(part).resizable(true);
            console.default_size(height / 4.0).max_size(height * 0.6).show(ui, |ui| {
                self.console.show(ui, timeline, self.inspector.selection.id());
            });
            if self.shows_times {
                Panel::bottom("times").frame(part).show(ui, |ui| profiler::show(ui, timeline));
            }
            self.inspector.show(ui, timeline, list);
        });
    }

    /// Whether another frame is due soon though the game is paused.
    pub fn is_busy(&self) -> bool {
        self.phase_menu.is_busy() || self.is_dragging
    }
}
