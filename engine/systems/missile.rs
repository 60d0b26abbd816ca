//! Missiles curve, home, speed up and run out of time. Those that fly freely move here too.

use legion::{IntoQuery, component};

use super::blocks::{BLOCK, share_out};
use super::enemies::Enemies;
use super::flight::{Block, Conditions, Flown, turned};
use super::movement::{advance, flies_freely};
use super::nearby::Nearby;
use crate::components::{
    EntityId, Identity, MissileComponent, TransformComponent, VelocityComponent,
};
use crate::math::{Aabb, Vec2, trig};
use crate::world::{Flight, Frozen, World};

/// Nearer than this, a missile is on top of its target and has no direction to turn to.
const ON_TOP: f32 = 1e-3;

type Columns<'a> = (
    &'a Identity,
    &'a Flight,
    &'a mut TransformComponent,
    &'a mut MissileComponent,
    &'a mut VelocityComponent,
);

#[derive(Default)]
pub struct Missiles {
    /// The missiles for which this tick is the last.
    pub expiring: Vec<EntityId>,
    homing: Vec<EntityId>,
    enemies: Enemies,
}

impl Missiles {
    pub fn run(&mut self, world: &mut World) {
        self.enemies.forget();
        self.expiring.clear();
        super::steps::run(world, &mut self.enemies);
        self.fly(world);
        for id in self.homing.drain(..) {
            home(world, &mut self.enemies, id);
        }
    }

    fn fly(&mut self, world: &mut World) {
        let (clock, mut nearby) = (world.clock(), Nearby::take(world));
        let conditions = Conditions {
            next_tick: clock.world_tick.saturating_add(1),
            dt: clock.dt(),
            targets: nearby.guess.unwrap_or([Aabb::EMPTY; 2]),
        };
        // Waking a thread is dear, so the blocks of every archetype are shared out together.
        let (mut blocks, mut places, mut total) = (Vec::new(), Vec::new(), 0);
        let mut query = world.query(|| Columns::query().filter(!component::<Frozen>()));
        let chunks = query.iter_chunks_mut(world.ecs_mut());
        for chunk in chunks.filter(|chunk| !chunk.archetype().entities().is_empty()) {
            let (archetype, is_free) =
                (chunk.archetype().index(), flies_freely(chunk.archetype().layout()));
            let (identities, flights, transforms, missiles, velocities) = chunk.into_components();
            let (rows, mut transforms) = (flights.len(), transforms.chunks_mut(BLOCK));
            let changed = missiles.chunks_mut(BLOCK).zip(velocities.chunks_mut(BLOCK));
            for (flights, (missiles, velocities)) in flights.chunks(BLOCK).zip(changed) {
                let transforms = transforms.next().filter(|_| is_free);
                blocks.push(Block { flights, missiles, velocities, transforms });
            }
            places.extend(identities.chunks(BLOCK).map(|block| (archetype, rows, block)));
            total += rows;
        }
        nearby.clear();
        let gather = |(index, flown): (usize, Flown)| {
            let (archetype, rows, identities) = places[index];
            let id_at = |row: u32| identities[row as usize].id;
            self.expiring.extend(flown.expiring.into_iter().map(id_at));
            self.homing.extend(flown.homing.into_iter().map(id_at));
            if !flown.masks.is_empty() {
                nearby.add(archetype, rows, &flown.masks);
            }
        };
        share_out(total, blocks.into_iter(), |index, it| (index, it.fly(&conditions)), gather);
        nearby.put_back(world);
    }
}

/// Where an entity is before this tick's movement, and whether it has moved on from there already.
fn start_of(world: &World, id: EntityId) -> Option<(Vec2, bool)> {
    let entry = world.entry(id)?;
    let transform = entry.get_component::<TransformComponent>().ok()?;
    let has_moved = flies_freely(entry.archetype().layout());
    Some((if has_moved { transform.previous } else { transform.position() }, has_moved))
}

fn home(world: &mut World, enemies: &mut Enemies, id: EntityId) -> Option<()> {
    let (position, has_moved) = start_of(world, id)?;
    let (mut missile, dt) = (*world.get::<MissileComponent>(id)?, world.clock().dt());
    let chosen = start_of(world, missile.target).map(|(target, _)| target);
    let to_target = chosen.or_else(|| enemies.nearest(world, missile.team(), position))? - position;
    if to_target.length_squared() < ON_TOP * ON_TOP || !to_target.is_finite() {
        return None;
    }
    let direction = missile.direction();
    let off = trig::angle_of(Vec2::new(direction.dot(to_target), direction.perp_dot(to_target)));
    let most = missile.homing * dt;
    missile.point(turned(direction, trig::direction(off.clamp(-most, most))));
    world.steer_missile(id, missile);
    if has_moved {
        let transform = world.get_mut::<TransformComponent>(id)?;
        transform.move_to(position);
        advance(transform, missile.velocity(), dt);
    }
    Some(())
}
