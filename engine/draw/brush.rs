//! One entity as it is drawn: what its picture depends on, and where the parts of that picture go.

use super::{DrawList, Figure, Instance, Style};
use crate::components::{
    EntityId, HealthComponent, HitboxComponent, Identity, LaserComponent, Role, SpriteComponent,
    TransformComponent,
};
use crate::math::Vec2;
use crate::world::Flight;

/// An entity's components, as far as its picture depends on them.
pub struct Subject<'a> {
    pub identity: &'a Identity,
    pub transform: &'a TransformComponent,
    pub sprite: Option<&'a SpriteComponent>,
    pub hitbox: Option<&'a HitboxComponent>,
    pub health: Option<&'a HealthComponent>,
    pub laser: Option<(&'a LaserComponent, &'a Flight)>,
    /// A missile's direction.
    pub direction: Option<Vec2>,
    pub role: Role,
}

#[derive(Clone)]
pub struct Piece {
    pub id: EntityId,
    pub order: u32,
    pub batch: u32,
    pub instance: Instance,
}

/// Takes one entity's pictures.
pub struct Brush<'a> {
    pub id: EntityId,
    pub batch: usize,
    pub pieces: &'a mut Vec<Piece>,
    pub list: &'a mut DrawList,
}

impl Brush<'_> {
    /// `position` is in the world.
    pub fn add(&mut self, position: Vec2, heading: Vec2, style: Style) {
        let instance = self.list.place(position - self.list.corner, heading, style);
        self.keep(instance);
    }

    pub fn figure(&mut self, position: Vec2, heading: Vec2, figure: Figure) {
        let instance = self.list.place_figure(position - self.list.corner, heading, figure);
        self.keep(instance);
    }

    fn keep(&mut self, instance: Option<Instance>) {
        let (id, order, batch) = (self.id, self.pieces.len() as u32, self.batch as u32);
        self.pieces.extend(instance.map(|instance| Piece { id, order, batch, instance }));
    }
}
