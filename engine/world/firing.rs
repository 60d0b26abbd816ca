//! Firing missiles, one at a time or in rings, fans and stacks.

mod log;

use std::f64::consts::TAU;
use std::ops::Range;
use std::sync::Arc;

pub use log::Firing;

use super::overrides::{Overrides, only_params};
use super::storage::NewEntity;
use super::{Flight, Origin, World};
use crate::components::{
    BehaviourComponent, EntityId, MissileComponent, ParentComponent, Spec, TeamComponent,
    TransformComponent,
};
use crate::math::{Vec2, finite, trig};
use crate::schema::{Map, Record};

/// A missile about to be fired.
#[derive(Clone, Copy, Debug)]
pub struct Shot {
    pub prefab: u32,
    pub position: Vec2,
    pub missile: MissileComponent,
    /// See `Identity::fired_with`.
    pub fired_with: u32,
    pub origin: Origin,
}

/// How one shot becomes many.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Formation {
    /// How many directions.
    pub count: u32,
    /// The arc from the first direction to the last; `None` spaces them round a ring.
    pub spread: Option<f64>,
    /// How many missiles in each direction.
    pub stack: u32,
    /// The speed added for each further missile of a stack.
    pub speed_step: f32,
    /// How far out from the position they start.
    pub radius: f32,
}

impl Formation {
    pub const SINGLE: Self =
        Self { count: 1, spread: None, stack: 1, speed_step: 0.0, radius: 0.0 };
}

// `fired_with` has a bit for each field, below `FIRED`.
const _: () = assert!(MissileComponent::SCHEMA.fields.len() < u32::BITS as usize);

impl Shot {
    /// Set on every fired missile, whose position is never its prefab's.
    pub const FIRED: u32 = 1 << 31;

    /// Records that a `missile` field is the firer's choice and not the prefab's.
    #[inline]
    pub fn mark(&mut self, field: &str) {
        let index = MissileComponent::SCHEMA.fields.iter().position(|each| each.name == field);
        self.fired_with |= index.map_or(0, |index| 1 << index);
    }

    #[inline]
    pub fn point(&mut self, direction: Vec2) {
        self.missile.point(direction);
        self.mark("dir_x");
        self.mark("dir_y");
    }
}

impl World {
    /// A prefab's missile with the firer's owner and team; a missile passes on its own.
    /// `None` if the prefab is no missile.
    pub fn shot_from(&self, firer: EntityId, prefab: u32, origin: Origin) -> Option<Shot> {
        let missile = self.prefabs.get(prefab)?.missile?;
        let mut shot =
            Shot { prefab, position: Vec2::ZERO, missile, fired_with: Shot::FIRED, origin };
        shot.missile.owner = firer;
        shot.mark("owner");
        let Some(entry) = self.entry(firer) else { return Some(shot) };
        shot.position = entry.get_component().map_or(Vec2::ZERO, TransformComponent::position);
        let team = match entry.get_component::<MissileComponent>() {
            Ok(parent) => {
                shot.missile.owner = parent.owner;
                Some(parent.team())
            }
            Err(_) => entry.get_component().ok().map(|team: &TeamComponent| team.value),
        };
        if let Some(team) = team {
            shot.missile.from_player = team == crate::components::Team::Player;
            shot.mark("from_player");
        }
        Some(shot)
    }

    /// Fires `count × stack` missiles with rising ids, or none if the world has no room for them.
    /// They appear at `commit_shots`.
    pub fn fire(&mut self, shot: &Shot, formation: &Formation) {
        self.stage_shots(shot, formation, false);
    }

    /// Fires one missile that has a `Glide`.
    pub fn fire_gliding(&mut self, shot: &Shot) {
        self.stage_shots(shot, &Formation::SINGLE, true);
    }

    fn stage_shots(&mut self, shot: &Shot, formation: &Formation, can_glide: bool) {
        if !self.has_room_for(formation.count as usize * formation.stack as usize) {
            return;
        }
        if let Some(log) = &mut self.firings {
            log.push(Firing::Formation { first: self.next_id, shot: *shot, formation: *formation });
        }
        self.cue_shot(shot, if formation.count == 1 { formation.radius } else { 0.0 });
        let count = f64::from(formation.count);
        let (first, gap) = match formation.spread {
            _ if formation.count == 1 => (0.0, 0.0),
            Some(spread) => (-spread / 2.0, spread / (count - 1.0)),
            None => (0.0, TAU / count),
        };
        let blueprint = self.prefabs.or_blank(shot.prefab);
        let flight = Flight::new(&shot.missile, blueprint.reach, &self.clock);
        let mut transform = blueprint.transform;
        let mut each = *shot;
        if formation.stack > 1 {
            each.mark("speed");
        }
        for index in 0..formation.count {
            if formation.count > 1 {
                each.point(
                    trig::direction(first + gap * f64::from(index))
                        .rotate(shot.missile.direction()),
                );
            }
            transform.jump_to(shot.position + each.missile.direction() * formation.radius);
            for layer in 0..formation.stack {
                each.missile.speed =
                    finite(shot.missile.speed + formation.speed_step * layer as f32).max(0.0);
                let mut identity = self.identity(shot.prefab, shot.origin);
                identity.fired_with = each.fired_with;
                let (velocity, missile) = (each.missile.velocity(), Some((each.missile, flight)));
                self.stage(NewEntity { identity, transform, velocity, missile, can_glide });
                self.totals.fired += 1;
            }
        }
    }

    /// Lays overrides on missiles of one prefab that have just been fired and committed.
    pub fn override_shots(
        &mut self,
        mut ids: Range<EntityId>,
        overrides: &Spec,
    ) -> Result<(), String> {
        let behaviour = self.get::<BehaviourComponent>(ids.start).filter(|_| !ids.is_empty());
        let Some((given, behaviour)) = only_params(overrides).zip(behaviour) else {
            return ids.try_for_each(|id| self.override_shot(id, overrides));
        };
        // Nothing follows from params, and a whole ring can share one copy.
        let both = behaviour.params.iter().chain(given).map(|(key, it)| (key.clone(), it.clone()));
        let mut params = Map::new();
        params.extend(both);
        let (params, packed) = (Arc::new(params), Overrides::pack(overrides));
        for id in ids {
            if let Some(behaviour) = self.get_mut::<BehaviourComponent>(id) {
                behaviour.params = params.clone();
                self.overrides.insert(id, packed.clone());
            }
        }
        Ok(())
    }

    fn override_shot(&mut self, id: EntityId, overrides: &Spec) -> Result<(), String> {
        let overridden = self.apply_overrides(id, overrides);
        if overrides.has::<ParentComponent>() {
            self.keep_place_in_ring(id);
        }
        self.derive_for_shot(id);
        overridden.inspect_err(|_| self.despawn(id))
    }
}
