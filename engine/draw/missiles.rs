//! Missiles, of which there may be a million. Each different look is worked out once a frame, and
//! a missile then costs a look-up and 16 bytes.

use std::sync::Arc;

use legion::IntoQuery;
use rustc_hash::FxHashMap;

use super::appearance::{Appearance, Form};
use super::brush::Subject;
use super::entities::{Entities, spun};
use super::instant::Instant;
use super::sprite_states::SpriteStates;
use super::{DrawList, Instance, Part};
use crate::components::{
    Facing, HealthComponent, HitboxComponent, Identity, LaserComponent, MissileComponent, Role,
    SpriteComponent, TransformComponent,
};
use crate::math::{StateHasher, Vec2};
use crate::schema::FieldValue;
use crate::world::{Flight, World};

const CACHED_LOOKS: usize = 256;
/// A hitbox with no more reach than this is drawn as a circle, so that it need not be read.
const SMALL_REACH: f32 = 8.0;
/// How many instances are gathered on the stack before they are copied to their batch.
const RUN: usize = 256;

/// The sprite's address, and the team with the hitbox.
type Key = (usize, u64);

/// A look, ready for any number of missiles.
#[derive(Clone, Copy, Default)]
struct Stamp {
    key: Option<Key>,
    way: Way,
    batch: u32,
    style: u32,
    /// From a position in the world to the picture's place on the screen.
    shift: Vec2,
    turn: Vec2,
    /// From its pivot to its middle, when it flies to the right.
    arm: Vec2,
    reach: f32,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Way {
    #[default]
    Unseen,
    Upright,
    Pointing,
    /// Pointing, about a pivot that is not its middle.
    Swinging,
    /// It takes more than a stamp.
    OneByOne,
}

#[derive(Clone, Default)]
pub struct Missiles {
    /// The one last used for each hash, which is all that most missiles need look at.
    stamps: Vec<Stamp>,
    all: FxHashMap<Key, Stamp>,
}

/// One archetype's missiles.
struct Rows<'a> {
    identities: &'a [Identity],
    transforms: &'a [TransformComponent],
    flights: &'a [Flight],
    missiles: &'a [MissileComponent],
    sprites: Option<&'a [Arc<SpriteComponent>]>,
    hitboxes: Option<&'a [HitboxComponent]>,
    healths: Option<&'a [HealthComponent]>,
    lasers: Option<&'a [LaserComponent]>,
}

impl Rows<'_> {
    #[inline]
    fn key(&self, row: usize, flight: &Flight) -> Key {
        let hitbox = match self.hitboxes {
            Some(hitboxes) if flight.reach > SMALL_REACH => hash_of(&hitboxes[row]),
            _ => flight.reach.to_bits().into(),
        };
        let sprite = self.sprites.map_or(0, |sprites| Arc::as_ptr(&sprites[row]).addr());
        (sprite, hitbox << 1 | flight.team as u64)
    }

    fn subject(&self, row: usize) -> Subject<'_> {
        Subject {
            identity: &self.identities[row],
            transform: &self.transforms[row],
            sprite: self.sprites.map(|sprites| &*sprites[row]),
            hitbox: self.hitboxes.map(|hitboxes| &hitboxes[row]),
            health: self.healths.map(|healths| &healths[row]),
            laser: self.lasers.map(|lasers| (&lasers[row], &self.flights[row])),
            direction: Some(self.missiles[row].direction()),
            role: Role::Missile(self.flights[row].team),
        }
    }
}

fn hash_of(hitbox: &HitboxComponent) -> u64 {
    let mut hasher = StateHasher::named("");
    hitbox.feed(&mut hasher);
    hasher.finish()
}

impl Missiles {
    pub fn draw(
        &mut self,
        world: &World,
        now: Instant,
        keeps_ids: bool,
        entities: &mut Entities,
        states: &SpriteStates,
        list: &mut DrawList,
    ) {
        self.all.clear();
        self.stamps.clear();
        self.stamps.resize(CACHED_LOOKS, Stamp::default());
        let mut query = world.query(
            <(
                &Identity,
                &TransformComponent,
                &Flight,
                &MissileComponent,
                Option<&Arc<SpriteComponent>>,
                Option<&HitboxComponent>,
                Option<&HealthComponent>,
                Option<&LaserComponent>,
            )>::query,
        );
        for chunk in query.iter_chunks(world.ecs()) {
            let (identities, transforms, flights, missiles, sprites, hitboxes, healths, lasers) =
                chunk.into_components();
            let rows = Rows {
                identities,
                transforms,
                flights,
                missiles,
                sprites,
                hitboxes,
                healths,
                lasers,
            };
            let mut one_by_one = |row: usize, list: &mut DrawList| {
                entities.add(&rows.subject(row), world, now, states, list);
            };
            if healths.is_some() || lasers.is_some() {
                (0..flights.len()).for_each(|row| one_by_one(row, list));
            } else {
                self.stamp_all(&rows, world, now, keeps_ids, &mut one_by_one, list);
            }
        }
    }

