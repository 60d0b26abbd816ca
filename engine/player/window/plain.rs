//! A game in a window with no tools round it: it plays, pauses, restarts and reloads.

use std::sync::Arc;
use std::time::Duration;

#[cfg(not(target_os = "emscripten"))]
use eframe::egui::Ui;
use emath::Rect;

use super::Frontend;
use crate::diagnostics::Fault;
use crate::draw::{Artist, DrawList};
use crate::events::Event;
use crate::input::Controls;
use crate::platform::window::{Canvas, Painter};
use crate::player::session::Session;
use crate::world::World;

pub struct Plain<'a> {
    session: &'a mut Session,
    artist: Artist,
    list: Arc<DrawList>,
    is_paused: bool,
    has_restarted: bool,
}

impl<'a> Plain<'a> {
    pub fn new(session: &'a mut Session) -> Self {
        let (artist, list) = Default::default();
        Self { session, artist, list, is_paused: false, has_restarted: true }
    }

    /// As `Frontend::show`, in this area.
    pub fn paint(
        &mut self,
        painter: &Painter,
        area: Rect,
        canvas: &Canvas,
        between: f32,
    ) -> Arc<[Fault]> {
        if let Some(sim) = self.session.sim() {
            let between = if self.is_paused { 1.0 } else { between };
            self.artist.draw(&sim.world(), between, Arc::make_mut(&mut self.list));
            canvas.show(painter, area, &self.list);
        }
        self.session.faults().into()
    }

    fn observe(&mut self, events: &[Event]) {
        if let Some(sim) = self.session.sim() {
            self.artist.observe(&sim.world(), events);
        }
    }
}

impl Frontend for Plain<'_> {
    fn session(&self) -> &Session {
        self.session
    }

    fn is_paused(&self) -> bool {
        self.is_paused
    }

    fn toggle_pause(&mut self) {
        self.is_paused = !self.is_paused;
        self.session.flush_recording();
    }

    fn restart(&mut self) {
        self.session.restart();
        (self.is_paused, self.has_restarted) = (false, true);
    }

    fn take_restarted(&mut self) -> bool {
        std::mem::take(&mut self.has_restarted)
    }

    fn update(&mut self, _passed: Duration) -> Vec<Event> {
        let was_waiting = self.session.is_waiting();
        self.session.update();
        if was_waiting && !self.session.is_waiting() {
            (self.is_paused, self.has_restarted) = (false, true);
        }
        let events = self.session.take_events();
        if self.has_restarted {
            self.artist = Artist::default();
            self.observe(&events);
        }
        events
    }

    fn tick(&mut self, controls: impl FnOnce(&World) -> Controls) -> Option<Vec<Event>> {
        let controls = controls(&self.session.sim().filter(|_| !self.is_paused)?.world());
        let events = self.session.step(controls);
        self.observe(&events);
        Some(events)
    }

    #[cfg(not(target_os = "emscripten"))]
    fn show(&mut self, ui: &mut Ui, canvas: &Canvas, between: f32) -> (Rect, Arc<[Fault]>) {
        let area = ui.available_rect_before_wrap();
        (area, self.paint(ui.painter(), area, canvas, between))
    }
}
