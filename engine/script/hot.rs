//! Positions and velocities, to and from the buffer that `runtime/hot.lua` works on.

use std::cell::Cell;

use legion::IntoQuery;

use super::host::Host;
use super::kernel::{Kernels, Pool};
use super::slot::Slot;
use crate::components::{EntityId, MissileComponent, TransformComponent, VelocityComponent};
use crate::math::Vec2;
use crate::systems::blocks::{BLOCK, in_blocks};
use crate::world::ScriptLink;

#[inline]
fn motion_of(transform: &TransformComponent, velocity: VelocityComponent) -> [f32; 4] {
    [transform.x, transform.y, velocity.vx, velocity.vy]
}

#[inline]
fn give(slot: &Cell<Slot>, transform: &TransformComponent, velocity: VelocityComponent) {
    slot.set(Slot { motion: motion_of(transform, velocity), ..slot.get() });
}

/// Takes what Lua has changed, which it has checked. A new position is a jump.
#[inline]
fn take(
    [x, y, vx, vy]: [f32; 4],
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
        let mut query =
            self.state.world.query(<(&ScriptLink, &TransformComponent, &VelocityComponent)>::query);
        for chunk in query.iter_chunks(self.state.world.ecs()) {
            let (links, transforms, velocities) = chunk.into_components();
            for ((link, transform), velocity) in links.iter().zip(transforms).zip(velocities) {
                if let Some(slot) = slots.get(link.slot as usize) {
                    give(slot, transform, *velocity);
                }
            }
        }
    }

    /// A pool's motion is filled only when its kernel is about to run.
    pub(super) fn load_pools(&self, pools: &mut [Pool]) {
        let mut query =
            self.state.world.query(<(&ScriptLink, &TransformComponent, &VelocityComponent)>::query);
        for chunk in query.iter_chunks(self.state.world.ecs()) {
            let (links, transforms, velocities) = chunk.into_components();
            for ((link, transform), velocity) in links.iter().zip(transforms).zip(velocities) {
                if let Some((pool, row)) = Kernels::place_of(link.slot) {
                    pools[pool].motion[row] = motion_of(transform, *velocity);
                }
            }
        }
        pools.iter_mut().for_each(|pool| pool.is_loaded = true);
    }

    fn pull_pools(&mut self) {
        let (pools, world) = (&self.vm.kernels.pools, &mut self.state.world);
        if !pools.iter().any(Pool::has_news) {
            return;
        }
        let motions = Vec::from_iter(pools.iter().map(Pool::motions));
        let news_of = |link: &ScriptLink| {
            let (pool, row) = Kernels::place_of(link.slot)?;
            motions[pool].get(row)
        };
        for chunk in world.query(Linked::query).iter_chunks_mut(world.ecs_mut()) {
            let (links, transforms, velocities, missiles) = chunk.into_components();
            // One that has lost its `missile` has been given a table.
            let Some(missiles) = missiles else { continue };
            let moving = transforms.chunks_mut(BLOCK).zip(velocities.chunks_mut(BLOCK));
            let blocks = links.chunks(BLOCK).zip(moving).zip(missiles.chunks_mut(BLOCK));
            in_blocks(
                blocks,
                |_, ((links, (transforms, velocities)), missiles)| {
                    let rows = links.iter().zip(transforms).zip(velocities).zip(missiles);
                    for (((link, transform), velocity), missile) in rows {
                        if let Some(motion) = news_of(link) {
                            take(motion, transform, velocity, Some(missile));
                        }
                    }
                },
                drop,
            );
        }
        self.vm.kernels.pools.iter_mut().for_each(Pool::end_visit);
    }

    pub(super) fn pull_all_hot(&mut self) {
        self.pull_pools();
        let slots = self.vm.hot.cells();
        for chunk in
            self.state.world.query(Linked::query).iter_chunks_mut(self.state.world.ecs_mut())
        {
            let (links, transforms, velocities, mut missiles) = chunk.into_components();
            for (row, ((link, transform), velocity)) in
                links.iter().zip(transforms).zip(velocities).enumerate()
            {
                if let Some(slot) = slots.get(link.slot as usize).filter(|_| link.slot != 0) {
                    take(
                        slot.get().motion,
                        transform,
                        velocity,
                        missiles.as_mut().map(|missiles| &mut missiles[row]),
                    );
                }
            }
        }
    }

    pub(super) fn push_hot(&self, id: EntityId) -> Option<()> {
        let entry = self.state.world.entry(id)?;
        let slot =
            self.vm.hot.cells().get(entry.get_component::<ScriptLink>().ok()?.slot as usize)?;
        give(slot, entry.get_component().ok()?, *entry.get_component().ok()?);
        Some(())
    }

    pub(super) fn pull_hot(&mut self, id: EntityId) -> Option<()> {
        let entity = self.state.world.entity(id)?;
        let (link, transform, velocity, missile) =
            Linked::query().get_mut(self.state.world.ecs_mut(), entity).ok()?;
        let slot = self.vm.hot.cells().get(link.slot as usize).filter(|_| link.slot != 0)?;
        take(slot.get().motion, transform, velocity, missile);
        Some(())
    }
}
