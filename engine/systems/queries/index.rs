//! A tree for each set of entities that scripts ask about. It is made for the first question of a
//! visit to Lua, and then follows the changes.

use legion::{IntoQuery, component};
use rustc_hash::FxHashMap;

use super::view::{Seen, View, collider, has_tag};
use crate::components::{
    EntityId, HitboxComponent, Identity, MissileComponent, SolidComponent, TagsComponent,
    TransformComponent,
};
use crate::math::{Aabb, BoxTree, Vec2};
use crate::schema::Text;
use crate::world::ScriptLink;

/// Looking an entity up by its id takes many times as long as passing it in storage.
pub const WORK_PER_LOOKUP: usize = 5;
const PASSED_PER_WORK: usize = 4;
/// So few are looked up sooner than the storage is measured.
const FEW: usize = 32;

/// What a tree holds of each entity with a tag.
#[derive(Clone, Copy)]
pub enum Part {
    Centre,
    Hitbox,
}

#[derive(Clone, Copy)]
pub enum Set<'a> {
    /// The centres of all but missiles.
    Everything,
    Solids,
    Tagged(&'a str, Part),
}

struct Index {
    tree: BoxTree,
    /// How many of the changes it has followed.
    followed: usize,
}

#[derive(Default)]
pub struct Indexes {
    everything: Option<Index>,
    solids: Option<Index>,
    /// By `Part`.
    tagged: FxHashMap<Text, [Option<Index>; 2]>,
}

impl Indexes {
    /// False for a missile that no tree places by what scripts hold. Such a one may have no table,
    /// and then its moves go unheard, so they must count for nothing if it has one.
    pub fn may_hold(&self, view: View, id: EntityId) -> bool {
        let Some(entry) = view.world.entry(id) else { return true };
        let is_followed =
            |tag: &Text| self.tagged.get(tag).is_some_and(|it| it.iter().any(Option::is_some));
        let layout = entry.archetype().layout();
        !layout.has_component::<MissileComponent>()
            || layout.has_component::<SolidComponent>()
            || entry
                .get_component()
                .is_ok_and(|it: &TagsComponent| it.value.iter().any(is_followed))
    }

    /// A set's tree, brought up to date with the entities that have changed on this visit.
    pub fn tree(
        &mut self,
        set: Set,
        view: View,
        changed: &[EntityId],
        work: &mut usize,
    ) -> &mut BoxTree {
        let kept = match set {
            Set::Everything => &mut self.everything,
            Set::Solids => &mut self.solids,
            Set::Tagged(tag, part) => {
                if !self.tagged.contains_key(tag) {
                    self.tagged.insert(tag.into(), Default::default());
                }
                &mut self.tagged.get_mut(tag).expect("it was just added")[part as usize]
            }
        };
        kept.take_if(|index| changed.len() - index.followed > index.tree.count() + FEW);
        let index = kept.get_or_insert_with(|| {
            let tree = set.gather(view, work);
            *work += 2 * tree.count();
            Index { tree, followed: changed.len() }
        });
        for &id in &changed[std::mem::replace(&mut index.followed, changed.len())..] {
            *work += WORK_PER_LOOKUP;
            index.tree.set(id, view.entity(id).and_then(|entity| set.bounds_of(&entity)));
        }
        &mut index.tree
    }
}

fn point(at: Vec2) -> Aabb {
    Aabb { min: at, max: at }
}

type Placed<'a> = (&'a Identity, &'a TransformComponent, Option<&'a ScriptLink>);
type Shaped<'a> = (
    &'a Identity,
    &'a TransformComponent,
    Option<&'a ScriptLink>,
    &'a HitboxComponent,
    Option<&'a MissileComponent>,
);
type Tagged<'a> = (
    &'a Identity,
    &'a TransformComponent,
    Option<&'a ScriptLink>,
    Option<&'a HitboxComponent>,
    Option<&'a MissileComponent>,
    &'a TagsComponent,
);

impl Set<'_> {
    /// `None` if the entity is not of the set.
    fn bounds_of(self, entity: &Seen) -> Option<Aabb> {
        match self {
            Self::Everything if entity.get::<MissileComponent>().is_some() => None,
            Self::Solids if entity.solid().is_none() => None,
            Self::Tagged(tag, _) if !entity.has_tag(tag) => None,
            Self::Everything | Self::Tagged(_, Part::Centre) => entity.position().map(point),
            Self::Solids | Self::Tagged(_, Part::Hitbox) => Some(entity.collider()?.bounds()),
        }
    }

    fn gather(self, view: View, work: &mut usize) -> BoxTree {
        let (world, mut found) = (view.world, Vec::new());
        let mut add = |identity: &Identity, bounds: Option<Aabb>| {
            found.extend(bounds.filter(|_| !identity.doomed).map(|bounds| (identity.id, bounds)));
        };
        match self {
            Self::Everything => world
                .query(|| Placed::query().filter(!component::<MissileComponent>()))
                .for_each(world.ecs(), |(identity, transform, link)| {
                    add(identity, Some(point(view.position(transform, link))));
                }),
            Self::Solids => world
                .query(|| Shaped::query().filter(component::<SolidComponent>()))
                .for_each(world.ecs(), |(identity, transform, link, hitbox, missile)| {
                    let placed =
                        collider(hitbox, view.position(transform, link), transform, missile);
                    add(identity, (!hitbox.is_trigger).then(|| placed.bounds()));
                }),
            Self::Tagged(tag, part) => {
                let (members, mut query) = (world.tags().count(tag), world.query(Tagged::query));
                let chunks = (members > FEW).then(|| query.iter_chunks(world.ecs()));
                let passed = chunks.map(|all| all.map(|it| it.archetype().entities().len()).sum());
                let scan = passed.map(|passed: usize| passed / PASSED_PER_WORK);
                let Some(scan) = scan.filter(|scan| *scan < members * WORK_PER_LOOKUP) else {
                    *work += members * WORK_PER_LOOKUP;
                    let entry = |id| Some((id, self.bounds_of(&view.entity(id)?)?));
                    return world.tags().find(tag).filter_map(entry).collect();
                };
                *work += scan;
                query.for_each(
                    world.ecs(),
                    |(identity, transform, link, hitbox, missile, tags)| {
                        let at = || view.position(transform, link);
                        let bounds = || match part {
                            Part::Centre => Some(point(at())),
                            Part::Hitbox => {
                                Some(collider(hitbox?, at(), transform, missile).bounds())
                            }
                        };
                        add(identity, has_tag(tags, tag).then(bounds).flatten());
                    },
                );
            }
        }
        found.into_iter().collect()
    }
}
