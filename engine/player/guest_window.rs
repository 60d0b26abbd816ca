//! A guest's window. The game is the server's, so it cannot be paused or restarted from here.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, RawInput, Ui, ViewportCommand, Visuals};

use super::window::overlays::{self, Toast};
use super::window::{self, FaultFilter, NoWindow, PlayerKeys};
use crate::commands::join::Visit;
use crate::commands::serve::Desk;
use crate::draw::{Artist, DrawList};
use crate::input::PlayerInput;
use crate::platform::audio::Audio;
use crate::platform::exit::{Failure, Outcome};
use crate::platform::window::keyboard::{self, KeyFeed};
use crate::platform::window::{Canvas, Controller, Gamepads};
use crate::world::World;

/// Where the display sets no pace, frames come no faster than this.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
/// A server that is silent for this long is said to be, before it is given up.
const SILENCE: Duration = Duration::from_secs(1);

/// Returns when the window is closed or the visit is over. `desk` is for the host's own window.
pub fn play(visit: &mut Visit, keys: Option<PathBuf>, desk: Option<&Desk>) -> Outcome {
    // The scene gives the window its shape, and a refusal needs none.
    let size = loop {
        visit.update(|_| PlayerInput::default());
        match visit.dial.client.reader.world() {
            _ if visit.end.is_some() => return Ok(()),
            Some(world) => break world.view().size(),
            None => std::thread::sleep(SHORTEST_FRAME),
        }
    };
    visit.dial.keep_alive();
    let title = format!("Player {} - Volley", visit.dial.client.reader.seat);
    let app = |canvas| App {
        visit,
        desk,
        last_frame: Instant::now(),
        last_tick: Instant::now(),
        key_feed: KeyFeed::default(),
        controller: Controller::default(),
        gamepads: Gamepads::open(),
        keys: PlayerKeys::new(keys),
        artist: Artist::default(),
        list: Arc::default(),
        canvas,
        audio: Audio::open(),
        fault_filter: FaultFilter::default(),
        toast: Toast::default(),
    };
    window::open(&title, size, app).map_err(|NoWindow(why)| {
        let instead =
            if desk.is_some() { "`volley serve` without `--play`" } else { "`--headless`" };
        Failure::Message(format!("no window can be opened: {why}\n{instead} needs none."))
    })
}

struct App<'a, 'b> {
    visit: &'a mut Visit<'b>,
    desk: Option<&'a Desk>,
    last_frame: Instant,
    last_tick: Instant,
    key_feed: KeyFeed,
    controller: Controller,
    gamepads: Gamepads,
    keys: PlayerKeys,
    artist: Artist,
    list: Arc<DrawList>,
    canvas: Canvas,
    audio: Audio,
    fault_filter: FaultFilter,
    toast: Toast,
}

impl App<'_, '_> {
    fn read_input(&mut self, ctx: &Context) {
        self.gamepads.poll(&mut self.controller);
        if ["P", "Escape", "PadSelect"].into_iter().any(|key| self.controller.take_press(key)) {
            self.toast.say("a shared game cannot be paused".into());
        }
        if self.controller.take_press("F11") {
            let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
    }
}

impl eframe::App for App<'_, '_> {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut RawInput) {
        self.key_feed.feed_waiting(input, &mut self.controller);
    }

    /// It runs while the window is hidden too, which keeps the seat.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        self.last_frame = Instant::now();
        self.read_input(ctx);
        let keyboard =
            |world: &World| self.controller.take_input(self.keys.bindings(world.scene()));
        let turn = self.visit.update(keyboard);
        if let Some(world) = self.visit.dial.client.view().filter(|_| turn.is_new_tick) {
            self.artist.observe(world, &turn.events);
            self.audio.observe(world, &turn.events);
            self.last_tick = self.last_frame;
        } else if self.last_tick.elapsed() > SILENCE {
            self.toast.say("waiting for the host".into());
        }
        if self.visit.end.is_some() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        ctx.request_repaint();
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let (ctx, area, client) = (ui.ctx().clone(), ui.max_rect(), &self.visit.dial.client);
        self.controller.feed(&self.key_feed.take_rest(&ctx));
        keyboard::keep_from_egui(&ctx);
        if let Some(world) = client.view() {
            self.artist.draw(world, client.between(), Arc::make_mut(&mut self.list));
            self.canvas.show(ui.painter(), area, &self.list);
        }
        let (faults, reloads) = self.desk.map(Desk::take).unwrap_or_default();
        self.toast.observe(&reloads);
        let (faults, seconds) =
            (faults.iter().chain(self.keys.faults()), ctx.input(|it| it.stable_dt));
        overlays::show_faults(&ctx, area, self.fault_filter.pass(faults, seconds));
        self.toast.show(&ctx, area);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
