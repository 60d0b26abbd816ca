//! What a pad's buttons and axes are, from the codes that Linux gives them.

use std::ops::RangeInclusive;

use evdev::{AbsoluteAxisCode as Axis, EventSummary, InputEvent, KeyCode};

use super::PadEvent;
use crate::math::Vec2;

/// Sony, Nintendo. Their drivers name the face buttons by place. The others give an Xbox pad's X,
/// which is on the west, the code of the north button.
const VENDORS_BY_PLACE: [u16; 2] = [0x054c, 0x057e];
/// An arcade stick or a plain USB pad only numbers its buttons. This is the commonest order.
const NUMBERED: [&str; 12] = [
    "PadWest",
    "PadSouth",
    "PadEast",
    "PadNorth",
    "PadL1",
    "PadR1",
    "PadL2",
    "PadR2",
    "PadSelect",
    "PadStart",
    "PadL3",
    "PadR3",
];
/// A trigger goes down at the first share of its travel and up at the second, so it cannot flutter.
const TRIGGER: (f32, f32) = (0.4, 0.25);

pub struct Layout {
    names_by_place: bool,
    axes: Vec<(Axis, RangeInclusive<i32>)>,
    right_stick: [Axis; 2],
    /// The left's and the right's, unless buttons tell of them.
    triggers: Option<[Axis; 2]>,
    sticks: [Vec2; 2],
}

impl Layout {
    /// `None` for a device that is no pad.
    pub fn new(
        vendor: u16,
        keys: &[KeyCode],
        axes: Vec<(Axis, RangeInclusive<i32>)>,
    ) -> Option<Self> {
        let has = |axis| axes.iter().any(|(known, _)| *known == axis);
        let has_buttons =
            [KeyCode::BTN_SOUTH, KeyCode::BTN_TRIGGER].iter().any(|it| keys.contains(it));
        let steers =
            has(Axis::ABS_X) || has(Axis::ABS_HAT0X) || keys.contains(&KeyCode::BTN_DPAD_UP);
        let pedals = [Axis::ABS_BRAKE, Axis::ABS_GAS];
        let (right_stick, triggers) = match has(Axis::ABS_RX) {
            true => ([Axis::ABS_RX, Axis::ABS_RY], [Axis::ABS_Z, Axis::ABS_RZ]),
            false => ([Axis::ABS_Z, Axis::ABS_RZ], pedals),
        };
        // Over Bluetooth a pad may list buttons for its triggers and use only the pedals.
        let has_trigger_buttons =
            keys.contains(&KeyCode::BTN_TL2) || !keys.contains(&KeyCode::BTN_SOUTH);
        (has_buttons && steers).then(|| Self {
            names_by_place: VENDORS_BY_PLACE.contains(&vendor),
            axes,
            right_stick,
            triggers: (triggers == pedals || !has_trigger_buttons).then_some(triggers),
            sticks: [Vec2::ZERO; 2],
        })
    }

    pub fn translate(&mut self, event: InputEvent) -> Vec<PadEvent> {
        match event.destructure() {
            EventSummary::Key(_, key, value) => {
                Vec::from_iter(self.name_of(key).map(|name| PadEvent::Button(name, value != 0)))
            }
            EventSummary::AbsoluteAxis(_, axis, value) => {
                self.share(axis, value).map_or(Vec::new(), |share| self.moved(axis, share))
            }
            _ => Vec::new(),
        }
    }

    /// How far along its travel an axis is, from 0 to 1.
    fn share(&self, axis: Axis, value: i32) -> Option<f32> {
        let (_, range) = self.axes.iter().find(|(known, _)| *known == axis)?;
        let (least, most) = (f64::from(*range.start()), f64::from(*range.end()));
        (least < most).then(|| ((f64::from(value) - least) / (most - least)).clamp(0.0, 1.0) as f32)
    }

    fn moved(&mut self, axis: Axis, share: f32) -> Vec<PadEvent> {
        let (push, place_in) =
            (share * 2.0 - 1.0, |pair: [Axis; 2]| pair.iter().position(|it| *it == axis));
        if let Some(index) = place_in([Axis::ABS_X, Axis::ABS_Y]) {
            self.sticks[0][index] = push;
            vec![PadEvent::LeftStick(self.sticks[0])]
        } else if let Some(index) = place_in(self.right_stick) {
            self.sticks[1][index] = push;
            vec![PadEvent::RightStick(self.sticks[1])]
        } else if let Some(index) = place_in([Axis::ABS_HAT0X, Axis::ABS_HAT0Y]) {
            let [less, more] = [["PadLeft", "PadRight"], ["PadUp", "PadDown"]][index];
            vec![PadEvent::Button(less, push < -0.5), PadEvent::Button(more, push > 0.5)]
        } else if let Some(index) = self.triggers.and_then(place_in)
            && !(TRIGGER.1..TRIGGER.0).contains(&share)
        {
            vec![PadEvent::Button(["PadL2", "PadR2"][index], share >= TRIGGER.0)]
        } else {
            Vec::new()
        }
    }

    fn name_of(&self, key: KeyCode) -> Option<&'static str> {
        Some(match key {
            KeyCode::BTN_SOUTH => "PadSouth",
            KeyCode::BTN_EAST => "PadEast",
            KeyCode::BTN_NORTH | KeyCode::BTN_WEST => {
                if (key == KeyCode::BTN_NORTH) == self.names_by_place {
                    "PadNorth"
                } else {
                    "PadWest"
                }
            }
            KeyCode::BTN_TL => "PadL1",
            KeyCode::BTN_TL2 => "PadL2",
            KeyCode::BTN_THUMBL => "PadL3",
            KeyCode::BTN_TR => "PadR1",
            KeyCode::BTN_TR2 => "PadR2",
            KeyCode::BTN_THUMBR => "PadR3",
            KeyCode::BTN_START => "PadStart",
            KeyCode::BTN_SELECT | KeyCode::KEY_BACK => "PadSelect",
            KeyCode::BTN_DPAD_LEFT => "PadLeft",
            KeyCode::BTN_DPAD_RIGHT => "PadRight",
            KeyCode::BTN_DPAD_UP => "PadUp",
            KeyCode::BTN_DPAD_DOWN => "PadDown",
            _ => NUMBERED.get(usize::from(key.0.checked_sub(KeyCode::BTN_TRIGGER.0)?))?,
        })
    }
}
