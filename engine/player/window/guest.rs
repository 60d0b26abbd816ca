//! A guest's window. The game is the server's, so it goes on under the options screen.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::{Context, RawInput, Ui, ViewportCommand, Visuals};

use super::overlays;
use super::shell::Shell;
use super::toast::Toast;
use super::{FaultFilter, PlayerFiles};
use crate::draw::{Artist, DrawList};
use crate::input::PlayerInput;
use crate::platform::audio::Audio;
use crate::platform::data_folder::data_folder;
use crate::platform::exit::NoWindow;
use crate::platform::window::pads::Gamepads;
use crate::platform::window::{self, Identity, SHORTEST_FRAME, keyboard};
use crate::player::coop::{GuestSession, HostStatus};

/// A server that is silent for this long is said to be, before it is given up.
const SILENCE: Duration = Duration::from_secs(1);

/// Returns when the window is closed or the guest has left. `status` is for the host's own window.
pub fn play(
    guest: &mut GuestSession,
    keys: Option<PathBuf>,
    status: Option<&HostStatus>,
) -> Result<(), NoWindow> {
    // The scene gives the window its shape, and a refusal needs none.
    let (scene, size) = loop {
        guest.update(|_| PlayerInput::default());
        match guest.connection.client.reader.world() {
            _ if guest.end.is_some() => return Ok(()),
            Some(world) => break (world.scene().clone(), world.screen_size()),
            None => std::thread::sleep(SHORTEST_FRAME),
        }
    };
    guest.connection.keep_alive();
    let seat = guest.connection.client.reader.seat;
    let identity = Identity::of(&scene, format!("Player {seat} - Volley"));
    let files = PlayerFiles::open(data_folder(&scene.settings, "co-op").as_deref(), keys);
    let is_fullscreen = files.setup().options.fullscreen;
    window::open(identity, size, is_fullscreen, |canvas| {
        let mut shell = Shell::new(files, canvas);
        (shell.audio, shell.input.gamepads, shell.input.is_guest) =
            (Audio::open(), Gamepads::open(), true);
        GuestApp {
            guest,
            status,
            last_frame: Instant::now(),
            last_tick: Instant::now(),
            shell,
            artist: Artist::default(),
            list: Arc::default(),
            fault_filter: FaultFilter::default(),
            toast: Toast::default(),
        }
    })
}

struct GuestApp<'a, 'b> {
    guest: &'a mut GuestSession<'b>,
    status: Option<&'a HostStatus>,
    last_frame: Instant,
    last_tick: Instant,
    shell: Shell,
    artist: Artist,
    list: Arc<DrawList>,
    fault_filter: FaultFilter,
    toast: Toast,
}

impl eframe::App for GuestApp<'_, '_> {
    fn raw_input_hook(&mut self, _ctx: &Context, input: &mut RawInput) {
        self.shell.input.feed_waiting(input);
    }

    /// It runs while the window is hidden too, which keeps the seat.
    fn logic(&mut self, ctx: &Context, _frame: &mut eframe::Frame) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        self.last_frame = Instant::now();
        let (reader, shell) = (&mut self.guest.connection.client.reader, &mut self.shell);
        reader.world().inspect(|world| shell.begin_frame(ctx, world.scene()));
        if std::mem::take(&mut reader.opens_options) && !shell.has_menu() {
            shell.open_options();
        }
        while shell.next_command(ctx).is_some() {
            shell.set_menu_shown(!shell.has_menu());
        }
        shell.input.seats.keyboard.takes_letters = reader.takes_letters && !shell.has_menu();
        let turn = self.guest.update(|world| shell.take_as_one(world));
        shell.apply_options(ctx, false, self.guest.connection.client.view());
        if let Some(world) = self.guest.connection.client.view().filter(|_| turn.is_new_tick) {
            self.artist.observe(world, &turn.events);
            self.shell.audio.observe(world, &turn.events);
            self.shell.hear(world, &turn.events);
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
        self.shell.input.feed_rest(&ctx);
        keyboard::keep_from_egui(&ctx);
        if let Some(world) = client.view() {
            self.artist.draw(world, client.between(), Arc::make_mut(&mut self.list));
            self.shell.canvas.show(ui.painter(), area, &self.list);
        }
        self.shell.show(ui.painter(), area, "A shared game cannot be paused, so it goes on");
        let (faults, reloads) = self.status.map(HostStatus::take).unwrap_or_default();
        self.toast.observe(&reloads);
        let (faults, seconds) =
            (faults.iter().chain(self.shell.files.faults()), ctx.input(|it| it.stable_dt));
        overlays::show_faults(&ctx, area, self.fault_filter.pass(faults, seconds));
        self.toast.show(&ctx, area);
    }

    fn clear_color(&self, _visuals: &Visuals) -> [f32; 4] {
        [0.0, 0.0, 0.0, 1.0]
    }
}
