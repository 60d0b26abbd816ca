//! The world as scripts have left it so far on this tick.

use legion::world::EntryRef;

use crate::components::{
    EntityId, HitboxComponent, Identity, MissileComponent, SolidComponent, TagsComponent,
    TransformComponent,
};
use crate::math::{Collider, Vec2, trig};
use crate::world::{ScriptLink, World};

/// By slot, the positions that scripts hold. They are newer than the world's.
pub trait Positions {
    fn count(&self) -> usize;
    fn get(&self, slot: usize) -> Option<Vec2>;
}

/// Between ticks, scripts hold none.
impl Positions for () {
    fn count(&self) -> usize {
        0
    }

    fn get(&self, _: usize) -> Option<Vec2> {
        None
    }
}

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub world: &'a World,
    pub positions: &'a dyn Positions,
}

/// A living entity.
pub struct Seen<'a> {
    pub entry: EntryRef<'a>,
    positions: &'a dyn Positions,
}

impl<'a> View<'a> {
    #[inline]
    pub fn entity(&self, id: EntityId) -> Option<Seen<'a>> {
        let entry = self.world.entry(id)?;
        let is_alive = !entry.get_component::<Identity>().ok()?.doomed;
        is_alive.then_some(Seen { entry, positions: self.positions })
    }

    #[inline]
    pub fn position(&self, transform: &TransformComponent, link: Option<&ScriptLink>) -> Vec2 {
        position(self.positions, transform, link)
    }
}

#[inline]
fn position(
    all: &dyn Positions,
    transform: &TransformComponent,
    link: Option<&ScriptLink>,
) -> Vec2 {
    let held = link.filter(|link| link.slot != 0).and_then(|link| all.get(link.slot as usize));
    held.unwrap_or(transform.position())
}

#[inline]
pub fn collider<'a>(
    hitbox: &'a HitboxComponent,
    position: Vec2,
    transform: &TransformComponent,
    missile: Option<&MissileComponent>,
) -> Collider<'a> {
    let facing =
        || missile.map_or_else(|| trig::direction(transform.rotation), |it| it.direction());
    let (shape, offset) = hitbox.shape(facing);
    Collider { shape, polygon: hitbox.polygon(), centre: position.as_dvec2() + offset.as_dvec2() }
}

impl Seen<'_> {
    #[inline]
    pub fn get<T: legion::storage::Component>(&self) -> Option<&T> {
        self.entry.get_component().ok()
    }

    pub fn position(&self) -> Option<Vec2> {
        Some(position(self.positions, self.get()?, self.get()))
    }

    pub fn collider(&self) -> Option<Collider<'_>> {
        let (hitbox, transform) = (self.get::<HitboxComponent>()?, self.get()?);
        let missile = hitbox.is_capsule().then(|| self.get()).flatten();
        Some(collider(hitbox, position(self.positions, transform, self.get()), transform, missile))
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.get::<TagsComponent>().is_some_and(|tags| has_tag(tags, tag))
    }

    /// `None` for a trigger, which blocks nothing.
    pub fn solid(&self) -> Option<&SolidComponent> {
        self.get().filter(|_| self.get::<HitboxComponent>().is_some_and(|it| !it.is_trigger))
    }
}

#[inline]
pub fn has_tag(tags: &TagsComponent, tag: &str) -> bool {
    tags.value.iter().any(|other| **other == *tag)
}
