//! When and where each living entity was made.
//!
//! Ids differ between two versions of a game as soon as one fires a missile more. A birth does not,
//! so it is how the studio finds the same entity in both.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::components::{EntityId, Identity, MissileComponent, Tick};
use crate::schema::Text;
use crate::world::World;

/// How often the ticks whose entities have all gone are forgotten.
const TICKS_BETWEEN_SWEEPS: Tick = 32;

/// The entities that one line makes from one prefab.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Family {
    prefab: Option<Text>,
    /// `None` for what no script made, such as a player's shots.
    site: Option<(Text, u32)>,
}

/// Entities of one family and one owner that were made one after another.
#[derive(Clone, Debug)]
struct Volley {
    ids: Range<EntityId>,
    family: Arc<Family>,
    /// It begins with the first entity that the game made from its prefab.
    is_first: bool,
}

#[derive(Clone, Debug)]
struct OfTick {
    tick: Tick,
    volleys: Vec<Volley>,
    /// Those that have one, in id order.
    names: Vec<(EntityId, Text)>,
}

impl OfTick {
    fn bytes(&self) -> usize {
        size_of::<Self>() + size_of_val(&self.volleys[..]) + size_of_val(&self.names[..])
    }

    fn volleys_of(&self, test: impl Fn(&Family) -> bool) -> impl Iterator<Item = &Volley> {
        self.volleys.iter().filter(move |volley| test(&volley.family))
    }

    fn named(&self, name: &Text) -> impl Iterator<Item = EntityId> {
        self.names.iter().filter(move |(_, each)| each == name).map(|(id, _)| *id)
    }
}

/// What tells an entity from every other, in any version of the game.
#[derive(Clone, Debug)]
pub struct Birth {
    pub family: Arc<Family>,
    tick: Tick,
    /// With its place among the tick's entities of that name.
    name: Option<(Text, usize)>,
    /// Its volley's place among the tick's volleys of its family, and its own place in that volley.
    in_family: (usize, EntityId),
    /// Its volley's place among the tick's volleys of its prefab.
    volley_in_prefab: usize,
    is_first: bool,
    /// The version that it was seen in.
    seen_in: Births,
}

/// In id order. A clone is cheap, and frames share all but their newest ticks.
#[derive(Clone, Debug, Default)]
pub struct Births {
    ticks: Arc<Vec<Arc<OfTick>>>,
    bytes: usize,
}

impl Births {
    /// The memory that it would take if it shared none.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    fn locate(&self, id: EntityId) -> Option<(&OfTick, &Volley)> {
        let after = self.ticks.partition_point(|it| it.volleys[0].ids.start <= id);
        let of_tick = &self.ticks[after.checked_sub(1)?];
        let volley = of_tick.volleys.get(of_tick.volleys.partition_point(|it| it.ids.end <= id))?;
        volley.ids.contains(&id).then_some((of_tick, volley))
    }

    fn volleys(&self) -> impl Iterator<Item = &Volley> {
        self.ticks.iter().flat_map(|of_tick| &of_tick.volleys)
    }

    pub fn family_of(&self, id: EntityId) -> Option<&Arc<Family>> {
        self.locate(id).map(|(_, volley)| &volley.family)
    }

    pub fn of(&self, id: EntityId) -> Option<Birth> {
        let (of_tick, Volley { ids, family, is_first }) = self.locate(id)?;
        let is_before = |other: &&Volley| other.ids.start < ids.start;
        let of_prefab = || of_tick.volleys_of(|it| it.prefab == family.prefab).filter(is_before);
        let name = of_tick.names.iter().find(|(each, _)| *each == id).map(|(_, name)| {
            (name.clone(), of_tick.named(name).take_while(|other| *other < id).count())
        });
        let place = id - ids.start;
        Some(Birth {
            family: family.clone(),
            tick: of_tick.tick,
            name,
            in_family: (of_prefab().filter(|it| it.family == *family).count(), place),
            volley_in_prefab: of_prefab().count(),
            is_first: *is_first && place == 0,
            seen_in: self.clone(),
        })
    }

    /// The id that an entity has here. It may be of one that has since gone.
    pub fn find(&self, birth: &Birth) -> Option<EntityId> {
        let of_tick = self.ticks.iter().find(|it| it.tick == birth.tick);
        // A boss is the same boss when a change makes it come later.
        let first = || {
            let is_it = |it: &&Volley| it.is_first && it.family.prefab == birth.family.prefab;
            self.volleys().find(is_it).filter(|_| birth.is_first).map(|it| it.ids.start)
        };
        of_tick.and_then(|of_tick| Self::find_in(of_tick, birth)).or_else(first)
    }

    fn find_in(of_tick: &OfTick, birth: &Birth) -> Option<EntityId> {
        if let Some((name, place)) = &birth.name {
            return of_tick.named(name).nth(*place);
        }
        let of_prefab = || of_tick.volleys_of(|it| it.prefab == birth.family.prefab);
        // A line that made nothing before may be the old one, moved by a save.
        let moved = || {
            let is_new = |it: &&Volley| birth.seen_in.volleys().all(|old| old.family != it.family);
            of_prefab().nth(birth.volley_in_prefab).filter(is_new)
        };
        let (volley, place) = birth.in_family;
        let volley = of_tick.volleys_of(|it| *it == *birth.family).nth(volley).or_else(moved)?;
        Some(volley.ids.start + place).filter(|id| volley.ids.contains(id))
    }
}

