//! Co-op as it is played: a host and a guest, each with its socket and its clock.

mod guest;
mod host;

pub use guest::GuestSession;
pub use host::{Host, HostStatus};
