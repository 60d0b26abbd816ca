//! Finds this tick's contacts, by sweeping every hitbox along its path. It changes nothing:
//! `damage` applies what is found here.

mod crowd;
mod missiles;
mod muzzles;
mod surroundings;
mod swept;
mod targets;
mod touches;

use legion::IntoQuery;
use rustc_hash::FxHashMap;

pub use surroundings::{Threat, attempted_velocity};
pub use swept::Swept;

use crate::components::{EntityId, Tick};
use crate::math::Vec2;
use crate::world::overload::{MAX_CONTACTS_PER_TICK, MAX_PAIRS_PER_TICK};
use crate::world::{Listens, Scratch, ScriptLink, World};

/// In the order in which things that happen at one instant to one entity take effect.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ContactKind {
    /// A missile passes close to `other`.
    Graze,
    /// A missile meets a hitbox of the other team.
    Hit,
    /// A missile meets a solid.
    Blocked,
    /// A hitbox has begun to overlap `other`.
    Touch,
    /// A hitbox with `contact` overlaps `other`, and its damage is due.
    Harm,
    /// A pick-up meets a player.
    Collect,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// The share of the tick that passes first. Below 0, a missile is on the way to its muzzle.
    pub time: f32,
    pub entity: EntityId,
    pub kind: ContactKind,
    pub other: EntityId,
}

#[derive(Clone, Default)]
pub struct Collision {
    /// Earliest first.
    pub contacts: Vec<Contact>,
    /// The pairs that overlap, each with the tick from which `contact` may hurt again.
    pub(super) touching: FxHashMap<(EntityId, EntityId), Tick>,
    targets: Scratch<targets::Targets>,
    /// Where the missiles that met something before their muzzles were fired from.
    firers_at: FxHashMap<EntityId, Vec2>,
    touched_before: FxHashMap<(EntityId, EntityId), Tick>,
}

impl Collision {
    /// The pairs that touched on the last tick and do not now, where the first one's script listens.
    pub fn parted(&self, world: &World) -> Vec<(EntityId, EntityId)> {
        let listens = |link: &ScriptLink| link.listens.to(Listens::TOUCH_END);
        if self.touched_before.is_empty()
            || !world.query(<&ScriptLink>::query).iter(world.ecs()).any(listens)
        {
            return Vec::new();
        }
        let gone = self.touched_before.keys().filter(|pair| !self.touching.contains_key(pair));
        let mut pairs: Vec<_> =
            gone.copied().filter(|(id, _)| world.get(*id).is_some_and(listens)).collect();
        pairs.sort_unstable();
        pairs
    }

    /// `pressed` holds the bodies that solids have stopped, which touch without overlapping.
    pub fn run(&mut self, world: &mut World, pressed: &[(EntityId, EntityId)]) {
        self.contacts.clear();
        self.targets.gather(world);
        missiles::find(world, &self.targets, &mut self.contacts);
        missiles::find_rebounds(world, &self.targets, pressed, &mut self.contacts);
        self.find_on_the_way_to_muzzles(world);
        self.find_touches(world, pressed);
        // Where a search gave up depends on the order of storage, so none of it can be kept.
        if self.targets.is_overloaded(self.contacts.len() + self.touching.len()) {
            self.contacts.clear();
            self.touching.clear();
            let message = format!(
                "too many hitboxes overlap, so nothing collides meanwhile: a tick may test \
                 {MAX_PAIRS_PER_TICK} pairs and find {MAX_CONTACTS_PER_TICK} contacts"
            );
            world.report_overload(None, message);
        }
        let key = |contact: &Contact| {
            // Bits rise with a float's size, so the negative ones are turned round.
            let bits = contact.time.to_bits().cast_signed();
            (
                if bits < 0 { bits ^ i32::MAX } else { bits },
                contact.entity,
                contact.kind,
                contact.other,
            )
        };
        self.contacts.sort_unstable_by_key(key);
    }
}
