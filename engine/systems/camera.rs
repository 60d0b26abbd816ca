//! The camera scrolls, or follows.

use crate::components::{CameraComponent, STAGE};
use crate::math::{Aabb, Vec2, finite};
use crate::world::World;

pub fn run(world: &mut World) {
    let (camera, followed, dt) = (world.camera(), world.followed(), world.clock().dt());
    // What it follows may be made, or moved to its checkpoint, only once scripts are running.
    let is_shown = |point| camera.is_aimed && world.view().meets(&Aabb::spanning(point, point));
    if !camera.is_under_way && followed.is_some_and(|point| !is_shown(point)) {
        world.aim_camera();
    }
    let (start, velocity) = (world.view().min, Vec2::new(camera.vx, camera.vy));
    let mut corner = start + velocity * dt;
    if let Some(point) = followed {
        corner = corner.lerp(world.corner_for(point), dt / (camera.lag + dt));
    }
    let waits = camera.follow.is_some() && followed.is_none() && velocity == Vec2::ZERO;
    if let Some(camera) = world.get_mut::<CameraComponent>(STAGE).filter(|_| !corner.is_nan()) {
        camera.previous = start;
        camera.is_under_way |= !waits;
        (camera.x, camera.y) = (finite(corner.x), finite(corner.y));
    }
}
