//! Where a pool's kernel gets its entities' x, y, vx and vy: straight from the world's columns.

use legion::IntoQuery;

use crate::components::{EntityId, TransformComponent, VelocityComponent};
use crate::world::{Entries, MAX_ENTITIES, ScriptLink, World};

const ROW_BITS: u32 = MAX_ENTITIES.next_power_of_two().ilog2();

/// The archetype and the row in which an entity was last found. Few move on any one tick.
#[derive(Clone, Copy, Default)]
pub struct Hint(u32);

type Columns<'a> = (&'a [ScriptLink], &'a [TransformComponent], &'a [VelocityComponent]);

/// Reads on any thread.
pub struct MotionReader<'a> {
    /// By archetype.
    columns: Vec<Columns<'a>>,
    entries: Entries<'a>,
}

#[inline(always)]
pub fn motion_of(transform: &TransformComponent, velocity: VelocityComponent) -> [f32; 4] {
    [transform.x, transform.y, velocity.vx, velocity.vy]
}

impl MotionReader<'_> {
    pub fn with<R>(world: &World, read: impl FnOnce(&MotionReader) -> R) -> R {
        let mut query =
            world.query(<(&ScriptLink, &TransformComponent, &VelocityComponent)>::query);
        let mut columns = Vec::<Columns>::new();
        for chunk in query.iter_chunks(world.ecs()) {
            let archetype = chunk.archetype().index().0 as usize;
            columns.resize(columns.len().max(archetype + 1), Default::default());
            columns[archetype] = chunk.into_components();
        }
        read(&MotionReader { columns, entries: world.storage().entries() })
    }

    /// Fills in the motion of the entities whose links have the slots from `first_slot` on. Those
    /// that `id_of` gives no id are left as they are.
    #[inline]
    pub fn read(
        &self,
        first_slot: u32,
        hints: &mut [Hint],
        motions: &mut [[f32; 4]],
        id_of: impl Fn(usize) -> Option<EntityId>,
    ) {
        let (mut archetype, mut columns) = (u32::MAX, Columns::default());
        for (index, (hint, motion)) in hints.iter_mut().zip(motions).enumerate() {
            if hint.0 >> ROW_BITS != archetype {
                archetype = hint.0 >> ROW_BITS;
                columns = self.columns.get(archetype as usize).copied().unwrap_or_default();
            }
            let (row, (links, transforms, velocities)) =
                (hint.0 as usize % (1 << ROW_BITS), columns);
            if links.get(row).is_some_and(|link| link.slot == first_slot + index as u32) {
                *motion = motion_of(&transforms[row], velocities[row]);
            } else if let Some(found) = id_of(index).and_then(|id| self.find(id)) {
                (*hint, *motion) = found;
            }
        }
    }

    #[inline(never)]
    fn find(&self, id: EntityId) -> Option<(Hint, [f32; 4])> {
        let entry = self.entries.get(id)?;
        let archetype = entry.location().archetype().0;
        let (_, transforms, velocities) = self.columns.get(archetype as usize)?;
        let row = transforms.element_offset(entry.get_component().ok()?)?;
        Some((
            Hint(archetype << ROW_BITS | row as u32),
            motion_of(&transforms[row], velocities[row]),
        ))
    }
}
