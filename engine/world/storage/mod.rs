//! legion's storage under our own ids, with all that works round legion's limits.

mod batch;
mod columns;
mod copy;
mod handles;
mod queries;
mod template;

use legion::storage::Component;
use legion::world::{Allocate, Entry, EntryMut, EntryRef};
use legion::{Entity, EntityStore};
use smallvec::SmallVec;

pub use batch::{BatchTemplate, NewEntity};
pub use queries::CachedQuery;
pub use template::{Template, TemplateRow};

use crate::components::{COMPONENTS, EntityId, Identity, STAGE_COMPONENTS};
use columns::{Column, Columns};

#[derive(Default)]
pub struct Storage {
    pub(super) ecs: legion::World,
    handles: handles::Handles,
    columns: Columns,
    /// legion never reuses a handle by itself, and leaks for each one.
    spare: Vec<Entity>,
    allocator: Allocate,
    queries: queries::QueryCache,
}

/// Finds entities, on any thread.
#[derive(Clone, Copy)]
pub struct Entries<'a>(&'a legion::World, &'a handles::Handles);

impl<'a> Entries<'a> {
    #[inline]
    pub fn get(self, id: EntityId) -> Option<EntryRef<'a>> {
        self.0.entry_ref(self.1.get(id)?).ok()
    }
}

impl Storage {
    /// Storage that has one entity, with no component but its identity.
    pub fn with(identity: Identity) -> Self {
        let mut storage = Self::default();
        storage.columns.add(Column::copied::<Identity>());
        let declared = COMPONENTS.iter().chain(STAGE_COMPONENTS);
        declared.for_each(|component| storage.columns.add(Column::of(component)));
        storage.handles.insert(identity.id, storage.ecs.push((identity,)));
        storage
    }

    pub fn count(&self) -> usize {
        self.handles.count()
    }

    /// In no order.
    pub fn ids(&self) -> impl Iterator<Item = EntityId> {
        self.handles.ids()
    }

    #[inline]
    pub fn handle(&self, id: EntityId) -> Option<Entity> {
        self.handles.get(id)
    }

    #[inline]
    pub fn entry(&self, id: EntityId) -> Option<EntryRef<'_>> {
        self.entries().get(id)
    }

    #[inline]
    pub fn entries(&self) -> Entries<'_> {
        Entries(&self.ecs, &self.handles)
    }

    #[inline]
    pub fn entry_mut(&mut self, id: EntityId) -> Option<EntryMut<'_>> {
        self.ecs.entry_mut(self.handles.get(id)?).ok()
    }

    /// For adding and removing declared components. Any other column is added by `attach`.
    #[inline]
    pub fn edit(&mut self, id: EntityId) -> Option<Entry<'_>> {
        self.ecs.entry(self.handles.get(id)?)
    }

    pub fn attach<T: Component + Clone>(&mut self, id: EntityId, column: T) {
        let Some(mut entry) = self.handles.get(id).and_then(|it| self.ecs.entry(it)) else {
            return;
        };
        self.columns.add(Column::cloned::<T>());
        entry.add_component(column);
    }

    /// Shows the entity to `last_look`, and removes it.
    #[inline]
    pub fn remove(&mut self, id: EntityId, last_look: impl FnOnce(&EntryRef)) {
        let Some(entity) = self.handles.remove(id) else { return };
        if let Ok(entry) = self.ecs.entry_ref(entity) {
            last_look(&entry);
        }
        self.ecs.remove(entity);
        self.spare.push(entity);
    }

    /// Brings entities into the cache before they are worked on, with whatever `read` reads. Finding
    /// one waits for memory four times in a row; a step at a time, many wait together.
    pub fn read_ahead<T>(
        &self,
        ids: impl Iterator<Item = EntityId>,
        read: impl Fn(&EntryRef) -> T,
    ) {
        let entities: SmallVec<[_; 64]> = ids.filter_map(|id| self.handles.get(id)).collect();
        let entries: SmallVec<[_; 64]> =
            entities.into_iter().filter_map(|entity| self.ecs.entry_ref(entity).ok()).collect();
        for entry in &entries {
            std::hint::black_box(read(entry));
        }
    }
}
