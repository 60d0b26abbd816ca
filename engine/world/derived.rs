//! The rules between components, and the state that follows from them.

use legion::IntoQuery;

use super::{Flight, ScriptChange, Turning, World};
use crate::components::{
    BehaviourComponent, ComponentType, Derived, EntityId, HealthComponent, HitboxComponent,
    Identity, MAX_SEATS, MissileComponent, ParentComponent, PhysicsComponent, Placement,
    PlayerComponent, SolidComponent, Spec, TagsComponent, Team, TeamComponent, TransformComponent,
    VelocityComponent,
};
use crate::math::Vec2;

impl World {
    /// Derives everything for an entity that `spawn` has made.
    pub(super) fn derive_for_spawn(&mut self, id: EntityId, overrides: &Spec) {
        if let Some(missile) = self.get::<MissileComponent>(id) {
            // A velocity that was given wins, unless the missile's speed was given more closely.
            let given_speed = overrides.field::<MissileComponent>("speed").is_some();
            let velocity_wins =
                !given_speed && (overrides.has::<VelocityComponent>() || missile.speed == 0.0);
            match self.get::<VelocityComponent>(id) {
                Some(velocity) if velocity_wins && velocity.vector() != Vec2::ZERO => {
                    self.follow_velocity(id)
                }
                _ => self.follow_missile(id),
            }
        }
        self.derive_for_shot(id);
        self.remember_placement(id);
    }

    /// A script may move or resize a body or a solid before its first tick.
    pub fn remember_placement(&mut self, id: EntityId) -> Option<()> {
        let mut entry = self.storage.edit(id)?;
        let place = Placement::of(entry.get_component().ok()?, entry.get_component().ok()?);
        if let Ok(solid) = entry.get_component_mut::<SolidComponent>() {
            solid.last = Some(place);
        }
        entry.get_component_mut::<PhysicsComponent>().ok()?.last = Some(place);
        Some(())
    }

    pub(super) fn derive_for_shot(&mut self, id: EntityId) {
        self.derive_flight(id, None);
        self.index_tags(id);
        self.check_health(id);
        self.seat_player(id);
        self.snap_to_parent(id);
        if self.get::<BehaviourComponent>(id).is_some() {
            self.outbox.script_changes.push_back(ScriptChange::Behaviour(id));
        }
    }

    /// Catches up with a component that was written or removed.
    pub(super) fn rederive(
        &mut self,
        id: EntityId,
        component: &ComponentType,
        old_lifetime: Option<f32>,
    ) {
        self.note_change(id);
        for derived in component.derives {
            match derived {
                Derived::MissileCourse => self.follow_velocity(id),
                Derived::Velocity => self.follow_missile(id),
                Derived::Flight => self.derive_flight(id, old_lifetime),
                Derived::Turning => self.derive_turning(id),
                Derived::TagIndex => self.index_tags(id),
                Derived::Wounds => self.check_health(id),
                Derived::Seat => self.seat_player(id),
                Derived::ParentId => _ = self.find_parent(id),
                // It takes the old behaviour to tell what changed, so the writer does it.
                Derived::Script => {}
            }
        }
    }

    fn follow_velocity(&mut self, id: EntityId) {
        if let Some(&velocity) = self.get::<VelocityComponent>(id)
            && let Some(missile) = self.get_mut::<MissileComponent>(id)
        {
            missile.follow(velocity);
        }
    }

    fn follow_missile(&mut self, id: EntityId) {
        if let Some(wanted) = self.get(id).map(MissileComponent::velocity)
            && let Some(velocity) = self.get_mut(id)
        {
            *velocity = wanted;
        }
    }

    /// The countdown goes on if the lifetime is still `old_lifetime`.
    pub(super) fn derive_flight(&mut self, id: EntityId, old_lifetime: Option<f32>) {
        let Some(mut entry) = self.storage.edit(id) else {
            return;
        };
        let Ok(missile) = entry.get_component::<MissileComponent>() else {
            return entry.remove_component::<Flight>();
        };
        let reach = entry.get_component().map_or(0.0, HitboxComponent::reach);
        let mut flight = Flight::new(missile, reach, &self.clock);
        if let Ok(old) = entry.get_component::<Flight>() {
            flight.grazed = old.grazed;
            if old_lifetime == Some(missile.lifetime) {
                flight.gone_on = old.gone_on;
            }
        }
        match entry.get_component_mut() {
            Ok(old) => *old = flight,
            Err(_) => self.attach(id, flight),
        }
    }

    fn index_tags(&mut self, id: EntityId) {
        match self.get::<TagsComponent>(id) {
            Some(tags) if self.is_alive(id) => self.tags.set(id, tags.value.clone()),
            _ => self.tags.remove(id),
        }
    }

    fn check_health(&mut self, id: EntityId) {
        let Some(&HealthComponent { current, invulnerable, .. }) = self.get(id) else { return };
        self.combat.any_invulnerable |= invulnerable > 0.0;
        if current <= 0.0 {
            self.combat.wounded.push_back(id);
        }
    }

    fn seat_player(&mut self, id: EntityId) {
        let Some(seat) = self.get::<PlayerComponent>(id).map(|player| player.seat) else { return };
        if self.get::<TeamComponent>(id).is_none() {
            self.attach(id, TeamComponent { value: Team::Player });
        }
        if seat != 0 {
            return;
        }
        let mut free: Vec<u8> = (1..=MAX_SEATS as u8).collect();
        for (identity, player) in <(&Identity, &PlayerComponent)>::query().iter(self.ecs()) {
            free.retain(|seat| identity.doomed || *seat != player.seat);
            if free.is_empty() {
                return;
            }
        }
        if let Some(player) = self.get_mut::<PlayerComponent>(id) {
            player.seat = free[0];
        }
    }

    /// The id of an entity's parent, which is looked up by name the first time; 0 for none yet.
    pub fn find_parent(&mut self, id: EntityId) -> EntityId {
        let Some(parent) = self.get::<ParentComponent>(id) else { return 0 };
        let named = || self.names.find(parent.name.as_ref()?).next();
        let found = if parent.id == 0 { named().unwrap_or(0) } else { parent.id };
        if let Some(parent) = self.get_mut::<ParentComponent>(id) {
            parent.id = found;
        }
        found
    }

    /// Starts a new child at its place, so that `init` sees it there.
    pub fn snap_to_parent(&mut self, id: EntityId) {
        let parent_id = self.find_parent(id);
        if let Some(parent) = self.get::<ParentComponent>(id)
            && let Some(anchor) = self.get::<TransformComponent>(parent_id)
        {
            let place = anchor.position() + parent.offset(anchor);
            let followed = parent.rotate.then_some(anchor.rotation);
            if let Some(transform) = self.get_mut::<TransformComponent>(id) {
                transform.jump_to(place);
            }
            if let Some(turning) = self.get_mut::<Turning>(id) {
                turning.followed = followed;
            }
        }
    }
}

impl World {
    /// Replaces a missile's fields with ones that keep its rules, without restarting its lifetime.
    pub fn steer_missile(&mut self, id: EntityId, steered: MissileComponent) {
        let Some(mut entry) = self.storage.edit(id) else {
            return;
        };
        let Ok(missile) = entry.get_component_mut::<MissileComponent>() else { return };
        let old = std::mem::replace(missile, steered);
        entry.add_component(steered.velocity());
        let rates =
            |missile: &MissileComponent| (missile.turn_rate, missile.homing, missile.acceleration);
        if rates(&old) != rates(&steered) {
            self.derive_flight(id, Some(steered.lifetime));
        }
    }
}
