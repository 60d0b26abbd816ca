//! The window's frame: input, the ticks that are due, the picture and what goes over it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, RawInput, Ui, ViewportCommand, Visuals};

use super::overlays::{self, Toast};
use super::shell::{Command, Shell};
use super::{FaultFilter, Frontend, PlayerFiles, TickTimer};
use crate::events::{Event, Request};
use crate::platform::audio::Audio;
use crate::platform::exit::{self, NoWindow};
use crate::platform::terminal::say_events;
use crate::platform::window::pads::Gamepads;
use crate::platform::window::{self, Canvas, Controller, Identity, SHORTEST_FRAME, keyboard};
use crate::player::pilot::Pilot;
use crate::scene::Scene;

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
    /// A bundle has quit, so it runs no more ticks.
    is_closing: bool,
    pub shell: Shell,
    /// With the scene that it was last taken from, which is always the first scene.
    identity: (Identity, Arc<Scene>),
    fault_filter: FaultFilter,
    toast: Toast,
}

fn identity_of(scene: &Scene, frontend: &impl Frontend) -> Identity {
    Identity::of(scene, format!("{} - Volley", frontend.session().game().start.scene))
}

impl<F: Frontend> App<F> {
    /// Opens a window with sound and pads, and returns when it is closed.
    pub fn run(frontend: F, pilot: Pilot, files: PlayerFiles) -> Result<(), NoWindow> {
        let scene = frontend.session().scene();
        let size = frontend.sim().map_or(scene.settings.size, |sim| sim.world().screen_size());
        let is_fullscreen = files.setup().options.fullscreen;
        window::open(identity_of(scene, &frontend), size, is_fullscreen, |canvas| {
            let mut app = Self::new(frontend, pilot, files, canvas);
            (app.shell.audio, app.shell.input.gamepads) = (Audio::open(), Gamepads::open());
            app
        })
    }

    /// A silent one, with no pads.
    pub fn new(frontend: F, pilot: Pilot, files: impl Into<PlayerFiles>, canvas: Canvas) -> Self {
        let scene = frontend.session().scene().clone();
        Self {
            identity: (identity_of(&scene, &frontend), scene),
            frontend,
            pilot,
            timer: TickTimer::default(),
            is_hidden: false,
            is_closing: false,
            shell: Shell::new(files.into(), canvas),
            fault_filter: FaultFilter::default(),
            toast: Toast::default(),
            last_frame: Instant::now(),
        }
    }

