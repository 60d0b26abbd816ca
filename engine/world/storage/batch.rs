//! One write into legion for many entities of one prefab, whatever its components.

use legion::query::{FilterResult, LayoutFilter};
use legion::storage::{
    ArchetypeSource, ArchetypeWriter, Component, ComponentSource, ComponentTypeId, EntityLayout,
    IntoComponentSource,
};
use legion::{Entity, IntoSoa};
use smallvec::SmallVec;

use super::Storage;
use super::columns::{Column, Columns};
use super::template::Template;
use crate::components::{Identity, MissileComponent, TransformComponent, VelocityComponent};
use crate::world::{Flight, Glide};

/// The components in which a prefab's entities differ.
#[derive(Clone)]
pub struct NewEntity {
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

impl NewEntity {
    fn family(&self) -> Family {
        match self.missile {
            Some(_) if self.can_glide => Family::Gliding,
            Some((_, flight)) if flight.curves || flight.guided => Family::Steered,
            _ => Family::Plain,
        }
    }
}

/// Gives missiles that are fired turning or accelerating their own archetype, so that the missile
/// system reads them in one run. Nothing else goes by it.
#[derive(Clone, Copy, Default)]
struct Steered;

/// A prefab's template, and how full the archetypes that it fills are.
#[derive(Default)]
pub struct BatchTemplate {
    pub template: Template,
    /// By `Family`.
    archetypes: [Fill; 3],
}

#[derive(Clone, Copy, Default)]
struct Fill {
    /// After the last batch.
    rows: usize,
    capacity: usize,
}

impl Storage {
    /// Moves rows of one prefab into storage. The template must have as many.
    pub fn insert_batch(&mut self, rows: &mut Vec<NewEntity>, prefab: &mut BatchTemplate) {
        type Members<'a> = SmallVec<[&'a NewEntity; 8]>;
        let mut families: SmallVec<[(Family, Members); 3]> = SmallVec::new();
        for run in rows.chunk_by(|a, b| a.family() == b.family()) {
            match families.iter_mut().find(|(family, _)| *family == run[0].family()) {
                Some((_, alike)) => alike.extend(run),
                None => families.push((run[0].family(), run.iter().collect())),
            }
        }
        for (family, alike) in families {
            self.insert_family(family, &alike, prefab);
        }
        rows.clear();
    }

    fn insert_family(&mut self, family: Family, rows: &[&NewEntity], prefab: &mut BatchTemplate) {
        let is_missile = rows.first().is_some_and(|row| row.missile.is_some());
        let missing = rows.len().saturating_sub(self.spare.len());
        self.spare.extend(self.allocator.by_ref().take(missing));
        let kept = self.spare.len() - rows.len();
        let (ids, columns) = (&self.spare[kept..], &mut self.columns);
        let (template, fill) = (&mut prefab.template, &mut prefab.archetypes[family as usize]);
        let mut batch = Batch { rows, ids, family, is_missile, template, fill, columns };
        // legion grows a column by exactly what is added, which would copy it for every new entity.
        if batch.fill.rows + ids.len() > batch.fill.capacity {
            self.ecs.extend(Room(&mut batch));
        }
        self.ecs.extend(batch);
        self.handles.extend(rows.iter().map(|row| row.identity.id).zip(ids.iter().copied()));
        self.spare.truncate(kept);
    }
}

/// Tells legion how to write new entities' own components beside copies of their template's rows.
struct Batch<'a> {
    rows: &'a [&'a NewEntity],
    ids: &'a [Entity],
    family: Family,
    is_missile: bool,
    template: &'a mut Template,
    fill: &'a mut Fill,
    columns: &'a mut Columns,
}

struct ExactLayout(SmallVec<[ComponentTypeId; 16]>);

impl LayoutFilter for ExactLayout {
    fn matches_layout(&self, types: &[ComponentTypeId]) -> FilterResult {
        FilterResult::Match(
            types.len() == self.0.len() && self.0.iter().all(|own| types.contains(own)),
        )
    }
}

