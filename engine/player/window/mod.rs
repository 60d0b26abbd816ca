//! A game in a window: `app` for one that runs here, and `guest` for one that is served.

mod app;
mod fault_filter;
mod frontend;
#[cfg(not(target_os = "emscripten"))]
pub mod guest;
mod input;
mod menu_keys;
#[cfg(not(target_os = "emscripten"))]
mod overlays;
mod plain;
mod player_files;
mod player_keys;
mod seats;
mod shell;
mod tick_timer;
mod toast;
#[cfg(target_os = "emscripten")]
mod touch;

pub use app::App;
#[cfg(target_os = "emscripten")]
pub use app::web::play_in_page;
pub use fault_filter::FaultFilter;
pub use frontend::Frontend;
pub use plain::Plain;
pub use player_files::PlayerFiles;
pub use player_keys::PlayerKeys;
#[cfg(feature = "internals")]
pub use seats::Seats;
pub use tick_timer::TickTimer;
