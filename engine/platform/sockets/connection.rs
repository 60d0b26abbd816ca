//! UDP sockets under renet's netcode, which encrypts and signs every packet.
//!
//! netcode expects a web service to hand out tokens. Here a guest makes their own, with the key
//! that the code gives. Both clocks start at zero, so the machines need not agree on the time.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use renet_netcode::{
    ClientAuthentication, ConnectToken, NetcodeDisconnectReason, NetcodeServerTransport,
    NetcodeTransportError, ServerAuthentication, ServerConfig, generate_random_bytes,
};

use super::JoinCode;
use super::guest_socket::GuestSocket;
use super::reading::read_all;
use crate::components::{MAX_SEATS, Tick};
use crate::input::PlayerInput;
use crate::net::{Client, Ending, Server, Turn};
use crate::platform::exit::Failure;
use crate::platform::sync::lock;
use crate::world::World;

/// The same in every version, so that two versions can tell each other that they differ.
const PROTOCOL: u64 = u64::from_le_bytes(*b"VolleyCo");
/// What a token names as its server. Behind a router, a server cannot know its own address.
const ANY_SERVER: SocketAddr = SocketAddr::new(IpAddr::V4(Ipv4Addr::UNSPECIFIED), 1);
const TOKEN_SECONDS: u64 = u32::MAX as u64;
/// Either end gives the other up after so long a silence.
const TIMEOUT_SECONDS: i32 = 5;
/// After a freeze of our own, what is waiting in the socket is read before any silence is judged.
const LONGEST_STEP: Duration = Duration::from_secs(1);

/// The server's socket.
pub struct HostSocket {
    pub address: SocketAddr,
    transport: NetcodeServerTransport,
}

impl HostSocket {
    pub fn bind(address: SocketAddr, code: &JoinCode) -> Result<Self, Failure> {
        let config = ServerConfig {
            current_time: Duration::ZERO,
            // The rest is room for those who are being told why they cannot stay.
            max_clients: 4 * MAX_SEATS,
            protocol_id: PROTOCOL,
            public_addresses: vec![ANY_SERVER],
            authentication: ServerAuthentication::Secure { private_key: code.key() },
        };
        let open = || -> std::io::Result<Self> {
            let socket = UdpSocket::bind(address)?;
            let address = socket.local_addr()?;
            Ok(Self { address, transport: NetcodeServerTransport::new(config, socket)? })
        };
        open().map_err(|why| Failure::Message(format!("cannot listen on {address}: {why}")))
    }

    pub fn receive(&mut self, elapsed: Duration, server: &mut Server, world: &World) {
        // Its time passes before it reads, so only the first try is given any.
        let mut step = elapsed.min(LONGEST_STEP);
        read_all(|| self.transport.update(std::mem::take(&mut step), &mut server.links).ok());
        server.receive(elapsed, world);
    }

    pub fn send(&mut self, server: &mut Server) {
        if server.flush() {
            self.transport.send_packets(&mut server.links);
        }
    }

    pub fn disconnect_all(&mut self, server: &mut Server) {
        self.transport.disconnect_all(&mut server.links);
    }
}

/// Why a guest is no longer in the game.
#[derive(Clone, Debug, PartialEq)]
pub enum Disconnect {
    /// The host ended it, and we saw its last tick.
    Over,
    /// All that is known of why.
    Failed(String),
}

impl fmt::Display for Disconnect {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Over => "the host ended the game",
            Self::Failed(why) => why,
        })
    }
}

/// A guest's socket. Dropping it tells the server, which frees the seat at once.
pub struct Connection {
    pub client: Client,
    /// The socket's own address.
    #[cfg_attr(not(feature = "internals"), expect(dead_code, reason = "only tests read it"))]
    pub local: SocketAddr,
    server: SocketAddr,
    socket: Arc<Mutex<GuestSocket>>,
}

impl Connection {
    pub fn new(server: SocketAddr, code: &JoinCode) -> Result<Self, Failure> {
        let own: IpAddr = match server.ip() {
            IpAddr::V4(ip) if ip.is_loopback() => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(ip) if ip.is_loopback() => ip.into(),
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let open = || -> Result<Self, NetcodeTransportError> {
            let (now, id) = (Duration::ZERO, u64::from_le_bytes(generate_random_bytes()));
            let mut connect_token = ConnectToken::generate(
                now,
                PROTOCOL,
                TOKEN_SECONDS,
                id,
                TIMEOUT_SECONDS,
                vec![ANY_SERVER],
                None,
                &code.key(),
            )?;
            // This is the token's open part, which only says where to send it.
            connect_token.server_addresses[0] = Some(server);
            let socket = UdpSocket::bind((own, 0))?;
            let (local, token) =
                (socket.local_addr()?, ClientAuthentication::Secure { connect_token });
            let socket = Arc::new(Mutex::new(GuestSocket::new(socket, token)?));
            Ok(Self { client: Client::default(), local, server, socket })
        };
        open().map_err(|why| Failure::Message(format!("cannot call {server}: {why}")))
    }

    /// From now on the seat is kept though `update` is not called for a while.
    pub fn keep_alive(&self) {
        GuestSocket::keep_alive(&self.socket);
    }

    /// One turn of `Client::update`, with the packets before and after it.
    pub fn update(
        &mut self,
        elapsed: Duration,
        pilot: impl FnMut(&World, Tick) -> PlayerInput,
    ) -> Result<Turn, Disconnect> {
        // Its time passes only after the socket is dry, so each try is given all of it.
        let step = elapsed.min(LONGEST_STEP);
        let read = {
            let mut socket = lock(&self.socket);
            read_all(|| Some(socket.update(step, &mut self.client.link)))
        };
        let turn = self.client.update(elapsed, pilot).map_err(|ending| match ending {
            Ending::Over => Disconnect::Over,
            Ending::SentAway(why) => Disconnect::Failed(format!("{} says: {why}", self.server)),
            Ending::Nonsense(what) => Disconnect::Failed(format!("{} sent {what}", self.server)),
        })?;
        read.transpose().map_err(|why| Disconnect::Failed(self.explain(&why)))?;
        if turn.sends {
            // Sending fails until the link is up, and a link that is down shows in the next turn.
            let _ = lock(&self.socket).send(&mut self.client.link);
        }
        Ok(turn)
    }

    fn explain(&self, error: &NetcodeTransportError) -> String {
        use NetcodeDisconnectReason as Reason;
        let server = self.server;
        match lock(&self.socket).disconnect_reason() {
            Some(Reason::ConnectionRequestTimedOut) => format!(
                "no answer from {server} in {TIMEOUT_SECONDS} seconds. A server does not answer a \
                 wrong code, so either the code is wrong, or no game is served there, or something \
                 on the way blocks UDP"
            ),
            Some(Reason::ConnectionResponseTimedOut) => {
                format!("{server} took the code, and then fell silent")
            }
            Some(Reason::ConnectionTimedOut) => format!(
                "nothing has come from {server} for {TIMEOUT_SECONDS} seconds: the server has \
                 stopped, or the network between is down"
            ),
            Some(Reason::ConnectionDenied) => format!("{server} took the code, but is full"),
            Some(Reason::DisconnectedByServer) => format!("{server} closed the connection"),
            _ => format!("the connection to {server} failed: {error}"),
        }
    }
}
