//! `volley serve` and `volley join`: the sockets, the clock and the window around `net`.

mod address;
mod code;
mod guest_socket;
pub mod join;
mod reading;
pub mod serve;
mod transport;
mod window;

pub use address::{reachable, resolve};
pub use code::Code;
pub use transport::{Dial, Listener, Parting};
