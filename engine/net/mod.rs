//! Co-op, as data in and data out: no socket and no clock, so any link can join the two ends.
//!
//! Each guest holds a `Replica`: a world with no scripts, which the systems move. For each
//! guest the server holds the same replica, and its `DeltaEncoder` sends, tick by tick, only what that
//! one got wrong. So whatever flies by itself costs nothing after it is fired, and whatever a
//! script does to it is caught without the script's help.

mod client;
mod clock;
mod drawings;
mod encoder;
mod fields;
mod guest;
mod lifespan;
mod motion;
mod op;
mod playout;
mod protocol;
mod reader;
mod replica;
mod scene_files;
mod server;
mod stream;
mod view;

pub use client::{Client, Ending, Turn};
pub use server::Server;
#[cfg(feature = "internals")]
pub use {
    op::Fix, op::Op, protocol::Message, protocol::Press, protocol::REPORTS, protocol::Report,
    protocol::STREAM, protocol::link_config, protocol::to_bytes, protocol::version, reader::Reader,
    replica::MAX_SHARED_ENTITIES, scene_files::MAX_SCENE_BYTES, stream::Inbox, stream::Outbox,
};

/// Why what the other end sent was not accepted.
pub type Refusal = String;
