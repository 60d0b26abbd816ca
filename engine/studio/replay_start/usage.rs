//! When each file, script, prefab and phase of a run was used. It is read from the world and from
//! events, so keeping it cannot change the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::script_path;
use crate::components::{BehaviourComponent, EntityId, Identity, STAGE, Tick};
use crate::events::Event;
use crate::schema::Text;
use crate::sim::Sim;
use crate::world::World;

/// The ticks on which the first and the latest entity of some kind were made.
#[derive(Clone, Copy)]
pub struct Span {
    pub first: Tick,
    pub last: Tick,
}

#[derive(Clone)]
pub struct Phase {
    pub entity: EntityId,
    pub name: Text,
    /// From the game's folder.
    pub script: String,
    /// A reload that starts it over does not move this.
    pub began: Tick,
}

/// All but `first_reads` is of the running scene.
#[derive(Clone, Default)]
pub struct Usage {
    /// The last tick on which a save still reaches the scene's start.
    pub scene_began: Tick,
    pub first_reads: Arc<BTreeMap<String, Tick>>,
    /// By the name that `behaviour` gives.
    pub scripts: BTreeMap<Text, Span>,
    /// By their place among the world's.
    pub prefabs: BTreeMap<u32, Span>,
    /// When each first began, by its script's path and its name.
    pub phases: BTreeMap<(String, Text), Tick>,
    /// Oldest first, and so outermost first. Some may be of entities that have since gone.
    running: Vec<Phase>,
    next_id: EntityId,
}

/// The name of an entity's script, or of the stage's.
pub fn script_of(world: &World, id: EntityId) -> Option<&Text> {
    match id {
        STAGE => world.scene().settings.script.as_ref(),
        _ => world.get::<BehaviourComponent>(id).map(|behaviour| &behaviour.script),
    }
}

fn note<K: Ord + Clone>(spans: &mut BTreeMap<K, Span>, key: &K, tick: Tick) {
    match spans.get_mut(key) {
        Some(span) => span.last = tick,
        None => _ = spans.insert(key.clone(), Span { first: tick, last: tick }),
    }
}

fn is_there(world: &World, phase: &Phase) -> bool {
    phase.entity == STAGE || world.is_alive(phase.entity)
}

impl Usage {
    /// Takes in the start, a tick that has just run, or an edit.
    pub fn observe(&mut self, sim: &Sim, events: &[Event]) {
        let (world, files, mut tick) = (sim.world(), sim.files(), sim.tick());
        if events.iter().any(|event| matches!(event, Event::SceneLoaded(_))) {
            // A tick changes scene before it takes in saves.
            tick = tick.saturating_sub(1);
            let (first_reads, next_id) = (self.first_reads.clone(), self.next_id);
            *self = Self { scene_began: tick, first_reads, next_id, ..Self::default() };
        }
        if files.known().len() != self.first_reads.len() {
            let first_reads = Arc::make_mut(&mut self.first_reads);
            for path in files.known().keys() {
                first_reads.entry(path.clone()).or_insert(tick);
            }
        }
        if let Some(script) = script_of(&world, STAGE).filter(|it| !self.scripts.contains_key(*it))
        {
            note(&mut self.scripts, script, tick);
        }
        let new = std::mem::replace(&mut self.next_id, world.next_id())..world.next_id();
        for entry in new.filter_map(|id| world.entry(id)) {
            if let Ok(identity) = entry.get_component::<Identity>() {
                note(&mut self.prefabs, &identity.prefab, tick);
            }
            if let Ok(behaviour) = entry.get_component::<BehaviourComponent>() {
                note(&mut self.scripts, &behaviour.script, tick);
            }
        }
        for event in events {
            match event {
                Event::PhaseStarted { entity, name } => self.begin(&world, *entity, name, tick),
                Event::PhaseEnded { entity, .. } => self.running.retain(|it| it.entity != *entity),
                _ => {}
            }
        }
    }

    fn begin(&mut self, world: &World, entity: EntityId, name: &Text, began: Tick) {
        let Some(written) = script_of(world, entity) else { return };
        let Ok(script) = script_path(written) else { return };
        // An entity may have been given its script after it was made.
        self.scripts.entry(written.clone()).or_insert(Span { first: began, last: began });
        let is_same = |it: &Phase| it.entity == entity && it.name == *name && it.script == script;
        if !self.running.iter().any(is_same) {
            self.running.retain(|phase| phase.entity != entity && is_there(world, phase));
            self.phases.entry((script.clone(), name.clone())).or_insert(began);
            self.running.push(Phase { entity, name: name.clone(), script, began });
        }
    }

    /// When each running phase began, in rising order.
    pub fn phase_starts(&self) -> impl Iterator<Item = Tick> {
        self.running.iter().map(|phase| phase.began)
    }

    /// The phases that are running, outermost first.
    pub fn running(&self, world: &World) -> Vec<Phase> {
        self.running.iter().filter(|phase| is_there(world, phase)).cloned().collect()
    }
}
