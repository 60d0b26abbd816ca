//! A game in a window: `app` for one that runs here, and `guest` for one that is served.

mod app;
mod fault_filter;
mod frontend;
pub mod guest;
mod input;
mod menu_keys;
mod overlays;
mod plain;
mod player_files;
mod player_keys;
mod seats;
mod shell;
mod tick_timer;

pub use app::App;
pub use fault_filter::FaultFilter;
pub use frontend::Frontend;
pub use plain::Plain;
pub use player_files::PlayerFiles;
pub use player_keys::PlayerKeys;
#[cfg(feature = "internals")]
pub use seats::Seats;
pub use tick_timer::TickTimer;
