//! One write into legion for many entities of one prefab, whatever its components.

use legion::query::{FilterResult, LayoutFilter};
use legion::storage::{
    ArchetypeSource, ArchetypeWriter, ComponentSource, ComponentTypeId, EntityLayout,
    IntoComponentSource,
};
use legion::world::{Duplicate, Merger};
use legion::{Entity, EntityStore};
use smallvec::SmallVec;

use super::blueprint::Blueprint;
use super::{Flight, Glide};
use crate::components::{Identity, MissileComponent, TransformComponent, VelocityComponent};

/// The components in which a prefab's entities differ.
pub struct Newborn {
    pub identity: Identity,
    pub transform: TransformComponent,
    pub velocity: VelocityComponent,
    pub missile: Option<(MissileComponent, Flight)>,
    pub can_glide: bool,
}

/// Which of its prefab's archetypes an entity starts in.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Plain,
    Steered,
    Gliding,
}

impl Newborn {
    fn family(&self) -> Family {
        match self.missile {
            Some(_) if self.can_glide => Family::Gliding,
            Some((_, flight)) if flight.curves || flight.guided => Family::Steered,
            _ => Family::Plain,
        }
    }

    /// Whether the two can go in one batch.
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        self.identity.prefab == other.identity.prefab && self.family() == other.family()
    }
}

/// Gives missiles that are fired turning or accelerating their own archetype, so that the missile
/// system reads them in one run. Nothing else goes by it.
#[derive(Default)]
struct Steered;

/// Tells legion how to write staged rows beside copies of their blueprint's rows.
pub struct Batch<'a> {
    pub rows: &'a mut Vec<Newborn>,
    pub ids: &'a [Entity],
    pub blueprint: &'a mut Blueprint,
    pub cloner: &'a mut Duplicate,
}

pub struct ExactLayout(SmallVec<[ComponentTypeId; 16]>);

impl LayoutFilter for ExactLayout {
    fn matches_layout(&self, types: &[ComponentTypeId]) -> FilterResult {
        FilterResult::Match(
            types.len() == self.0.len() && self.0.iter().all(|own| types.contains(own)),
        )
    }
}

impl Blueprint {
    fn shared_layout(&self) -> std::sync::Arc<EntityLayout> {
        let row = self.rows.entry_ref(self.first_row);
        row.map(|row| row.archetype().layout().clone()).unwrap_or_default()
    }
}

impl Batch<'_> {
    fn family(&self) -> Family {
        self.rows.first().map_or(Family::Plain, Newborn::family)
    }

    /// legion grows a column by exactly what is added, which would copy it for every new entity.
    pub fn insert(mut self, ecs: &mut legion::World) {
        let rows_seen = self.blueprint.rows_seen[self.family() as usize];
        if rows_seen.next_power_of_two() < rows_seen + self.rows.len() {
            // Until the rows go in below, legion's slices of these columns are not to be read.
            ecs.extend(Room(&mut self));
        }
        ecs.extend(self);
    }
}

/// Adds no rows, and makes room for a batch and more, up to a power of two.
struct Room<'a, 'b>(&'a mut Batch<'b>);

impl ArchetypeSource for Room<'_, '_> {
    type Filter = ExactLayout;

    fn filter(&self) -> ExactLayout {
        self.0.filter()
    }

    fn layout(&mut self) -> EntityLayout {
        self.0.layout()
    }
}

impl ComponentSource for Room<'_, '_> {
    fn push_components(
        &mut self,
        writer: &mut ArchetypeWriter<'_>,
        _: impl Iterator<Item = Entity>,
    ) {
        let rows = writer.archetype().entities().len();
        let room = (rows + self.0.rows.len()).next_power_of_two() - rows;
        for column in writer.archetype().layout().clone().component_types() {
            writer.claim_components_unknown(*column).ensure_capacity(room);
        }
    }
}

impl IntoComponentSource for Room<'_, '_> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}

impl ArchetypeSource for Batch<'_> {
    type Filter = ExactLayout;

    fn filter(&self) -> ExactLayout {
        let own = [
            ComponentTypeId::of::<Identity>(),
            ComponentTypeId::of::<TransformComponent>(),
            ComponentTypeId::of::<VelocityComponent>(),
            ComponentTypeId::of::<MissileComponent>(),
            ComponentTypeId::of::<Flight>(),
        ];
        let own = &own[..if self.blueprint.missile.is_some() { 5 } else { 3 }];
        let last = match self.family() {
            Family::Plain => None,
            Family::Steered => Some(ComponentTypeId::of::<Steered>()),
            Family::Gliding => Some(ComponentTypeId::of::<Glide>()),
        };
        let shared = self.blueprint.shared_layout();
        ExactLayout(own.iter().chain(shared.component_types()).copied().chain(last).collect())
    }

    fn layout(&mut self) -> EntityLayout {
        let mut layout = (*self.blueprint.shared_layout()).clone();
        layout.register_component::<Identity>();
        layout.register_component::<TransformComponent>();
        layout.register_component::<VelocityComponent>();
        if self.blueprint.missile.is_some() {
            layout.register_component::<MissileComponent>();
            layout.register_component::<Flight>();
        }
        match self.family() {
            Family::Plain => {}
            Family::Steered => layout.register_component::<Steered>(),
            Family::Gliding => layout.register_component::<Glide>(),
        }
        layout
    }
}

fn with_new<T: Default>(
    row: (Identity, TransformComponent, VelocityComponent, MissileComponent, Flight),
) -> (Identity, TransformComponent, VelocityComponent, MissileComponent, Flight, T) {
    (row.0, row.1, row.2, row.3, row.4, T::default())
}

impl ComponentSource for Batch<'_> {
    fn push_components(
        &mut self,
        writer: &mut ArchetypeWriter<'_>,
        _new_ids: impl Iterator<Item = Entity>,
    ) {
        let (count, ids) = (self.rows.len(), self.ids.iter().copied());
        let family = self.family();
        let rows = self.rows.drain(..);
        if self.blueprint.missile.is_some() {
            let tuples = rows.filter_map(|row| {
                row.missile.map(|(missile, flight)| {
                    (row.identity, row.transform, row.velocity, missile, flight)
                })
            });
            match family {
                Family::Plain => IntoComponentSource::into(tuples).push_components(writer, ids),
                Family::Steered => IntoComponentSource::into(tuples.map(with_new::<Steered>))
                    .push_components(writer, ids),
                Family::Gliding => IntoComponentSource::into(tuples.map(with_new::<Glide>))
                    .push_components(writer, ids),
            }
        } else {
            let tuple = |row: Newborn| (row.identity, row.transform, row.velocity);
            IntoComponentSource::into(rows.map(tuple)).push_components(writer, ids);
        }
        self.blueprint.rows_seen[family as usize] = writer.archetype().entities().len();
        let shared = &self.blueprint.rows;
        if let Ok(row) = shared.entry_ref(self.blueprint.first_row) {
            self.cloner.merge_archetype(0..count, row.archetype(), shared.components(), writer);
        }
    }
}

impl IntoComponentSource for Batch<'_> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}
