//! The window's frame: input, the ticks that are due, the picture and what goes over it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use eframe::egui::{
    Align2, Color32, Context, FontId, RawInput, Rect, Ui, ViewportCommand, Visuals, vec2,
};

use super::input::Input;
use super::overlays::{self, PauseChoice, Toast};
use super::{FaultFilter, Frontend, PlayerKeys, TickTimer};
use crate::events::{Event, Request};
use crate::platform::audio::Audio;
use crate::platform::exit::NoWindow;
use crate::platform::terminal::say_events;
use crate::platform::window::pads::Gamepads;
use crate::platform::window::{self, Canvas, Controller, SHORTEST_FRAME, keyboard};
use crate::player::pilot::Pilot;

/// The longest that ticks may hold up a frame, so that a heavy game still answers its keys.
const TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(50);
/// The same for a hidden window, whose turns are few and long.
const HIDDEN_TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(400);
/// How often a paused or waiting window looks at gamepads and saved files.
const IDLE_FRAME: Duration = Duration::from_millis(40);

pub struct App<F> {
    pub frontend: F,
    pilot: Pilot,
    timer: TickTimer,
    last_frame: Instant,
    /// Whether eframe's last turn showed no frame, as while the window is covered or minimised.
    is_hidden: bool,
    input: Input,
    canvas: Canvas,
    audio: Audio,
    fault_filter: FaultFilter,
    toast: Toast,
}

impl<F: Frontend> App<F> {
    /// Opens a window with sound, and returns when it is closed.
    pub fn run(frontend: F, pilot: Pilot, keys: Option<PathBuf>) -> Result<(), NoWindow> {
        let title = format!("{} - Volley", frontend.session().game().start.scene);
        let whole = frontend.session().scene().settings.size;
        let size = frontend.sim().map_or(whole, |sim| sim.world().view().size());
        window::open(&title, size, |canvas| {
            let mut app = Self::new(frontend, pilot, PlayerKeys::new(keys), canvas);
            (app.audio, app.input.gamepads) = (Audio::open(), Gamepads::open());
            app
        })
    }

    /// A silent one.
    pub fn new(frontend: F, pilot: Pilot, keys: PlayerKeys, canvas: Canvas) -> Self {
        Self {
            frontend,
            pilot,
            timer: TickTimer::default(),
            is_hidden: false,
            input: Input::new(keys),
            canvas,
            audio: Audio::default(),
            fault_filter: FaultFilter::default(),
            toast: Toast::default(),
            last_frame: Instant::now(),
        }
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, was_playing) = (ui.ctx().clone(), self.is_playing());
        self.is_hidden = false;
        self.input.feed_rest(&ctx);
        self.read_input(&ctx);
        self.frontend.prepare(&ctx);
        if was_playing || self.is_playing() {
            keyboard::keep_from_egui(&ctx);
        } else {
            keyboard::handle_clipboard(&ctx);
        }
        self.run_due_ticks();
        if self.is_waiting() {
            overlays::show_waiting(ui, self.frontend.start_errors());
            return ctx.request_repaint_after(IDLE_FRAME);
        }
        let (area, of_game) = self.frontend.show(ui, &self.canvas, self.timer.between());
        self.input.set_area(area);
        let of_start = self.frontend.start_errors().iter();
        let faults = of_start.chain(&*of_game).chain(self.input.keys.faults());
        let faults = match self.is_playing() && !self.frontend.tools_are_open() {
            true => self.fault_filter.pass(faults, ctx.input(|input| input.stable_dt)),
            false => faults.collect(),
        };
        overlays::show_faults(&ctx, area, faults);
        self.toast.show(&ctx, area);
        if !self.frontend.is_paused() {
            return ctx.request_repaint();
        }
        if !self.frontend.tools_are_open() {
            self.show_pause(ui, area);
        }
        if self.frontend.is_busy() {
            ctx.request_repaint();
        }
        ctx.request_repaint_after(IDLE_FRAME);
    }

    fn show_pause(&mut self, ui: &Ui, area: Rect) {
        let scene = self.frontend.session().scene().clone();
        match overlays::show_pause(ui, area, &self.input.bindings(&scene)[0], &scene.buttons()) {
            Some(PauseChoice::Resume) => self.frontend.toggle_pause(),
            Some(PauseChoice::Restart) => self.frontend.restart(),
            Some(PauseChoice::Quit) => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
            None => {}
        }
        let (at, font) = (area.center_bottom() - vec2(0.0, 12.0), FontId::proportional(15.0));
        ui.painter().text(at, Align2::CENTER_BOTTOM, F::PAUSE_HINT, font, Color32::LIGHT_GRAY);
    }

    fn is_waiting(&self) -> bool {
        self.frontend.session().is_waiting()
    }

    /// While it is, every key is the game's.
    fn is_playing(&self) -> bool {
        self.frontend.is_live() && !self.is_waiting() && !self.frontend.is_typing()
    }

    fn read_input(&mut self, ctx: &Context) {
        if self.frontend.is_typing() {
            self.input.seats.keyboard.release_all();
            self.input.seats.keyboard.forget_taps();
        }
        let scene = self.frontend.session().scene().clone();
        if self.input.poll(ctx, &scene) {
            self.frontend.toggle_pause();
        }
        if self.input.take_shortcut("F5", &scene) {
            self.frontend.restart();
        }
        // The key that ends a pause is not a move in the game.
        if !self.frontend.is_live() {
            self.input.seats.controllers().for_each(Controller::forget_taps);
            self.input.seats.keyboard.takes_letters = false;
        }
        self.input.seats.news.drain(..).for_each(|line| self.toast.say(line));
    }

    fn run_due_ticks(&mut self) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        let began = Instant::now();
        let passed = began - std::mem::replace(&mut self.last_frame, began);
        let is_paused = self.frontend.is_paused();
        let events = self.frontend.update(passed);
        if self.frontend.take_restarted() {
            self.audio.stop();
            self.timer = TickTimer::default();
        }
        self.audio.set_paused(is_paused);
        self.tell(&events);
        if is_paused {
            return;
        }
        let seconds = passed.as_secs_f64() * self.frontend.speed();
        let rate = self.frontend.session().tick_rate();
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
        let events = self.frontend.tick(|world| match &self.pilot {
            Pilot::Nobody => self.input.take(world),
            pilot => pilot.controls(world),
        });
        self.input.seats.keyboard.takes_letters =
            events.iter().flatten().any(|it| *it == Event::Request(Request::Letters));
        events.iter().for_each(|events| self.tell(events));
    }

    fn tell(&mut self, events: &[Event]) {
        say_events(events);
        self.toast.observe(events);
        if let Some(sim) = self.frontend.sim() {
            self.audio.observe(&sim.world(), events);
        }
    }
}

impl<F: Frontend> eframe::App for App<F> {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut RawInput) {
        if self.is_hidden {
            self.input.feed_waiting(input);
        }
    }

    /// It runs on every turn, and `ui` follows unless the window is hidden.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        if self.is_hidden {
            self.read_input(ctx);
            self.run_due_ticks();
        }
        self.is_hidden = true;
        let is_idle = self.frontend.is_paused() || self.is_waiting();
        ctx.request_repaint_after(if is_idle { IDLE_FRAME } else { Duration::ZERO });
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        self.show(ui);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
