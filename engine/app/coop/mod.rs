//! `volley serve` and `volley join`: the sockets, the clock and the window around `net`.

mod code;
pub mod join;
pub mod serve;
mod transport;
mod window;

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

pub use code::Code;
pub use transport::{Dial, Listener, Parting};

use super::exit::Failure;

const DEFAULT_PORT: u16 = 7531;

/// An address or a host's name, with or without a port.
fn resolve(address: &str) -> Result<SocketAddr, Failure> {
    let found = match address.parse::<IpAddr>() {
        Ok(ip) => return Ok((ip, DEFAULT_PORT).into()),
        Err(_) if address.contains(':') => address.to_socket_addrs(),
        Err(_) => (address, DEFAULT_PORT).to_socket_addrs(),
    };
    let refuse = |why: String| Failure::Usage(format!("`{address}` is not an address: {why}"));
    // `localhost` has both kinds, and both ends must choose the same.
    let first = found.map_err(|why| refuse(why.to_string()))?.min_by_key(SocketAddr::is_ipv6);
    first.ok_or_else(|| refuse("the name leads nowhere".into()))
}
