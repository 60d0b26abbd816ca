//! Pads in a web page, which tells their whole state on each frame.

use serde::Deserialize;

use super::{PadEvent, PadId};
use crate::math::Vec2;

/// In the order of the Gamepad API's standard mapping.
const BUTTONS: &str = "PadSouth PadEast PadWest PadNorth PadL1 PadR1 PadL2 PadR2 PadSelect \
    PadStart PadL3 PadR3 PadUp PadDown PadLeft PadRight";

#[derive(Deserialize)]
pub struct PadState {
    id: PadId,
    name: String,
    pub buttons: Vec<bool>,
    axes: Vec<f32>,
}

#[derive(Default)]
pub struct Gamepads {
    plugged: Vec<PadId>,
    events: Vec<(PadId, PadEvent)>,
}

impl Gamepads {
    pub fn observe(&mut self, pads: &[PadState]) {
        let before = std::mem::replace(&mut self.plugged, pads.iter().map(|pad| pad.id).collect());
        let gone = before.iter().filter(|id| !self.plugged.contains(id));
        self.events.extend(gone.map(|id| (*id, PadEvent::Unplugged)));
        for pad in pads {
            let axis = |index: usize| pad.axes.get(index).copied().unwrap_or(0.0);
            let stick = |first| Vec2::new(axis(first), axis(first + 1));
            let plugged = (!before.contains(&pad.id)).then(|| PadEvent::Plugged(pad.name.clone()));
            let buttons = BUTTONS.split(' ').zip(&pad.buttons);
            let events = (plugged.into_iter())
                .chain(buttons.map(|(name, is_down)| PadEvent::Button(name, *is_down)))
                .chain([PadEvent::LeftStick(stick(0)), PadEvent::RightStick(stick(2))]);
            self.events.extend(events.map(|event| (pad.id, event)));
        }
    }

    /// What has happened since the last call.
    pub fn poll(&mut self) -> Vec<(PadId, PadEvent)> {
        std::mem::take(&mut self.events)
    }
}
