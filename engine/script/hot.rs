//! Positions and velocities, to and from the buffer that `runtime/hot.lua` works on.

use std::cell::Cell;

use legion::IntoQuery;

use super::host::Host;
use super::kernel::{Kernels, Pool, StagedWrite, Write};
use super::slot::{OPEN_FOR_UPDATE, Slot};
use crate::components::{EntityId, MissileComponent, TransformComponent, VelocityComponent};
use crate::math::{Vec2, finite, trig};
use crate::systems::blocks::{BLOCK, in_blocks, vectorized};
use crate::systems::nearby::STRIP;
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

/// `take` for a strip of missiles. Their speeds and directions, as `MissileComponent::follow` has
/// them, are worked out in a loop of their own, which gets vector instructions.
#[inline(always)]
fn take_strip(
    news: impl Iterator<Item = Option<[f32; 4]>>,
    transforms: &mut [TransformComponent],
    velocities: &mut [VelocityComponent],
    missiles: &mut [MissileComponent],
) {
    let ([mut xs, mut ys, mut speeds], mut steered) = ([[0.0; STRIP]; 3], [false; STRIP]);
    for (row, ((news, transform), velocity)) in news.zip(transforms).zip(velocities).enumerate() {
        if let Some(motion @ [_, _, vx, vy]) = news {
            let row = row % STRIP;
            (xs[row], ys[row], steered[row]) = (vx, vy, *velocity != VelocityComponent { vx, vy });
            take(motion, transform, velocity, None);
        }
    }
    if !steered.contains(&true) {
        return;
    }
    for row in 0..STRIP {
        let (x, y) = (f64::from(xs[row]), f64::from(ys[row]));
        let length = (x * x + y * y).sqrt();
        (xs[row], ys[row], speeds[row]) = ((x / length) as f32, (y / length) as f32, length as f32);
    }
    for (row, missile) in
        missiles.iter_mut().take(STRIP).enumerate().filter(|(row, _)| steered[*row])
    {
        missile.speed = finite(speeds[row]);
        if speeds[row] > 0.0 {
            missile.point(Vec2::new(xs[row], ys[row]));
        }
    }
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
                if let Some((pool, row)) = Kernels::place_of(link.slot)
                    && !pools[pool].is_loaded
                {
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
                    let moving = transforms.chunks_mut(STRIP).zip(velocities.chunks_mut(STRIP));
                    let strips = links.chunks(STRIP).zip(moving).zip(missiles.chunks_mut(STRIP));
                    vectorized(
                        #[inline(always)]
                        || {
                            for ((links, (transforms, velocities)), missiles) in strips {
                                take_strip(
                                    links.iter().map(news_of),
                                    transforms,
                                    velocities,
                                    missiles,
                                );
                            }
                        },
                    );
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

    /// Does what a kernel has left for one entity, as `runtime/components.lua` would have.
    pub(super) fn write_components(&mut self, mut writes: &[StagedWrite]) -> Option<()> {
        let (world, id) = (&mut self.state.world, writes.first()?.0);
        let (entity, mut query) = (world.entity(id)?, world.query(Linked::query));
        while let Some((_, first)) = writes.first() {
            if let Write::Field(it, word) = *first {
                let value = self.vm.kernels.names.value_of(word);
                let written = world.set_field(id, it.component(), it.field().name, value);
                debug_assert_eq!(written, Ok(()), "the kernel has checked it");
                writes = &writes[1..];
                // Only a missile's changes its motion.
                if !it.component().is::<MissileComponent>() {
                    continue;
                }
            }
            let (link, transform, velocity, mut missile) =
                query.get_mut(world.ecs_mut(), entity).ok()?;
            let mut changes = 0;
            while let [(_, write), rest @ ..] = writes {
                match (*write, missile.as_deref_mut()) {
                    (Write::Field(..), _) => break,
                    (Write::Motion(motion), missile) => take(
                        motion.map(|it| f64::from_bits(it) as f32),
                        transform,
                        velocity,
                        missile,
                    ),
                    (Write::Rotation(word), _) => transform.rotation = f64::from_bits(word) as f32,
                    (Write::MissileSpeed(word), missile) => {
                        let missile = missile?;
                        missile.speed = f64::from_bits(word) as f32;
                        *velocity = missile.velocity();
                    }
                    (Write::MissileAngle(word), missile) => {
                        let missile = missile?;
                        missile.point(trig::direction(f64::from_bits(word)));
                        *velocity = missile.velocity();
                    }
                }
                (writes, changes) =
                    (rest, changes + usize::from(!matches!(write, Write::MissileAngle(_))));
            }
            // The slot of one that is closed has what the whole call has left.
            let slot = self.vm.hot.cells().get(link.slot as usize);
            if let Some(slot) = slot.filter(|it| it.get().hold >= OPEN_FOR_UPDATE) {
                give(slot, transform, *velocity);
            }
            (0..changes).for_each(|_| world.note_change(id));
        }
        Some(())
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
