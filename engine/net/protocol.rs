//! What the two ends say to each other, and over which of renet's channels.
//!
//! `Report::Hello`, the farewell and the channels are how two versions find out that they differ,
//! so they never change.

use std::time::Duration;

use renet::{ChannelConfig, ConnectionConfig, SendType};
use serde::{Deserialize, Serialize};

use crate::components::{COMPONENTS, STAGE_COMPONENTS, Tick};
use crate::input::{MOUSE_BUTTONS, PlayerInput, Pointer};
use crate::math::{StateHasher, Vec2};
use crate::scene::Scene;

/// Raise it whenever a message, an `Op` or a `Fix` changes, or what a replica does with one.
/// Revision 1 did not name itself.
const REVISION: u32 = 7;

/// From a guest, unreliable: each message is a `Report`.
pub const REPORTS: u8 = 0;
/// From the server, reliable: chunks of one compressed stream of `Message`s.
pub const STREAM: u8 = 0;
/// From the server, unreliable: why the guest is sent away, as text.
pub const FAREWELL: u8 = 1;

/// The most of the stream that renet holds for one guest.
pub const STREAM_MEMORY: usize = 512 << 10;
/// Less than one of renet's slices, so it never starts to put a long message together.
const SHORT_MEMORY: usize = 1190;
/// How many of its latest changes of input a guest repeats in each report.
pub const MAX_CHANGES: usize = 12;
/// An axis at full tilt.
const FULL_TILT: i16 = 1000;

pub fn link_config() -> ConnectionConfig {
    let short = |channel_id| ChannelConfig {
        channel_id,
        max_memory_usage_bytes: SHORT_MEMORY,
        send_type: SendType::Unreliable,
    };
    let stream = ChannelConfig {
        channel_id: STREAM,
        max_memory_usage_bytes: STREAM_MEMORY,
        send_type: SendType::ReliableUnordered { resend_time: Duration::from_millis(300) },
    };
    ConnectionConfig {
        // One burst fits a socket's usual buffer.
        available_bytes_per_tick: 48_000,
        server_channels_config: vec![short(FAREWELL), stream],
        client_channels_config: vec![short(REPORTS)],
    }
}

/// The release and the protocol's revision, with a mark that tells apart builds whose components
/// differ.
pub fn version() -> String {
    let mut hasher = StateHasher::named("co-op");
    for component in COMPONENTS.iter().chain(STAGE_COMPONENTS) {
        hasher.text(component.name());
        component.schema.fields.iter().for_each(|field| hasher.text(field.name));
        component.schema.replicated.iter().for_each(|name| hasher.text(name));
    }
    format!("{}+p{REVISION}.{:04x}", env!("CARGO_PKG_VERSION"), hasher.finish() as u16)
}

/// From the server, in order. It borrows, so decoding one allocates nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Message<'a> {
    Seat(u8),
    /// One of a scene's files is new or has changed.
    File {
        path: &'a str,
        bytes: &'a [u8],
    },
    Forget {
        path: &'a str,
    },
    /// The files now make this scene.
    Scene {
        path: &'a str,
    },
    /// The world is empty, and this is the last tick that it ran.
    Restart(Tick),
    /// The next tick, as `Op`s.
    Tick(&'a [u8]),
    /// A report with this stamp arrived in time for this tick.
    Timing {
        stamp: u32,
        tick: Tick,
    },
    /// The game is over. These `Op`s make its last tick exact.
    Last(&'a [u8]),
    /// Whether keys type letters from now on.
    Letters(bool),
    /// A script has opened the options screen.
    OpenOptions,
}

/// From a guest. Nothing in it names a seat or an entity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// With the guest's version.
    Hello(String),
    Play {
        /// Milliseconds on the guest's own clock.
        stamp: u32,
        /// The last tick on which its replica was not the server's, or 0.
        lost_on: Tick,
        /// What it presses from which tick on, oldest first.
        changes: Vec<(Tick, Press)>,
    },
}

/// A `PlayerInput` on the wire.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Press {
    /// Thousandths of full tilt.
    pub axes: [i16; 2],
    /// A bit for each of the scene's buttons.
    pub buttons: u64,
    /// A bit for each of the mouse's.
    pub clicks: u8,
    /// The right stick, like `axes`.
    pub aim: [i16; 2],
    pub pointer: Option<Pointer>,
    /// It is typed once, however long the rest is held.
    pub letter: Option<char>,
}

fn bits_of(input: &PlayerInput, buttons: &[&str]) -> u64 {
    (0..u64::BITS).zip(buttons).map(|(bit, button)| u64::from(input.holds(button)) << bit).sum()
}

fn holding(input: PlayerInput, buttons: &[&str], bits: u64) -> PlayerInput {
    let held = (0..u64::BITS).zip(buttons).filter(|(bit, _)| bits >> bit & 1 == 1);
    held.fold(input, |input, (_, button)| input.holding(button))
}

impl Press {
    /// Without the letters, which go one to a tick.
    pub fn of(input: &PlayerInput, scene: &Scene) -> Self {
        let tilts =
            |stick: Vec2| stick.to_array().map(|it| (it * f32::from(FULL_TILT)).round() as i16);
        Self {
            axes: tilts(input.axes()),
            buttons: bits_of(input, &scene.buttons()),
            clicks: bits_of(input, &MOUSE_BUTTONS) as u8,
            aim: tilts(input.aim()),
            pointer: input.pointer,
            letter: None,
        }
    }

    pub fn is_in_range(&self) -> bool {
        self.axes.iter().chain(&self.aim).all(|axis| (-FULL_TILT..=FULL_TILT).contains(axis))
            && self.pointer.is_none_or(Pointer::is_finite)
    }

    pub fn input(&self, scene: &Scene) -> PlayerInput {
        let [[x, y], [aim_x, aim_y]] =
            [self.axes, self.aim].map(|stick| stick.map(|it| f32::from(it) / f32::from(FULL_TILT)));
        let input = PlayerInput::default().moving(x, y).aiming(aim_x, aim_y);
        let input = input.with_pointer(self.pointer).typing(&String::from_iter(self.letter));
        holding(holding(input, &scene.buttons(), self.buttons), &MOUSE_BUTTONS, self.clicks.into())
    }
}

/// Appends a value's bytes.
pub fn encode(value: &impl Serialize, out: &mut Vec<u8>) {
    // Writing to memory cannot fail, and every sequence here knows its length.
    let _ = postcard::to_io(value, out);
}

pub fn to_bytes(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode(value, &mut bytes);
    bytes
}
