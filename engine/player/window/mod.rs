//! A game in a window: `app` for one that runs here, and `guest` for one that is served.

mod app;
mod fault_filter;
mod frontend;
pub mod guest;
mod input;
mod overlays;
#[cfg(any(not(feature = "studio"), feature = "internals"))]
mod plain;
mod player_keys;
mod tick_timer;

pub use app::App;
pub use fault_filter::FaultFilter;
pub use frontend::Frontend;
#[cfg(any(not(feature = "studio"), feature = "internals"))]
pub use plain::Plain;
pub use player_keys::PlayerKeys;
pub use tick_timer::TickTimer;