type OwnColumn = (Column, fn(&mut EntityLayout));

fn copied<T: Component + Copy>() -> OwnColumn {
    (Column::copied::<T>(), EntityLayout::register_component::<T>)
}

impl Batch<'_> {
    /// The columns that do not come from the template.
    #[inline]
    fn own_columns(&self) -> impl Iterator<Item = OwnColumn> + use<> {
        let all = [
            copied::<Identity>(),
            copied::<TransformComponent>(),
            copied::<VelocityComponent>(),
            copied::<MissileComponent>(),
            copied::<Flight>(),
        ];
        let last: Option<OwnColumn> = match self.family {
            Family::Plain => None,
            Family::Steered => Some(copied::<Steered>()),
            Family::Gliding => {
                Some((Column::cloned::<Glide>(), EntityLayout::register_component::<Glide>))
            }
        };
        all.into_iter().take(if self.is_missile { 5 } else { 3 }).chain(last)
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
        let archetype = writer.archetype();
        let (index, layout, rows) =
            (archetype.index(), archetype.layout().clone(), archetype.entities().len());
        let capacity = (rows + self.0.rows.len()).next_power_of_two();
        for (id, new_storage) in
            layout.component_types().iter().zip(layout.component_constructors())
        {
            // A writer must claim every column, even to do nothing with it.
            let mut column = writer.claim_components_unknown(*id);
            if rows > 0 {
                column.ensure_capacity(capacity - rows);
                // That may move the column, and legion 0.4 leaves its slice pointing at the old
                // place. Appending nothing updates the slice. An empty column would be replaced.
                let mut nothing = new_storage();
                nothing.insert_archetype(index, None);
                column.move_archetype_from(index, &mut *nothing);
                self.0.fill.capacity = capacity;
            }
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
        let (own, shared) = (self.own_columns().map(|(own, _)| own.id), self.template.layout());
        ExactLayout(own.chain(shared.component_types().iter().copied()).collect())
    }

    fn layout(&mut self) -> EntityLayout {
        let mut layout = (*self.template.layout()).clone();
        self.template.columns.iter().for_each(|column| self.columns.add(column));
        for (column, add_to) in self.own_columns() {
            self.columns.add(column);
            add_to(&mut layout);
        }
        layout
    }
}

impl ComponentSource for Batch<'_> {
    /// It gives legion whole columns. For rows, legion would make a call for each component of each.
    fn push_components(
        &mut self,
        writer: &mut ArchetypeWriter<'_>,
        _new_ids: impl Iterator<Item = Entity>,
    ) {
        let (count, rows, ids) = (self.rows.len(), self.rows, self.ids.iter().copied());
        let identities = Vec::from_iter(rows.iter().map(|row| row.identity));
        let transforms = Vec::from_iter(rows.iter().map(|row| row.transform));
        let velocities = Vec::from_iter(rows.iter().map(|row| row.velocity));
        let room = if self.is_missile { count } else { 0 };
        let (mut missiles, mut flights) = (Vec::with_capacity(room), Vec::with_capacity(room));
        for (missile, flight) in rows.iter().filter_map(|row| row.missile.as_ref()) {
            missiles.push(*missile);
            flights.push(*flight);
        }
        macro_rules! write_with {
            ($($more:expr),*) => {
                IntoComponentSource::into((identities, transforms, velocities, $($more),*).into_soa())
                    .push_components(writer, ids)
            };
        }
        match self.family {
            _ if !self.is_missile => write_with!(),
            Family::Plain => write_with!(missiles, flights),
            Family::Steered => write_with!(missiles, flights, vec![Steered; count]),
            Family::Gliding => write_with!(missiles, flights, vec![Glide::default(); count]),
        }
        self.fill.rows = writer.archetype().entities().len();
        self.template.copy_rows(count, writer);
    }
}

impl IntoComponentSource for Batch<'_> {
    type Source = Self;

    fn into(self) -> Self {
        self
    }
}
