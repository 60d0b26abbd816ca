//! The legion world, with stable ids, prefabs and the indexes that go with it.
//!
//! Removal reorders legion's storage, so whatever depends on order sorts by our own ids.

mod access;
mod batch;
mod blueprint;
mod call_sites;
mod camera;
mod clear;
mod clock;
mod derived;
mod flight;
mod glide;
mod handles;
mod hud;
mod index;
mod link;
mod mirror;
mod muzzle;
pub mod overload;
mod queries;
mod report;
mod rescene;
mod show;
mod spawn;
mod turning;
mod volley;

use std::collections::VecDeque;
use std::sync::Arc;

use legion::storage::Component as Stored;
use legion::world::EntryRef;
use legion::{Entity, EntityStore};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use blueprint::Prefabs;
pub use call_sites::CallSites;
pub use clock::Clock;
pub use flight::Flight;
pub use glide::{Course, Glide};
pub use hud::{Anchor, Hud, HudContent, HudItem, HudOptions, MAX_HUD_CHARS, MAX_HUD_ITEMS};
pub use link::{Listens, ScriptChange, ScriptLink};
pub use mirror::Firing;
pub use muzzle::{Muzzle, Way};
pub use show::{MAX_CUES_PER_TICK, Moment, Music, Show, color_of};
pub use spawn::{MAX_ENTITIES, Origin};
pub use turning::Turning;
pub use volley::{Formation, Shot};

use crate::components::{
    CameraComponent, EntityId, GameComponent, Identity, STAGE, Tick, TransformComponent,
};
use crate::events::Event;
use crate::math::{Aabb, Vec2};
use crate::scene::Scene;

/// Totals since the game began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub fired: u64,
    pub hits: u64,
    pub kills: u64,
}

/// Damage that a script has dealt, which lands in the tick's damage step.
pub struct Blow {
    pub target: EntityId,
    pub source: EntityId,
    pub damage: f64,
}

pub struct World {
    pub ecs: legion::World,
    pub scene: Arc<Scene>,
    pub prefabs: Prefabs,
    pub clock: Clock,
    pub totals: Totals,
    /// What this tick has to tell the outside.
    pub events: Vec<Event>,
    /// The HUD and the music.
    pub show: Show,
    /// What the script host has yet to catch up with.
    pub script_changes: VecDeque<ScriptChange>,
    pub blows: VecDeque<Blow>,
    /// The missiles that have yet to be swept out from their firers, in id order.
    pub muzzles: Vec<Muzzle>,
    /// Entities whose health may have run out.
    pub wounded: VecDeque<EntityId>,
    /// Whom each piercing missile or laser has hit, with the tick from which it may again.
    pub pierced: FxHashMap<EntityId, FxHashMap<EntityId, Tick>>,
    /// While set, nothing hurts a player.
    pub players_shielded: bool,
    /// False only if no entity's invulnerability is counting down.
    pub any_invulnerable: bool,
    pub call_sites: CallSites,
    pub overloads: overload::Overloads,
    /// What has been fired since the log was last taken, while co-op keeps one.
    pub firings: Option<Vec<Firing>>,
    /// A bit for each seat of which a script has asked whether it is taken.
    pub awaited_seats: u8,
    /// The most entities that it may hold.
    pub capacity: usize,
    pub names: index::Index,
    pub tags: index::Index,
    next_id: EntityId,
    entities: handles::Handles,
    queries: queries::Shelf,
    /// legion never reuses an id by itself, and leaks for each one.
    spare: Vec<Entity>,
    doomed: Vec<EntityId>,
    /// What was overridden when an entity was spawned, which a saved scene leaves alone.
    overrides: FxHashMap<EntityId, spawn::Overrides>,
    /// The entity made from each of the scene's `entities`.
    placed: Vec<EntityId>,
    staging: spawn::Staging,
}

impl World {
    /// A world with the stage and no entities.
    pub fn empty(scene: Arc<Scene>, tick: Tick, next_id: EntityId) -> Self {
        let mut world = Self {
            ecs: legion::World::default(),
            prefabs: Prefabs::default(),
            clock: Clock::new(tick, scene.settings.tick_rate),
            scene,
            totals: Totals::default(),
            events: Vec::new(),
            show: Show::default(),
            script_changes: VecDeque::new(),
            blows: VecDeque::new(),
            muzzles: Vec::new(),
            wounded: VecDeque::new(),
            pierced: FxHashMap::default(),
            players_shielded: false,
            any_invulnerable: false,
            call_sites: CallSites::default(),
            overloads: overload::Overloads::default(),
            firings: None,
            awaited_seats: 0,
            capacity: MAX_ENTITIES,
            names: index::Index::default(),
            tags: index::Index::default(),
            next_id,
            entities: handles::Handles::default(),
            queries: queries::Shelf::default(),
            spare: Vec::new(),
            doomed: Vec::new(),
            overrides: FxHashMap::default(),
            placed: Vec::new(),
            staging: spawn::Staging::default(),
        };
        world.prefabs.update(&world.scene);
        world.create_stage();
        world
    }

