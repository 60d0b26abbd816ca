//! One tick as the player meets it: how it may move, and what is in its way.

use std::hash::{Hash, Hasher};

use legion::IntoQuery;
use rustc_hash::FxHasher;

use super::MAX_MARGIN;
use super::danger::Danger;
use super::wall::Wall;
use crate::components::{
    ConfineComponent, EntityId, HealthComponent, HitboxComponent, Identity, PlayerComponent,
    TransformComponent,
};
use crate::math::{Aabb, Shape, Vec2, trig};
use crate::state::State;
use crate::systems::collision::{Swept, Threat};
use crate::world::World;

/// What input does to the player on a tick.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Control {
    /// The world does not step, or the player is frozen or not there.
    #[default]
    Held,
    /// The game has put it here.
    Placed(Vec2),
    /// It moves, at this share of the speeds that were measured.
    Free(f32),
}

/// Which dangers to gather.
#[derive(Clone, Copy)]
pub enum Look {
    Nothing,
    /// Those that count toward the player's own margin.
    Near,
    /// Those that would for a player anywhere in this area.
    Within(Aabb),
}

#[derive(Default)]
pub struct Frame {
    pub control: Control,
    /// The player's own, if it is there and the world has stepped.
    pub path: Option<(Vec2, Vec2)>,
    /// Where `confine` keeps the player.
    pub confines: Option<Aabb>,
    pub dangers: Vec<Danger>,
    /// In id order.
    pub walls: Vec<Wall>,
    /// The same for the same dangers and walls, wherever the player is.
    pub signature: u64,
}

/// The living player in the lowest seat.
pub fn first_player(world: &World) -> Option<EntityId> {
    let mut players = world.query(<(&Identity, &PlayerComponent)>::query);
    let living = players.iter(world.ecs()).filter(|(identity, _)| !identity.doomed);
    living.map(|(identity, player)| (player.seat, identity.id)).min().map(|(_, id)| id)
}

pub fn is_invulnerable(world: &World, id: EntityId) -> bool {
    world.get(id).is_some_and(|health: &HealthComponent| health.invulnerable > 0.0)
}

/// Where the player can go in the end, since a camera that follows it takes the screen along.
pub fn confines(world: &World, id: EntityId) -> Option<Aabb> {
    let margin = world.get::<ConfineComponent>(id)?.margin;
    let whole = match world.followed() {
        Some(_) => world.scene().bounds().union(world.view()),
        None => world.view(),
    };
    Some(whole.grown(Vec2::splat(-margin)))
}

impl Frame {
    pub fn clear(&mut self) {
        (self.control, self.path, self.confines, self.signature) = Default::default();
        self.dangers.clear();
        self.walls.clear();
    }

    /// `counts` says which of the things round the player are dangers.
    pub fn gather(
        &mut self,
        State { world, systems, .. }: &State,
        id: EntityId,
        look: Look,
        counts: impl Fn(Threat) -> bool,
    ) -> Option<()> {
        let transform = world.get::<TransformComponent>(id)?;
        let hitbox = world.get::<HitboxComponent>(id);
        let own = match hitbox {
            Some(hitbox) => Swept::of(transform, hitbox, || trig::direction(transform.rotation)),
            None => Swept::new(transform, Default::default()),
        };
        let offset = own.end - Vec2::new(transform.x, transform.y);
        (self.path, self.confines) =
            (Some((own.start - offset, own.end - offset)), confines(world, id));
        let area = match look {
            Look::Nothing => return None,
            Look::Near => own.bounds(),
            Look::Within(area) => area.grown(own.shape.extent() + offset.abs()),
        };
        let (area, half) = (area.grown(Vec2::splat(MAX_MARGIN)), own.shape.extent());
        // It is by its box that a body touches a solid.
        let own_box = Swept::still(Shape::rectangle(half * 2.0), own.end);
        hitbox?;
        systems.damage.collision.surroundings(world, id, &area, |other, swept, threat| {
            if threat.is_solid {
                self.walls.push(Wall::new(other, swept, threat.one_way, half, offset));
            }
            if counts(threat) {
                let player = if threat.is_solid { &own_box } else { &own };
                self.dangers.push(Danger::new(swept, player, offset));
            }
            if threat.is_solid || threat.harms {
                let mut hasher = FxHasher::default();
                [swept.end, swept.shape.extent()]
                    .map(|it| it.to_array().map(f32::to_bits))
                    .hash(&mut hasher);
                self.signature = self.signature.wrapping_add(hasher.finish());
            }
        });
        self.walls.sort_unstable_by_key(|wall| wall.id);
        Some(())
    }

    /// The least distance between the player's hitbox and a danger, up to `MAX_MARGIN`.
    pub fn clearance(&self) -> f32 {
        let Some((from, to)) = self.path else { return MAX_MARGIN };
        let each = self.dangers.iter().map(|danger| danger.clearance(from, to));
        each.fold(MAX_MARGIN, f32::min).max(0.0)
    }
}
