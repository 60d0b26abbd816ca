//! The types that a legion world holds. legion cannot copy a type that it has not been told of,
//! and leaves it out without a word.

use std::ops::Range;

use legion::storage::{
    Archetype, ArchetypeWriter, Component, ComponentTypeId, Components, EntityLayout,
};
use legion::world::{Duplicate, Merger};
use rustc_hash::FxHashMap;

use crate::components::ComponentType;

/// A stored type, with the way to copy it.
#[derive(Clone, Copy)]
pub struct Column {
    pub id: ComponentTypeId,
    allow_cloning: fn(&mut Duplicate),
}

impl Column {
    pub fn cloned<T: Component + Clone>() -> Self {
        Self { id: ComponentTypeId::of::<T>(), allow_cloning: Duplicate::register_clone::<T> }
    }

    /// Copied as one block of memory.
    pub fn copied<T: Component + Copy>() -> Self {
        Self { id: ComponentTypeId::of::<T>(), allow_cloning: Duplicate::register_copy::<T> }
    }

    pub fn of(component: &ComponentType) -> Self {
        Self { id: (component.id)(), allow_cloning: component.allow_cloning }
    }
}

#[derive(Clone, Default)]
pub struct Columns(FxHashMap<ComponentTypeId, Column>);

impl Columns {
    pub fn add(&mut self, column: Column) {
        self.0.entry(column.id).or_insert(column);
    }

    pub fn iter(&self) -> impl Iterator<Item = Column> {
        self.0.values().copied()
    }

    pub fn cloner(&self) -> Cloner {
        let mut duplicate = Duplicate::new();
        self.iter().for_each(|column| (column.allow_cloning)(&mut duplicate));
        Cloner(duplicate)
    }
}

#[derive(Default)]
pub struct Cloner(Duplicate);

impl Cloner {
    /// Panics if a column of this layout would be lost.
    pub fn check(&mut self, layout: &EntityLayout) {
        assert_eq!(
            self.0.convert_layout(layout.clone()).component_types(),
            layout.component_types(),
            "a column that is no declared component must be added by `World::attach`"
        );
    }

    pub fn copy_rows(
        &mut self,
        rows: Range<usize>,
        archetype: &Archetype,
        components: &Components,
        writer: &mut ArchetypeWriter,
    ) {
        self.0.merge_archetype(rows, archetype, components, writer);
    }
}
