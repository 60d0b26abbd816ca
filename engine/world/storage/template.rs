//! The components that all of a prefab's entities start with alike, as rows of a small legion
//! world. That lets any set of components go in with one write for each batch.

use std::sync::Arc;

use legion::storage::{ArchetypeWriter, Component, EntityLayout};
use legion::world::Entry;
use legion::{Entity, EntityStore};

use super::columns::{Cloner, Column, Columns};
use crate::components::ComponentType;
use crate::schema::Map;

#[derive(Default)]
pub struct Template {
    rows: legion::World,
    first_row: Option<Entity>,
    pub(super) columns: Columns,
    cloner: Cloner,
}

/// A row that is being filled.
pub struct TemplateRow<'a> {
    pub entry: Entry<'a>,
    columns: &'a mut Columns,
}

impl TemplateRow<'_> {
    pub fn insert(&mut self, component: &ComponentType, fields: &Map) -> Result<(), String> {
        self.columns.add(Column::of(component));
        (component.insert)(&mut self.entry, fields)
    }

    pub fn attach<T: Component + Copy>(&mut self, column: T) {
        self.columns.add(Column::copied::<T>());
        self.entry.add_component(column);
    }
}

impl Template {
    /// Makes sure that there are this many rows to copy from. `fill` must fill each alike.
    pub fn reserve(&mut self, count: usize, mut fill: impl FnMut(TemplateRow)) {
        while self.rows.len() < count {
            let row = self.rows.push(());
            if let Some(entry) = self.rows.entry(row) {
                fill(TemplateRow { entry, columns: &mut self.columns });
            }
            if self.first_row.is_none() {
                (self.first_row, self.cloner) = (Some(row), self.columns.cloner());
            }
        }
    }

    pub(super) fn layout(&self) -> Arc<EntityLayout> {
        let row = self.first_row.and_then(|row| self.rows.entry_ref(row).ok());
        row.map(|row| row.archetype().layout().clone()).unwrap_or_default()
    }

    pub(super) fn copy_rows(&mut self, count: usize, writer: &mut ArchetypeWriter) {
        if let Some(row) = self.first_row.and_then(|row| self.rows.entry_ref(row).ok()) {
            self.cloner.copy_rows(0..count, row.archetype(), self.rows.components(), writer);
        }
    }
}
