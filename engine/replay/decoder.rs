//! A recording's bytes, which may be anything, read back.

use std::sync::Arc;

use super::blocks::{Block, Chain};
use super::records::{self, MAX_RECORD_BYTES, Record};
use super::{Check, EngineVersion, FORMAT_VERSION, MAGIC, MAX_WEIGHT, Recording};
use crate::assets::{MAX_FILE_BYTES, Save};
use crate::components::Tick;
use crate::input::{Controls, Setup, Stop, TickInput};
use crate::schema::Value;
use crate::sim::Start;
use crate::state::SaveData;

/// A replay looks through them all whenever another script runs.
const MAX_STOPS_PER_TICK: usize = 10_000;

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("this is not a Volley recording")]
    Foreign,
    #[error(
        "the recording is in format version {0}, and this Volley reads up to version \
         {FORMAT_VERSION}; open it with a newer Volley"
    )]
    Newer(u16),
    #[error("the recording is damaged after tick {0}")]
    Damaged(Tick),
    #[error("the recording is cut short before the game's files end, so nothing of it can play")]
    Unbegun,
    #[error("the recording is over the limit of {} MB once unpacked", MAX_WEIGHT >> 20)]
    TooLong,
}

/// A file that ends early gives what it has, and is not `is_finished`.
pub fn decode(file: &[u8]) -> Result<Recording, Unreadable> {
    let file = file.strip_prefix(MAGIC).ok_or(Unreadable::Foreign)?;
    let (version, mut file) = file.split_first_chunk().ok_or(Unreadable::Unbegun)?;
    let version = u16::from_le_bytes(*version);
    match version {
        0 => return Err(Unreadable::Damaged(0)),
        1..=FORMAT_VERSION => {}
        newer => return Err(Unreadable::Newer(newer)),
    }
    let mut decoder = Decoder { version, ..Decoder::default() };
    let (mut chain, mut unread) = (Chain::default(), Vec::new());
    loop {
        match chain.read(&mut file) {
            Block::Whole(content) => unread.extend(content),
            Block::Absent => break,
            Block::Damaged => return Err(decoder.damaged()),
        }
        let used = decoder.take_records(&unread)?;
        unread.drain(..used);
    }
    decoder.recording.add_stops(decoder.recording.ticks(), Vec::new());
    let unrecorded =
        if version == 1 { Some(Tick::MAX) } else { decoder.recording.stops_unrecorded };
    decoder.recording.stops_unrecorded = unrecorded.min(Some(decoder.recording.ticks()));
    decoder.recording.start.has_system_maths = unrecorded.is_some();
    let recording = &decoder.recording;
    match recording.is_finished {
        true if !file.is_empty() || !unread.is_empty() => Err(decoder.damaged()),
        false if recording.ticks() == 0 && recording.check(0).is_none() => Err(Unreadable::Unbegun),
        _ => Ok(decoder.recording),
    }
}

#[derive(Default)]
struct Decoder {
    recording: Recording,
    version: u16,
    has_start: bool,
    /// For the next tick.
    controls: Option<Controls>,
    setup: Option<Arc<Setup>>,
    saves: Vec<Save>,
    weight: usize,
}

impl Decoder {
    fn damaged(&self) -> Unreadable {
        Unreadable::Damaged(self.recording.ticks())
    }

    /// Returns how many bytes it used. The rest are a record that goes on in the next block.
    fn take_records(&mut self, bytes: &[u8]) -> Result<usize, Unreadable> {
        let mut used = 0;
        loop {
            let window = &bytes[used..bytes.len().min(used + MAX_RECORD_BYTES)];
            let (record, length) = match postcard::take_from_bytes::<Record>(window) {
                Ok((record, rest)) => (record, window.len() - rest.len()),
                Err(postcard::Error::DeserializeUnexpectedEnd)
                    if window.len() < MAX_RECORD_BYTES =>
                {
                    return Ok(used);
                }
                Err(_) => return Err(self.damaged()),
            };
            if record.attached() as u64 > MAX_FILE_BYTES {
                return Err(self.damaged());
            }
            let Some(attached) = bytes[used + length..].get(..record.attached()) else {
                return Ok(used);
            };
            used += length + attached.len();
            self.weight += record.weight(length);
            if self.weight > MAX_WEIGHT {
                return Err(Unreadable::TooLong);
            }
            self.take(record, attached).ok_or(self.damaged())?;
        }
    }

