//! A scene's entities: making them, and bringing a running world up to a saved scene.
//!
//! Each entity's old and new components are worked out as if it were made again, with the same
//! overrides. Only the fields in which those two differ are set on it.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use legion::IntoQuery;
use rustc_hash::FxHashMap;

use crate::components::{
    BehaviourComponent, COMPONENTS, ComponentType, EntityId, Identity, MissileComponent, STAGE,
    STAGE_COMPONENTS, Spec, StepsComponent, TransformComponent,
};
use crate::scene::{Placed, Scene};
use crate::schema::{Map, Record, Text, Value};
use crate::systems::steps;
pub use crate::world::placed::placed_index;
use crate::world::placed::{place, placed_ids, prefab_of};
use crate::world::tile_solids;
use crate::world::{Blueprint, Flight, Shot, World};

enum Change {
    Remove,
    /// For `params`, the value holds only the keys that changed.
    Set {
        changed: Map,
        all: Map,
    },
}

type Changes = Vec<(&'static ComponentType, Change)>;

/// Makes the entities that the scene lists.
pub fn populate(world: &mut World) {
    let scene = world.scene().clone();
    let ids: Vec<_> = scene.entities.iter().map(|placed| place(world, placed)).collect();
    // A child may be listed before its parent.
    for id in ids.iter().copied() {
        world.snap_to_parent(id);
        world.remember_placement(id);
    }
    *placed_ids(world) = ids;
    world.aim_camera();
}

/// Brings a running world up to a scene that was saved.
pub fn apply_scene(world: &mut World, scene: Arc<Scene>) {
    let (old, changed_tiles) = (world.scene().clone(), tile_solids::lift(world, &scene));
    let changed_prefab = |(index, blueprint): (u32, &Blueprint)| {
        let new = scene.prefabs.get(&blueprint.name).filter(|new| **new != *blueprint.spec)?;
        Some((index, (blueprint.spec.clone(), new)))
    };
    let changed_prefabs = world.prefabs().iter().filter_map(changed_prefab).collect();
    world.adopt_scene(scene.clone());
    steps::allow_splitting(world);
    change_tick_rate(world, scene.settings.tick_rate);
    apply_changes(world, STAGE, &changes_between(&old.stage, &scene.stage));
    update_spawned(world, &changed_prefabs);
    update_placed(world, &old, &scene);
    changed_tiles.into_iter().for_each(|lifted| tile_solids::put_back(world, lifted));
}

/// Missiles keep the seconds that they have left.
fn change_tick_rate(world: &mut World, rate: u32) {
    let old_rate = std::mem::replace(&mut world.clock_mut().rate, rate);
    if old_rate == rate {
        return;
    }
    let clock = world.clock();
    for (missile, flight) in <(&MissileComponent, &mut Flight)>::query().iter_mut(world.ecs_mut()) {
        let left = flight.gone_on.saturating_sub(clock.birth_tick) as f32 / old_rate as f32;
        flight.gone_on = clock.birth_tick.saturating_add(clock.ticks(left));
        flight.turn = Flight::new(missile, flight.reach, &clock).turn;
    }
}

fn update_spawned(world: &mut World, changed: &FxHashMap<u32, (Arc<Spec>, &Spec)>) {
    let placed: BTreeSet<EntityId> = placed_ids(world).iter().copied().collect();
    let affected =
        |each: &&Identity| changed.contains_key(&each.prefab) && !placed.contains(&each.id);
    let mut spawned: Vec<Identity> =
        <&Identity>::query().iter(world.ecs()).filter(affected).copied().collect();
    spawned.sort_unstable_by_key(|identity| identity.id);
    // A curtain of missiles has only a few different sets of overrides.
    let mut shared: FxHashMap<(u32, u32), Changes> = FxHashMap::default();
    for Identity { id, prefab, fired_with, .. } in spawned {
        let (old, new) = &changed[&prefab];
        let changes_under = |over: Spec| {
            let over = over.overridden_by(&chosen_when_fired(fired_with));
            changes_between(&old.overridden_by(&over), &new.overridden_by(&over))
        };
        match world.overrides(id) {
            Some(overrides) => apply_changes(world, id, &changes_under(overrides)),
            None => {
                let changes = shared
                    .entry((prefab, fired_with))
                    .or_insert_with(|| changes_under(Spec::default()));
                apply_changes(world, id, changes);
            }
        }
    }
}

fn update_placed(world: &mut World, old: &Scene, new: &Scene) {
    let matches = match_entities(&old.entities, &new.entities);
    let old_ids = std::mem::take(placed_ids(world));
    let kept: BTreeSet<usize> = matches.iter().flatten().copied().collect();
    for (_, id) in old_ids.iter().enumerate().filter(|(index, _)| !kept.contains(index)) {
        world.despawn(*id);
    }
    for (placed, earlier) in new.entities.iter().zip(matches) {
        let id = match earlier {
            Some(earlier) => old_ids[earlier],
            None => place(world, placed),
        };
        placed_ids(world).push(id);
        if let Some(earlier) = earlier.filter(|_| world.is_alive(id)) {
            apply_changes(
                world,
                id,
                &changes_between(&old.spec_of(&old.entities[earlier]), &new.spec_of(placed)),
            );
            let prefab = prefab_of(world, placed);
            if let Some(identity) = world.get_mut::<Identity>(id) {
                identity.prefab = prefab;
            }
        }
    }
}

fn apply_changes(world: &mut World, id: EntityId, changes: &Changes) {
    // Saved steps are the same ones, tuned, so a missile goes on from where it has got to.
    let progress = world.get(id).map(|steps: &StepsComponent| (steps.taken, steps.waited));
    for (component, change) in changes {
        let Change::Set { changed, all } = change else {
            world.remove_component(id, component);
            continue;
        };
        let mut fields = if world.has(id, component) { changed } else { all }.clone();
        if let (Some(Value::Map(params)), Some(live)) =
            (fields.get_mut("params"), world.get::<BehaviourComponent>(id))
        {
            let changed_params = std::mem::replace(params, (*live.params).clone());
            params.extend(changed_params);
            params.retain(|_, value| *value != Value::None);
        }
        // A script may have left the component such that the changed fields alone do not fit.
        if world.write(id, component, &fields).is_err() {
            let _ = world.write(id, component, all);
        }
    }
    if let Some(((taken, waited), steps)) = progress.zip(world.get_mut::<StepsComponent>(id)) {
        (steps.taken, steps.waited) = (taken.min(steps.value.len() as u32), waited);
    }
}

/// Overrides for the fields that `fire` chose. Their values do not matter: they only mask changes.
fn chosen_when_fired(fired_with: u32) -> Spec {
    let mut spec = Spec::default();
    if fired_with & Shot::FIRED != 0 {
        ["x", "y"]
            .into_iter()
            .for_each(|axis| spec.set::<TransformComponent>(axis, Value::Number(0.0)));
    }
    let defaults = MissileComponent::default();
    for (bit, field) in MissileComponent::SCHEMA.fields.iter().enumerate() {
        if fired_with >> bit & 1 == 1 {
            spec.set::<MissileComponent>(field.name, defaults.get(field.name));
        }
    }
    spec
}

fn changes_between(old: &Spec, new: &Spec) -> Changes {
    let nothing = Map::new();
    let change = |component: &'static ComponentType| {
        let (before, after) = (old.fields(component.name()), new.fields(component.name()));
        if before == after {
            return None;
        }
        let Some(after) = after.or(component.always_present.then_some(&nothing)) else {
            return Some((component, Change::Remove));
        };
        let mut changed =
            differences(before.unwrap_or(&nothing), after, &(component.complete)(after).ok()?);
        if let Some(params) = changed.get_mut("params") {
            let of =
                |fields: Option<&Map>| fields.and_then(|all| all.get("params")?.as_map().cloned());
            let (before, after) =
                (of(before).unwrap_or_default(), of(Some(after)).unwrap_or_default());
            *params = Value::Map(differences(&before, &after, &nothing));
        }
        Some((component, Change::Set { changed, all: after.clone() }))
    };
    COMPONENTS.iter().chain(STAGE_COMPONENTS).filter_map(change).collect()
}

