//! A window's keyboard, mouse and gamepads, as a game's input and as the window's own shortcuts.

use std::sync::Arc;

use eframe::egui::{Context, RawInput, Rect, ViewportCommand};

use super::PlayerKeys;
use super::seats::Seats;
use crate::components::MAX_SEATS;
use crate::draw::DrawList;
use crate::input::{Bindings, Controls, PlayerInput, Pointer, Setup};
use crate::platform::window::Placement;
use crate::platform::window::keyboard::KeyFeed;
use crate::platform::window::pads::Gamepads;
use crate::scene::Scene;
use crate::world::World;

#[derive(Default)]
pub struct Input {
    pub seats: Seats,
    pub keys: PlayerKeys,
    pub gamepads: Gamepads,
    key_feed: KeyFeed,
}

impl Input {
    pub fn new(keys: PlayerKeys) -> Self {
        Self { keys, ..Self::default() }
    }

    /// For `raw_input_hook`, which runs whether or not the window is hidden.
    pub fn feed_waiting(&mut self, input: &RawInput) {
        self.key_feed.feed_waiting(input, &mut self.seats.keyboard);
    }

    /// Call it in each frame that is shown.
    pub fn feed_rest(&mut self, ctx: &Context) {
        self.seats.keyboard.feed(&self.key_feed.take_rest(ctx));
    }

    pub fn set_area(&mut self, area: Rect) {
        self.seats.keyboard.area = Some(area);
    }

    pub fn bindings(&mut self, scene: &Scene) -> [Bindings; MAX_SEATS] {
        scene.bindings(&Setup { keys_file: Arc::clone(self.keys.table(scene)), ..Setup::default() })
    }

    /// Whether one of the window's own keys has been pressed. A key that the game binds is the game's.
    pub fn take_shortcut(&mut self, key: &str, scene: &Scene) -> bool {
        self.seats.controllers().any(|it| it.taps().contains(&key))
            && !self.bindings(scene).iter().any(|seat| seat.uses(key))
            && self.seats.controllers().any(|it| it.take_press(key))
    }

    /// Reads the gamepads and works F11. Says whether a pause key has been pressed.
    pub fn poll(&mut self, ctx: &Context, scene: &Scene) -> bool {
        self.gamepads.poll().into_iter().for_each(|(id, event)| self.seats.hear(id, event));
        if self.take_shortcut("F11", scene) {
            let is_full = ctx.input(|input| input.viewport().fullscreen == Some(true));
            ctx.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
        }
        ["P", "Escape", "PadSelect"].into_iter().any(|key| self.take_shortcut(key, scene))
    }

    fn pointer(&self, world: &World) -> Option<Pointer> {
        let mut screen = DrawList::default();
        screen.size = world.view().size();
        let placement = Placement::within(self.seats.keyboard.area?, &screen);
        Some(Pointer::Screen(placement.to_world(self.seats.keyboard.pointer?)))
            .filter(|it| it.is_finite())
    }

    /// The controls for one tick.
    pub fn take(&mut self, world: &World) -> Controls {
        let (bindings, pointer) = (self.bindings(world.scene()), self.pointer(world));
        self.seats.take(world, &bindings, pointer)
    }

    /// One tick's input for a co-op guest.
    pub fn take_as_one(&mut self, world: &World) -> PlayerInput {
        let ([bindings, ..], pointer) = (self.bindings(world.scene()), self.pointer(world));
        self.seats.take_as_one(&bindings, pointer)
    }
}