    /// For queries.
    #[inline]
    pub fn ecs(&self) -> &legion::World {
        &self.ecs
    }

    #[inline]
    pub fn scene(&self) -> &Arc<Scene> {
        &self.scene
    }

    #[inline]
    pub fn clock(&self) -> Clock {
        self.clock
    }

    pub fn totals(&self) -> Totals {
        self.totals
    }

    pub fn names(&self) -> &index::Index {
        &self.names
    }

    pub fn tags(&self) -> &index::Index {
        &self.tags
    }

    pub fn prefabs(&self) -> &Prefabs {
        &self.prefabs
    }

    pub fn call_sites(&self) -> &CallSites {
        &self.call_sites
    }

    /// Whether nothing can hurt a player.
    pub fn players_shielded(&self) -> bool {
        self.players_shielded
    }

    pub fn hud(&self) -> &Hud {
        &self.show.hud
    }

    /// The query that `make` made the first time. Queries of one type are all alike.
    pub fn query<Q: 'static>(&self, make: impl FnOnce() -> Q) -> queries::Kept<Q> {
        self.kept(make)
    }

    /// The id that the next entity will get.
    pub fn next_id(&self) -> EntityId {
        self.next_id
    }

    /// How many entities there are, those about to be removed included.
    pub fn population(&self) -> usize {
        self.entities.count() - 1
    }

    /// legion's handle, which passes to another entity once this one is removed.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        self.entities.get(id)
    }

    pub fn entry(&self, id: EntityId) -> Option<EntryRef<'_>> {
        self.ecs.entry_ref(self.entities.get(id)?).ok()
    }

    /// Brings entities into the cache before they are worked on, with whatever `read` reads. Finding
    /// one waits for memory four times in a row; a step at a time, many wait together.
    pub fn read_ahead<T>(
        &self,
        ids: impl Iterator<Item = EntityId>,
        read: impl Fn(&EntryRef) -> T,
    ) {
        let entities: SmallVec<[_; 64]> = ids.filter_map(|id| self.entities.get(id)).collect();
        let entries: SmallVec<[_; 64]> =
            entities.into_iter().filter_map(|entity| self.ecs.entry_ref(entity).ok()).collect();
        for entry in &entries {
            std::hint::black_box(read(entry));
        }
    }

    /// A component of an entity that is alive or has not yet been removed.
    pub fn get<T: Stored>(&self, id: EntityId) -> Option<&T> {
        self.entry(id)?.into_component().ok()
    }

    /// For systems, which keep the rules between components themselves. Others use `write`.
    pub fn get_mut<T: Stored>(&mut self, id: EntityId) -> Option<&mut T> {
        self.ecs.entry_mut(self.entities.get(id)?).ok()?.into_component_mut().ok()
    }

    /// Adds or replaces a component that is the engine's own and in no field table.
    pub fn attach<T: Stored>(&mut self, id: EntityId, component: T) {
        if let Some(mut entry) = self.entities.get(id).and_then(|entity| self.ecs.entry(entity)) {
            entry.add_component(component);
        }
    }

    pub fn is_alive(&self, id: EntityId) -> bool {
        id != STAGE && self.get::<Identity>(id).is_some_and(|identity| !identity.doomed)
    }

    pub fn position(&self, id: EntityId) -> Option<Vec2> {
        self.get(id).map(TransformComponent::position)
    }

    pub fn game(&self) -> GameComponent {
        self.get(STAGE).cloned().unwrap_or_default()
    }

    pub fn camera(&self) -> CameraComponent {
        self.get(STAGE).cloned().unwrap_or_default()
    }

    /// The part of the world that is on the screen.
    pub fn view(&self) -> Aabb {
        self.camera().view(self.scene.bounds().size())
    }

    pub fn add_score(&mut self, points: f64) {
        if let Some(game) = self.get_mut::<GameComponent>(STAGE) {
            game.score = (game.score + points).clamp(f32::MIN.into(), f32::MAX.into());
        }
    }
}
