//! Copying entities a column at a time. legion's own `clone_from` makes several hash lookups for
//! each entity, and gives it a new handle.

use legion::storage::{
    Archetype, ArchetypeSource, ArchetypeWriter, Component, ComponentSource, Components,
    EntityLayout, IntoComponentSource,
};
use legion::{Entity, EntityStore};

use super::Storage;
use super::columns::Cloner;
use crate::components::Identity;

/// The copy has the same handles, and the same archetypes and rows in the same order.
impl Clone for Storage {
    fn clone(&self) -> Self {
        let mut ecs = legion::World::default();
        let mut cloner = self.columns.cloner();
        for archetype in self.archetypes() {
            let components = self.ecs.components();
            ecs.extend(Rows { archetype, components, cloner: &mut cloner, keeps_handles: true });
        }
        Self {
            ecs,
            handles: self.handles.clone(),
            columns: self.columns.clone(),
            spare: self.spare.clone(),
            allocator: Default::default(),
            queries: Default::default(),
        }
    }
}

impl Storage {
    /// Drops it. Freeing a large one takes as long as a tick or two, so another thread does that.
    pub fn discard(self) {
        const LARGE: usize = 32_768;
        if self.count() > LARGE {
            let Self { ecs, handles, .. } = self;
            rayon::spawn(move || drop((ecs, handles)));
        }
    }

    /// Empty ones too, which decide where later entities come in the order.
    fn archetypes(&self) -> &[Archetype] {
        let storage = self.ecs.get_component_storage::<Entity>();
        storage.expect("only a part of a world denies access").archetypes()
    }

    /// Roughly the bytes that a clone takes, without what its components point to.
    pub fn size(&self) -> usize {
        /// Its handle, in the archetype and under its id, and its place in legion's index.
        const PER_ENTITY: usize = 48;
        let size_of = |archetype: &Archetype| {
            let columns = archetype.layout().component_types().iter();
            let columns = columns.filter_map(|id| self.ecs.components().get(*id));
            let row: usize = columns.map(|column| column.element_vtable().size()).sum();
            archetype.entities().len() * (row + PER_ENTITY)
        };
        self.archetypes().iter().map(size_of).sum::<usize>() + size_of_val(&*self.spare)
    }

    /// Copies in the other's entities that have a `T`, except those whose ids are taken here.
    pub fn add_all_with<T: Component>(&mut self, other: &Self) {
        other.columns.iter().for_each(|column| self.columns.add(column));
        let (mut cloner, components) = (other.columns.cloner(), other.ecs.components());
        let is_wanted =
            |it: &&Archetype| it.layout().has_component::<T>() && !it.entities().is_empty();
        for archetype in other.archetypes().iter().filter(is_wanted) {
            let rows = Rows { archetype, components, cloner: &mut cloner, keeps_handles: false };
            for entity in self.ecs.extend(rows).to_vec() {
                let entry = self.ecs.entry_ref(entity).ok();
                let id = entry.and_then(|it| Some(it.into_component::<Identity>().ok()?.id));
                match id.filter(|id| self.handles.get(*id).is_none()) {
                    Some(id) => _ = self.handles.insert(id, entity),
                    None => _ = self.ecs.remove(entity),
                }
            }
        }
    }
}

/// All of one archetype of another world.
struct Rows<'a> {
    archetype: &'a Archetype,
    components: &'a Components,
    cloner: &'a mut Cloner,
    keeps_handles: bool,
}

impl ArchetypeSource for Rows<'_> {
    type Filter = EntityLayout;

    fn filter(&self) -> EntityLayout {
        (**self.archetype.layout()).clone()
    }

    fn layout(&mut self) -> EntityLayout {
        self.cloner.check(self.archetype.layout());
        self.filter()
    }
}

impl ComponentSource for Rows<'_> {
    fn push_components(
        &mut self,
        writer: &mut ArchetypeWriter<'_>,
        new_handles: impl Iterator<Item = Entity>,
    ) {
        let handles = self.archetype.entities();
        writer.reserve(handles.len());
        if self.keeps_handles {
            handles.iter().for_each(|handle| writer.push(*handle));
        } else {
            new_handles.take(handles.len()).for_each(|handle| writer.push(handle));
        }
        self.cloner.copy_rows(0..handles.len(), self.archetype, self.components, writer);
    }
}

impl IntoComponentSource for Rows<'_> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}
