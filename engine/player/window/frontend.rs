//! What a window needs of the game in it. The studio plugs in here, so the player need not know it.

use std::sync::Arc;
use std::time::Duration;

#[cfg(not(target_os = "emscripten"))]
use eframe::egui::{Context, Rect, Ui};

use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::Controls;
use crate::platform::window::Canvas;
use crate::player::session::Session;
use crate::sim::Sim;
use crate::world::World;

/// A session, with the way that it is paused, stepped and drawn. The methods that have a body are
/// for tools round the game.
pub trait Frontend {
    /// A line at the foot of the pause menu.
    const PAUSE_HINT: &str = "";

    fn session(&self) -> &Session;

    fn is_paused(&self) -> bool;

    fn toggle_pause(&mut self);

    fn restart(&mut self);

    /// Whether it has restarted since the last call.
    fn take_restarted(&mut self) -> bool;

    /// Does what is due apart from ticks, and returns what that has to tell. `passed` is the time
    /// since the last call.
    fn update(&mut self, passed: Duration) -> Vec<Event>;

    /// Moves on by a tick if it can, and returns the tick's events if the simulation ran it.
    fn tick(&mut self, controls: impl FnOnce(&World) -> Controls) -> Option<Vec<Event>>;

    /// Draws the game, `between` of the way through its last tick. Returns its area, and the faults
    /// that stand on the tick shown.
    #[cfg(not(target_os = "emscripten"))]
    fn show(&mut self, ui: &mut Ui, canvas: &Canvas, between: f32) -> (Rect, Arc<[Fault]>);

    /// The simulation, if it is on the tick on screen.
    fn sim(&self) -> Option<&Sim> {
        self.session().sim()
    }

    /// Why the newest files cannot start.
    fn start_errors(&self) -> &[Fault] {
        self.session().start_errors()
    }

    /// Whether its ticks take new input.
    fn is_live(&self) -> bool {
        !self.is_paused()
    }

    /// Takes the tools' own keys, before the frame's ticks.
    #[cfg(not(target_os = "emscripten"))]
    fn prepare(&mut self, _ctx: &Context) {}

    /// While they are, they stand in for the pause menu.
    fn tools_are_open(&self) -> bool {
        false
    }

    /// While it is, keys are not the game's.
    fn is_typing(&self) -> bool {
        false
    }

    /// Whether another frame is due at once, though the game is paused.
    fn is_busy(&self) -> bool {
        false
    }

    /// How fast the game's time passes.
    fn speed(&self) -> f64 {
        1.0
    }
}
