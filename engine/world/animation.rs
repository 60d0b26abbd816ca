//! The rules for writing to a sprite.

use std::sync::Arc;

use super::World;
use crate::components::{ComponentType, EntityId, MissileComponent, SpriteComponent};
use crate::schema::{FieldValue, Map, Text};

impl World {
    /// The animation of a missile whose sprite is about to be written.
    pub(super) fn animation_before(
        &self,
        id: EntityId,
        written: &ComponentType,
    ) -> Option<Option<Text>> {
        written.is::<SpriteComponent>().then(|| self.get::<MissileComponent>(id))??;
        Some(self.get::<Arc<SpriteComponent>>(id).and_then(|sprite| sprite.animation.clone()))
    }

    /// Starts a missile's animation over, unless it is still what `animation_before` gave.
    pub(super) fn restart_animation(&mut self, id: EntityId, before: Option<Option<Text>>) {
        let tick = self.clock.tick;
        if let Some(before) = before
            && let Some(sprite) = self.get_mut::<Arc<SpriteComponent>>(id)
            && sprite.animation != before
        {
            Arc::make_mut(sprite).note_change_from(before, tick);
        }
    }

    /// Checks the animation or frame that is about to be set on an entity's sprite.
    pub(super) fn check_sprite_change(&self, id: EntityId, fields: &Map) -> Result<(), String> {
        let old = self.get::<Arc<SpriteComponent>>(id).and_then(|sprite| sprite.sheet.as_ref());
        let Some(sheet) = fields.get("sheet").map_or(old, |new| new.as_text()) else {
            return Ok(());
        };
        let animation = fields.get("animation").and_then(|name| Some(&**name.as_text()?));
        self.scene.check_picture(sheet, animation, fields.get("frame").map_or(0, u32::from_value))
    }
}
