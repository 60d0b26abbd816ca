//! Entities: their storage, their ids, and spawning them from prefabs.
//!
//! Removal reorders legion's storage, so whatever depends on order sorts by our own ids.

mod access;
mod animation;
mod blueprint;
mod call_sites;
mod camera;
mod changes;
mod clear;
mod clock;
mod cues;
mod derived;
mod firing;
mod flight;
mod frozen;
mod glide;
mod index;
mod link;
mod muzzle;
pub mod overload;
mod overrides;
pub mod placed;
mod report;
mod scratch;
mod screen;
mod spawn;
mod storage;
pub mod tile_solids;
mod tiles;
mod turning;

use std::collections::VecDeque;
use std::sync::Arc;

use legion::Entity;
use legion::storage::Component as Stored;
use legion::world::EntryRef;
use rustc_hash::FxHashMap;

pub use animation::first_playhead;
pub use blueprint::{Blueprint, Prefabs};
pub use call_sites::CallSites;
pub use clock::{Clock, Progress};
pub use cues::{MAX_CUES_PER_TICK, Moment, color_of};
pub use firing::{Firing, Formation, Shot};
pub use flight::Flight;
pub use frozen::Frozen;
pub use glide::{Course, Glide};
pub use link::{Listens, ScriptChange, ScriptLink};
pub use muzzle::{Muzzle, Way};
pub use scratch::Scratch;
pub use spawn::{MAX_ENTITIES, Origin};
pub use storage::{Entries, Storage};
pub use tiles::TilePlace;
pub use turning::Turning;

use crate::components::{
    CameraComponent, EntityId, GameComponent, Identity, STAGE, Tick, TransformComponent,
};
use crate::events::Event;
use crate::math::{Aabb, Vec2};
use crate::scene::Scene;
use crate::schema::Text;

/// Totals since the game began.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Totals {
    pub fired: u64,
    pub hits: u64,
    pub kills: u64,
}

/// What the damage system has to know of entities, which spawning and writing keep up to date.
#[derive(Clone, Default)]
pub struct Combat {
    /// Entities whose health may have run out.
    pub wounded: VecDeque<EntityId>,
    /// Whom each piercing missile or laser has hit, with the tick from which it may again.
    pub pierced: FxHashMap<EntityId, FxHashMap<EntityId, Tick>>,
    /// False only if no entity's invulnerability is counting down.
    pub any_invulnerable: bool,
}

/// What has happened that somebody else has yet to take.
#[derive(Clone, Default)]
pub struct Outbox {
    /// For whoever runs the game.
    pub events: Vec<Event>,
    /// For the script host.
    pub script_changes: VecDeque<ScriptChange>,
    /// Limits that systems have met.
    pub overloads: Vec<overload::Overload>,
}

/// A clone is exact, down to the order of storage, and shares nothing that changes.
#[derive(Clone)]
pub struct World {
    storage: Storage,
    scene: Arc<Scene>,
    prefabs: Prefabs,
    clock: Clock,
    names: index::Index,
    tags: index::Index,
    next_id: EntityId,
    /// The most entities that it may hold.
    capacity: usize,
    /// Entities of one prefab that have ids and are not yet in storage.
    staged: Vec<storage::NewEntity>,
    doomed: Vec<EntityId>,
    /// The names that those had.
    last_names: FxHashMap<EntityId, Text>,
    /// See `changes.rs`.
    changes: Option<Vec<EntityId>>,
    /// What was overridden when an entity was spawned, which a saved scene leaves alone.
    overrides: FxHashMap<EntityId, overrides::Overrides>,
    call_sites: CallSites,
    /// The missiles that have yet to be swept out from their firers, in id order.
    muzzles: Vec<Muzzle>,
    /// What has been fired since the log was last taken, if one is kept.
    firings: Option<Vec<Firing>>,
    totals: Totals,
    combat: Combat,
    players_shielded: bool,
    outbox: Outbox,
    /// A tick, and how many cues it has had.
    cues_on: (Tick, u32),
}

impl World {
    /// A world with the stage and no entities.
    pub fn empty(scene: Arc<Scene>, tick: Tick, next_id: EntityId) -> Self {
        let mut world = Self {
            storage: Storage::default(),
            prefabs: Prefabs::default(),
            clock: Clock::new(tick, scene.settings.tick_rate),
            scene,
            names: index::Index::default(),
            tags: index::Index::default(),
            next_id,
            capacity: MAX_ENTITIES,
            staged: Vec::new(),
            doomed: Vec::new(),
            last_names: FxHashMap::default(),
            changes: None,
            overrides: FxHashMap::default(),
            call_sites: CallSites::default(),
            muzzles: Vec::new(),
            firings: None,
            totals: Totals::default(),
            combat: Combat::default(),
            players_shielded: false,
            outbox: Outbox::default(),
            cues_on: (0, 0),
        };
        world.prefabs.update(&world.scene);
        world.create_stage();
        world
    }

