//! The studio as the player's window sees it.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{Context, Rect, Ui};

use super::panels::Panels;
use super::timeline::{PlayState, Timeline};
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Controls;
use crate::platform::window::Canvas;
use crate::player::pilot::Pilot;
use crate::player::session::Session;
use crate::player::window::Frontend;
use crate::sim::Sim;
use crate::world::World;

pub struct Studio<'a> {
    pub timeline: &'a mut Timeline,
    pub panels: Panels,
}

impl<'a> Studio<'a> {
    /// Closed, until F1 is pressed.
    pub fn new(timeline: &'a mut Timeline) -> Self {
        Self { timeline, panels: Panels::default() }
    }

    /// Open, for a recording.
    pub fn viewer(timeline: &'a mut Timeline) -> Self {
        Self { timeline, panels: Panels::viewer() }
    }

    /// The autopilot becomes the studio's switch, so that it can be turned off. Returns who plays then.
    pub fn take_autopilot(&mut self, pilot: Pilot) -> Pilot {
        self.panels.has_autopilot = matches!(pilot, Pilot::Auto);
        if self.panels.has_autopilot { Pilot::Nobody } else { pilot }
    }
}

impl Frontend for Studio<'_> {
    const PAUSE_HINT: &'static str = "F1 opens the studio: rewind, inspect and retune";

    fn session(&self) -> &Session {
        self.timeline.session()
    }

    fn is_paused(&self) -> bool {
        self.timeline.play_state() == PlayState::Paused
    }

    fn toggle_pause(&mut self) {
        self.panels.toggle_pause(self.timeline);
    }

    fn restart(&mut self) {
        self.timeline.restart();
    }

    fn take_restarted(&mut self) -> bool {
        self.timeline.take_restarted()
    }

    fn update(&mut self, passed: Duration) -> Vec<Event> {
        let budget = self.timeline.budget(passed);
        self.timeline.update(budget);
        self.timeline.take_events()
    }

    fn tick(&mut self, controls: impl FnOnce(&World) -> Controls) -> Option<Vec<Event>> {
        self.timeline.tick(|world| match self.panels.has_autopilot {
            true => Controls::Shared(Pilot::Auto.input(world, 1)),
            false => controls(world),
        })
    }

    fn show(&mut self, ui: &mut Ui, canvas: &Canvas, between: f32) -> (Rect, Arc<[Fault]>) {
        let (area, frame) = self.panels.show(ui, self.timeline, canvas, between);
        (area, frame.map(|frame| frame.faults).unwrap_or_default())
    }

    fn sim(&self) -> Option<&Sim> {
        self.timeline.sim()
    }

    fn start_errors(&self) -> &[Fault] {
        self.timeline.start_errors()
    }

    fn is_live(&self) -> bool {
        self.timeline.play_state() == PlayState::Live
    }

    fn prepare(&mut self, ctx: &Context) {
        self.panels.prepare(ctx, self.timeline);
    }

    fn tools_are_open(&self) -> bool {
        self.panels.is_open
    }

    fn is_typing(&self) -> bool {
        self.panels.is_typing()
    }

    fn is_busy(&self) -> bool {
        self.panels.is_busy() || self.timeline.is_busy()
    }

    fn speed(&self) -> f64 {
        self.panels.speed()
    }
}
