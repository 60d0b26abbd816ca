//! Where the camera wants to be.

use super::World;
use crate::components::{CameraComponent, STAGE, TransformComponent};
use crate::math::{Aabb, Vec2, finite};

impl World {
    /// The middle of what the camera follows, if any of it is alive.
    pub fn followed(&self) -> Option<Vec2> {
        self.middle_of_followed(TransformComponent::position)
    }

    /// The same, before the last tick and after it.
    pub fn followed_step(&self) -> Option<[Vec2; 2]> {
        Some([self.middle_of_followed(|transform| transform.previous)?, self.followed()?])
    }

    fn middle_of_followed(&self, place: fn(&TransformComponent) -> Vec2) -> Option<Vec2> {
        let word = self.get::<CameraComponent>(STAGE)?.follow.as_ref()?;
        let all = self.names.find(word).chain(self.tags.find(word));
        let places = all.filter_map(|id| self.get(id).map(place)).map(|at| Aabb::spanning(at, at));
        places.reduce(Aabb::union).map(|group| group.min.midpoint(group.max))
    }

    /// The screen's corner with a point in the middle, or as near that as the world's edges allow.
    pub fn corner_for(&self, point: Vec2) -> Vec2 {
        let (bounds, size) = (self.scene.bounds(), self.view().size());
        (point - size / 2.0).min(bounds.max - size).max(bounds.min)
    }

    /// Puts a camera that has yet to move on what it follows.
    pub fn aim_camera(&mut self) {
        let corner = self.followed().map(|point| self.corner_for(point).map(finite));
        if let Some(corner) = corner.filter(|corner| !corner.is_nan())
            && let Some(camera) =
                self.get_mut::<CameraComponent>(STAGE).filter(|it| !it.is_under_way)
        {
            (camera.x, camera.y, camera.previous) = (corner.x, corner.y, corner);
            camera.is_aimed = true;
        }
    }
}
