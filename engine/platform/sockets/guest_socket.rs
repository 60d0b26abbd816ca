//! A guest's packets, between its socket and netcode.
//!
//! A server with several addresses may answer from another than the one that was called, and
//! renet's own transport drops such answers. Here a packet's signature shows that it is the server's.

use std::io::ErrorKind;
use std::net::UdpSocket;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use renet::RenetClient;
use renet_netcode::{ClientAuthentication, NetcodeError, NetcodeTransportError};
use renetcode::{DisconnectReason, NetcodeClient};

use super::reading::read_all;

/// Room for any UDP packet, since Windows fails to read one that does not fit.
const BUFFER_BYTES: usize = 1 << 16;
const STALL_STEP: Duration = Duration::from_millis(250);
/// A guest that has stalled for longer has hung, and loses its seat.
const LONGEST_STALL: Duration = Duration::from_secs(60);

/// Dropping it tells the server, which frees the seat at once.
pub struct GuestSocket {
    socket: UdpSocket,
    netcode: NetcodeClient,
    buffer: Vec<u8>,
    /// About how long it is since `update` was called.
    stalled: Duration,
}

type SocketResult<T = ()> = Result<T, NetcodeTransportError>;

impl GuestSocket {
    pub fn new(socket: UdpSocket, token: ClientAuthentication) -> SocketResult<Self> {
        socket.set_nonblocking(true)?;
        let netcode = NetcodeClient::new(Duration::ZERO, token)?;
        Ok(Self { socket, netcode, buffer: vec![0; BUFFER_BYTES], stalled: Duration::ZERO })
    }

    pub fn disconnect_reason(&self) -> Option<DisconnectReason> {
        self.netcode.disconnect_reason()
    }

    /// Reads all that has come, lets `elapsed` pass, and keeps the connection alive.
    pub fn update(&mut self, elapsed: Duration, link: &mut RenetClient) -> SocketResult {
        if let Some(reason) = self.disconnect_reason() {
            link.disconnect_due_to_transport();
            return Err(NetcodeError::Disconnected(reason).into());
        }
        if let Some(reason) = link.disconnect_reason() {
            return Err(reason.into());
        }
        if self.netcode.is_connected() {
            link.set_connected();
        }
        self.stalled = Duration::ZERO;
        self.exchange(elapsed, |payload| link.process_packet(payload))
    }

    /// Keeps the connection alive while its owner's thread is stalled, as it is while a window opens.
    /// What comes meanwhile is dropped, and the server sends it again.
    pub fn keep_alive(shared: &Arc<Mutex<Self>>) {
        let weak = Arc::downgrade(shared);
        let look = move || {
            std::thread::sleep(STALL_STEP);
            let shared = weak.upgrade()?;
            let mut socket = shared.lock().ok()?;
            socket.stalled += STALL_STEP;
            if (2 * STALL_STEP..LONGEST_STALL).contains(&socket.stalled) {
                // The owner meets the same failure in its next turn.
                read_all(|| Some(socket.exchange(STALL_STEP, |_| {})));
            }
            Some(())
        };
        std::thread::spawn(move || while look().is_some() {});
    }

    fn exchange(&mut self, elapsed: Duration, take: impl FnMut(&[u8])) -> SocketResult {
        self.receive(take)?;
        if let Some((packet, server)) = self.netcode.update(elapsed) {
            self.socket.send_to(packet, server)?;
        }
        Ok(())
    }

    fn receive(&mut self, mut take: impl FnMut(&[u8])) -> SocketResult {
        loop {
            let length = match self.socket.recv(&mut self.buffer) {
                Ok(length) => length,
                Err(why) => match why.kind() {
                    ErrorKind::WouldBlock | ErrorKind::Interrupted => return Ok(()),
                    // Windows says so when nothing listens there: the server may still be starting.
                    ErrorKind::ConnectionReset => continue,
                    _ => return Err(why.into()),
                },
            };
            if let Some(payload) = self.netcode.process_packet(&mut self.buffer[..length]) {
                take(payload);
            }
        }
    }

    pub fn send(&mut self, link: &mut RenetClient) -> SocketResult {
        for payload in link.get_packets_to_send() {
            let (server, packet) = self.netcode.generate_payload_packet(&payload)?;
            self.socket.send_to(packet, server)?;
        }
        Ok(())
    }
}

impl Drop for GuestSocket {
    fn drop(&mut self) {
        if !self.netcode.is_disconnected()
            && let Ok((server, packet)) = self.netcode.disconnect()
        {
            // If it is lost, the server frees the seat after its timeout.
            let _ = self.socket.send_to(packet, server);
        }
    }
}
