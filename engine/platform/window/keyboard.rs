//! Who gets the keys: the game in live play, and otherwise egui's widgets and shortcuts.

use eframe::egui::{Context, Event, FocusDirection, Key, PointerButton, RawInput, ViewportCommand};

use super::Controller;
use crate::input::MOUSE_BUTTONS;

impl Controller {
    /// Keys go by their place on the keyboard, so that WASD has its shape in every layout.
    pub fn feed(&mut self, events: &[Event]) {
        for event in events {
            match *event {
                Event::Key { key, physical_key, pressed, .. } => {
                    self.set(physical_key.unwrap_or(key).name(), pressed);
                    if pressed && key == Key::Backspace {
                        self.add_letters("\u{8}");
                    }
                }
                Event::Text(ref letters) => self.add_letters(letters),
                Event::PointerMoved(place) => self.pointer = Some(place),
                Event::PointerButton { pos, button, pressed, .. } => {
                    use PointerButton::{Middle, Primary, Secondary};
                    match [Primary, Secondary, Middle].iter().position(|it| *it == button) {
                        Some(index) => self.click(MOUSE_BUTTONS[index], pos, pressed),
                        None => self.pointer = Some(pos),
                    }
                }
                Event::MouseWheel { delta, .. } if delta.y != 0.0 => self.turn_wheel(delta.y < 0.0),
                // Another window gets the releases.
                Event::WindowFocused(false) => self.release_all(),
                _ => {}
            }
        }
    }
}

/// Gives a controller each of the window's events once. While the window is hidden, eframe runs no
/// frame, and keeps the events for the next one that is shown.
#[derive(Default)]
pub struct KeyFeed {
    /// How many of those it has been given already.
    given: usize,
}

impl KeyFeed {
    /// For `raw_input_hook`, which runs whether or not the window is hidden.
    pub fn feed_waiting(&mut self, input: &RawInput, controller: &mut Controller) {
        controller.feed(input.events.get(self.given..).unwrap_or_default());
        self.given = input.events.len();
    }

    /// Call it in each frame that is shown, for the events that `feed_waiting` has not had.
    pub fn take_rest(&mut self, ctx: &Context) -> Vec<Event> {
        let given = std::mem::take(&mut self.given);
        ctx.input(|input| input.raw.events.get(given..).unwrap_or_default().to_vec())
    }
}

/// Hides this frame's keys from egui, so that none quits, zooms, moves the focus or works a widget.
pub fn keep_from_egui(ctx: &Context) {
    let is_key = |event: &Event| matches!(event, Event::Key { .. } | Event::Text(_));
    ctx.input_mut(|input| input.events.retain(|event| !is_key(event)));
    ctx.memory_mut(|memory| memory.move_focus(FocusDirection::None));
}

/// Cuts, copies and pastes on the usual keys. eframe is told not to, since it would take them
/// from the game as well.
pub fn handle_clipboard(ctx: &Context) {
    let command_of = |event: &Event| {
        let Event::Key { key, pressed: true, modifiers, .. } = event else { return None };
        let (is_command, is_shifted) = (modifiers.command_only(), modifiers.shift_only());
        match (key, is_command, is_shifted) {
            (Key::Cut, ..) | (Key::X, true, _) => Some(ViewportCommand::RequestCut),
            (Key::Copy, ..) | (Key::C | Key::Insert, true, _) => Some(ViewportCommand::RequestCopy),
            (Key::Paste, ..) | (Key::V, true, _) | (Key::Insert, _, true) => {
                Some(ViewportCommand::RequestPaste)
            }
            _ => None,
        }
    };
    let commands: Vec<_> = ctx.input(|input| input.events.iter().filter_map(command_of).collect());
    commands.into_iter().for_each(|command| ctx.send_viewport_cmd(command));
}
