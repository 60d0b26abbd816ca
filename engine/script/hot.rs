//! Positions and velocities, to and from the buffer that `runtime/hot.lua` works on.

use std::cell::Cell;

use legion::IntoQuery;
use smallvec::SmallVec;

use super::host::Host;
use super::kernel::{Kernels, Pool, StagedWrite, Write, motion_of};
use super::slot::{OPEN_FOR_UPDATE, Slot};
use crate::components::{EntityId, MissileComponent, TransformComponent, VelocityComponent};
use crate::math::{Vec2, finite, trig};
use crate::systems::blocks::{BLOCK, in_blocks, vectorized};
use crate::systems::nearby::STRIP;
use crate::world::{ScriptChange, ScriptLink};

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

/// Gives a strip of entities what their pools' kernels have left. `all` has each pool's `results`.
#[inline(always)]
fn take_strip(
    all: &[&[[f32; 4]]],
    links: &[ScriptLink],
    transforms: &mut [TransformComponent],
    velocities: &mut [VelocityComponent],
    missiles: &mut [MissileComponent],
) {
    let count = links.len().min(STRIP);
    let (transforms, velocities) = (&mut transforms[..count], &mut velocities[..count]);
    let mut old = [VelocityComponent { vx: 0.0, vy: 0.0 }; STRIP];
    old[..count].copy_from_slice(velocities);
    let (mut new, mut first_slot, mut results) = (old, 0, &[][..]);
    for row in 0..count {
        let slot = links[row].slot;
        // Most are in the same pool as the one before.
        if slot.wrapping_sub(first_slot) as usize >= results.len()
            && let Some((pool, _)) = Kernels::place_of(slot)
        {
            (first_slot, results) = (Kernels::slot_of(pool, 0), all[pool]);
        }
        if let Some(motion) = results.get(slot.wrapping_sub(first_slot) as usize) {
            take(*motion, &mut transforms[row], &mut new[row], None);
        }
    }
    velocities.copy_from_slice(&new[..count]);
    if !missiles.is_empty() && old != new {
        follow_strip(missiles, &old, &new);
    }
}

/// `MissileComponent::follow`, with its arithmetic in a loop that gets vector instructions.
#[inline(always)]
fn follow_strip(
    missiles: &mut [MissileComponent],
    old: &[VelocityComponent; STRIP],
    new: &[VelocityComponent; STRIP],
) {
    let ([mut xs, mut ys, mut speeds], mut steered) = ([[0.0; STRIP]; 3], [false; STRIP]);
    for row in 0..STRIP {
        let (x, y) = (f64::from(new[row].vx), f64::from(new[row].vy));
        let length = (x * x + y * y).sqrt();
        (xs[row], ys[row]) = ((x / length) as f32, (y / length) as f32);
        speeds[row] = finite(length as f32);
        steered[row] = (new[row].vx != old[row].vx) | (new[row].vy != old[row].vy);
    }
    for row in 0..missiles.len().min(STRIP) {
        if steered[row] {
            missiles[row].speed = speeds[row];
            if speeds[row] > 0.0 {
                missiles[row].point(Vec2::new(xs[row], ys[row]));
            }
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
    /// An archetype with more rows than this has only entities that are in pools.
    fn most_rows_with_slots(&self) -> usize {
        let (world, pooled) =
            (&self.state.world, self.vm.kernels.pools.iter().map(Pool::population));
        let pooled: usize = pooled.sum();
        if pooled < BLOCK {
            return usize::MAX;
        }
        let has_left = |change: &&ScriptChange| {
            matches!(change, ScriptChange::Removed { slot: ScriptLink::POOLED.., .. })
        };
        let gone = world.outbox().script_changes.iter().filter(has_left).count();
        let mut query = world.query(<&ScriptLink>::query);
        let mut columns: SmallVec<[&[ScriptLink]; 16]> =
            query.iter_chunks(world.ecs()).map(|chunk| chunk.into_components()).collect();
        columns.sort_unstable_by_key(|links| links.len());
        let mut unpooled = columns.iter().map(|links| links.len()).sum::<usize>() + gone - pooled;
        for links in &columns[..columns.len().saturating_sub(1)] {
            unpooled -= links.iter().filter(|link| link.slot < ScriptLink::POOLED).count();
            if unpooled == 0 {
                return links.len();
            }
        }
        usize::MAX
    }

    pub(super) fn push_all_hot(&self) {
        let (slots, most) = (self.vm.hot.cells(), self.most_rows_with_slots());
        let mut query =
            self.state.world.query(<(&ScriptLink, &TransformComponent, &VelocityComponent)>::query);
        let chunks = query.iter_chunks(self.state.world.ecs());
        for chunk in chunks.filter(|chunk| chunk.archetype().entities().len() <= most) {
            let (links, transforms, velocities) = chunk.into_components();
            for ((link, transform), velocity) in links.iter().zip(transforms).zip(velocities) {
                if let Some(slot) = slots.get(link.slot as usize) {
                    give(slot, transform, *velocity);
                }
            }
        }
    }

    fn pull_results(&mut self) {
        let (pools, world) = (&self.vm.kernels.pools, &mut self.state.world);
        if pools.iter().all(|pool| pool.results().is_empty()) {
            return;
        }
        let results = Vec::from_iter(pools.iter().map(Pool::results));
        for chunk in world.query(Linked::query).iter_chunks_mut(world.ecs_mut()) {
            let (links, transforms, velocities, missiles) = chunk.into_components();
            let mut missiles = missiles.unwrap_or_default().chunks_mut(BLOCK);
            let moving = transforms.chunks_mut(BLOCK).zip(velocities.chunks_mut(BLOCK));
            let blocks =
                links.chunks(BLOCK).zip(moving).map(|it| (it, missiles.next().unwrap_or_default()));
            in_blocks(
                blocks,
                |_, ((links, (transforms, velocities)), missiles)| {
                    let moving = transforms.chunks_mut(STRIP).zip(velocities.chunks_mut(STRIP));
                    let mut missiles = missiles.chunks_mut(STRIP);
                    vectorized(
                        #[inline(always)]
                        || {
                            for (links, (transforms, velocities)) in links.chunks(STRIP).zip(moving)
                            {
                                let missiles = missiles.next().unwrap_or_default();
                                take_strip(&results, links, transforms, velocities, missiles);
                            }
                        },
                    );
                },
                drop,
            );
        }
    }

    fn pull_newborns(&mut self) {
        let world = &mut self.state.world;
        let mut query = world.query(Linked::query);
        for (id, motion) in self.vm.kernels.pools.iter().flat_map(Pool::newborns) {
            if let Some((_, transform, velocity, missile)) =
                world.entity(id).and_then(|entity| query.get_mut(world.ecs_mut(), entity).ok())
            {
                take(motion, transform, velocity, missile);
            }
        }
    }

    pub(super) fn pull_all_hot(&mut self) {
        self.pull_results();
        self.pull_newborns();
        self.vm.kernels.pools.iter_mut().for_each(Pool::end_visit);
        let (slots, most) = (self.vm.hot.cells(), self.most_rows_with_slots());
        let mut query = self.state.world.query(Linked::query);
        let chunks = query.iter_chunks_mut(self.state.world.ecs_mut());
        for chunk in chunks.filter(|chunk| chunk.archetype().entities().len() <= most) {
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
