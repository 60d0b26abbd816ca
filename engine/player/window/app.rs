//! The window's frame: input, the ticks that are due, the picture and what goes over it.

use std::time::{Duration, Instant};

use eframe::egui::{
    Align2, Color32, Context, FontId, RawInput, Rect, Ui, ViewportCommand, Visuals, vec2,
};

use super::overlays::{self, PauseChoice, Toast};
use super::{FaultFilter, PlayerKeys, TickTimer};
use crate::events::Event;
use crate::input::Controls;
use crate::platform::audio::Audio;
use crate::platform::terminal::say_events;
use crate::platform::window::keyboard::{self, KeyFeed};
use crate::platform::window::{Canvas, Controller, Gamepads};
use crate::player::pilot::Pilot;
use crate::studio::Studio;
use crate::studio::timeline::{PlayState, Timeline};

/// The longest that ticks may hold up a frame, so that a heavy game still answers its keys.
const TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(50);
/// The same for a hidden window, whose turns are few and long.
const HIDDEN_TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(400);
/// Catching up gets most of a frame's time, within these bounds, so slow drawing does not starve it.
const CATCHING_UP_TAKES: (Duration, Duration) =
    (Duration::from_millis(28), Duration::from_millis(120));
const CATCHING_UP_IN_REVIEW: Duration = Duration::from_millis(6);
/// Where the display sets no pace, frames come no faster than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// How often a paused or waiting window looks at gamepads and saved files.
const IDLE_FRAME: Duration = Duration::from_millis(40);

pub struct App<'a> {
    pub timeline: &'a mut Timeline,
    pub studio: Studio,
    /// Who plays unless the studio's autopilot is on.
    pilot: Pilot,
    timer: TickTimer,
    last_frame: Instant,
    /// Whether eframe's last turn showed no frame, as while the window is covered or minimised.
    is_hidden: bool,
    key_feed: KeyFeed,
    controller: Controller,
    gamepads: Gamepads,
    keys: PlayerKeys,
    canvas: Canvas,
    audio: Audio,
    fault_filter: FaultFilter,
    toast: Toast,
}

impl<'a> App<'a> {
    pub fn new(
        timeline: &'a mut Timeline,
        mut studio: Studio,
        pilot: Pilot,
        keys: PlayerKeys,
        canvas: Canvas,
    ) -> Self {
        studio.has_autopilot = matches!(pilot, Pilot::Auto);
        Self {
            timeline,
            pilot: if studio.has_autopilot { Pilot::Nobody } else { pilot },
            studio,
            timer: TickTimer::default(),
            is_hidden: false,
            key_feed: KeyFeed::default(),
            controller: Controller::default(),
            gamepads: Gamepads::open(),
            keys,
            canvas,
            audio: Audio::default(),
            fault_filter: FaultFilter::default(),
            toast: Toast::default(),
            last_frame: Instant::now(),
        }
    }

    /// It is silent until it is given this.
    #[must_use]
    pub fn with_audio(self, audio: Audio) -> Self {
        Self { audio, ..self }
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        let (was_playing, events) = (self.is_playing(), self.key_feed.take_rest(&ctx));
        self.is_hidden = false;
        self.controller.feed(&events);
        self.read_input(&ctx);
        self.studio.prepare(&ctx, self.timeline);
        if was_playing || self.is_playing() {
            keyboard::keep_from_egui(&ctx);
        } else {
            keyboard::handle_clipboard(&ctx);
        }
        self.run_due_ticks();
        if self.timeline.is_waiting() {
            overlays::show_waiting(ui, self.timeline.start_errors());
            return ctx.request_repaint_after(IDLE_FRAME);
        }
        let (area, frame) = self.studio.show(ui, self.timeline, &self.canvas, self.timer.between());
        let of_game = frame.iter().flat_map(|frame| frame.faults.iter());
        let faults = self.timeline.start_errors().iter().chain(of_game).chain(self.keys.faults());
        let faults = match self.is_playing() && !self.studio.is_open {
            true => self.fault_filter.pass(faults, ctx.input(|input| input.stable_dt)),
            false => faults.collect(),
        };
        overlays::show_faults(&ctx, area, faults);
        self.toast.show(&ctx, area);
        if self.timeline.play_state() != PlayState::Paused {
            return ctx.request_repaint();
        }
        if !self.studio.is_open {
            self.show_pause(ui, area);
        }
        // Work on this thread needs frames; the workers need the processor.
        if self.studio.is_busy() || self.timeline.is_catching_up() {
            ctx.request_repaint();
        }
        ctx.request_repaint_after(IDLE_FRAME);
    }

