//! What scripts have drawn. Each drawing stays until its script would next run.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::drawing::Drawing;

pub const MAX_DRAWINGS: usize = 20_000;
/// The most letters and polygons' points, in all.
pub const MAX_DRAWN_WEIGHT: usize = 100_000;

/// Drawings in the order of their calls. A clone shares them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Drawings {
    items: Arc<Vec<Drawing>>,
    weight: usize,
}

impl Drawings {
    pub fn items(&self) -> &[Drawing] {
        &self.items
    }

    pub fn weight(&self) -> usize {
        self.weight
    }

    pub fn extend(&mut self, more: impl Iterator<Item = Drawing>) {
        let weighed = more.inspect(|drawing| self.weight += drawing.weight());
        Arc::make_mut(&mut self.items).extend(weighed);
    }

    /// Replaces one, or with the index after the last adds one.
    pub fn set(&mut self, index: usize, drawing: Drawing) {
        self.weight += drawing.weight();
        let items = Arc::make_mut(&mut self.items);
        match items.get_mut(index) {
            Some(old) => self.weight -= std::mem::replace(old, drawing).weight(),
            None => items.push(drawing),
        }
    }

    pub fn truncate(&mut self, count: usize) {
        let dropped = self.items.iter().skip(count);
        self.weight -= dropped.map(Drawing::weight).sum::<usize>();
        Arc::make_mut(&mut self.items).truncate(count);
    }

    pub fn clear(&mut self) {
        match Arc::get_mut(&mut self.items) {
            Some(items) => items.clear(),
            None => self.items = Arc::new(Vec::with_capacity(self.items.len())),
        }
        self.weight = 0;
    }
}
