//! Gamepads, through gilrs. On Linux they need the `gamepad` feature.

pub use pads::Gamepads;

#[cfg(any(feature = "gamepad", not(target_os = "linux")))]
mod pads {
    use gilrs::{Axis, Button, EventType, Gilrs};

    use crate::math::Vec2;
    use crate::platform::terminal::say;
    use crate::platform::window::Controller;

    /// Every pad that is plugged in, now or later, steers the one player.
    pub struct Gamepads(Option<Gilrs>);

    impl Gamepads {
        pub fn open() -> Self {
            Self(Gilrs::new().inspect_err(|error| say(format!("no gamepads: {error}"))).ok())
        }

        pub fn poll(&mut self, controller: &mut Controller) {
            let Some(gilrs) = &mut self.0 else { return };
            while let Some(event) = gilrs.next_event() {
                let mut set = |button, is_down| {
                    name_of(button).into_iter().for_each(|name| controller.set(name, is_down));
                };
                match event.event {
                    EventType::ButtonPressed(button, _) => set(button, true),
                    EventType::ButtonReleased(button, _) => set(button, false),
                    EventType::AxisChanged(Axis::LeftStickX | Axis::LeftStickY, ..) => {
                        let pad = gilrs.gamepad(event.id);
                        let (right, up) =
                            (pad.value(Axis::LeftStickX), pad.value(Axis::LeftStickY));
                        controller.set_stick(Vec2::new(right, -up));
                    }
                    EventType::Disconnected => controller.release_pad(),
                    _ => {}
                }
            }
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
            Button::RightTrigger => "PadR1",
            Button::RightTrigger2 => "PadR2",
            Button::Start => "PadStart",
            Button::Select => "PadSelect",
            _ => return None,
        })
    }
}

#[cfg(not(any(feature = "gamepad", not(target_os = "linux"))))]
mod pads {
    use crate::platform::window::Controller;

    /// This build has none.
    pub struct Gamepads;

    impl Gamepads {
        pub fn open() -> Self {
            Self
        }

        pub fn poll(&mut self, _controller: &mut Controller) {}
    }
}
