//! The queue of shots that `runtime/api/spawning.lua` fills.
//!
//! It is a buffer of `f64`: a `Header`, and for each shot a `Queued` and then a code and a value for
//! each option.

use std::cell::Cell;
use std::mem::offset_of;

use super::host::Host;
use crate::components::{EntityId, MissileComponent, TeamComponent, TransformComponent};
use crate::math::{Vec2, length_and_direction, trig};
use crate::schema::{Field, Kind, Record, Value, record};
use crate::world::{Formation, MAX_ENTITIES, Origin, Shot, Way};

/// How the queue begins.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Header {
    next_id: f64,
    /// How many more entities the world may hold.
    room: f64,
    /// The byte at which the queue ends.
    end: f64,
}

/// How a shot begins.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Queued {
    /// The byte at which its options end.
    next: f64,
    prefab: f64,
    firer: f64,
    phase: f64,
    call_site: f64,
    x: f64,
    y: f64,
}

const CELL: usize = size_of::<f64>();
const HEADER: usize = size_of::<Header>() / CELL;
const SHOT_HEADER: usize = size_of::<Queued>() / CELL;
const END: usize = offset_of!(Header, end) / CELL;

/// Where Lua is told that each field lies, in bytes.
pub const SHARED: [(&str, usize); 11] = [
    ("next_id", offset_of!(Header, next_id)),
    ("room", offset_of!(Header, room)),
    ("end_at", offset_of!(Header, end)),
    ("next", offset_of!(Queued, next)),
    ("prefab", offset_of!(Queued, prefab)),
    ("firer", offset_of!(Queued, firer)),
    ("phase", offset_of!(Queued, phase)),
    ("call_site", offset_of!(Queued, call_site)),
    ("x", offset_of!(Queued, x)),
    ("y", offset_of!(Queued, y)),
    ("options", size_of::<Queued>()),
];

record! {
    /// The options of `self:fire`, besides `params` and the fields of `missile`.
    pub struct ShotOptions as "fire" {
        /// The direction, in radians; the prefab's when left out.
        angle: Option<f64> = None => Kind::Optional(&Kind::REAL),
        /// Where in the world it starts; at the firer when left out.
        x: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// See `x`.
        y: Option<f32> = None => Kind::Optional(&Kind::REAL),
        /// How many directions to fire in: a ring, or with `spread` a fan.
        count: u32 = 1 => Kind::Whole(0.0, 100_000.0),
        /// The arc, about `angle`, from a fan's first missile to its last.
        spread: Option<f64> = None => Kind::Optional(&Kind::REAL),
        /// How many missiles to fire in each direction.
        stack: u32 = 1 => Kind::Whole(0.0, 100_000.0),
        /// How much faster each missile of a stack is than the one before.
        speed_step: f32 = 0.0 => Kind::REAL,
        /// How far from the firer each missile starts, along its own direction. A solid in between
        /// stops it. A missile with a `parent` stays at that offset.
        radius: f32 = 0.0 => Kind::REAL,
    }
}

/// Every option that goes through the queue. Its place here is its code.
pub fn options() -> impl Iterator<Item = &'static Field> {
    MissileComponent::SCHEMA.fields.iter().chain(ShotOptions::SCHEMA.fields)
}

fn apply(mut shot: Shot, given: &[Cell<f64>]) -> (Shot, Formation) {
    let (missile_fields, direction) = (MissileComponent::SCHEMA.fields, shot.missile.direction());
    let mut options = ShotOptions::default();
    for [code, value] in given.as_chunks().0 {
        let (code, number) = (code.get() as usize, value.get());
        let Some(field) = self::options().nth(code) else { continue };
        let value = match field.kind {
            Kind::Flag => Value::Flag(number != 0.0),
            Kind::Whole(..) | Kind::Entity => Value::Number(number.round()),
            _ => Value::Number(number),
        };
        if code < missile_fields.len() {
            shot.missile.set(field.name, &value);
            shot.fired_with |= 1 << code;
        } else {
            options.set(field.name, &value);
        }
    }
    if let Some(angle) = options.angle {
        shot.point(trig::direction(angle));
    } else if shot.missile.direction() != direction {
        shot.point(
            length_and_direction(shot.missile.direction()).map_or(direction, |(_, unit)| unit),
        );
    }
    shot.position =
        Vec2::new(options.x.unwrap_or(shot.position.x), options.y.unwrap_or(shot.position.y));
    let ShotOptions { count, spread, stack, speed_step, radius, .. } = options;
    (shot, Formation { count, spread, stack, speed_step, radius })
}

/// Each shot's header and options.
fn queued(cells: &[Cell<f64>]) -> impl Iterator<Item = (Queued, &[Cell<f64>])> {
    let (mut at, cells) = (HEADER, &cells[..cells[END].get() as usize / CELL]);
    std::iter::from_fn(move || {
        let numbers = cells.get(at..)?.first_chunk::<SHOT_HEADER>()?.each_ref().map(Cell::get);
        let header: Queued = bytemuck::cast(numbers);
        let start = std::mem::replace(&mut at, header.next as usize / CELL);
        Some((header, &cells[start + SHOT_HEADER..at]))
    })
}

impl Host {
    /// Fires what is queued. Anything that looks at the world from Lua does this first.
    #[inline]
    pub(super) fn flush_shots(&mut self) {
        if self
            .vm
            .shots
            .cells()
            .get(END)
            .is_some_and(|end| end.get() as usize > size_of::<Header>())
        {
            self.fire_queued();
            self.reset_queue();
        }
    }

    fn fire_queued(&mut self) {
        let cells = self.vm.shots.cells();
        // A ring comes as many shots from one firer, who needs looking up only once.
        let mut last: Option<(EntityId, Shot)> = None;
        let mut firers: Vec<_> =
            queued(cells).map(|(header, _)| header.firer as EntityId).collect();
        firers.dedup();
        self.world.storage().read_ahead(firers.into_iter(), |firer| {
            let team = firer.get_component().map(|team: &TeamComponent| team.value).ok();
            (team, firer.get_component().map(TransformComponent::position).ok())
        });
        for (Queued { prefab, firer, phase, call_site, x, y, .. }, options) in queued(cells) {
            let (firer, prefab) = (firer as EntityId, prefab as u32);
            if last.is_none_or(|(by, shot)| (by, shot.prefab) != (firer, prefab)) {
                last = self
                    .world
                    .shot_from(firer, prefab, Origin::default())
                    .map(|shot| (firer, shot));
            }
            if let Some((_, shot)) = last {
                let origin = Origin { phase: phase as u32, call_site: call_site as u32 };
                let shot = Shot { position: Vec2::new(x as f32, y as f32), origin, ..shot };
                let (fired, formation) = apply(shot, options);
                let way =
                    if fired.position == shot.position { Way::Radius } else { Way::Elsewhere };
                self.state.world.fire_from_muzzle(firer, &fired, &formation, way);
            }
        }
        self.world.commit_shots();
    }

    /// Empties the queue, and tells Lua how the world stands.
    #[inline]
    pub(super) fn reset_queue(&self) {
        let header = Header {
            next_id: self.world.next_id() as f64,
            room: MAX_ENTITIES.saturating_sub(self.world.population()) as f64,
            end: size_of::<Header>() as f64,
        };
        let numbers: [f64; HEADER] = bytemuck::cast(header);
        self.vm.shots.cells().iter().zip(numbers).for_each(|(cell, number)| cell.set(number));
    }
}
