//! The UDP sockets that carry the messages of `net`.

mod address;
mod code;
mod guest_socket;
mod reading;
mod transport;

pub use address::{reachable, resolve};
pub use code::Code;
pub use transport::{Dial, Listener, Parting};
