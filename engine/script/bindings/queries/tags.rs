//! Warnings for a tag that nothing has. A game may ask for one thousands of times a tick.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Weak};

use crate::components::TagsComponent;
use crate::diagnostics::closest;
use crate::scene::Scene;
use crate::schema::{FieldValue, Text};
use crate::script::watchdog;

/// A game that makes up tags as it goes gets hints for the first of them only.
const MOST_HINTS: usize = 1000;
const MOST_COMPARISONS: usize = 500_000;
/// Nothing longer is compared.
const MOST_TAG_BYTES: usize = 100;

/// What has been worked out for one version of the scene.
#[derive(Default)]
pub struct TagHints {
    scene: Weak<Scene>,
    declared: BTreeSet<Text>,
    /// By a tag that is not declared: the one that was probably meant.
    meant: BTreeMap<Text, Option<Text>>,
}

impl TagHints {
    fn of(scene: &Arc<Scene>) -> Self {
        let lists = scene.prefabs.values().filter_map(|it| it.field::<TagsComponent>("value"));
        let declared = lists.flat_map(|tags| <Arc<[Text]>>::from_value(tags).to_vec()).collect();
        Self { scene: Arc::downgrade(scene), declared, meant: BTreeMap::new() }
    }

    /// The message for a tag that no prefab has and that looks like a mistake.
    pub fn problem_with(&mut self, scene: &Arc<Scene>, tag: &str) -> Option<String> {
        if self.scene.as_ptr() != Arc::as_ptr(scene) {
            *self = Self::of(scene);
        }
        if self.declared.contains(tag) {
            return None;
        } else if scene.prefabs.contains_key(tag) {
            return Some(format!("`{tag}` is a prefab and not a tag; give it `tags: [\"{tag}\"]`"));
        }
        let may_search = self.meant.len() < MOST_HINTS
            && self.meant.len() * self.declared.len() < MOST_COMPARISONS
            && tag.len() <= MOST_TAG_BYTES;
        if may_search && !self.meant.contains_key(tag) {
            watchdog::excuse(self.declared.len() as i64 * 20);
            self.meant.insert(tag.into(), closest(tag, &self.declared).cloned());
        }
        let meant = self.meant.get(tag)?.as_ref()?;
        Some(format!("no prefab has the tag `{tag}`; did you mean `{meant}`?"))
    }
}
