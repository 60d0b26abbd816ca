//! One write into legion for many entities of one prefab, whatever its components.

use legion::query::{FilterResult, LayoutFilter};
use legion::storage::{
    ArchetypeSource, ArchetypeWriter, ComponentSource, ComponentTypeId, EntityLayout,
    IntoComponentSource,
};
use legion::world::{Duplicate, Merger};
use legion::{Entity, EntityStore};
use smallvec::SmallVec;

use super::Flight;
use super::blueprint::Blueprint;
use crate::components::{Identity, MissileComponent, TransformComponent, VelocityComponent};

/// The components in which a prefab's entities differ.
pub struct Newborn {
    pub identity: Identity,
    pub transform: TransformComponent,
    pub velocity: VelocityComponent,
    pub missile: Option<(MissileComponent, Flight)>,
}

impl Newborn {
    fn is_steered(&self) -> bool {
        self.missile.is_some_and(|(_, flight)| flight.curves || flight.guided)
    }

    /// Whether the two can go in one batch.
    #[inline]
    pub fn is_like(&self, other: &Self) -> bool {
        self.identity.prefab == other.identity.prefab && self.is_steered() == other.is_steered()
    }
}

/// Gives missiles that are fired turning or accelerating their own archetype, so that the missile
/// system reads them in one run. Nothing else goes by it.
struct Steered;

/// Tells legion how to write staged rows beside copies of their blueprint's rows.
pub struct Batch<'a> {
    pub rows: &'a mut Vec<Newborn>,
    pub ids: &'a [Entity],
    pub blueprint: &'a Blueprint,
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
    fn is_steered(&self) -> bool {
        self.rows.first().is_some_and(Newborn::is_steered)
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
            ComponentTypeId::of::<Steered>(),
        ];
        let own = &own[..3
            + 2 * usize::from(self.blueprint.missile.is_some())
            + usize::from(self.is_steered())];
        ExactLayout(
            own.iter().chain(self.blueprint.shared_layout().component_types()).copied().collect(),
        )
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
        if self.is_steered() {
            layout.register_component::<Steered>();
        }
        layout
    }
}

impl ComponentSource for Batch<'_> {
    fn push_components(
        &mut self,
        writer: &mut ArchetypeWriter<'_>,
        _new_ids: impl Iterator<Item = Entity>,
    ) {
        let (count, ids) = (self.rows.len(), self.ids.iter().copied());
        let is_steered = self.is_steered();
        let rows = self.rows.drain(..);
        if self.blueprint.missile.is_some() {
            let tuples = rows.filter_map(|row| {
                row.missile.map(|(missile, flight)| {
                    (row.identity, row.transform, row.velocity, missile, flight)
                })
            });
            if is_steered {
                let marked = tuples.map(|(identity, transform, velocity, missile, flight)| {
                    (identity, transform, velocity, missile, flight, Steered)
                });
                IntoComponentSource::into(marked).push_components(writer, ids);
            } else {
                IntoComponentSource::into(tuples).push_components(writer, ids);
            }
        } else {
            let tuple = |row: Newborn| (row.identity, row.transform, row.velocity);
            IntoComponentSource::into(rows.map(tuple)).push_components(writer, ids);
        }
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
