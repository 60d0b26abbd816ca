//! A brief notice, such as that a save took effect.

use crate::events::Event;

const SECONDS: f64 = 2.0;

#[derive(Default)]
pub struct Toast {
    text: String,
    /// By the window's clock; `None` until it is first shown.
    shown_at: Option<f64>,
}

impl Toast {
    pub fn say(&mut self, text: String) {
        *self = Self { text, shown_at: None };
    }

    pub fn observe(&mut self, events: &[Event]) {
        let saved = events.iter().filter_map(|event| match event {
            Event::Reloaded(path) => Some(path),
            _ => None,
        });
        match saved.collect::<Vec<_>>()[..] {
            [] => {}
            [path] => self.say(format!("reloaded {path}")),
            [path, ref more @ ..] => self.say(format!("reloaded {path} and {} more", more.len())),
        }
    }

    /// Its text and the seconds that it has left, if it is up.
    pub fn showing(&mut self, now: f64) -> Option<(&str, f64)> {
        let left = SECONDS - (now - *self.shown_at.get_or_insert(now));
        (!self.text.is_empty() && left > 0.0).then_some((&self.text, left))
    }
}