    /// `None` for a record that makes no sense here.
    fn take(&mut self, record: Record, attached: &[u8]) -> Option<()> {
        let is_first = !std::mem::replace(&mut self.has_start, true);
        let recording = &mut self.recording;
        if recording.is_finished
            || record.version() > self.version
            || is_first != matches!(record, Record::Start { .. })
        {
            return None;
        }
        match record {
            Record::Start { version, platform, scene, seed, phase } => {
                recording.made_by = EngineVersion { version, platform };
                recording.start = Start { scene, seed, phase, ..Start::default() };
            }
            Record::Read(file) => {
                recording.files.0.entry(file.path).or_insert(file.content.open(attached));
            }
            Record::Save(file) => {
                self.saves.push(Save { path: file.path, content: file.content.open(attached) });
            }
            Record::Edit(edit) => recording.add_edit(recording.ticks() + 1, edit.open()?),
            Record::Controls(controls) => {
                self.controls = Some(controls.open()?.with_setup(self.setup.clone()));
            }
            Record::Pointing { seat, aim: [x, y], pointer, typed } => {
                let player = self.controls.as_mut()?.of_seat_mut(seat)?;
                *player = std::mem::take(player).aiming(x, y).typing(&typed);
                if let Some(pointer) = pointer {
                    player.pointer = Some(pointer.open()?);
                }
            }
            Record::FirstSetup(_) if recording.ticks() > 0 => return None,
            Record::FirstSetup(tokens) => {
                recording.start.setup = Setup::checked(records::whole(tokens)?)?.into();
            }
            Record::Setup(tokens) => {
                self.setup = match records::whole(tokens)? {
                    Value::None => None,
                    setup => Some(Setup::checked(setup)?.into()),
                };
            }
            Record::Tick => self.tick(),
            Record::TickWithDigest(digest) => {
                self.tick();
                self.check(Check::Digest(u16::from_le_bytes(digest)));
            }
            Record::Hash(hash) => self.check(Check::Hash(u64::from_le_bytes(hash))),
            Record::End => recording.is_finished = true,
            Record::Params(_) if recording.ticks() > 0 => return None,
            Record::Params(tokens) => recording.start.params = records::whole(tokens)?,
            Record::SaveData(_)
                if recording.ticks() > 0 || !recording.start.save_data.is_empty() =>
            {
                return None;
            }
            Record::SaveData(_) => {
                recording.start.save_data = SaveData::from_json(attached).ok()?
            }
            Record::StopsUnrecorded(last) => recording.stops_unrecorded = Some(last),
            Record::Stop { tick, script, steps, cause } => {
                let earlier = recording.all_stops().last().map_or(0, |stop| stop.tick);
                let is_in_order = tick >= earlier && tick.checked_sub(recording.ticks())? <= 1;
                if !is_in_order || recording.stops_of(tick).len() >= MAX_STOPS_PER_TICK {
                    return None;
                }
                recording.add_stops(tick, vec![Stop { tick, script, steps, cause: cause.open() }]);
            }
        }
        Some(())
    }

    fn tick(&mut self) {
        let saves = std::mem::take(&mut self.saves);
        match self.controls.take() {
            Some(controls) => self.recording.push(TickInput { controls, saves, edits: Vec::new() }),
            None => self.recording.hold(saves),
        }
    }

    fn check(&mut self, check: Check) {
        self.recording.add_check(self.recording.ticks(), check);
    }
}
