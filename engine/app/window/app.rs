//! The window's frame: input, the ticks that are due, the picture and what goes over it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, Ui, ViewportCommand, Visuals};

use super::overlays::{self, PauseChoice, Toast};
use super::{Canvas, Controller, Gamepads, PlayerKeys, TickTimer};
use crate::app::audio::Audio;
use crate::app::pilot::Pilot;
use crate::app::session::Session;
use crate::app::terminal::say_events;
use crate::draw::{Artist, DrawList};
use crate::input::Controls;

/// The longest that ticks may hold up a frame, so that a heavy game still answers its keys.
const TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(50);
/// Where the display sets no pace, frames come no faster than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// How often a paused or waiting window looks at gamepads and saved files.
const IDLE_FRAME: Duration = Duration::from_millis(40);

pub struct App {
    session: Session,
    pilot: Pilot,
    timer: TickTimer,
    last_frame: Instant,
    is_paused: bool,
    controller: Controller,
    gamepads: Gamepads,
    keys: PlayerKeys,
    artist: Artist,
    list: Arc<DrawList>,
    canvas: Canvas,
    audio: Audio,
    toast: Toast,
}

impl App {
    pub fn new(session: Session, pilot: Pilot, keys: PlayerKeys, canvas: Canvas) -> Self {
        Self {
            session,
            pilot,
            timer: TickTimer::default(),
            is_paused: false,
            controller: Controller::default(),
            gamepads: Gamepads::open(),
            keys,
            artist: Artist::default(),
            list: Arc::default(),
            canvas,
            audio: Audio::open(),
            toast: Toast::default(),
            last_frame: Instant::now(),
        }
    }

    fn read_input(&mut self, ctx: &Context) {
        ctx.input(|input| self.controller.feed(&input.events));
        self.gamepads.poll(&mut self.controller);
        if ["P", "Escape", "PadSelect"].into_iter().any(|key| self.controller.take_press(key)) {
            self.is_paused = !self.is_paused;
        }
        if self.controller.take_press("F5") {
            self.restart();
        }
        if self.controller.take_press("F11") {
            let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
    }

    fn restart(&mut self) {
        self.session.restart();
        self.audio.stop();
        (self.artist, self.timer, self.is_paused) = Default::default();
    }

    fn run_due_ticks(&mut self) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        let began = Instant::now();
        let seconds = (began - std::mem::replace(&mut self.last_frame, began)).as_secs_f64();
        self.audio.set_paused(self.is_paused);
        match self.session.sim().map(|sim| sim.world().clock.rate) {
            Some(_) if self.is_paused => self.controller.forget_taps(),
            Some(rate) => {
                self.timer.advance(seconds, rate);
                while began.elapsed() < TICKS_TAKE_AT_MOST && self.timer.take_tick() {
                    self.tick();
                }
            }
            None => self.tick(),
        }
    }

    /// While the game waits for a good save, this only looks for one.
    fn tick(&mut self) {
        let input = self.session.sim().map(|sim| match &self.pilot {
            Pilot::Nobody => self.controller.take_input(self.keys.bindings(&sim.world().scene)),
            pilot => pilot.input(&sim.world(), 1),
        });
        let events = self.session.step(Controls::Shared(input.unwrap_or_default()));
        say_events(&events);
        self.toast.observe(&events);
        if let Some(sim) = self.session.sim() {
            self.artist.observe(&sim.world(), &events);
            self.audio.observe(&sim.world(), &events);
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let (ctx, area) = (ui.ctx().clone(), ui.max_rect());
        self.read_input(&ctx);
        self.run_due_ticks();
        let faults = self.session.faults();
        let Some(sim) = self.session.sim() else {
            overlays::show_waiting(ui, &faults);
            return ctx.request_repaint_after(IDLE_FRAME);
        };
        self.artist.draw(&sim.world(), self.timer.between(), Arc::make_mut(&mut self.list));
        self.canvas.show(ui.painter(), area, &self.list);
        overlays::show_faults(&ctx, area, faults.iter().chain(self.keys.faults()));
        self.toast.show(&ctx, area);
        if !self.is_paused {
            return ctx.request_repaint();
        }
        let scene = sim.world().scene.clone();
        match overlays::show_pause(ui, area, self.keys.bindings(&scene), &scene.buttons()) {
            Some(PauseChoice::Resume) => self.is_paused = false,
            Some(PauseChoice::Restart) => self.restart(),
            Some(PauseChoice::Quit) => ctx.send_viewport_cmd(ViewportCommand::Close),
            None => {}
        }
        ctx.request_repaint_after(IDLE_FRAME);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
