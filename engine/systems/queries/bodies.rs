//! The size and pace of whatever asks the way or is sought. A crowd's are gathered in one pass, since
//! looking each up would take longer than finding its way.

use legion::{IntoQuery, component};

use crate::components::{
    EntityId, HitboxComponent, Identity, MissileComponent, PhysicsComponent, STAGE,
    TransformComponent, VelocityComponent,
};
use crate::math::{Vec2, trig};
use crate::world::World;

/// They are gathered once a visit has looked up this many.
const CROWD: usize = 256;

#[derive(Clone, Copy, Default)]
pub struct Body {
    /// From the entity to the centre of its hitbox's bounding box.
    pub offset: Vec2,
    pub half_size: Vec2,
    /// As it would be if nothing had stopped it.
    pub velocity: Vec2,
}

type Parts<'a> = (
    &'a Identity,
    &'a TransformComponent,
    &'a VelocityComponent,
    Option<&'a HitboxComponent>,
    Option<&'a PhysicsComponent>,
);

impl Body {
    /// `None` if it is not alive.
    #[inline]
    fn of((identity, transform, velocity, hitbox, physics): Parts) -> Option<Self> {
        let shaped = hitbox.map(|hitbox| hitbox.shape(|| trig::direction(transform.rotation)));
        let (shape, offset) = shaped.unwrap_or_default();
        let velocity = velocity.vector() + physics.map_or(Vec2::ZERO, |physics| physics.stopped);
        (!identity.doomed).then(|| Self { offset, half_size: shape.extent(), velocity })
    }
}

/// For one visit to Lua.
#[derive(Default)]
pub struct Bodies {
    /// By the low bits of the id. Whatever is not here is looked up.
    known: Vec<(EntityId, Body)>,
    lookups: usize,
}

impl Bodies {
    pub fn clear(&mut self) {
        self.known.clear();
        self.lookups = 0;
    }

    #[inline]
    fn place(&mut self, id: EntityId) -> Option<&mut (EntityId, Body)> {
        let mask = self.known.len().wrapping_sub(1);
        self.known.get_mut(id as usize & mask)
    }

    #[inline]
    pub fn forget(&mut self, id: EntityId) {
        self.place(id).into_iter().for_each(|place| place.0 = STAGE);
    }

    #[inline]
    pub fn get(&mut self, world: &World, id: EntityId) -> Option<Body> {
        match self.place(id) {
            _ if id == STAGE => None,
            Some((known, body)) if *known == id => Some(*body),
            _ => self.look_up(world, id),
        }
    }

    #[inline(never)]
    fn look_up(&mut self, world: &World, id: EntityId) -> Option<Body> {
        self.lookups += 1;
        if self.lookups == CROWD {
            self.gather(world);
        }
        let entry = world.entry(id)?;
        let (identity, transform) = (entry.get_component().ok()?, entry.get_component().ok()?);
        let (hitbox, physics) = (entry.get_component().ok(), entry.get_component().ok());
        let body = Body::of((identity, transform, entry.get_component().ok()?, hitbox, physics))?;
        self.place(id).into_iter().for_each(|place| *place = (id, body));
        Some(body)
    }

    fn gather(&mut self, world: &World) {
        let count = world.population().saturating_sub(world.missile_count());
        self.known.resize((2 * count).next_power_of_two(), (STAGE, Body::default()));
        let mut query = world.query(|| Parts::query().filter(!component::<MissileComponent>()));
        query.for_each(world.ecs(), |parts| {
            if let Some((place, body)) = self.place(parts.0.id).zip(Body::of(parts)) {
                *place = (parts.0.id, body);
            }
        });
    }
}
