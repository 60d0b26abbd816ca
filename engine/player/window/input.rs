//! A window's keyboard and gamepads, as a game's input and as the window's own shortcuts.

use eframe::egui::{Context, RawInput, ViewportCommand};

use super::PlayerKeys;
use crate::input::PlayerInput;
use crate::platform::window::keyboard::KeyFeed;
use crate::platform::window::{Controller, Gamepads};
use crate::world::World;

pub struct Input {
    pub controller: Controller,
    pub keys: PlayerKeys,
    key_feed: KeyFeed,
    gamepads: Gamepads,
}

impl Input {
    pub fn new(keys: PlayerKeys) -> Self {
        let (controller, key_feed) = Default::default();
        Self { controller, keys, key_feed, gamepads: Gamepads::open() }
    }

    /// For `raw_input_hook`, which runs whether or not the window is hidden.
    pub fn feed_waiting(&mut self, input: &RawInput) {
        self.key_feed.feed_waiting(input, &mut self.controller);
    }

    /// Call it in each frame that is shown.
    pub fn feed_rest(&mut self, ctx: &Context) {
        self.controller.feed(&self.key_feed.take_rest(ctx));
    }

    /// Reads the gamepads and works F11. Says whether a pause key has been pressed.
    pub fn poll(&mut self, ctx: &Context) -> bool {
        self.gamepads.poll(&mut self.controller);
        if self.controller.take_press("F11") {
            let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
        ["P", "Escape", "PadSelect"].into_iter().any(|key| self.controller.take_press(key))
    }

    /// The input for one tick.
    pub fn take(&mut self, world: &World) -> PlayerInput {
        self.controller.take_input(self.keys.bindings(world.scene()))
    }
}
