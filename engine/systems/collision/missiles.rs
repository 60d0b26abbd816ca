//! What missiles meet: targets, walls and grazers.

use std::cell::Cell;
use std::ops::ControlFlow;

use glam::Vec4;
use legion::IntoQuery;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::swept::Swept;
use super::targets::{Group, Target, Targets};
use super::{Contact, ContactKind};
use crate::components::{
    EntityId, HitboxComponent, Identity, LaserComponent, MissileComponent, PhysicsComponent, Team,
    Tick, TransformComponent,
};
use crate::math::{Aabb, Shape, Vec2};
use crate::systems::blocks::{BLOCK, share_out};
use crate::systems::nearby::{Nearby, next_marked};
use crate::systems::solids::is_body;
use crate::world::{Clock, Flight, Turning, World};

type Pierced = FxHashMap<EntityId, FxHashMap<EntityId, Tick>>;

/// Threads share the count of pairs, so each adds to it this many at a time.
const PAIRS_PER_COUNT: usize = 4096;

/// The earliest meetings so far, by time and then id.
type Meetings = SmallVec<[(f32, EntityId); 4]>;

/// About how many rows could be passed over in the time that it takes to look at one that is near.
const ROWS_PER_LOOK: usize = 8;

pub fn find(world: &mut World, targets: &Targets, contacts: &mut Vec<Contact>) {
    let sides = [Team::Player, Team::Monster].map(|team| targets.bounds_for(team));
    let mut nearby = Nearby::take(world);
    nearby.check(&sides);
    probe_all(world, targets, (&sides, &nearby), contacts);
    nearby.put_back(world);
}

fn probe_all(
    world: &World,
    targets: &Targets,
    (sides, nearby): (&[Aabb; 2], &Nearby),
    contacts: &mut Vec<Contact>,
) {
    let (clock, pierced) = (&world.clock(), &world.combat().pierced);
    let mut query = world.query(
        <(
            &Flight,
            &TransformComponent,
            &Identity,
            &MissileComponent,
            &HitboxComponent,
            Option<&LaserComponent>,
            Option<&PhysicsComponent>,
            Option<&Turning>,
        )>::query,
    );
    for chunk in query.iter_chunks(world.ecs()) {
        let masks = nearby.masks_of(chunk.archetype());
        let (flights, transforms, identities, missiles, hitboxes, lasers, physics, turnings) =
            chunk.into_components();
        let probe_block = |index: usize, block: &[Flight]| {
            let first = index * BLOCK;
            let (mut found, pairs, mut counted) = (Vec::new(), Cell::new(0), 0);
            if targets.is_overloaded(0) {
                return found;
            }
            let (mut next, end) = (first, first + block.len());
            while next < end {
                if pairs.get() >= PAIRS_PER_COUNT {
                    targets.count_pairs(pairs.take());
                    targets.count_missile_contacts(found.len() - counted);
                    counted = found.len();
                    if targets.is_overloaded(0) {
                        break;
                    }
                }
                let rest = (&flights[next..end], &transforms[next..end]);
                let row = match masks {
                    _ if lasers.is_some() => next,
                    Some(masks) => first_marked_within(masks, next, rest, sides),
                    None => next + first_within(rest, sides),
                };
                next = row + 1;
                let Some((flight, transform)) = flights[..end].get(row).zip(transforms.get(row))
                else {
                    break;
                };
                if lasers.is_none()
                    && !targets.may_meet(flight.team, &flight.area(transform), &pairs)
                {
                    continue;
                }
                let missile = &missiles[row];
                let probe = Probe {
                    clock,
                    pierced,
                    targets,
                    pairs: &pairs,
                    identity: &identities[row],
                    missile,
                    flight,
                    head: Swept::of(transform, &hitboxes[row], || missile.direction())
                        .turning(turnings.map(|turnings| &turnings[row])),
                    laser: lasers.map(|lasers| &lasers[row]),
                    rebounds: physics.is_some_and(|physics| is_body(&physics[row], Some(missile))),
                };
                probe.find(&mut found);
            }
            targets.count_pairs(pairs.get());
            found
        };
        let marked = |masks: &[u64]| masks.iter().map(|it| it.count_ones() as usize).sum::<usize>();
        let work = masks.map_or(flights.len(), |masks| marked(masks) * ROWS_PER_LOOK);
        share_out(work, flights.chunks(BLOCK), probe_block, |found| contacts.extend(found));
    }
}

/// A missile that rebounds is stopped at a solid's face, and hits it without ever overlapping it.
pub fn find_rebounds(
    world: &World,
    targets: &Targets,
    pressed: &[(EntityId, EntityId)],
    contacts: &mut Vec<Contact>,
) {
    for &(entity, other) in pressed {
        if let Some(flight) = world.get::<Flight>(entity)
            && flight.gone_on > world.clock().world_tick
            && world.get::<LaserComponent>(entity).is_none()
            && let Some(target) = targets.sides[flight.team.enemy() as usize].find(other)
            && !target.traits.invulnerable
        {
            contacts.push(Contact { time: 1.0, entity, kind: ContactKind::Hit, other });
        }
    }
}

/// How many missiles come before the first that is within its team's bounds. With no call in the
/// loop, all of it stays in registers.
#[inline(never)]
fn first_within(
    (flights, transforms): (&[Flight], &[TransformComponent]),
    sides: &[Aabb; 2],
) -> usize {
    // With the far edges negated, one comparison serves all four.
    let edges = |near: Vec2, far: Vec2| Vec4::new(near.x, near.y, -far.x, -far.y);
    let sides = sides.map(|side| edges(side.min, side.max));
    let within = flights.iter().zip(transforms).position(|(flight, transform)| {
        let [from, to] = [transform.previous, transform.position()].map(|at| edges(at, at));
        (from.max(to) + flight.reach).cmpge(sides[flight.team as usize]).all()
    });
    within.unwrap_or(flights.len())
}

