//! The effects and sounds that entities set off. None of it is in the hash, and
//! nothing in the simulation reads it back.

use std::sync::{Arc, LazyLock};

use legion::world::EntryRef;

use super::{Shot, World};
use crate::components::{
    EffectsComponent, EntityId, HitboxComponent, MissileComponent, PickupComponent,
    PlayerComponent, Role, SolidComponent, SpriteComponent, TeamComponent, TransformComponent,
};
use crate::events::{Cue, Event};
use crate::math::trig;
use crate::schema::{Color, FieldValue};

/// More than anyone can see or hear at once. Later ones in a tick are dropped.
pub const MAX_CUES_PER_TICK: u32 = 256;
/// The reach of a hitbox at which a death's effect has its own size.
const USUAL_REACH: f32 = 14.0;

static DEFAULT_EFFECTS: LazyLock<EffectsComponent> = LazyLock::new(EffectsComponent::default);

/// When an entity's `effects` play.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Moment {
    Death,
    Hit,
    Impact,
    Collect,
}

pub fn role_of(entry: &EntryRef) -> Role {
    if let Ok(player) = entry.get_component::<PlayerComponent>() {
        Role::Player(player.seat)
    } else if let Ok(missile) = entry.get_component::<MissileComponent>() {
        Role::Missile(missile.team())
    } else if entry.get_component::<PickupComponent>().is_ok() {
        Role::Pickup
    } else if entry.get_component::<SolidComponent>().is_ok() {
        Role::Solid
    } else {
        entry.get_component().map_or(Role::Scenery, |team: &TeamComponent| Role::Member(team.value))
    }
}

/// The colour that an entity lends to its effects.
pub fn color_of(entry: &EntryRef) -> Color {
    let sprite = entry.get_component::<Arc<SpriteComponent>>().ok();
    sprite.and_then(|sprite| sprite.tint).unwrap_or_else(|| role_of(entry).color())
}

impl World {
    fn has_room_for_cue(&self) -> bool {
        self.cues_on != (self.clock.tick, MAX_CUES_PER_TICK)
    }

    pub fn cue(&mut self, cue: Cue) {
        if self.has_room_for_cue() {
            let (tick, count) = self.cues_on;
            self.cues_on = (self.clock.tick, if tick == self.clock.tick { count + 1 } else { 1 });
            self.outbox.events.push(Event::Cue(cue));
        }
    }

    /// Plays what an entity's `effects` name for this moment, where it is.
    pub fn cue_moment(&mut self, id: EntityId, moment: Moment) {
        if let Some(cue) = self.has_room_for_cue().then(|| self.cue_for(id, moment)).flatten() {
            self.cue(cue);
        }
    }

    fn cue_for(&self, id: EntityId, moment: Moment) -> Option<Cue> {
        let entry = self.entry(id)?;
        let effects =
            entry.get_component::<Arc<EffectsComponent>>().map_or(&*DEFAULT_EFFECTS, |own| own);
        let name = match moment {
            Moment::Death => &effects.on_death,
            Moment::Hit => &effects.on_hit,
            Moment::Impact => &effects.on_impact,
            Moment::Collect => &effects.on_collect,
        };
        let name = name.clone()?;
        let transform = entry.get_component::<TransformComponent>().ok()?;
        let hitbox = entry.get_component::<HitboxComponent>().ok();
        let reach = hitbox.filter(|_| moment == Moment::Death).map(HitboxComponent::reach);
        let back = |missile: &MissileComponent| trig::angle_of(-missile.direction());
        Some(Cue::Effect {
            name,
            position: transform.position(),
            angle: entry.get_component().map_or(transform.rotation, back),
            scale: reach.map_or(1.0, |reach| (reach / USUAL_REACH).sqrt().clamp(0.7, 2.5)),
            tint: color_of(&entry),
        })
    }

    /// Plays the `on_fire` effect of a missile's prefab, `ahead` units along its direction.
    pub(super) fn cue_shot(&mut self, shot: &Shot, ahead: f32) {
        let blueprint = self.prefabs.or_blank(shot.prefab);
        let Some(name) = blueprint.on_fire.clone().filter(|_| self.has_room_for_cue()) else {
            return;
        };
        let tint = blueprint.spec.field::<SpriteComponent>("tint").and_then(Option::from_value);
        self.cue(Cue::Effect {
            name,
            position: shot.position + shot.missile.direction() * ahead,
            angle: trig::angle_of(shot.missile.direction()),
            scale: 1.0,
            tint: tint.unwrap_or(Role::Missile(shot.missile.team()).color()),
        });
    }
}
