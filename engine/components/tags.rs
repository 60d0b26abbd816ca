use super::Component;
use crate::schema::{Kind, Text, record};
use std::sync::Arc;

record! {
    /// Words by which `count`, `find_all` and `nearest` find the entity.
    pub struct TagsComponent as "tags" {
        /// The tags.
        value: Arc<[Text]> = Arc::default() => Kind::List(&Kind::Text),
    }
}

impl Component for TagsComponent {}