    /// Becomes an empty world of another scene. Ticks, ids and totals go on rising.
    pub fn reset(&mut self, scene: Arc<Scene>) {
        let old = std::mem::replace(self, Self::empty(scene, self.clock.tick, self.next_id));
        self.clock = old.clock.for_next_scene(self.clock.rate);
        self.get_mut(STAGE)
            .into_iter()
            .for_each(|it: &mut Identity| it.born = old.clock.birth_tick);
        (self.totals, self.players_shielded, self.call_sites) =
            (old.totals, old.players_shielded, old.call_sites);
    }

    /// Takes a scene's prefabs and settings, and leaves every entity as it is.
    pub fn adopt_scene(&mut self, scene: Arc<Scene>) {
        self.prefabs.update(&scene);
        self.scene = scene;
    }

    /// For queries.
    #[inline]
    pub fn ecs(&self) -> &legion::World {
        &self.storage.ecs
    }

    /// For queries that write. Entities and columns come and go only through the world's methods.
    #[inline]
    pub fn ecs_mut(&mut self) -> &mut legion::World {
        &mut self.storage.ecs
    }

    /// For keeping some entities aside, and putting them back.
    pub fn storage(&self) -> &Storage {
        &self.storage
    }

    pub fn storage_mut(&mut self) -> &mut Storage {
        &mut self.storage
    }

    /// Moves the clock on, which decides whether the world steps on this tick.
    pub fn begin_tick(&mut self) {
        self.clock.begin_tick(self.game().time_scale);
    }

    pub fn clock_mut(&mut self) -> &mut Clock {
        &mut self.clock
    }

    pub fn totals_mut(&mut self) -> &mut Totals {
        &mut self.totals
    }

    pub fn call_sites_mut(&mut self) -> &mut CallSites {
        &mut self.call_sites
    }

    #[inline]
    pub fn combat(&self) -> &Combat {
        &self.combat
    }

    pub fn combat_mut(&mut self) -> &mut Combat {
        &mut self.combat
    }

    pub fn shield_players(&mut self, shielded: bool) {
        self.players_shielded = shielded;
    }

    pub fn outbox(&self) -> &Outbox {
        &self.outbox
    }

    pub fn outbox_mut(&mut self) -> &mut Outbox {
        &mut self.outbox
    }

    pub fn emit(&mut self, event: Event) {
        self.outbox.events.push(event);
    }

    /// Drops it without waiting for its entities to be freed.
    pub fn discard(self) {
        self.storage.discard();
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

    /// Of an entity that is alive or has not yet been removed.
    pub fn name_of(&self, id: EntityId) -> Option<&Text> {
        self.names.first_word(id).or_else(|| self.last_names.get(&id))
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

    /// The query that `make` made the first time. Queries of one type are all alike.
    pub fn query<Q: 'static>(&self, make: impl FnOnce() -> Q) -> storage::CachedQuery<Q> {
        self.storage.query(make)
    }

    /// The id that the next entity will get.
    pub fn next_id(&self) -> EntityId {
        self.next_id
    }

    /// How many entities there are, those about to be removed included.
    pub fn population(&self) -> usize {
        self.storage.count() - 1
    }

    /// legion's handle, which passes to another entity once this one is removed.
    pub fn entity(&self, id: EntityId) -> Option<Entity> {
        self.storage.handle(id)
    }

    pub fn entry(&self, id: EntityId) -> Option<EntryRef<'_>> {
        self.storage.entry(id)
    }

    /// A component of an entity that is alive or has not yet been removed.
    pub fn get<T: Stored>(&self, id: EntityId) -> Option<&T> {
        self.entry(id)?.into_component().ok()
    }

    /// For systems, which keep the rules between components themselves. Others use `write`.
    pub fn get_mut<T: Stored>(&mut self, id: EntityId) -> Option<&mut T> {
        self.storage.entry_mut(id)?.into_component_mut().ok()
    }

    /// Adds or replaces a component that is the engine's own and in no field table.
    pub fn attach<T: Stored + Clone>(&mut self, id: EntityId, component: T) {
        self.storage.attach(id, component);
    }

    /// Removes a component that `attach` added.
    pub fn detach<T: Stored>(&mut self, id: EntityId) {
        self.storage.edit(id).iter_mut().for_each(|entry| entry.remove_component::<T>());
    }

    /// A value of which the world has one. It is kept on the stage, and starts at its default.
    pub fn singleton_mut<T: Stored + Clone + Default>(&mut self) -> &mut T {
        if self.get::<T>(STAGE).is_none() {
            self.attach(STAGE, T::default());
        }
        self.get_mut(STAGE).expect("the stage is never removed")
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
        let view = self.camera().view(self.scene.bounds().size());
        let playfield = self.scene.settings.playfield.as_ref();
        playfield.map_or(view, |it| Aabb { min: view.min, max: view.min + it.size() })
    }

    pub fn add_score(&mut self, points: f64) {
        if let Some(game) = self.get_mut::<GameComponent>(STAGE) {
            game.score = (game.score + points).clamp(f32::MIN.into(), f32::MAX.into());
        }
    }
}
