//! Positions and velocities, to and from the buffer that `runtime/hot.lua` works on.

use legion::IntoQuery;

use super::host::Host;
use crate::components::{EntityId, MissileComponent, TransformComponent, VelocityComponent};
use crate::math::Vec2;
use crate::world::ScriptLink;

type Slot = [f32; 4];

#[inline]
fn slot_of(transform: &TransformComponent, velocity: VelocityComponent) -> Slot {
    [transform.x, transform.y, velocity.vx, velocity.vy]
}

/// Takes what Lua has changed, which it has checked. A new position is a jump.
#[inline]
fn take(
    [x, y, vx, vy]: Slot,
    transform: &mut TransformComponent,
    velocity: &mut VelocityComponent,
    missile: Option<&mut MissileComponent>,
) {
    if (x, y) != (transform.x, transform.y) {
        transform.jump_to(Vec2::new(x, y));
    }
    let written = VelocityComponent { vx, vy };
    if let Some(missile) = missile.filter(|_| written != *velocity) {
        missile.follow(written);
    }
    *velocity = written;
}

type Linked<'a> = (
    &'a ScriptLink,
    &'a mut TransformComponent,
    &'a mut VelocityComponent,
    Option<&'a mut MissileComponent>,
);

impl Host {
    pub(super) fn push_all_hot(&self) {
        let slots = self.vm.hot.cells();
        let mut query = <(&ScriptLink, &TransformComponent, &VelocityComponent)>::query();
        for chunk in query.iter_chunks(&self.world.ecs) {
            let (links, transforms, velocities) = chunk.into_components();
            for ((link, transform), velocity) in links.iter().zip(transforms).zip(velocities) {
                if let Some(slot) = slots.get(link.slot as usize) {
                    slot.set(slot_of(transform, *velocity));
                }
            }
        }
    }

    pub(super) fn pull_all_hot(&mut self) {
        let slots = self.vm.hot.cells();
        for chunk in Linked::query().iter_chunks_mut(&mut self.world.ecs) {
            let (links, transforms, velocities, mut missiles) = chunk.into_components();
            for (row, ((link, transform), velocity)) in
                links.iter().zip(transforms).zip(velocities).enumerate()
            {
                if let Some(slot) = slots.get(link.slot as usize).filter(|_| link.slot != 0) {
                    take(
                        slot.get(),
                        transform,
                        velocity,
                        missiles.as_mut().map(|missiles| &mut missiles[row]),
                    );
                }
            }
        }
    }

    pub(super) fn push_hot(&self, id: EntityId) -> Option<()> {
        let entry = self.world.entry(id)?;
        let slot =
            self.vm.hot.cells().get(entry.get_component::<ScriptLink>().ok()?.slot as usize)?;
        slot.set(slot_of(entry.get_component().ok()?, *entry.get_component().ok()?));
        Some(())
    }

    pub(super) fn pull_hot(&mut self, id: EntityId) -> Option<()> {
        let entity = self.world.entity(id)?;
        let (link, transform, velocity, missile) =
            Linked::query().get_mut(&mut self.world.ecs, entity).ok()?;
        let slot = self.vm.hot.cells().get(link.slot as usize).filter(|_| link.slot != 0)?;
        take(slot.get(), transform, velocity, missile);
        Some(())
    }
}
