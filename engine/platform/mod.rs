//! All that touches the system: the disk, the clock, the terminal, sound, sockets and the window.

#[cfg(feature = "window")]
pub mod audio;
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
pub mod sockets;
pub mod sync;
pub mod terminal;
pub mod watcher;
#[cfg(feature = "window")]
pub mod window;