/// The first row that is within its team's bounds, of those that are marked. The columns begin at
/// row `first`.
#[inline]
fn first_marked_within(
    masks: &[u64],
    first: usize,
    (flights, transforms): (&[Flight], &[TransformComponent]),
    sides: &[Aabb; 2],
) -> usize {
    let (mut row, end) = (first, first + flights.len());
    loop {
        row = next_marked(masks, row, end);
        let Some((flight, transform)) = flights.get(row - first).zip(transforms.get(row - first))
        else {
            return end;
        };
        if flight.area(transform).meets(&sides[flight.team as usize]) {
            return row;
        }
        row += 1;
    }
}

struct Probe<'a> {
    clock: &'a Clock,
    pierced: &'a Pierced,
    targets: &'a Targets,
    /// Those tested that `targets` has not yet counted.
    pairs: &'a Cell<usize>,
    identity: &'a Identity,
    missile: &'a MissileComponent,
    flight: &'a Flight,
    head: Swept,
    laser: Option<&'a LaserComponent>,
    rebounds: bool,
}

impl Probe<'_> {
    fn find(&self, contacts: &mut Vec<Contact>) {
        let (id, clock) = (self.identity.id, self.clock);
        if is_harmless(clock, self.flight, self.identity, self.laser) {
            return;
        }
        let mut until = 1.0;
        if self.laser.is_none() && !self.missile.through_solids && !self.rebounds {
            let not_the_owner = |wall: &Target| wall.id != self.missile.owner;
            if let Some(&(time, other)) =
                self.earliest(&self.targets.walls, 1, not_the_owner).first()
            {
                contacts.push(Contact { time, entity: id, kind: ContactKind::Blocked, other });
                until = time;
            }
        }
        let mut add = |kind, meetings: Meetings| {
            let reached = meetings.into_iter().filter(|(time, _)| *time <= until);
            contacts.extend(reached.map(|(time, other)| Contact { time, entity: id, kind, other }));
        };
        let enemy = self.flight.team.enemy() as usize;
        let pierced = if self.laser.is_some() || self.missile.pierce > 0 {
            self.pierced.get(&id)
        } else {
            None
        };
        let hits_left = match self.laser {
            Some(_) => usize::MAX,
            None => {
                (self.missile.pierce as usize).saturating_sub(pierced.map_or(0, |hit| hit.len()))
                    + 1
            }
        };
        let can_hit = |target: &Target| {
            let again_on = pierced.and_then(|hit| hit.get(&target.id));
            !target.traits.invulnerable && again_on.is_none_or(|tick| *tick <= clock.world_tick)
        };
        add(ContactKind::Hit, self.earliest(&self.targets.sides[enemy], hits_left, can_hit));
        if !self.flight.grazed {
            add(ContactKind::Graze, self.earliest(&self.targets.grazers[enemy], 1, |_| true));
        }
    }

    /// The first `wanted` members that it meets, of those that `counts` accepts.
    #[inline]
    fn earliest(&self, group: &Group, wanted: usize, counts: impl Fn(&Target) -> bool) -> Meetings {
        let mut found = Meetings::new();
        if group.members.is_empty() {
            return found;
        }
        group.grid.visit(&self.bounds(), self.pairs, |index| {
            let target = &group.members[index];
            self.pairs.update(|pairs| pairs + self.laser.map_or(0, |it| it.path.len() / 8));
            // Ids rise within a run, so nothing after this could come before what is in hand.
            if found.len() == wanted && found[wanted - 1] < (0.0, target.id) {
                return ControlFlow::Break(());
            }
            if let Some(time) = self.meets(&target.swept).filter(|_| counts(target)) {
                found.insert(
                    found.partition_point(|known| *known < (time, target.id)),
                    (time, target.id),
                );
                found.truncate(wanted);
            }
            ControlFlow::Continue(())
        });
        found
    }

    #[inline]
    fn bounds(&self) -> Aabb {
        trail_of(&self.head, self.laser)
            .map(|piece| piece.bounds())
            .fold(self.head.bounds(), Aabb::union)
    }

    #[inline]
    fn meets(&self, target: &Swept) -> Option<f32> {
        let Some(_) = self.laser else { return self.head.meets(target) };
        let near = target.bounds();
        let pieces = trail_of(&self.head, self.laser).filter(|piece| piece.bounds().meets(&near));
        pieces
            .filter_map(|piece| piece.meets(target))
            .chain(self.head.meets(target))
            .reduce(f32::min)
    }
}

/// Whether a missile is gone, or is a laser that only warns so far.
#[inline]
pub fn is_harmless(
    clock: &Clock,
    flight: &Flight,
    identity: &Identity,
    laser: Option<&LaserComponent>,
) -> bool {
    let warns = |laser: &LaserComponent| {
        clock.world_tick.saturating_sub(identity.born) < clock.ticks(laser.warning)
    };
    flight.gone_on <= clock.world_tick || laser.is_some_and(warns)
}

/// A curved laser's body, as capsules that stand still.
#[inline]
pub fn trail_of(head: &Swept, laser: Option<&LaserComponent>) -> impl Iterator<Item = Swept> {
    let radius = head.shape.extent().min_element();
    let ends = laser.into_iter().flat_map(|laser| laser.path.iter().zip(laser.path.iter().skip(1)));
    ends.map(move |(from, to)| {
        Swept::still(Shape::capsule(*to - *from, radius), from.midpoint(*to))
    })
}
