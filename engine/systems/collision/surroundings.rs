//! What one player could have met on this tick, wherever it had been.

use legion::{IntoQuery, component};
use rustc_hash::FxHashMap;

use super::missiles::{is_harmless, trail_of};
use super::{Collision, ContactKind, Swept};
use crate::components::{
    ContactComponent, EntityId, HitboxComponent, Identity, LaserComponent, MissileComponent,
    PhysicsComponent, PickupComponent, SolidComponent, TeamComponent, TransformComponent,
    VelocityComponent,
};
use crate::math::{Aabb, Vec2, trig};
use crate::world::{Flight, Turning, World};

/// What a hitbox does to the player that meets it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Threat {
    pub harms: bool,
    /// It is of another side, so a script may make it hurt.
    pub is_foreign: bool,
    /// It stops the player.
    pub is_solid: bool,
    pub one_way: bool,
}

impl Collision {
    /// Visits the hitboxes that reach into `area` and are not on the player's side, or are solid.
    /// Call it after `run`, and before the contacts take effect. The order is that of storage.
    pub fn surroundings(
        &self,
        world: &World,
        player: EntityId,
        area: &Aabb,
        mut visit: impl FnMut(EntityId, &Swept, Threat),
    ) {
        let own_team = world.get::<TeamComponent>(player).map(|team| team.value);
        let is_body = world.get::<PhysicsComponent>(player).is_some();
        let clock = world.clock();
        let blocked = self.contacts.iter().filter(|contact| contact.kind == ContactKind::Blocked);
        let stopped_at: FxHashMap<_, _> = blocked.map(|it| (it.entity, it.time)).collect();
        let mut missiles = world.query(
            <(
                &Flight,
                &TransformComponent,
                &Identity,
                &MissileComponent,
                &HitboxComponent,
                Option<&LaserComponent>,
                Option<&Turning>,
            )>::query,
        );
        let harmful = Threat { harms: true, is_foreign: true, ..Threat::default() };
        missiles.for_each(
            world.ecs(),
            |(flight, transform, identity, missile, hitbox, laser, turning)| {
                if Some(flight.team.enemy()) != own_team
                    || laser.is_none() && !flight.area(transform).meets(area)
                    || is_harmless(&clock, flight, identity, laser)
                {
                    return;
                }
                let mut head =
                    Swept::of(transform, hitbox, || missile.direction()).turning(turning);
                match stopped_at.get(&identity.id) {
                    Some(time) if *time < 0.0 => return,
                    Some(time) => head.end = head.start.lerp(head.end, *time),
                    None => {}
                }
                visit(identity.id, &head, harmful);
                if laser.is_some() {
                    let near = trail_of(&head, laser).filter(|piece| piece.bounds().meets(area));
                    near.for_each(|piece| visit(identity.id, &piece, harmful));
                }
            },
        );
        let mut others = world.query(|| {
            <(
                &Identity,
                &TransformComponent,
                &HitboxComponent,
                Option<&TeamComponent>,
                Option<&ContactComponent>,
                Option<&SolidComponent>,
                Option<&Turning>,
            )>::query()
            .filter(!component::<Flight>() & !component::<PickupComponent>())
        });
        others.for_each(
            world.ecs(),
            |(identity, transform, hitbox, team, contact, solid, turning)| {
                let is_foreign = team.map(|team| team.value) != own_team;
                let is_solid = is_body && solid.is_some() && !hitbox.is_trigger;
                let swept = Swept::of(transform, hitbox, || trig::direction(transform.rotation))
                    .turning(turning);
                if identity.id != player && (is_foreign || is_solid) && swept.bounds().meets(area) {
                    let (harms, one_way) =
                        (is_foreign && contact.is_some(), solid.is_some_and(|it| it.one_way));
                    visit(identity.id, &swept, Threat { harms, is_foreign, is_solid, one_way });
                }
            },
        );
    }
}

/// The velocity with which an entity tried to move on this tick, whatever stopped it.
pub fn attempted_velocity(world: &World, id: EntityId) -> Vec2 {
    let kept = world.get(id).map_or(Vec2::ZERO, |it: &VelocityComponent| it.vector());
    kept + world.get(id).map_or(Vec2::ZERO, |physics: &PhysicsComponent| physics.stopped)
}
