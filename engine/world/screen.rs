//! The screen, and the part of it that shows the world.

use super::World;
use crate::math::{Aabb, Vec2};

impl World {
    /// The whole screen in units, which is what an `anchor` goes by. One that is too small for the
    /// playfield grows until that is in its middle.
    pub fn screen_size(&self) -> Vec2 {
        let (camera, whole) = (self.camera(), self.scene.bounds().size());
        let size = Vec2::new(camera.width.unwrap_or(whole.x), camera.height.unwrap_or(whole.y));
        let Some(playfield) = &self.scene.settings.playfield else { return size };
        let Aabb { min, max } = playfield.area();
        Vec2::select(size.cmplt(max), max + min, size)
    }

    /// Where on the screen the world's `view` is shown.
    pub fn playfield(&self) -> Aabb {
        match &self.scene.settings.playfield {
            Some(playfield) => playfield.area(),
            None => Aabb { min: Vec2::ZERO, max: self.screen_size() },
        }
    }
}
