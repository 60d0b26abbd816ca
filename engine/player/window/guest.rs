//! A guest's window. The game is the server's, so it cannot be paused or restarted from here.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, RawInput, Ui, ViewportCommand, Visuals};

use super::input::Input;
use super::overlays::{self, Toast};
use super::{FaultFilter, PlayerKeys};
use crate::draw::{Artist, DrawList};
use crate::input::PlayerInput;
use crate::platform::audio::Audio;
use crate::platform::exit::NoWindow;
use crate::platform::window::pads::Gamepads;
use crate::platform::window::{self, Canvas, SHORTEST_FRAME, keyboard};
use crate::player::coop::{GuestSession, HostStatus};

/// A server that is silent for this long is said to be, before it is given up.
const SILENCE: Duration = Duration::from_secs(1);

/// Returns when the window is closed or the guest has left. `desk` is for the host's own window.
pub fn play(
    guest: &mut GuestSession,
    keys: Option<PathBuf>,
    status: Option<&HostStatus>,
) -> Result<(), NoWindow> {
    // The scene gives the window its shape, and a refusal needs none.
    let size = loop {
        guest.update(|_| PlayerInput::default());
        match guest.connection.client.reader.world() {
            _ if guest.end.is_some() => return Ok(()),
            Some(world) => break world.view().size(),
            None => std::thread::sleep(SHORTEST_FRAME),
        }
    };
    guest.connection.keep_alive();
    let title = format!("Player {} - Volley", guest.connection.client.reader.seat);
    let mut input = Input::new(PlayerKeys::new(keys));
    input.gamepads = Gamepads::open();
    let app = |canvas| GuestApp {
        guest,
        status,
        last_frame: Instant::now(),
        last_tick: Instant::now(),
        input,
        artist: Artist::default(),
        list: Arc::default(),
        canvas,
        audio: Audio::open(),
        fault_filter: FaultFilter::default(),
        toast: Toast::default(),
    };
    window::open(&title, size, app)
}

struct GuestApp<'a, 'b> {
    guest: &'a mut GuestSession<'b>,
    status: Option<&'a HostStatus>,
    last_frame: Instant,
    last_tick: Instant,
    input: Input,
    artist: Artist,
    list: Arc<DrawList>,
    canvas: Canvas,
    audio: Audio,
    fault_filter: FaultFilter,
    toast: Toast,
}

impl eframe::App for GuestApp<'_, '_> {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut RawInput) {
        self.input.feed_waiting(input);
    }

    /// It runs while the window is hidden too, which keeps the seat.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        self.last_frame = Instant::now();
        let reader = &self.guest.connection.client.reader;
        self.input.seats.keyboard.takes_letters = reader.takes_letters;
        if reader.world().is_some_and(|world| self.input.poll(ctx, world.scene())) {
            self.toast.say("a shared game cannot be paused".into());
        }
        let turn = self.guest.update(|world| self.input.take_as_one(world));
        if let Some(world) = self.guest.connection.client.view().filter(|_| turn.is_new_tick) {
            self.artist.observe(world, &turn.events);
            self.audio.observe(world, &turn.events);
            self.last_tick = self.last_frame;
        } else if self.last_tick.elapsed() > SILENCE {
            self.toast.say("waiting for the host".into());
        }
        if self.guest.end.is_some() {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        ctx.request_repaint();
    }

    fn ui(&mut self, ui: &mut Ui, _frame: &mut eframe::Frame) {
        let (ctx, area, client) = (ui.ctx().clone(), ui.max_rect(), &self.guest.connection.client);
        self.input.feed_rest(&ctx);
        self.input.set_area(area);
        keyboard::keep_from_egui(&ctx);
        if let Some(world) = client.view() {
            self.artist.draw(world, client.between(), Arc::make_mut(&mut self.list));
            self.canvas.show(ui.painter(), area, &self.list);
        }
        let (faults, reloads) = self.status.map(HostStatus::take).unwrap_or_default();
        self.toast.observe(&reloads);
        let (faults, seconds) =
            (faults.iter().chain(self.input.keys.faults()), ctx.input(|it| it.stable_dt));
        overlays::show_faults(&ctx, area, self.fault_filter.pass(faults, seconds));
        self.toast.show(&ctx, area);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
