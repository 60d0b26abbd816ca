//! Co-op, as data in and data out: no socket and no clock, so any link can join the two ends.
//!
//! Each guest holds a `Replica`: a world with no scripts, which the native systems move. For each
//! guest the server holds the same replica, and its `Scribe` sends, tick by tick, only what that
//! one got wrong. So whatever flies by itself costs nothing after it is fired, and whatever a
//! script does to it is caught without the script's help.

mod bundle;
mod census;
mod client;
mod guest;
mod inner;
mod natives;
mod op;
mod packed;
mod playout;
mod protocol;
mod reader;
mod replica;
mod scribe;
mod server;
mod stream;
mod timeline;
mod view;

pub use bundle::MAX_BUNDLE_BYTES;
pub use client::{Client, Ending, Turn};
pub use op::{Fix, Op};
pub use protocol::{Message, Press, REPORTS, Report, STREAM, link_config, to_bytes, version};
pub use reader::Reader;
pub use replica::MAX_SHARED_ENTITIES;
pub use server::Server;
pub use stream::{Inbox, Outbox};

/// Why what the other end sent was not accepted.
pub type Refusal = String;
