//! The world as a hash and as JSON.

use legion::IntoQuery;
use serde_json::{Value as Json, json};

use super::{Flight, World};
use crate::components::{COMPONENTS, EntityId, Identity, STAGE, STAGE_COMPONENTS};
use crate::math::StateHasher;
use crate::schema::Record;

impl World {
    /// Covers the tick, the totals and every component but the looks. Lua's state is not in it.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher::named("world");
        let totals = self.totals;
        for word in [self.clock.tick.into(), self.next_id, totals.fired, totals.hits, totals.kills]
        {
            hasher.word(word);
        }
        // A sum, so that a component which nobody has leaves the hash as it was without it.
        let sums =
            COMPONENTS.iter().chain(STAGE_COMPONENTS).map(|component| (component.hash)(self.ecs()));
        let tiles = self.changed_tiles().map_or(0, |tiles| tiles.hash);
        hasher.word(sums.fold(tiles.wrapping_add(self.hash_of_frozen()), u64::wrapping_add));
        self.clock.lag().into_iter().for_each(|lag| hasher.word(lag));
        hasher.finish()
    }

    /// Every entity's id, rising.
    pub fn ids(&self) -> Vec<EntityId> {
        let mut ids: Vec<_> = self.storage.ids().filter(|id| *id != STAGE).collect();
        ids.sort_unstable();
        ids
    }

    pub fn missile_count(&self) -> usize {
        let mut query = self.query(<&Flight>::query);
        query.iter_chunks(self.ecs()).map(|chunk| chunk.archetype().entities().len()).sum()
    }

    pub fn prefab_name(&self, id: EntityId) -> Option<&str> {
        Some(&self.prefabs.get(self.get::<Identity>(id)?.prefab)?.name)
    }

    /// What a message calls an entity.
    pub fn describe(&self, id: EntityId) -> String {
        match (self.names.first_word(id), self.prefab_name(id)) {
            _ if id == STAGE => "the stage".to_owned(),
            (Some(name), _) => format!("entity {id} (\"{name}\")"),
            (None, Some(prefab)) => format!("entity {id} (a \"{prefab}\")"),
            (None, None) => format!("entity {id}"),
        }
    }

    /// The world as `--json` prints it, with no faults.
    pub fn to_json(&self, with_entities: bool) -> Json {
        let game = self.game();
        let mut json = json!({
            "tick": self.clock.tick,
            "hash": format!("{:016x}", self.hash()),
            "score": game.get("score").to_json(),
            "lives": game.lives,
            "outcome": game.get("outcome").to_json(),
            "counts": {
                "entities": self.population(),
                "missiles": self.missile_count(),
                "fired": self.totals.fired,
                "hits": self.totals.hits,
                "kills": self.totals.kills,
            },
            "errors": [],
            "warnings": [],
        });
        if with_entities {
            json["entities"] = self.ids().into_iter().map(|id| self.entity_json(id)).collect();
        }
        json
    }

    pub fn entity_json(&self, id: EntityId) -> Json {
        let name = self.names.first_word(id).map(|name| &**name);
        let mut entity = json!({"id": id, "name": name, "prefab": self.prefab_name(id)});
        for component in COMPONENTS {
            if let Some(fields) = self.read(id, component) {
                entity[component.name()] = component.to_value(fields).to_json();
            }
        }
        if self.is_frozen(id) {
            entity["frozen"] = true.into();
        }
        entity
    }
}
