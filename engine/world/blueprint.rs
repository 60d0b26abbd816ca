//! Prefabs, made ready to copy into the world.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::storage::{BatchTemplate, Template, TemplateRow};
use super::{Scratch, ScriptLink, Turning};
use crate::components::{
    BehaviourComponent, EffectsComponent, HitboxComponent, MissileComponent, Spec, SpriteComponent,
    TransformComponent, VelocityComponent,
};
use crate::scene::Scene;
use crate::schema::{Text, Value};

/// The components that differ between a prefab's entities are kept apart, and the rest are in
/// its template.
#[derive(Clone)]
pub struct Blueprint {
    pub name: Text,
    pub spec: Arc<Spec>,
    pub transform: TransformComponent,
    pub velocity: VelocityComponent,
    pub missile: Option<MissileComponent>,
    pub reach: f32,
    pub has_behaviour: bool,
    pub(super) on_fire: Option<Text>,
    /// Whether it has a component that the world indexes or checks when an entity is born.
    pub(super) derives_per_entity: bool,
    /// All its entities start with this very one, since missiles that share a sprite are drawn together.
    sprite: Option<Arc<SpriteComponent>>,
    shared: Scratch<BatchTemplate>,
}

impl Blueprint {
    fn new(name: Text, spec: &Spec) -> Self {
        let (mut transform, mut velocity, mut missile, mut reach, mut sprite) = Default::default();
        Template::default().reserve(1, |mut row| {
            insert_all(&mut row, spec);
            transform = row.entry.get_component().copied().unwrap_or_default();
            velocity = row.entry.get_component().copied().unwrap_or_default();
            missile = row.entry.get_component().ok().copied();
            sprite = row.entry.get_component().ok().cloned();
            reach = row.entry.get_component().map_or(0.0, HitboxComponent::reach);
        });
        Self {
            name,
            spec: Arc::new(spec.clone()),
            transform,
            velocity,
            missile,
            reach,
            has_behaviour: spec.has::<BehaviourComponent>(),
            on_fire: spec.field::<EffectsComponent>("on_fire").and_then(Value::as_text).cloned(),
            derives_per_entity: spec
                .iter()
                .any(|(component, _)| component.derives.iter().any(|it| it.is_per_entity())),
            sprite,
            shared: Scratch::default(),
        }
    }

    /// Its template, with at least this many rows.
    pub(super) fn template(&mut self, count: usize) -> &mut BatchTemplate {
        self.shared.template.reserve(count, |mut row| {
            insert_all(&mut row, &self.spec);
            if let Some(sprite) = &self.sprite {
                row.entry.add_component(sprite.clone());
            }
            if self.has_behaviour {
                row.attach(ScriptLink::default());
            }
            if row.entry.get_component().is_ok_and(HitboxComponent::is_capsule) {
                row.attach(Turning::default());
            }
            row.entry.remove_component::<TransformComponent>();
            row.entry.remove_component::<VelocityComponent>();
            row.entry.remove_component::<MissileComponent>();
        });
        &mut self.shared
    }
}

fn insert_all(row: &mut TemplateRow, spec: &Spec) {
    for (component, fields) in spec.iter() {
        // Loading the scene has checked that every prefab's components are whole.
        let _ = fields.map(|fields| row.insert(component, fields));
    }
}

/// A prefab keeps its index through reloads, even after the scene has dropped it.
#[derive(Clone)]
pub struct Prefabs {
    list: Vec<Blueprint>,
    current: FxHashMap<Text, u32>,
    /// For entities that have no prefab.
    blank: Blueprint,
}

impl Default for Prefabs {
    fn default() -> Self {
        let blank = Blueprint::new(Text::default(), &Spec::default());
        Self { list: Vec::new(), current: FxHashMap::default(), blank }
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
                Some(old) if *old.spec == *spec => {}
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

    pub(super) fn or_blank_mut(&mut self, index: u32) -> &mut Blueprint {
        self.list.get_mut(index as usize).unwrap_or(&mut self.blank)
    }
}