    fn stamp_all(
        &mut self,
        rows: &Rows,
        world: &World,
        now: Instant,
        keeps_ids: bool,
        one_by_one: &mut dyn FnMut(usize, &mut DrawList),
        list: &mut DrawList,
    ) {
        let mut run = Run {
            batch: 0,
            instances: [bytemuck::Zeroable::zeroed(); RUN],
            rows: [0; RUN],
            identities: keeps_ids.then_some(rows.identities),
        };
        let (mut count, stamps) = (0, &mut self.stamps[..CACHED_LOOKS]);
        for (row, (flight, transform)) in rows.flights.iter().zip(rows.transforms).enumerate() {
            let key = rows.key(row, flight);
            let mixed = (key.0 as u64 ^ key.1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            let stamp = &mut stamps[(mixed >> 56) as usize % CACHED_LOOKS];
            if stamp.key != Some(key) {
                let make = || Stamp { key: Some(key), ..make_stamp(rows, row, world, now, list) };
                *stamp = *self.all.entry(key).or_insert_with(make);
            }
            let (heading, shift) = match stamp.way {
                Way::Upright => (stamp.turn, stamp.shift),
                Way::Pointing => (rows.missiles[row].direction().rotate(stamp.turn), stamp.shift),
                Way::Swinging => {
                    let direction = rows.missiles[row].direction();
                    (direction.rotate(stamp.turn), stamp.shift + direction.rotate(stamp.arm))
                }
                Way::Unseen => continue,
                Way::OneByOne => {
                    one_by_one(row, list);
                    continue;
                }
            };
            if count == RUN || stamp.batch != run.batch {
                run.flush(std::mem::take(&mut count), list);
                run.batch = stamp.batch;
            }
            let position = transform.previous.lerp(transform.position(), now.between) + shift;
            run.instances[count % RUN] = Instance::new(position, heading, stamp.style);
            run.rows[count % RUN] = row as u32;
            // Counted rather than branched on, because no processor can guess which are in view.
            count += usize::from(list.shows(position, stamp.reach));
        }
        run.flush(count, list);
    }
}

struct Run<'a> {
    batch: u32,
    instances: [Instance; RUN],
    rows: [u32; RUN],
    identities: Option<&'a [Identity]>,
}

impl Run<'_> {
    fn flush(&self, count: usize, list: &mut DrawList) {
        if count > 0 {
            let batch = &mut list.batches[self.batch as usize];
            batch.instances.extend_from_slice(&self.instances[..count]);
            if let Some(identities) = self.identities {
                let rows = self.rows[..count].iter();
                batch.ids.extend(rows.map(|row| identities[*row as usize].id as u32));
            }
        }
    }
}

#[cold]
fn make_stamp(rows: &Rows, row: usize, world: &World, now: Instant, list: &mut DrawList) -> Stamp {
    let Subject { identity, sprite, hitbox, role, .. } = rows.subject(row);
    // A frozen missile's animation is its own, so no other shares this stamp.
    let is_held = sprite.is_some_and(|it| it.playhead.is_some()) && world.is_frozen(identity.id);
    let now = if is_held { now.frozen() } else { now };
    let reach = rows.flights[row].reach;
    let circle = HitboxComponent { radius: Some(reach), ..HitboxComponent::default() };
    let hitbox = hitbox.map(|hitbox| if reach > SMALL_REACH { hitbox } else { &circle });
    let Some(look) = Appearance::of(world.scene(), sprite, hitbox, role, identity.born, now) else {
        return Stamp::default();
    };
    // A looping animation can keep in step with the clock, but any other starts at each birth.
    let plays_once = sprite.and_then(|sprite| Some(!world.scene().animation_of(sprite)?.loops()));
    let turn = sprite.map_or(Vec2::X, |sprite| spun(sprite, now));
    let arm = turn.rotate(look.arm());
    let way = match look.facing {
        _ if look.form != Form::Plain || plays_once == Some(true) => Way::OneByOne,
        _ if !look.style.half.is_finite() => Way::Unseen,
        Facing::Fixed => Way::Upright,
        Facing::Travel if arm == Vec2::ZERO => Way::Pointing,
        Facing::Travel => Way::Swinging,
        _ => Way::OneByOne,
    };
    Stamp {
        key: None,
        way,
        batch: list.batch(look.layer, Part::Missiles, look.texture()) as u32,
        style: list.style(look.style),
        shift: look.offset - list.corner + if way == Way::Upright { arm } else { Vec2::ZERO },
        turn,
        arm,
        reach: look.style.half.length(),
    }
}
