//! Where every entity is and how it moves, in id order, so that two worlds compare in one pass.

use legion::IntoQuery;
use legion::world::EntryRef;

use crate::components::{
    EntityId, HealthComponent, Identity, MissileComponent, PhysicsComponent, PlayerComponent,
    ReplicateComponent, SolidComponent, TransformComponent, VelocityComponent,
};
use crate::math::Vec2;
use crate::world::{Flight, Frozen, ScriptLink, World};

#[derive(Clone, Copy, Debug)]
pub struct Motion {
    pub id: EntityId,
    pub prefab: u32,
    pub position: Vec2,
    pub previous: Vec2,
    pub rotation: f32,
    pub velocity: Vec2,
    pub course: Option<Course>,
    /// Scripts or damage may change its components on any tick.
    pub changes_often: bool,
    /// It is a player, or asks for its velocity to be sent.
    pub is_exact: bool,
    /// It is a solid and no body. A predicted ship falls through one that is a little off.
    pub is_platform: bool,
    pub is_frozen: bool,
}

/// A missile's.
#[derive(Clone, Copy, Debug)]
pub struct Course {
    pub direction: Vec2,
    pub speed: f32,
    pub reach: f32,
}

type Parts<'a> = (
    &'a Identity,
    &'a TransformComponent,
    &'a VelocityComponent,
    Option<&'a MissileComponent>,
    Option<&'a Flight>,
);

impl Motion {
    #[inline]
    fn new((identity, transform, velocity, missile, flight): Parts) -> Self {
        Self {
            id: identity.id,
            prefab: identity.prefab,
            position: transform.position(),
            previous: transform.previous,
            rotation: transform.rotation,
            velocity: velocity.vector(),
            course: missile.zip(flight).map(|(missile, flight)| Course {
                direction: missile.direction(),
                speed: missile.speed,
                reach: flight.reach,
            }),
            changes_often: false,
            is_exact: false,
            is_platform: false,
            is_frozen: false,
        }
    }

    /// An entity's movement alone.
    pub fn of(entry: &EntryRef) -> Option<Self> {
        Some(Self::new((
            entry.get_component().ok()?,
            entry.get_component().ok()?,
            entry.get_component().ok()?,
            entry.get_component().ok(),
            entry.get_component().ok(),
        )))
    }
}

/// Fills `rows`, reusing its memory.
pub fn snapshot(world: &World, rows: &mut Vec<Motion>) {
    rows.clear();
    let mut query = <(
        &Identity,
        &TransformComponent,
        &VelocityComponent,
        Option<&MissileComponent>,
        Option<&Flight>,
        Option<&ReplicateComponent>,
    )>::query();
    for chunk in query.iter_chunks(world.ecs()) {
        let layout = chunk.archetype().layout();
        let is_player = layout.has_component::<PlayerComponent>();
        let is_platform =
            layout.has_component::<SolidComponent>() && !layout.has_component::<PhysicsComponent>();
        let is_frozen = layout.has_component::<Frozen>();
        let changes_often = is_player
            || layout.has_component::<ScriptLink>()
            || layout.has_component::<HealthComponent>();
        rows.extend(chunk.into_iter().map(
            |(identity, transform, velocity, missile, flight, sent)| Motion {
                changes_often,
                is_platform,
                is_frozen,
                is_exact: is_player || sent.is_some_and(|sent| sent.velocity),
                ..Motion::new((identity, transform, velocity, missile, flight))
            },
        ));
    }
    rows.sort_unstable_by_key(|row| row.id);
}
