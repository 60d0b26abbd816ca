//! The frame of a window on a desktop, which has egui for faults and for the studio.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, RawInput, Ui, ViewportCommand, Visuals};

use super::App;
use crate::platform::audio::Audio;
use crate::platform::exit::{self, NoWindow};
use crate::platform::window::pads::Gamepads;
use crate::platform::window::{self, Identity, SHORTEST_FRAME, keyboard};
use crate::player::pilot::Pilot;
use crate::player::window::{Frontend, PlayerFiles, overlays};
use crate::scene::Scene;

/// How often a paused or waiting window looks at gamepads and saved files.
const IDLE_FRAME: Duration = Duration::from_millis(40);

pub(super) fn identity_of(scene: &Scene, frontend: &impl Frontend) -> Identity {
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
        self.play_in_step(&ctx);
        if self.is_waiting() {
            overlays::show_waiting(ui, self.frontend.start_errors());
            return ctx.request_repaint_after(IDLE_FRAME);
        }
        let (area, of_game) = self.frontend.show(ui, &self.shell.canvas, self.timer.between());
        self.shell.show(ui.painter(), area, F::PAUSE_HINT);
        let faults = self.faults_to_show(&of_game, ctx.input(|input| input.stable_dt));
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

    fn play_in_step(&mut self, ctx: &Context) {
        std::thread::sleep(SHORTEST_FRAME.saturating_sub(self.last_frame.elapsed()));
        self.play(ctx);
        self.follow_identity(ctx);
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
            self.play_in_step(ctx);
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
