//! A recording in memory.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::{MemorySource, Save};
use crate::components::Tick;
use crate::input::{Controls, Edit, Stop, Stops, TickInput};
use crate::sim::Start;
use crate::world::World;

/// A world is hashed on every tick up to this many entities, and that much less often beyond.
const ENTITIES_PER_CHECK: usize = 4096;
/// Among how many of the last changes of the controls an equal one is looked for, to share it.
const RECENT_CONTROLS: usize = 32;

/// The engine that made a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct EngineVersion {
    pub version: String,
    pub platform: String,
}

impl Default for EngineVersion {
    /// This one.
    fn default() -> Self {
        Self {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            platform: format!("{}-{}", std::env::consts::ARCH, std::env::consts::OS),
        }
    }
}

/// What a tick left the world as.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Check {
    Hash(u64),
    /// The hash's low bits: enough to place a difference that the next whole hash would prove.
    Digest(u16),
}

impl Check {
    /// The check that is due for a world after its tick, if one is.
    pub fn due(world: &World) -> Option<Self> {
        let (tick, rate) = (world.clock().tick, world.clock().rate);
        let period = 1 + (world.population() / ENTITIES_PER_CHECK) as Tick;
        if tick.is_multiple_of(rate) {
            return Some(Self::Hash(world.hash()));
        }
        tick.is_multiple_of(period).then(|| Self::Digest(world.hash() as u16))
    }

