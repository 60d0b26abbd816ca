//! How far each sprite's animation has played, and the rules for writing to a sprite.
//!
//! It is worked out from the clock when it is wanted, so an animation costs nothing as it plays.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::World;
use crate::components::{
    ComponentType, EntityId, Identity, MissileComponent, Playback, Playhead, STAGE,
    SpriteComponent, Tick,
};
use crate::scene::{Animation, Scene};
use crate::schema::{FieldValue, Map, Text};

/// The entities whose scripts have an `on_animation_end`.
#[derive(Clone, Default)]
struct Listeners(BTreeSet<EntityId>);

/// Where an animation began that nothing has changed since its entity was born.
pub fn first_playhead(animation: Option<&Animation>, born: Tick, is_missile: bool) -> Playhead {
    // Missiles that loop keep in step with the clock, so that they can all be drawn alike.
    Playhead::starting_on(if is_missile && animation.is_none_or(Animation::loops) {
        1
    } else {
        born
    })
}

impl Scene {
    pub fn animation_of(&self, sprite: &SpriteComponent) -> Option<&Animation> {
        self.settings.sheets.get(sprite.sheet.as_ref()?)?.animations.get(sprite.animation.as_ref()?)
    }
}

impl World {
    /// The tick by which animations are timed.
    fn animation_tick(&self) -> Tick {
        self.clock.world_tick
    }

    fn sprite(&self, id: EntityId) -> Option<&SpriteComponent> {
        self.get::<Arc<SpriteComponent>>(id).map(|sprite| &**sprite)
    }

    fn sprite_mut(&mut self, id: EntityId) -> Option<&mut SpriteComponent> {
        self.get_mut::<Arc<SpriteComponent>>(id).map(Arc::make_mut)
    }

    fn born(&self, id: EntityId) -> Tick {
        self.get::<Identity>(id).map_or(0, |identity| identity.born)
    }

    fn is_missile(&self, id: EntityId) -> bool {
        self.get::<MissileComponent>(id).is_some()
    }

    fn playhead_of(&self, id: EntityId, sprite: &SpriteComponent) -> Playhead {
        sprite.playhead.unwrap_or_else(|| {
            first_playhead(self.scene.animation_of(sprite), self.born(id), self.is_missile(id))
        })
    }

    /// A playhead moved up to the start of this tick.
    fn advanced(&self, playhead: Playhead, speed: f32) -> Playhead {
        let tick = self.animation_tick().max(playhead.tick);
        let passed = f64::from(tick - playhead.tick) / f64::from(self.clock.rate);
        Playhead { tick, seconds: playhead.seconds_after(passed, speed), ..playhead }
    }

    /// A missile that is fired late in a tick is first seen on the next.
    fn fresh_playhead(&self, id: EntityId) -> Playhead {
        let earliest = if self.is_missile(id) { self.born(id) } else { 0 };
        Playhead::starting_on(self.animation_tick().max(earliest))
    }

    /// An entity's animation, with its name and how many of its seconds have played.
    pub fn animation(&self, id: EntityId) -> Option<(&Text, &Animation, f64)> {
        let sprite = self.sprite(id)?;
        let (name, animation) = (sprite.animation.as_ref()?, self.scene.animation_of(sprite)?);
        Some((name, animation, self.advanced(self.playhead_of(id, sprite), sprite.speed).seconds))
    }

    /// Goes to the start of a step of an entity's animation, and plays on from there.
    pub fn seek_animation(&mut self, id: EntityId, step: u64) -> Result<(), String> {
        let Some((name, animation, _)) = self.animation(id) else {
            return Err(format!("{} has no `sprite` with an `animation`", self.describe(id)));
        };
        let steps = animation.steps().unwrap_or(animation.frames.len() as u64);
        if step >= steps {
            let last = steps - 1;
            return Err(format!(
                "animation `{name}` has no frame {step}: its frames are 0 to {last}"
            ));
        }
        let playhead = Playhead { seconds: animation.start_of(step), ..self.fresh_playhead(id) };
        if let Some(sprite) = self.sprite_mut(id) {
            (sprite.playhead, sprite.earlier) = (Some(playhead), None);
        }
        Ok(())
    }

