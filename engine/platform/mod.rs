//! All that touches the system: the disk, the clock, the terminal, sound, sockets and the window.

#[cfg(feature = "window")]
pub mod audio;
#[cfg(target_os = "emscripten")]
pub mod browser;
pub mod clock;
pub mod console;
pub mod data_file;
pub mod data_folder;
pub mod disk;
pub mod exit;
pub mod fault_folder;
pub mod game;
pub mod recording_file;
pub mod save_file;
pub mod signature;
#[cfg(not(target_os = "emscripten"))]
pub mod sockets;
pub mod sync;
pub mod terminal;
#[cfg(target_os = "emscripten")]
pub mod unwatched;
#[cfg(not(target_os = "emscripten"))]
pub mod watcher;
#[cfg(feature = "window")]
pub mod window;

#[cfg(target_os = "emscripten")]
pub use unwatched as watcher;
