//! Prefabs, made ready to copy into the world.

use legion::Entity;
use legion::world::Duplicate;
use rustc_hash::FxHashMap;

use super::{ScriptLink, Turning};
use crate::components::{
    BehaviourComponent, COMPONENTS, EffectsComponent, HitboxComponent, MissileComponent, Spec,
    TransformComponent, VelocityComponent,
};
use crate::scene::Scene;
use crate::schema::{Text, Value};

/// The components that differ between a prefab's entities are kept apart, and the rest are rows
/// of a small legion world. That lets any set of components go in with one write per batch.
pub struct Blueprint {
    pub name: Text,
    pub spec: Spec,
    pub transform: TransformComponent,
    pub velocity: VelocityComponent,
    pub missile: Option<MissileComponent>,
    pub reach: f32,
    pub has_behaviour: bool,
    pub(super) on_fire: Option<Text>,
    /// Whether it has a component that the world indexes or checks when an entity is born.
    pub(super) needs_welcome: bool,
    pub(super) rows: legion::World,
    pub(super) first_row: Entity,
    /// How long each of its archetypes was after its last batch.
    pub(super) rows_seen: [usize; 3],
}

impl Blueprint {
    pub(super) fn new(name: Text, spec: &Spec) -> Self {
        let mut rows = legion::World::default();
        let first_row = rows.push(());
        let mut blueprint = Self {
            name,
            spec: spec.clone(),
            transform: TransformComponent::default(),
            velocity: VelocityComponent::default(),
            missile: None,
            reach: 0.0,
            has_behaviour: spec.has::<BehaviourComponent>(),
            on_fire: spec.field::<EffectsComponent>("on_fire").and_then(Value::as_text).cloned(),
            needs_welcome: spec
                .iter()
                .any(|(component, _)| super::derived::needs_welcome(component)),
            rows,
            first_row,
            rows_seen: [0; 3],
        };
        blueprint.fill(first_row);
        blueprint
    }

    fn fill(&mut self, row: Entity) {
        let Some(mut entry) = self.rows.entry(row) else { return };
        for (component, fields) in self.spec.iter() {
            if let Some(fields) = fields {
                // Loading the scene has checked that every prefab's components are whole.
                let _ = (component.insert)(&mut entry, fields);
            }
        }
        if self.has_behaviour {
            entry.add_component(ScriptLink::default());
        }
        if entry.get_component().is_ok_and(HitboxComponent::is_capsule) {
            entry.add_component(Turning::default());
        }
        self.transform = entry.get_component().cloned().unwrap_or_default();
        self.velocity = entry.get_component().copied().unwrap_or_default();
        self.missile = entry.get_component().ok().copied();
        self.reach = entry.get_component().map_or(0.0, HitboxComponent::reach);
        entry.remove_component::<TransformComponent>();
        entry.remove_component::<VelocityComponent>();
        entry.remove_component::<MissileComponent>();
    }

    /// Makes sure that there are this many rows to copy from.
    pub(super) fn reserve_rows(&mut self, count: usize) {
        while self.rows.len() < count {
            let row = self.rows.push(());
            self.fill(row);
        }
    }
}

/// A prefab keeps its index through reloads, even after the scene has dropped it.
pub struct Prefabs {
    list: Vec<Blueprint>,
    current: FxHashMap<Text, u32>,
    /// For entities that have no prefab.
    pub(super) blank: Blueprint,
    pub(super) cloner: Duplicate,
}

impl Default for Prefabs {
    fn default() -> Self {
        let mut cloner = Duplicate::new();
        COMPONENTS.iter().for_each(|component| (component.allow_cloning)(&mut cloner));
        cloner.register_copy::<ScriptLink>();
        cloner.register_copy::<Turning>();
        let blank = Blueprint::new(Text::default(), &Spec::default());
        Self { list: Vec::new(), current: FxHashMap::default(), blank, cloner }
    }
}

impl Prefabs {
    pub(super) fn update(&mut self, scene: &Scene) {
        let known: FxHashMap<Text, usize> =
            self.list.iter().enumerate().map(|(index, old)| (old.name.clone(), index)).collect();
        self.current.clear();
        for (name, spec) in &scene.prefabs {
            let index = known.get(name).copied().unwrap_or(self.list.len());
            match self.list.get_mut(index) {
                Some(old) if old.spec == *spec => {}
                Some(old) => *old = Blueprint::new(name.clone(), spec),
                None => self.list.push(Blueprint::new(name.clone(), spec)),
            }
            self.current.insert(name.clone(), index as u32);
        }
    }

    pub fn index_of(&self, name: &str) -> Option<u32> {
        self.current.get(name).copied()
    }

    /// The scene's prefabs with their indexes, in index order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Blueprint)> {
        (0..).zip(&self.list).filter(|(_, blueprint)| self.current.contains_key(&blueprint.name))
    }

    /// `None` for `NO_PREFAB`.
    pub fn get(&self, index: u32) -> Option<&Blueprint> {
        self.list.get(index as usize)
    }

    /// A blank one for `NO_PREFAB`.
    pub(super) fn or_blank(&self, index: u32) -> &Blueprint {
        self.get(index).unwrap_or(&self.blank)
    }

    pub(super) fn for_copying(&mut self, index: u32) -> (&mut Blueprint, &mut Duplicate) {
        (self.list.get_mut(index as usize).unwrap_or(&mut self.blank), &mut self.cloner)
    }
}
