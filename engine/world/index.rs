//! Living entities by name or by tag.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use crate::components::EntityId;
use crate::schema::Text;

#[derive(Clone, Default)]
pub struct Index {
    members: FxHashMap<Text, BTreeSet<EntityId>>,
    words: FxHashMap<EntityId, std::sync::Arc<[Text]>>,
}

impl Index {
    /// Makes these the entity's words.
    pub(super) fn set(&mut self, id: EntityId, words: std::sync::Arc<[Text]>) {
        self.remove(id);
        for word in words.iter() {
            self.members.entry(word.clone()).or_default().insert(id);
        }
        self.words.insert(id, words);
    }

    pub(super) fn remove(&mut self, id: EntityId) {
        for word in self.words.remove(&id).iter().flat_map(|words| words.iter()) {
            if self.members.get_mut(word).is_some_and(|ids| ids.remove(&id) && ids.is_empty()) {
                self.members.remove(word);
            }
        }
    }

    /// In id order.
    pub fn find(&self, word: &str) -> impl Iterator<Item = EntityId> {
        self.members.get(word).into_iter().flatten().copied()
    }

    pub fn count(&self, word: &str) -> usize {
        self.members.get(word).map_or(0, BTreeSet::len)
    }

    pub fn first_word(&self, id: EntityId) -> Option<&Text> {
        self.words.get(&id)?.first()
    }
}
