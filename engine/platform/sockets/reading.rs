//! Reading a socket through libraries that a bad packet can make panic.

use crate::diagnostics::panics::catch_quietly;

/// How many packets that the libraries choke on are skipped in one turn.
const MAX_SKIPS: usize = 256;

/// Reads a socket dry. netcode panics on a header with an impossible length, before it has checked
/// who sent it or changed anything, and renet on some slices. Such a packet is dropped in silence.
/// `read` gives `None` to be called again.
pub fn read_all<T>(mut read: impl FnMut() -> Option<T>) -> Option<T> {
    (0..MAX_SKIPS).find_map(|_| catch_quietly(&mut read)?)
}