/// Notes the births of a world, tick by tick.
#[derive(Clone, Default)]
pub(super) struct BirthLog {
    pub births: Births,
    next_id: EntityId,
    families: FxHashMap<Family, Arc<Family>>,
    used_prefabs: FxHashSet<Option<Text>>,
}

impl BirthLog {
    pub fn observe(&mut self, world: &World) {
        let tick = world.clock().tick;
        let new = self.read_new(world);
        let Births { ticks, bytes } = &mut self.births;
        if !new.volleys.is_empty() {
            *bytes += new.bytes();
            let ticks = Arc::make_mut(ticks);
            // An edit can make entities on a tick that has been observed.
            match ticks.last_mut().filter(|last| last.tick == tick).map(Arc::make_mut) {
                Some(last) => {
                    last.volleys.extend(new.volleys);
                    last.names.extend(new.names);
                }
                None => ticks.push(Arc::new(new)),
            }
        }
        if tick.is_multiple_of(TICKS_BETWEEN_SWEEPS) {
            let lives = |volley: &Volley| volley.ids.clone().any(|id| world.entity(id).is_some());
            Arc::make_mut(ticks).retain(|of_tick| of_tick.volleys.iter().any(lives));
            *bytes = ticks.iter().map(|of_tick| of_tick.bytes()).sum();
        }
    }

    fn read_new(&mut self, world: &World) -> OfTick {
        let (mut volleys, mut names, mut last) = (Vec::<Volley>::new(), Vec::new(), None);
        let first = std::mem::replace(&mut self.next_id, world.next_id()).max(1);
        for id in first..world.next_id() {
            let Some(entry) = world.entry(id) else { continue };
            let Ok(identity) = entry.get_component::<Identity>() else { continue };
            let owner = entry.get_component::<MissileComponent>().ok().map(|it| it.owner);
            if owner.is_none() {
                names.extend(world.names().first_word(id).map(|name| (id, name.clone())));
            }
            let maker = Some((identity.prefab, identity.call_site, owner));
            match volleys.last_mut() {
                Some(volley) if last == maker => volley.ids.end = id + 1,
                _ => volleys.push(self.volley_from(world, identity)),
            }
            last = maker;
        }
        volleys.shrink_to_fit();
        OfTick { tick: world.clock().tick, volleys, names }
    }

    fn volley_from(&mut self, world: &World, first: &Identity) -> Volley {
        let prefab = world.prefabs().get(first.prefab).map(|blueprint| blueprint.name.clone());
        let is_first = self.used_prefabs.insert(prefab.clone());
        let family = Family { prefab, site: world.call_sites().place(first.call_site).cloned() };
        let family = self.families.entry(family).or_insert_with_key(|it| Arc::new(it.clone()));
        Volley { ids: first.id..first.id + 1, family: family.clone(), is_first }
    }
}