    /// One frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let (ctx, was_playing) = (ui.ctx().clone(), self.is_playing());
        self.is_hidden = false;
        self.shell.input.feed_rest(&ctx);
        self.read_input(&ctx);
        self.frontend.prepare(&ctx);
        if was_playing || self.is_playing() {
            keyboard::keep_from_egui(&ctx);
        } else {
            keyboard::handle_clipboard(&ctx);
        }
        self.play(&ctx);
        if self.is_waiting() {
            overlays::show_waiting(ui, self.frontend.start_errors());
            return ctx.request_repaint_after(IDLE_FRAME);
        }
        let (area, of_game) = self.frontend.show(ui, &self.shell.canvas, self.timer.between());
        self.shell.show(ui.painter(), area, F::PAUSE_HINT);
        let of_start = self.frontend.start_errors().iter();
        let faults = of_start.chain(&*of_game).chain(self.shell.files.faults());
        let faults = match self.is_playing() && !self.frontend.tools_are_open() {
            true => self.fault_filter.pass(faults, ctx.input(|input| input.stable_dt)),
            false => faults.collect(),
        };
        overlays::show_faults(&ctx, area, faults);
        self.toast.show(&ctx, area);
        if !self.frontend.is_paused() {
            return ctx.request_repaint();
        }
        if self.frontend.is_busy() {
            ctx.request_repaint();
        }
        ctx.request_repaint_after(IDLE_FRAME);
    }

    /// The pause screen is up whenever the game is paused, unless tools stand in for it.
    fn follow_pause(&mut self) {
        let is_bare = !self.frontend.tools_are_open() && !self.is_waiting();
        self.shell.set_menu_shown(self.frontend.is_paused() && is_bare);
    }

    /// A save may change the first scene's title or icon, or mend a scene that did not load.
    fn follow_identity(&mut self, ctx: &Context) {
        let (session, (identity, first)) = (self.frontend.session(), &mut self.identity);
        let is_first = first.path.is_empty() || first.path == session.scene().path;
        if is_first && !Arc::ptr_eq(first, session.scene()) {
            *first = session.scene().clone();
            identity.change_to(identity_of(first, &self.frontend), ctx);
        }
    }

    fn is_halted(&self) -> bool {
        self.is_closing || self.frontend.is_paused()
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
            self.shell.input.seats.keyboard.release_all();
            self.shell.input.seats.keyboard.forget_taps();
        }
        self.shell.begin_frame(ctx, self.frontend.session().scene());
        self.frontend.session().set_setup(self.shell.files.setup());
        while let Some(command) = self.shell.next_command(ctx) {
            self.frontend.session().set_setup(self.shell.files.setup());
            match command {
                Command::TogglePause => self.frontend.toggle_pause(),
                Command::Restart => self.frontend.restart(),
            }
            self.follow_pause();
        }
        let seats = &mut self.shell.input.seats;
        // The key that ends a pause is not a move in the game.
        if !self.frontend.is_live() {
            seats.controllers().for_each(Controller::forget_taps);
            seats.keyboard.takes_letters = false;
        }
        seats.news.drain(..).for_each(|line| self.toast.say(line));
    }

    fn play(&mut self, ctx: &Context) {
        self.run_due_ticks(ctx);
        self.follow_pause();
        self.follow_identity(ctx);
        let world = self.frontend.sim().map(|sim| sim.world());
        self.shell.apply_options(ctx, self.frontend.is_paused(), world.as_deref());
    }

    fn run_due_ticks(&mut self, ctx: &Context) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        let began = Instant::now();
        let passed = began - std::mem::replace(&mut self.last_frame, began);
        let events = self.frontend.update(passed);
        if self.frontend.take_restarted() {
            self.shell.audio.stop();
            self.timer = TickTimer::default();
        }
        self.tell(&events, self.frontend.is_live(), ctx);
        if self.is_halted() {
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
        while began.elapsed() < longest && !self.is_halted() && self.timer.take_tick() {
            self.tick(ctx);
        }
    }

    fn tick(&mut self, ctx: &Context) {
        let mut is_live = false;
        let events = self.frontend.tick(|world| {
            is_live = true;
            let pressed = self.shell.take(world);
            self.shell.with_setup(match &self.pilot {
                Pilot::Nobody => pressed,
                pilot => pilot.controls(world),
            })
        });
        let Some(events) = events else { return };
        self.shell.input.seats.keyboard.takes_letters =
            is_live && events.contains(&Event::Request(Request::Letters));
        self.tell(&events, is_live, ctx);
    }

    /// Only live play may change the player's options, or end the game.
    fn tell(&mut self, events: &[Event], is_live: bool, ctx: &Context) {
        say_events(events);
        self.toast.observe(events);
        let Some(sim) = self.frontend.sim() else { return };
        self.shell.audio.observe(&sim.world(), events);
        if is_live && self.shell.hear(&sim.world(), events) && !self.frontend.is_paused() {
            self.frontend.toggle_pause();
            self.shell.open_options();
        }
        if is_live && events.contains(&Event::Quit) {
            self.quit(ctx);
        }
    }

    fn quit(&mut self, ctx: &Context) {
        if self.frontend.session().game().is_bundle {
            self.is_closing = true;
            return ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if !self.frontend.is_paused() {
            self.frontend.toggle_pause();
        }
        self.toast.say("the game has quit; a bundle would close here".into());
    }
}

impl<F: Frontend> eframe::App for App<F> {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut RawInput) {
        if self.is_hidden {
            self.shell.input.feed_waiting(input);
        }
    }

    /// It runs on every turn, and `ui` follows unless the window is hidden.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        if self.is_hidden {
            self.read_input(ctx);
            self.play(ctx);
        }
        if exit::interrupted() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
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
