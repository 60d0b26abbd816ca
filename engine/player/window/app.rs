//! The window's frame: input, the ticks that are due, the picture and what goes over it.

#[cfg(not(target_os = "emscripten"))]
mod desktop;
#[cfg(target_os = "emscripten")]
pub mod web;

use std::time::{Duration, Instant};

use super::shell::{Command, Shell};
use super::toast::Toast;
use super::{FaultFilter, Frontend, PlayerFiles, TickTimer};
use crate::diagnostics::Fault;
use crate::events::{Event, Request};
use crate::platform::terminal::say_events;
use crate::platform::window::{Canvas, Controller, Window};
use crate::player::pilot::Pilot;

/// The longest that ticks may hold up a frame, so that a heavy game still answers its keys.
const TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(50);
/// The same for a hidden window, whose turns are few and long.
const HIDDEN_TICKS_TAKE_AT_MOST: Duration = Duration::from_millis(400);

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
    #[cfg(not(target_os = "emscripten"))]
    identity: (crate::platform::window::Identity, std::sync::Arc<crate::scene::Scene>),
    fault_filter: FaultFilter,
    toast: Toast,
}

impl<F: Frontend> App<F> {
    /// A silent one, with no pads.
    pub fn new(frontend: F, pilot: Pilot, files: impl Into<PlayerFiles>, canvas: Canvas) -> Self {
        Self {
            #[cfg(not(target_os = "emscripten"))]
            identity: (
                desktop::identity_of(frontend.session().scene(), &frontend),
                frontend.session().scene().clone(),
            ),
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

    /// The pause screen is up whenever the game is paused, unless tools stand in for it.
    fn follow_pause(&mut self) {
        let is_bare = !self.frontend.tools_are_open() && !self.is_waiting();
        self.shell.set_menu_shown(self.frontend.is_paused() && is_bare);
    }

    /// The game's, with those of its start and of the player's files, in a frame that lasts `seconds`.
    fn faults_to_show<'a>(&'a mut self, of_game: &'a [Fault], seconds: f32) -> Vec<&'a Fault> {
        let is_bare_play = self.is_playing() && !self.frontend.tools_are_open();
        let of_start = self.frontend.start_errors().iter();
        let faults = of_start.chain(of_game).chain(self.shell.files.faults());
        if is_bare_play { self.fault_filter.pass(faults, seconds) } else { faults.collect() }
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

    fn read_input(&mut self, window: &impl Window) {
        if self.frontend.is_typing() {
            self.shell.input.seats.keyboard.release_all();
            self.shell.input.seats.keyboard.forget_taps();
        }
        self.shell.begin_frame(window, self.frontend.session().scene());
        self.frontend.session().set_setup(self.shell.files.setup());
        while let Some(command) = self.shell.next_command(window) {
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

    fn play(&mut self, window: &impl Window) {
        self.run_due_ticks(window);
        self.follow_pause();
        let world = self.frontend.sim().map(|sim| sim.world());
        self.shell.apply_options(window, self.frontend.is_paused(), world.as_deref());
    }

    fn run_due_ticks(&mut self, window: &impl Window) {
        let began = Instant::now();
        let passed = began - std::mem::replace(&mut self.last_frame, began);
        let events = self.frontend.update(passed);
        if self.frontend.take_restarted() {
            self.shell.audio.stop();
            self.timer = TickTimer::default();
        }
        self.tell(&events, self.frontend.is_live(), window);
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
            self.tick(window);
        }
    }

    fn tick(&mut self, window: &impl Window) {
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
        self.tell(&events, is_live, window);
    }

    /// Only live play may change the player's options, or end the game.
    fn tell(&mut self, events: &[Event], is_live: bool, window: &impl Window) {
        say_events(events);
        self.toast.observe(events);
        let Some(sim) = self.frontend.sim() else { return };
        self.shell.audio.observe(&sim.world(), events);
        if is_live && self.shell.hear(&sim.world(), events) && !self.frontend.is_paused() {
            self.frontend.toggle_pause();
            self.shell.open_options();
        }
        if is_live && events.contains(&Event::Quit) {
            self.quit(window);
        }
    }

    fn quit(&mut self, window: &impl Window) {
        if self.frontend.session().game().is_bundle {
            self.is_closing = true;
            return window.close();
        }
        if !self.frontend.is_paused() {
            self.frontend.toggle_pause();
        }
        self.toast.say("the game has quit; a bundle would close here".into());
    }
}
