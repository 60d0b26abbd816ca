use super::{Component, Derived, Replication};
use crate::schema::{Kind, Map, Text, Value, record};
use std::sync::Arc;

record! {
    /// The script that runs the entity. This is how monsters move.
    pub struct BehaviourComponent as "behaviour" {
        /// The script, relative to `scripts/`.
        [Required] script: Text = Text::default() => Kind::Script,
        /// Values for the script, as `self.params`. Overrides merge by key.
        params: Arc<Map> = Arc::default() => Kind::Table(&Kind::Any),
    }
}

impl Component for BehaviourComponent {
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::Script];
    const REPLICATION: Replication = Replication::AtEnd;

    fn merge(base: &mut Map, over: &Map) {
        for (name, value) in over {
            match (base.get_mut(name), value) {
                (Some(Value::Map(params)), Value::Map(more)) => params.extend(more.clone()),
                _ => drop(base.insert(name.clone(), value.clone())),
            }
        }
    }
}
