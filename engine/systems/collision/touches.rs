//! Hitboxes that are not missiles, meeting each other.
//!
//! Only different sides touch, with the teamless as a side of their own, so a heap of monsters or
//! of pick-ups costs nothing. A body also touches any solid that stops it, but a team never hurts itself.

use std::cell::Cell;

use super::targets::{TEAMLESS, Target};
use super::{Collision, Contact, ContactKind};
use crate::components::EntityId;
use crate::world::World;

impl Collision {
    pub(super) fn find_touches(&mut self, world: &World, pressed: &[(EntityId, EntityId)]) {
        std::mem::swap(&mut self.touching, &mut self.touched_before);
        self.touching.clear();
        if !self.targets.any_touch_matters {
            return;
        }
        let (sides, pairs) = (&self.targets.sides, Cell::new(0));
        let mut note = |toucher: &Target, other: &Target, time: f32, are_allies: bool| {
            if self.targets.is_overloaded(self.contacts.len() + self.touching.len()) {
                return;
            }
            let (pair, traits) = ((toucher.id, other.id), toucher.traits);
            let mut add = |kind| {
                self.contacts.push(Contact { time, entity: toucher.id, kind, other: other.id })
            };
            if traits.is_pickup && other.traits.is_player {
                return add(ContactKind::Collect);
            }
            // Collecting tells both, and only one of two players can collect.
            if other.traits.is_pickup && traits.is_player || !(traits.harms || traits.feels_touch) {
                return;
            }
            let before = self.touched_before.get(&pair).copied();
            if self.touching.insert(pair, before.unwrap_or(0)).is_some() {
                return;
            }
            if traits.feels_touch && before.is_none() {
                add(ContactKind::Touch);
            }
            if traits.harms
                && !are_allies
                && !other.traits.invulnerable
                && before.unwrap_or(0) <= world.clock().world_tick
            {
                add(ContactKind::Harm);
            }
        };
        for (side, group) in sides.iter().enumerate() {
            let cares = |member: &&Target| {
                member.traits.harms | member.traits.is_pickup | member.traits.feels_touch
            };
            let within_limit = |_: &&Target| !self.targets.is_overloaded(0);
            for toucher in group.members.iter().filter(cares).take_while(within_limit) {
                for (_, others) in
                    sides.iter().enumerate().filter(|(other_side, _)| *other_side != side)
                {
                    others.grid.for_each(&toucher.swept.bounds(), &pairs, |index| {
                        let other = &others.members[index];
                        let stops = |solid: &Target, body: &Target| {
                            solid.traits.is_solid && body.traits.is_body
                        };
                        if !stops(toucher, other)
                            && !stops(other, toucher)
                            && let Some(time) = toucher.swept.meets(&other.swept)
                        {
                            note(toucher, other, time, false);
                        }
                    });
                    self.targets.count_pairs(pairs.take());
                }
            }
        }
        let find = |id: EntityId| {
            sides.iter().enumerate().find_map(|(side, group)| Some((side, group.find(id)?)))
        };
        for &(body, solid) in pressed {
            if let (Some((side, body)), Some((other_side, solid))) = (find(body), find(solid)) {
                let are_allies = side == other_side && side != TEAMLESS;
                note(body, solid, 1.0, are_allies);
                note(solid, body, 1.0, are_allies);
            }
        }
    }
}
