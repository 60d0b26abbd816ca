use super::{Component, Derived};
use crate::schema::{Kind, Map, Text, record};
use std::sync::Arc;

record! {
    /// Words by which `count`, `find_all` and `nearest` find the entity.
    pub struct TagsComponent as "tags" {
        /// The tags.
        value: Arc<[Text]> = Arc::default() => Kind::List(&Kind::Text),
    }
}

const MAX_TAGS: usize = 32;

impl Component for TagsComponent {
    const DERIVES: &'static [Derived] = &[Derived::TagIndex];

    fn settle(&mut self, _changed: &Map, _is_new: bool) -> Result<(), String> {
        if self.value.len() > MAX_TAGS {
            return Err(format!("an entity may have {MAX_TAGS} `tags`"));
        }
        Ok(())
    }
}
