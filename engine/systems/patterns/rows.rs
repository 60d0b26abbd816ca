//! Reaching many known missiles in legion's storage without looking each one up.

use legion::IntoQuery;

use crate::components::{
    EntityId, Identity, MissileComponent, Tick, TransformComponent, VelocityComponent,
};
use crate::world::{Glide, World};

/// A missile, and where it was last seen. It stays there until one near it is removed.
#[derive(Clone, Copy)]
pub struct RowHint {
    pub id: EntityId,
    chunk: u32,
    row: u32,
}

impl RowHint {
    pub fn new(id: EntityId) -> Self {
        Self { id, chunk: 0, row: 0 }
    }

    #[inline]
    fn is_in(&self, identities: &[Identity]) -> bool {
        matches!(identities.get(self.row as usize), Some(it) if it.id == self.id && !it.doomed)
    }
}

/// Brings spots up to date.
pub struct Finder<'a> {
    world: &'a World,
    chunks: Vec<&'a [Identity]>,
}

impl<'a> Finder<'a> {
    pub fn of(world: &'a World) -> Self {
        let mut query = world
            .query(<(&Identity, &TransformComponent, &VelocityComponent, &MissileComponent, &Glide)>::query);
        let chunks =
            query.iter_chunks(world.ecs()).map(|chunk| chunk.into_components().0).collect();
        Self { world, chunks }
    }

    #[inline]
    pub fn locate(&self, hint: &mut RowHint) {
        if !self.chunks.get(hint.chunk as usize).is_some_and(|chunk| hint.is_in(chunk))
            && let Some(identity) = self.world.get::<Identity>(hint.id)
        {
            for (chunk, identities) in (0..).zip(&self.chunks) {
                if let Some(row) = identities.element_offset(identity) {
                    (hint.chunk, hint.row) = (chunk, row as u32);
                }
            }
        }
    }
}

type Columns<'a> = (
    &'a [Identity],
    &'a mut [TransformComponent],
    &'a mut [VelocityComponent],
    &'a mut [MissileComponent],
    &'a mut [Glide],
);

pub struct Rows<'a>(Vec<Columns<'a>>);

pub struct Row<'a> {
    pub born: Tick,
    pub transform: &'a mut TransformComponent,
    pub velocity: &'a mut VelocityComponent,
    pub missile: &'a mut MissileComponent,
    pub glide: &'a mut Glide,
}

impl<'a> Rows<'a> {
    /// The same chunks as a `Finder` counts, in the same order.
    pub fn of(world: &'a mut World) -> Self {
        let mut query = world.query(
            <(
                &Identity,
                &mut TransformComponent,
                &mut VelocityComponent,
                &mut MissileComponent,
                &mut Glide,
            )>::query,
        );
        Self(query.iter_chunks_mut(world.ecs_mut()).map(|chunk| chunk.into_components()).collect())
    }

    /// `None` unless the missile is alive and where it was last seen.
    #[inline]
    pub fn get(&mut self, hint: &RowHint) -> Option<Row<'_>> {
        let (identities, transforms, velocities, missiles, glides) =
            self.0.get_mut(hint.chunk as usize)?;
        if !hint.is_in(identities) {
            return None;
        }
        let row = hint.row as usize;
        Some(Row {
            born: identities[row].born,
            transform: &mut transforms[row],
            velocity: &mut velocities[row],
            missile: &mut missiles[row],
            glide: &mut glides[row],
        })
    }
}