    /// Holds an entity's animation still for a tick. Call it before moving the entity's birth.
    pub fn delay_animation(&mut self, id: EntityId) -> Option<()> {
        let sprite = self.sprite(id).filter(|sprite| sprite.animation.is_some())?;
        let playhead = self.playhead_of(id, sprite);
        let tick = playhead.tick.saturating_add(1);
        self.sprite_mut(id)?.playhead = Some(Playhead { tick, ..playhead });
        Some(())
    }

    /// What is made between ticks, or late in one, is seen before it is born, and so is its animation.
    pub(super) fn start_animation_at_spawn(&mut self, id: EntityId) -> Option<()> {
        (self.clock.birth_tick > self.animation_tick()).then_some(())?;
        self.sprite(id).filter(|sprite| sprite.animation.is_some() && !self.is_missile(id))?;
        self.sprite_mut(id)?.playhead = Some(self.fresh_playhead(id));
        Some(())
    }

    /// How an entity's animation is playing, if its sprite is about to be written.
    pub(super) fn animation_before(
        &self,
        id: EntityId,
        written: &ComponentType,
    ) -> Option<Playback> {
        written.is::<SpriteComponent>().then(|| match self.sprite(id) {
            Some(sprite) => Playback {
                animation: sprite.animation.clone(),
                speed: sprite.speed,
                playhead: self.playhead_of(id, sprite),
            },
            None => Playback { animation: None, speed: 1.0, playhead: Playhead::starting_on(0) },
        })
    }

    /// A new animation starts from its first frame, and a new speed applies from now. Changing the
    /// animation and changing it back within one tick is no change.
    pub(super) fn follow_sprite_change(
        &mut self,
        id: EntityId,
        before: Option<Playback>,
    ) -> Option<()> {
        let (before, sprite, tick) = (before?, self.sprite(id)?, self.animation_tick());
        if sprite.animation == before.animation && sprite.speed == before.speed {
            return None;
        }
        let resumed = |from: &Playback| {
            let keeps_speed = from.speed == sprite.speed;
            if keeps_speed { from.playhead } else { self.advanced(from.playhead, from.speed) }
        };
        let earlier = sprite.earlier.clone().filter(|(changed_on, _)| *changed_on == tick);
        let (playhead, earlier) = match earlier {
            _ if sprite.animation == before.animation => (resumed(&before), earlier),
            Some((_, first)) if first.animation == sprite.animation => (resumed(&first), None),
            _ => (self.fresh_playhead(id), earlier.or(Some((tick, before)))),
        };
        let sprite = self.sprite_mut(id)?;
        (sprite.playhead, sprite.earlier) = (Some(playhead), earlier);
        Some(())
    }

    /// Says whether an entity's script wants to hear of its animations ending.
    pub fn listen_to_animation(&mut self, id: EntityId, listens: bool) {
        let Listeners(ids) = self.singleton_mut();
        if listens {
            ids.insert(id)
        } else {
            ids.remove(&id)
        };
    }

    /// The entities that listen, latest id first.
    pub fn animation_listeners(&mut self) -> Vec<EntityId> {
        let Some(Listeners(ids)) = self.get(STAGE) else { return Vec::new() };
        let (alive, gone): (Vec<_>, Vec<_>) = ids.iter().rev().partition(|id| self.is_alive(**id));
        gone.into_iter().for_each(|id| self.listen_to_animation(id, false));
        alive
    }

    /// Whether an entity's animation has ended. It is true once for each time that it is played.
    pub fn take_animation_end(&mut self, id: EntityId) -> bool {
        let Some((_, animation, seconds)) = self.animation(id) else { return false };
        let Some(playhead) = self.sprite(id).map(|it| self.playhead_of(id, it)) else {
            return false;
        };
        let is_news = animation.has_ended_at(seconds) && !playhead.end_was_heard;
        if is_news && let Some(sprite) = self.sprite_mut(id) {
            sprite.playhead = Some(Playhead { end_was_heard: true, ..playhead });
        }
        is_news
    }

    /// Checks the animation or frame that is about to be set on an entity's sprite.
    pub(super) fn check_sprite_change(&self, id: EntityId, fields: &Map) -> Result<(), String> {
        let old = self.sprite(id).and_then(|sprite| sprite.sheet.as_ref());
        let Some(sheet) = fields.get("sheet").map_or(old, |new| new.as_text()) else {
            return Ok(());
        };
        let animation = fields.get("animation").and_then(|name| Some(&**name.as_text()?));
        self.scene.check_picture(sheet, animation, fields.get("frame").map_or(0, u32::from_value))
    }
}
