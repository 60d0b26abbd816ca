//! The camera scrolls, or follows.

use crate::components::{CameraComponent, STAGE};
use crate::math::{Aabb, Vec2, finite};
use crate::world::World;

pub fn run(world: &mut World) {
    let (camera, view, dt) = (world.camera(), world.view(), world.clock.dt());
    let mut corner = view.min + Vec2::new(camera.vx, camera.vy) * dt;
    if let Some(word) = &camera.follow {
        let followed =
            world.names.find(word).chain(world.tags.find(word)).filter_map(|id| world.position(id));
        if let Some(group) = followed.map(|at| Aabb::spanning(at, at)).reduce(Aabb::union) {
            let centred = group.min.midpoint(group.max) - view.size() / 2.0;
            let wanted = centred.min(world.scene.settings.size - view.size()).max(Vec2::ZERO);
            corner = corner.lerp(wanted, dt / (camera.lag + dt));
        }
    }
    if let Some(camera) = world.get_mut::<CameraComponent>(STAGE).filter(|_| !corner.is_nan()) {
        camera.previous = view.min;
        (camera.x, camera.y) = (finite(corner.x), finite(corner.y));
    }
}
