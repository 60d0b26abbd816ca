//! A game as a recording's bytes, handed out as it goes on.

use super::blocks::Chain;
use super::records::{self, MAX_RECORD_BYTES, Record};
use super::{Check, FORMAT_VERSION, MAGIC, MAX_WEIGHT, Recording};
use crate::assets::{Content, Save};
use crate::components::MAX_SEATS;
use crate::input::{Controls, Stop, TickInput};
use crate::schema::{FieldValue, Value};

#[derive(Debug, thiserror::Error)]
pub enum TooLong {
    #[error("a recording holds at most {} MB", MAX_WEIGHT >> 20)]
    Recording,
    #[error("an edit in a recording takes at most {} KB, and so do its first scene's params", MAX_RECORD_BYTES >> 10)]
    Record,
}

pub struct Encoder {
    /// Bytes of the file that have not been taken.
    sealed: Vec<u8>,
    /// Records that are in no block yet.
    open: Vec<u8>,
    chain: Chain,
    controls: Controls,
    weight: usize,
}

impl Encoder {
    /// Begins with all that a recording holds so far, which may be no ticks.
    pub fn new(so_far: &Recording) -> Result<Self, TooLong> {
        let mut encoder = Self {
            sealed: [MAGIC, &FORMAT_VERSION.to_le_bytes()].concat(),
            open: Vec::new(),
            chain: Chain::default(),
            controls: Controls::default(),
            weight: 0,
        };
        encoder.put(&Record::Start {
            version: so_far.made_by.version.clone(),
            platform: so_far.made_by.platform.clone(),
            scene: so_far.start.scene.clone(),
            seed: so_far.start.seed,
            phase: so_far.start.phase.clone(),
        })?;
        if so_far.start.params != Value::None {
            encoder.put(&Record::Params(records::flat(&so_far.start.params)))?;
        }
        if so_far.start.setup != Default::default() {
            encoder.put(&Record::FirstSetup(records::flat(&so_far.start.setup.to_value())))?;
        }
        if !so_far.start.save_data.is_empty() {
            let json = so_far.start.save_data.to_json();
            encoder.put(&Record::SaveData(json.len() as u32))?;
            encoder.open.extend(json.as_bytes());
        }
        for (path, content) in &so_far.files.0 {
            encoder.put_file(Record::Read, path, content)?;
        }
        if let Some(last) = so_far.stops_unrecorded {
            encoder.put(&Record::StopsUnrecorded(last))?;
        }
        encoder.stops(so_far.stops_of(0))?;
        if let Some(Check::Hash(hash)) = so_far.check(0) {
            encoder.hash(hash)?;
        }
        for tick in 1..=so_far.ticks() {
            encoder.stops(so_far.stops_of(tick))?;
            encoder.tick(&so_far.input(tick), &[], so_far.check(tick))?;
        }
        Ok(encoder)
    }

    /// Adds stops. Those of a tick go before it, so that no file has it without them.
    pub fn stops(&mut self, stops: &[Stop]) -> Result<(), TooLong> {
        let record = |&Stop { tick, script, steps, cause }| Record::Stop {
            tick,
            script,
            steps,
            cause: records::Cause::of(cause),
        };
        stops.iter().try_for_each(|stop| self.put(&record(stop)))
    }

    /// Adds a tick, with the files that were first read during it.
    pub fn tick(
        &mut self,
        input: &TickInput,
        reads: &[Save],
        check: Option<Check>,
    ) -> Result<(), TooLong> {
        for read in reads {
            self.put_file(Record::Read, &read.path, &read.content)?;
        }
        for save in &input.saves {
            self.put_file(Record::Save, &save.path, &save.content)?;
        }
        for edit in &input.edits {
            self.put(&Record::Edit(records::Edit::of(edit)))?;
        }
        if input.controls != self.controls {
            self.put_controls(&input.controls)?;
        }
        match check {
            None => self.put(&Record::Tick),
            Some(Check::Digest(digest)) => self.put(&Record::TickWithDigest(digest.to_le_bytes())),
            Some(Check::Hash(hash)) => self.put(&Record::Tick).and_then(|()| self.hash(hash)),
        }
    }

    /// Gives the last tick its whole hash.
    pub fn hash(&mut self, hash: u64) -> Result<(), TooLong> {
        self.put(&Record::Hash(hash.to_le_bytes()))
    }

    /// The file's next bytes. With those taken before, they play up to the last tick.
    pub fn take(&mut self) -> Vec<u8> {
        self.chain.write(&std::mem::take(&mut self.open), &mut self.sealed);
        std::mem::take(&mut self.sealed)
    }

    /// The file's last bytes.
    pub fn finish(mut self) -> Result<Vec<u8>, TooLong> {
        self.put(&Record::End)?;
        Ok(self.take())
    }

    fn put_controls(&mut self, controls: &Controls) -> Result<(), TooLong> {
        if controls.setup() != self.controls.setup() {
            let setup = controls.setup().map_or(Value::None, |setup| setup.to_value());
            self.put(&Record::Setup(records::flat(&setup)))?;
        }
        self.controls = controls.clone();
        self.put(&Record::Controls(records::Controls::of(controls)))?;
        let taken = (1..=MAX_SEATS as u8).filter(|seat| controls.is_taken(*seat));
        let mut more = taken.filter_map(|seat| Record::pointing(seat, controls.of_seat(seat)?));
        more.try_for_each(|record| self.put(&record))
    }

    fn put(&mut self, record: &Record) -> Result<(), TooLong> {
        let bytes = postcard::to_stdvec(record).ok().filter(|it| it.len() <= MAX_RECORD_BYTES);
        let bytes = bytes.ok_or(TooLong::Record)?;
        self.weight += record.weight(bytes.len());
        if self.weight > MAX_WEIGHT {
            return Err(TooLong::Recording);
        }
        self.open.extend(bytes);
        Ok(())
    }

    fn put_file(
        &mut self,
        kind: fn(records::File) -> Record,
        path: &str,
        content: &Content,
    ) -> Result<(), TooLong> {
        self.put(&kind(records::File {
            path: path.to_owned(),
            content: records::Content::of(content),
        }))?;
        self.open.extend(content.as_deref().unwrap_or_default());
        Ok(())
    }
}
