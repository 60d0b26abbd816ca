//! Pads on Windows and macOS.

use ::gilrs::{Axis, Button, EventType, Gilrs};

use super::{PadEvent, PadId};
use crate::math::Vec2;
use crate::platform::terminal::say;

/// The default one has none.
#[derive(Default)]
pub struct Gamepads {
    gilrs: Option<Gilrs>,
    /// gilrs need not tell of the pads that were there at its start.
    at_start: Vec<(PadId, PadEvent)>,
}

impl Gamepads {
    pub fn open() -> Self {
        let gilrs = Gilrs::new().inspect_err(|error| say(format!("no gamepads: {error}"))).ok();
        let pads = gilrs.iter().flat_map(Gilrs::gamepads);
        let at_start = pads.map(|(id, pad)| (id.into(), PadEvent::Plugged(pad.name().into())));
        Self { at_start: at_start.collect(), gilrs }
    }

    /// What has happened since the last call.
    pub fn poll(&mut self) -> Vec<(PadId, PadEvent)> {
        let mut events = std::mem::take(&mut self.at_start);
        let Some(gilrs) = &mut self.gilrs else { return events };
        while let Some(event) = gilrs.next_event() {
            let pad = gilrs.gamepad(event.id);
            let stick = |x, y| Vec2::new(pad.value(x), -pad.value(y));
            let button = |button, is_down| Some(PadEvent::Button(name_of(button)?, is_down));
            let ours = match event.event {
                EventType::Connected => Some(PadEvent::Plugged(pad.name().into())),
                EventType::Disconnected => Some(PadEvent::Unplugged),
                EventType::ButtonPressed(pressed, _) => button(pressed, true),
                EventType::ButtonReleased(released, _) => button(released, false),
                EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                    Some(PadEvent::LeftStick(stick(Axis::LeftStickX, Axis::LeftStickY)))
                }
                EventType::AxisChanged(Axis::RightStickX | Axis::RightStickY, ..) => {
                    Some(PadEvent::RightStick(stick(Axis::RightStickX, Axis::RightStickY)))
                }
                _ => None,
            };
            events.extend(ours.map(|ours| (event.id.into(), ours)));
        }
        events
    }
}

fn name_of(button: Button) -> Option<&'static str> {
    Some(match button {
        Button::DPadLeft => "PadLeft",
        Button::DPadRight => "PadRight",
        Button::DPadUp => "PadUp",
        Button::DPadDown => "PadDown",
        Button::South => "PadSouth",
        Button::East => "PadEast",
        Button::West => "PadWest",
        Button::North => "PadNorth",
        Button::LeftTrigger => "PadL1",
        Button::LeftTrigger2 => "PadL2",
        Button::LeftThumb => "PadL3",
        Button::RightTrigger => "PadR1",
        Button::RightTrigger2 => "PadR2",
        Button::RightThumb => "PadR3",
        Button::Start => "PadStart",
        Button::Select => "PadSelect",
        _ => return None,
    })
}