/// The entries that differ. One that has gone takes its value from `defaults`.
fn differences(before: &Map, after: &Map, defaults: &Map) -> Map {
    let differing =
        before.keys().chain(after.keys()).filter(|key| before.get(*key) != after.get(*key));
    let value = |key: &Text| after.get(key).or(defaults.get(key)).cloned().unwrap_or_default();
    differing.map(|key| (key.clone(), value(key))).collect()
}

/// For each new entity, which old one it is. Those that are written alike match first, then
/// those of one name, and the unnamed rest in order within their prefab.
fn match_entities(old: &[Placed], new: &[Placed]) -> Vec<Option<usize>> {
    let by_name: fn(&Placed) -> Option<String> = |placed| placed.name.as_deref().map(str::to_owned);
    let by_content = |placed: &Placed| Some(format!("{placed:?}"));
    let by_prefab = |placed: &Placed| placed.name.is_none().then(|| format!("{:?}", placed.prefab));
    let mut matches = vec![None; new.len()];
    let mut taken = vec![false; old.len()];
    for key_of in [by_content, by_name, by_prefab] {
        let mut waiting: FxHashMap<String, VecDeque<usize>> = FxHashMap::default();
        for (index, placed) in old.iter().enumerate().filter(|(index, _)| !taken[*index]) {
            if let Some(key) = key_of(placed) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for (placed, found) in new.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            *found = key_of(placed).and_then(|key| waiting.get_mut(&key)?.pop_front());
            found.iter().for_each(|index| taken[*index] = true);
        }
    }
    matches
}
