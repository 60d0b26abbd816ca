//! Addresses as people type them.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, ToSocketAddrs};

use crate::platform::exit::Failure;

const DEFAULT_PORT: u16 = 7531;

/// An address or a host's name, with or without a port. IPv6 needs its brackets only before a port.
pub fn resolve(address: &str) -> Result<SocketAddr, Failure> {
    let text = address.trim();
    let found = match text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(host) => (host, DEFAULT_PORT).to_socket_addrs(),
        None if text.starts_with('[') || text.matches(':').count() == 1 => text.to_socket_addrs(),
        None => (text, DEFAULT_PORT).to_socket_addrs(),
    };
    let refuse = |why: String| Failure::Usage(format!("`{address}` is not an address: {why}"));
    // `localhost` has both kinds, and both ends must choose the same.
    let first = found.map_err(|why| refuse(why.to_string()))?.min_by_key(SocketAddr::is_ipv6);
    let mut first = first.ok_or_else(|| refuse("the name leads nowhere".into()))?;
    first.set_ip(first.ip().to_canonical());
    Ok(first)
}

/// Where to reach a server on this machine that listens on every address, such as `0.0.0.0`.
pub fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}
