//! Writes a guest's ticks. It keeps the replica that the guest will have, applies each `Op` to it
//! as it is written, and compares it with the real world to find the next.

mod drawings;
mod entities;
mod presentation;
mod shots;
mod tiles;

use std::sync::Arc;

use super::motion::{self, Motion};
use super::op::{Fix, Gap, MAX_OP_BYTES, Op};
use super::protocol::encode;
use super::replica::Replica;
use crate::components::{EntityId, NO_PREFAB, STAGE, Tick};
use crate::events::Event;
use crate::scene::Scene;
use crate::world::{Firing, World};

/// An entity that no script holds is inspected once in so many ticks, in case of an edit.
const ROUND: u64 = 64;
/// How often a guest is given a hash to check its replica against.
const CHECK_TICKS: Tick = 128;

/// A tick of the real world.
#[derive(Clone, Copy)]
pub struct ServerTick<'a> {
    pub world: &'a World,
    pub rows: &'a [Motion],
    pub firings: &'a [Firing],
    pub events: &'a [Event],
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precision {
    Usual,
    /// Any component of any entity may have changed.
    Thorough,
    /// And nothing may be off by the least amount.
    Exact,
}

pub struct DeltaEncoder {
    replica: Replica,
    precision: Precision,
    /// The replica's number for each of the real world's prefabs.
    prefabs: Vec<u32>,
    /// Entities from this id on are new since the last tick.
    known_ids: EntityId,
    last_weapon: Option<shots::LastWeapon>,
    /// In each list, the first drawing that there was no room to look at on the last tick.
    next_drawings: [usize; 2],
    rows: Vec<Motion>,
    out: Vec<u8>,
}

impl DeltaEncoder {
    /// Starts with an empty replica, a tick behind the world.
    pub fn new(world: &World) -> Self {
        let mut encoder = Self {
            replica: Replica::new(world.scene().clone(), world.clock().tick.saturating_sub(1)),
            precision: Precision::Thorough,
            prefabs: Vec::new(),
            known_ids: 0,
            last_weapon: None,
            next_drawings: [0; 2],
            rows: Vec::new(),
            out: Vec::new(),
        };
        encoder.number_prefabs(world);
        encoder
    }

    /// The replica's last tick.
    pub fn tick(&self) -> Tick {
        self.replica.world.clock().tick
    }

    pub fn scene(&self) -> &Arc<Scene> {
        self.replica.world.scene()
    }

    /// Follows a scene that was saved.
    pub fn adopt_scene(&mut self, world: &World) {
        self.replica.adopt_scene(world.scene().clone());
        self.number_prefabs(world);
        (self.precision, self.last_weapon) = (Precision::Thorough, None);
    }

    /// The real world also has numbers for prefabs that were dropped before the guest came.
    fn number_prefabs(&mut self, world: &World) {
        let own = self.replica.world.prefabs();
        let names = (0..).map_while(|index| Some(&world.prefabs().get(index)?.name));
        self.prefabs = names.map(|name| own.index_of(name).unwrap_or(NO_PREFAB)).collect();
    }

    fn prefab(&self, real: u32) -> u32 {
        self.prefabs.get(real as usize).copied().unwrap_or(NO_PREFAB)
    }

    /// The `Op`s of the tick that the world has just run.
    pub fn write_tick(&mut self, source: ServerTick) -> &[u8] {
        self.out.clear();
        self.replica.begin_tick();
        let (real, copy) = (source.world.clock(), self.replica.world.clock());
        if (real.world_tick, real.progress) != (copy.world_tick, copy.progress) {
            self.write(&Op::Clock(real.world_tick, real.progress));
        }
        self.repeat_firings(source.firings);
        self.pass_on_cues(source.events);
        self.correct(source);
        if self.tick().is_multiple_of(CHECK_TICKS) {
            encode(&Op::Check(self.replica.world.hash()), &mut self.out);
        }
        &self.out
    }

    /// The `Op`s that make the tick last written exact.
    pub fn write_last(&mut self, source: ServerTick) -> &[u8] {
        self.out.clear();
        self.precision = Precision::Exact;
        self.correct(source);
        &self.out
    }

    fn correct(&mut self, source: ServerTick) {
        self.skip_to(source.world.next_id());
        self.correct_components(source.world, STAGE);
        let mut rows = std::mem::take(&mut self.rows);
        motion::snapshot(&self.replica.world, &mut rows);
        let mut copies = rows.iter().peekable();
        for real in source.rows {
            while let Some(copy) = copies.next_if(|copy| copy.id < real.id) {
                self.write(&Op::Remove(self.gap_to(copy.id)));
            }
            let copy = copies.next_if(|copy| copy.id == real.id);
            let its_turn = real.id % ROUND == u64::from(self.tick()) % ROUND;
            let is_due = real.changes_often || its_turn || real.id >= self.known_ids;
            self.correct_entity(
                source.world,
                real,
                copy,
                is_due || self.precision > Precision::Usual,
            );
        }
        for copy in copies {
            self.write(&Op::Remove(self.gap_to(copy.id)));
        }
        self.correct_presentation(source.world);
        self.correct_tiles(source.world);
        self.correct_drawings(source.world);
        self.replica.cues.clear();
        self.replica.settle();
        (self.rows, self.precision, self.known_ids) =
            (rows, Precision::Usual, source.world.next_id());
    }

    fn skip_to(&mut self, id: EntityId) {
        if let Some(count @ 1..) = id.checked_sub(self.replica.world.next_id()) {
            self.write(&Op::Skip(count));
        }
    }

    fn gap_to(&self, id: EntityId) -> Gap {
        id - self.replica.cursor
    }

    fn fix(&mut self, id: EntityId, fix: Fix) -> bool {
        self.write(&Op::Fix(self.gap_to(id), fix))
    }

    /// An `Op` that a guest would refuse is left out, and that is what it says.
    fn write(&mut self, op: &Op) -> bool {
        let start = self.out.len();
        encode(op, &mut self.out);
        let is_taken = self.out.len() - start <= MAX_OP_BYTES && self.replica.apply(op).is_ok();
        if !is_taken {
            self.out.truncate(start);
        }
        is_taken
    }
}
