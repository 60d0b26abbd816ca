//! The server's messages as one compressed stream, cut into numbered chunks for renet.
//!
//! renet sends a chunk again until it is acknowledged, but only after a wait that a player would
//! see. So on a link that loses packets, short chunks are also repeated in the next packets.

use std::collections::{BTreeMap, VecDeque};
use std::io::Write;

use flate2::write::DeflateEncoder;
use flate2::{Compression, Decompress, FlushDecompress};
use renet::{ClientId, RenetServer};

use super::Refusal;
use super::protocol::{Message, STREAM, STREAM_MEMORY, encode, to_bytes};

/// With its number, a chunk is shorter than one of renet's slices.
const CHUNK_BYTES: usize = 1100;
/// The most that is on its way and not yet acknowledged.
const WINDOW: usize = 128 << 10;
/// How much is compressed at a time, and how many times in one turn.
const BITE: usize = 32 << 10;
const MAX_BITES: usize = 16;
/// The most that repeats add to one packet.
const REPEAT_BYTES: usize = 420;
/// How many times a chunk is repeated on the worst link.
const MAX_REPEATS: usize = 2;
/// The longest message: a file, or all of a world.
const MAX_MESSAGE_BYTES: usize = 65 << 20;
/// How far ahead of the next chunk another may be.
const MAX_CHUNKS_AHEAD: u64 = 16_384;
/// How much a guest expands in one turn, however little was sent.
const EXPAND_BYTES: usize = 1 << 20;

pub struct Outbox {
    plain: VecDeque<u8>,
    deflater: DeflateEncoder<Vec<u8>>,
    next_chunk: u64,
    /// The only chunk of each of the last turns, newest first.
    recent: VecDeque<Vec<u8>>,
}

impl Default for Outbox {
    fn default() -> Self {
        Self {
            plain: VecDeque::new(),
            deflater: DeflateEncoder::new(Vec::new(), Compression::default()),
            next_chunk: 0,
            recent: VecDeque::new(),
        }
    }
}

impl Outbox {
    pub fn push(&mut self, message: &Message) {
        self.plain.extend(to_bytes(message));
    }

    /// How many bytes wait for room on the link.
    pub fn backlog(&self) -> usize {
        self.plain.len()
    }

    pub fn send(&mut self, links: &mut RenetServer, guest: ClientId) {
        let mut fresh = Vec::new();
        for _ in 0..MAX_BITES {
            let on_its_way = STREAM_MEMORY - links.channel_available_memory(guest, STREAM);
            if self.plain.is_empty() || on_its_way > WINDOW {
                break;
            }
            for chunk in self.compress_some() {
                links.send_message(guest, STREAM, chunk.clone());
                fresh.push(chunk);
            }
        }
        let loss = links.packet_loss(guest);
        let repeats = if loss > 0.04 { MAX_REPEATS } else { usize::from(loss > 0.0) };
        let mut bytes = 0;
        for chunk in self.recent.iter().take(repeats) {
            bytes += chunk.len();
            if bytes <= REPEAT_BYTES && links.can_send_message(guest, STREAM, STREAM_MEMORY / 2) {
                links.send_message(guest, STREAM, chunk.clone());
            }
        }
        match <[_; 1]>::try_from(fresh) {
            Ok([only]) => self.recent.push_front(only),
            Err(_) => self.recent.clear(),
        }
        self.recent.truncate(MAX_REPEATS);
    }

    fn compress_some(&mut self) -> Vec<Vec<u8>> {
        let bite: Vec<u8> = self.plain.drain(..self.plain.len().min(BITE)).collect();
        if self.plain.is_empty() {
            self.plain.shrink_to(BITE);
        }
        // It writes to memory.
        let _ = self.deflater.write_all(&bite).and_then(|()| self.deflater.flush());
        let compressed = std::mem::take(self.deflater.get_mut());
        let chunk = |part: &[u8]| {
            let mut chunk = Vec::with_capacity(part.len() + 4);
            encode(&self.next_chunk, &mut chunk);
            self.next_chunk += 1;
            chunk.extend(part);
            chunk
        };
        compressed.chunks(CHUNK_BYTES).map(chunk).collect()
    }
}

pub struct Inbox {
    chunks: BTreeMap<u64, Vec<u8>>,
    next_chunk: u64,
    inflater: Decompress,
    plain: Vec<u8>,
    /// How much of `plain` has been read.
    read: usize,
}

impl Default for Inbox {
    fn default() -> Self {
        let inflater = Decompress::new(false);
        Self { chunks: BTreeMap::new(), next_chunk: 0, inflater, plain: Vec::new(), read: 0 }
    }
}

impl Inbox {
    /// Takes a chunk, in any order and any number of times.
    pub fn take(&mut self, chunk: &[u8]) -> Result<(), Refusal> {
        let (number, part) =
            postcard::take_from_bytes::<u64>(chunk).map_err(|_| "a broken chunk")?;
        match number.checked_sub(self.next_chunk) {
            _ if part.len() > CHUNK_BYTES => return Err("a chunk that is too long".into()),
            Some(MAX_CHUNKS_AHEAD..) => return Err("more than can be kept up with".into()),
            Some(_) => drop(self.chunks.entry(number).or_insert_with(|| part.to_vec())),
            None => {}
        }
        Ok(())
    }

    /// Expands the chunks that are next in order, a bounded amount at a time.
    pub fn expand(&mut self) -> Result<(), Refusal> {
        self.plain.drain(..std::mem::take(&mut self.read));
        if self.plain.is_empty() {
            self.plain.shrink_to(BITE);
        }
        let enough = self.plain.len() + EXPAND_BYTES;
        while self.plain.len() < enough
            && let Some(chunk) = self.chunks.remove(&self.next_chunk)
        {
            self.next_chunk += 1;
            self.inflate(&chunk)?;
        }
        if self.plain.len() > MAX_MESSAGE_BYTES + 3 * EXPAND_BYTES {
            return Err("more than can be kept up with".into());
        }
        Ok(())
    }

    fn inflate(&mut self, mut chunk: &[u8]) -> Result<(), Refusal> {
        let mut room = [0; 4096];
        loop {
            let (taken, made) = (self.inflater.total_in(), self.inflater.total_out());
            let done = self.inflater.decompress(chunk, &mut room, FlushDecompress::None);
            done.map_err(|_| "a broken stream")?;
            let taken = (self.inflater.total_in() - taken) as usize;
            let made = (self.inflater.total_out() - made) as usize;
            self.plain.extend(&room[..made]);
            chunk = &chunk[taken..];
            if taken + made == 0 {
                return if chunk.is_empty() { Ok(()) } else { Err("a broken stream".into()) };
            }
        }
    }

    /// The next message, if all of it has been expanded.
    pub fn next_message(&mut self) -> Result<Option<Message<'_>>, Refusal> {
        match postcard::take_from_bytes(&self.plain[self.read..]) {
            Ok((message, rest)) => {
                self.read = self.plain.len() - rest.len();
                Ok(Some(message))
            }
            Err(postcard::Error::DeserializeUnexpectedEnd) => Ok(None),
            Err(why) => Err(why.to_string()),
        }
    }
}
