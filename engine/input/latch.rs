//! Input as the world sees it. It skips ticks in slow motion, and must not miss a press on one.

use super::{Controls, DIRECTIONS};
use crate::components::MAX_SEATS;
use crate::schema::Text;

/// A seat, and one of its buttons.
type Press = (u8, Text);

/// The input of one of the world's steps.
#[derive(Clone, Default)]
struct Sample {
    controls: Controls,
    /// What has gone down since the step before, whether or not it still is.
    presses: Vec<Press>,
}

impl Sample {
    fn has_press(&self, seat: u8, button: &str) -> bool {
        self.presses.iter().any(|press| press.0 == seat && *press.1 == *button)
    }

    fn holds(&self, seat: u8, button: &str) -> bool {
        self.has_press(seat, button)
            || self.controls.of_seat(seat).is_some_and(|it| it.holds(button))
    }
}

/// Keeps each press until the world next steps. Its button is then down for at least that step.
#[derive(Clone, Default)]
pub struct Latch {
    waiting: Sample,
    now: Sample,
    before: Sample,
}

impl Latch {
    /// Takes in a tick's input.
    pub fn observe(&mut self, controls: &Controls, last_tick: &Controls, world_steps: bool) {
        for seat in 1..=MAX_SEATS as u8 {
            let Some(input) = controls.of_seat(seat) else { continue };
            let directions = DIRECTIONS.into_iter().filter(|way| input.holds(way));
            for button in input.buttons().chain(directions) {
                let was_down = last_tick.of_seat(seat).is_some_and(|it| it.holds(button));
                if !was_down && !self.waiting.has_press(seat, button) {
                    self.waiting.presses.push((seat, button.into()));
                }
            }
        }
        if world_steps {
            let mut sample = std::mem::take(&mut self.waiting);
            sample.controls.clone_from(controls);
            // A weapon fires for a tap, but a direction that has been let go moves nobody.
            for (seat, button) in sample.presses.iter().filter(|it| !DIRECTIONS.contains(&&*it.1)) {
                if let Some(input) = sample.controls.of_seat_mut(*seat) {
                    *input = std::mem::take(input).holding(button);
                }
            }
            self.before = std::mem::replace(&mut self.now, sample);
        }
    }

    /// The input of the world's last step, and of the one before.
    pub fn controls(&self) -> [&Controls; 2] {
        [&self.now.controls, &self.before.controls]
    }

    /// Whether a button is down on the world's last step, and whether it was so before that.
    pub fn button(&self, seat: u8, button: &str) -> (bool, bool) {
        let was_down = self.before.holds(seat, button) && !self.now.has_press(seat, button);
        (self.now.holds(seat, button), was_down)
    }
}
