//! Reading and moving the place that an animation has played to.

use super::Binder;
use crate::components::EntityId;
use crate::schema::{FieldValue, Kind, Value};

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    // Its name, its frame, whether it has ended and whether it loops.
    binder.function("animation", |host, id: EntityId| match host.world.animation(id) {
        Some((name, animation, seconds)) => (
            Value::Text(name.clone()),
            Some(animation.step_at(seconds)),
            animation.has_ended_at(seconds),
            animation.loops(),
        ),
        None => (Value::None, None, false, false),
    })?;
    binder.fallible("seek_animation", |host, (id, frame): (EntityId, mlua::Value)| {
        let frame = Kind::COUNT.check("frame", host.value_of(&frame)?, &**host.world.scene())?;
        host.world.seek_animation(id, u64::from_value(&frame))
    })
}
