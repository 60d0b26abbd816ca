//! A window's keyboard, mouse and gamepads, read into seats.

use std::sync::Arc;

#[cfg(not(target_os = "emscripten"))]
use eframe::egui::{Context, RawInput};

use super::seats::Seats;
use crate::components::MAX_SEATS;
use crate::input::{Bindings, Setup};
#[cfg(not(target_os = "emscripten"))]
use crate::platform::window::keyboard::KeyFeed;
use crate::platform::window::pads::Gamepads;
use crate::scene::{Scene, Settings};

#[derive(Default)]
pub struct Input {
    pub seats: Seats,
    pub gamepads: Gamepads,
    /// The game is served elsewhere, so the machine has one seat of it.
    pub is_guest: bool,
    #[cfg(not(target_os = "emscripten"))]
    key_feed: KeyFeed,
    bindings: Arc<[Bindings; MAX_SEATS]>,
    /// What `bindings` were worked out from.
    bound_by: (Arc<Scene>, Arc<Setup>),
}

impl Input {
    pub fn poll_pads(&mut self) {
        self.gamepads.poll().into_iter().for_each(|(id, event)| self.seats.hear(id, event));
    }

    pub fn bindings(
        &mut self,
        scene: &Arc<Scene>,
        setup: &Arc<Setup>,
    ) -> Arc<[Bindings; MAX_SEATS]> {
        if !Arc::ptr_eq(&self.bound_by.0, scene) || !Arc::ptr_eq(&self.bound_by.1, setup) {
            let Settings { keys, seats, .. } = &scene.settings;
            let seats = &seats[..if self.is_guest { seats.len().min(1) } else { seats.len() }];
            self.bindings =
                Bindings::of_seats(keys, seats, &setup.keys_file, &setup.options.keys).into();
            self.bound_by = (scene.clone(), setup.clone());
        }
        self.bindings.clone()
    }
}

#[cfg(not(target_os = "emscripten"))]
impl Input {
    /// For `raw_input_hook`, which runs whether or not the window is hidden.
    pub fn feed_waiting(&mut self, input: &RawInput) {
        self.key_feed.feed_waiting(input, &mut self.seats.keyboard);
    }

    /// Call it in each frame that is shown.
    pub fn feed_rest(&mut self, ctx: &Context) {
        self.seats.keyboard.feed(&self.key_feed.take_rest(ctx));
    }
}