    pub fn accepts(self, hash: u64) -> bool {
        self == Self::Hash(hash) || self == Self::Digest(hash as u16)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Recording {
    pub made_by: EngineVersion,
    pub start: Start,
    /// Each file as it was first read.
    pub files: MemorySource,
    /// It was closed, and not cut short by a crash or a kill.
    pub is_finished: bool,
    ticks: Tick,
    /// Each with the tick from which it holds.
    controls: Vec<(Tick, Arc<Controls>)>,
    saves: BTreeMap<Tick, Vec<Save>>,
    /// The tick after the last may have some already: those made while paused.
    edits: BTreeMap<Tick, Vec<Edit>>,
    checks: Vec<(Tick, Check)>,
    /// In the order of their ticks.
    stops: Vec<Stop>,
    /// The last tick that has run as it now stands, so that its stops are known.
    decided: Option<Tick>,
    /// The last tick that comes from a file in format 1, which holds no stops.
    pub(super) stops_unrecorded: Option<Tick>,
}

impl Recording {
    pub fn new(start: Start) -> Self {
        Self { start, ..Self::default() }
    }

    /// Its last tick.
    pub fn ticks(&self) -> Tick {
        self.ticks
    }

    /// Adds a tick.
    pub fn push(&mut self, input: TickInput) {
        input.edits.into_iter().for_each(|edit| self.add_edit(self.ticks + 1, edit));
        self.hold(input.saves);
        let mut recent = self.controls.iter().rev().take(RECENT_CONTROLS).enumerate();
        match recent.find(|(_, (_, known))| **known == input.controls) {
            Some((0, _)) => {}
            Some((_, (_, known))) => self.controls.push((self.ticks, known.clone())),
            None => self.controls.push((self.ticks, Arc::new(input.controls))),
        }
    }

    /// Adds a tick with the last one's controls, however many buttons those hold.
    pub(super) fn hold(&mut self, saves: Vec<Save>) {
        self.ticks += 1;
        if !saves.is_empty() {
            self.saves.insert(self.ticks, saves);
        }
    }

    /// Adds an edit to a tick. The checks and stops from there on no longer hold.
    pub fn add_edit(&mut self, tick: Tick, edit: Edit) {
        self.edits.entry(tick).or_default().push(edit);
        self.checks.truncate(self.checks.partition_point(|(at, _)| *at < tick));
        self.forget_stops_after(tick.saturating_sub(1));
    }

    /// Beyond the end, the last controls are held.
    pub fn input(&self, tick: Tick) -> TickInput {
        let begun = &self.controls[..self.controls.partition_point(|(from, _)| *from <= tick)];
        TickInput {
            controls: begun.last().map(|(_, held)| Controls::clone(held)).unwrap_or_default(),
            saves: self.saves.get(&tick).cloned().unwrap_or_default(),
            edits: self.edits(tick).to_vec(),
        }
    }

    pub fn edits(&self, tick: Tick) -> &[Edit] {
        self.edits.get(&tick).map_or(&[], Vec::as_slice)
    }

    /// The ticks on which the inspector or the console changed the game.
    pub fn edited_ticks(&self) -> impl Iterator<Item = Tick> {
        let changes = |edit: &Edit| !matches!(edit, Edit::Invulnerable(_) | Edit::KeepRunning);
        let edited = self.edits.iter().filter(move |(_, edits)| edits.iter().any(changes));
        edited.map(|(tick, _)| tick.saturating_sub(1))
    }

    /// Notes a tick's check, unless a later tick has one.
    pub fn add_check(&mut self, tick: Tick, check: Check) {
        self.checks.pop_if(|(last, _)| *last == tick);
        if self.last_checked().is_none_or(|last| last < tick) {
            self.checks.push((tick, check));
        }
    }

    pub fn check(&self, tick: Tick) -> Option<Check> {
        let found = self.checks.binary_search_by_key(&tick, |(at, _)| *at).ok()?;
        Some(self.checks[found].1)
    }

    pub fn last_checked(&self) -> Option<Tick> {
        self.checks.last().map(|(tick, _)| *tick)
    }

    /// Notes that a tick has run, or more edits made on it, and what was stopped there.
    pub fn add_stops(&mut self, tick: Tick, stops: Vec<Stop>) {
        self.decided = self.decided.max(Some(tick));
        for stop in stops {
            self.stops.insert(self.stops.partition_point(|other| other.tick <= stop.tick), stop);
        }
    }

    /// What a run of a tick has to repeat. Tick 0 is the start.
    pub fn stops(&self, tick: Tick) -> Stops {
        match self.decided >= Some(tick) {
            true if self.stops_unrecorded >= Some(tick) && self.stops_of(tick).is_empty() => {
                Stops::Unrecorded
            }
            true => Stops::Decided(self.stops_of(tick).to_vec()),
            false => Stops::Undecided,
        }
    }

    pub fn all_stops(&self) -> &[Stop] {
        &self.stops
    }

    pub(super) fn stops_of(&self, tick: Tick) -> &[Stop] {
        let from = &self.stops[self.stops.partition_point(|stop| stop.tick < tick)..];
        &from[..from.partition_point(|stop| stop.tick == tick)]
    }

    fn forget_stops_after(&mut self, last: Tick) {
        self.stops.truncate(self.stops.partition_point(|stop| stop.tick <= last));
        self.decided = self.decided.min(Some(last));
        self.stops_unrecorded = self.stops_unrecorded.min(Some(last));
    }

    /// Forgets what came after a tick, but for the edits made while paused on it.
    pub fn cut(&mut self, last: Tick) {
        self.ticks = self.ticks.min(last);
        self.controls.retain(|(from, _)| *from <= last);
        self.saves.retain(|tick, _| *tick <= last);
        self.edits.retain(|tick, _| tick - 1 <= last);
        self.checks.retain(|(tick, _)| *tick <= last);
        self.forget_stops_after(last);
    }

    /// Frees what the ticks so far take. More can be added, but it cannot be played from its start.
    pub fn forget_past(&mut self) {
        self.controls.drain(..self.controls.len().saturating_sub(1));
        self.saves.clear();
        self.edits.retain(|tick, _| *tick > self.ticks);
        self.checks.clear();
    }

    /// The last save of a file.
    pub fn last_save(&self, path: &str) -> Option<&Save> {
        self.saves.values().flatten().rfind(|save| save.path == path)
    }

    /// The latest tick up to this one that `with_saves` can take: one with no save from live play,
    /// which has to go on starting things over.
    pub fn free_tick(&self, tick: Tick) -> Tick {
        let is_free = |at: &Tick| {
            !self.saves.contains_key(at) || self.edits(*at).contains(&Edit::KeepRunning)
        };
        (1..=tick).rfind(is_free).unwrap_or(0)
    }

    /// The same play, with these saves on a tick in place of any later ones of their files. They
    /// start nothing over, and from there on nothing can hurt a player.
    pub fn with_saves(&self, tick: Tick, saves: Vec<Save>) -> Self {
        const EDITS: [Edit; 2] = [Edit::Invulnerable(true), Edit::KeepRunning];
        let mut new = self.clone();
        for (_, later) in new.saves.range_mut(tick..) {
            later.retain(|old| saves.iter().all(|save| save.path != old.path));
        }
        new.saves.entry(tick).or_default().extend(saves);
        new.saves.retain(|_, saves| !saves.is_empty());
        for (_, later) in new.edits.range_mut(tick + 1..) {
            later.retain(|edit| !matches!(edit, Edit::Invulnerable(_)));
        }
        // The tick's own edits are only ever added to, so a checkpoint before it still holds.
        if !new.edits(tick).ends_with(&EDITS) {
            new.edits.entry(tick).or_default().extend(EDITS);
        }
        new.checks.retain(|(at, _)| *at < tick);
        new.forget_stops_after(tick - 1);
        new
    }

    /// The same play for other files: with no saves, and with players that nothing can hurt.
    pub fn for_new_files(&self) -> Self {
        let mut edits = self.edits.clone();
        for edits in edits.values_mut() {
            edits.retain(|edit| !matches!(edit, Edit::Invulnerable(_) | Edit::KeepRunning));
        }
        edits.entry(1).or_default().insert(0, Edit::Invulnerable(true));
        let (ticks, controls) = (self.ticks, self.controls.clone());
        Self { ticks, controls, edits, ..Self::new(self.start.clone()) }
    }
}