    fn show_pause(&mut self, ui: &Ui, area: Rect) {
        let scene = self.timeline.scene().clone();
        match overlays::show_pause(ui, area, self.keys.bindings(&scene), &scene.buttons()) {
            Some(PauseChoice::Resume) => self.studio.toggle_pause(self.timeline),
            Some(PauseChoice::Restart) => self.timeline.restart(),
            Some(PauseChoice::Quit) => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
            None => {}
        }
        let (at, font) = (area.center_bottom() - vec2(0.0, 12.0), FontId::proportional(15.0));
        let hint = "F1 opens the studio: rewind, inspect and retune";
        ui.painter().text(at, Align2::CENTER_BOTTOM, hint, font, Color32::LIGHT_GRAY);
    }

    /// While it is, every key is the game's.
    fn is_playing(&self) -> bool {
        let timeline = &self.timeline;
        timeline.play_state() == PlayState::Live
            && !timeline.is_waiting()
            && !self.studio.is_typing()
    }

    fn read_input(&mut self, ctx: &Context) {
        if self.studio.is_typing() {
            self.controller.release_keyboard();
            self.controller.forget_keyboard_taps();
        }
        self.gamepads.poll(&mut self.controller);
        if ["P", "Escape", "PadSelect"].into_iter().any(|key| self.controller.take_press(key)) {
            self.studio.toggle_pause(self.timeline);
        }
        if self.controller.take_press("F5") {
            self.timeline.restart();
        }
        if self.controller.take_press("F11") {
            let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
        // The key that ends a pause is not a move in the game.
        if self.timeline.play_state() != PlayState::Live {
            self.controller.forget_taps();
        }
    }

    fn run_due_ticks(&mut self) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        let began = Instant::now();
        let passed = began - std::mem::replace(&mut self.last_frame, began);
        let play_state = self.timeline.play_state();
        self.timeline.update(match play_state {
            PlayState::Reviewing => CATCHING_UP_IN_REVIEW,
            _ => (passed * 2 / 3).clamp(CATCHING_UP_TAKES.0, CATCHING_UP_TAKES.1),
        });
        if self.timeline.take_restarted() {
            self.audio.stop();
            self.timer = TickTimer::default();
        }
        self.audio.set_paused(play_state == PlayState::Paused);
        let events = self.timeline.take_events();
        self.tell(&events);
        if play_state == PlayState::Paused {
            return;
        }
        let (seconds, rate) =
            (passed.as_secs_f64() * self.studio.speed(), self.timeline.tick_rate());
        let longest = if self.is_hidden {
            self.timer.advance_hidden(seconds, rate);
            HIDDEN_TICKS_TAKE_AT_MOST
        } else {
            self.timer.advance(seconds, rate);
            TICKS_TAKE_AT_MOST
        };
        let began = Instant::now();
        while began.elapsed() < longest && self.timer.take_tick() {
            self.tick();
        }
    }

    fn tick(&mut self) {
        let events = self.timeline.tick(|world| {
            Controls::Shared(match &self.pilot {
                _ if self.studio.has_autopilot => Pilot::Auto.input(world, 1),
                Pilot::Nobody => self.controller.take_input(self.keys.bindings(world.scene())),
                pilot => pilot.input(world, 1),
            })
        });
        events.iter().for_each(|events| self.tell(events));
    }

    fn tell(&mut self, events: &[Event]) {
        say_events(events);
        self.toast.observe(events);
        if let Some(sim) = self.timeline.sim() {
            self.audio.observe(&sim.world(), events);
        }
    }
}

impl eframe::App for App<'_> {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut RawInput) {
        if self.is_hidden {
            self.key_feed.feed_waiting(input, &mut self.controller);
        }
    }

    /// It runs on every turn, and `ui` follows unless the window is hidden.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        if self.is_hidden {
            self.read_input(ctx);
            self.run_due_ticks();
        }
        self.is_hidden = true;
        let is_idle = self.timeline.play_state() == PlayState::Paused || self.timeline.is_waiting();
        ctx.request_repaint_after(if is_idle { IDLE_FRAME } else { Duration::ZERO });
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
