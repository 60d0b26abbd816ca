//! The UDP sockets that carry the messages of `net`.

mod address;
mod connection;
mod guest_socket;
mod join_code;
mod reading;

pub use address::{reachable, resolve};
pub use connection::{Connection, Disconnect, HostSocket};
pub use join_code::JoinCode;
