//! Finds where a replica's entity is not the real one.

use std::sync::Arc;

use glam::BVec2;

use super::shots::on_course_of;
use super::{DeltaEncoder, Precision};
use crate::components::{
    ComponentType, EntityId, Facing, LaserComponent, MissileComponent, NO_PREFAB, PhysicsComponent,
    PlayerComponent, ReplicateComponent, Replication, STAGE, SpriteComponent,
};
use crate::math::{Vec2, trig};
use crate::net::fields::Fields;
use crate::net::lifespan::Lifespan;
use crate::net::motion::{Course, Motion};
use crate::net::op::{Fix, NUDGE_SCALE, Op};
use crate::net::replica::components;
use crate::schema::Record;
use crate::world::World;

/// How many units a missile may be off, at its far end or a moment later.
const MISSILE_TOLERANCE: f32 = 0.25;
/// That moment, in seconds.
const LOOK_AHEAD: f32 = 0.1;
/// A small missile's direction still shows in its picture.
const LEAST_REACH: f32 = 8.0;
/// How many units anything else may be off.
const BODY_TOLERANCE: f32 = 0.125;
/// Steps to a radian, in a rotation.
const ROTATION_SCALE: f32 = 512.0;
/// A tick that began further than this from where the replica had it began with a jump.
const JUMP: f32 = 24.0;
/// Beyond this a nudge is no shorter than a position.
const LONGEST_NUDGE: f32 = 1024.0;
/// The most points of a curved laser that a guest who joins is given.
const MAX_TRAIL: usize = 4096;

impl DeltaEncoder {
    /// Its components are inspected if that is due, and whenever a missile is off course.
    pub(super) fn correct_entity(
        &mut self,
        world: &World,
        real: &Motion,
        copy: Option<&Motion>,
        is_due: bool,
    ) {
        let Some(copy) = copy.filter(|copy| copy.prefab == self.prefab(real.prefab)) else {
            return self.spawn(world, real);
        };
        let is_off = real.course.is_some() && is_off_course(real, copy);
        let is_due = is_due || real.is_frozen != copy.is_frozen;
        let changed = (is_due || is_off) && self.correct_components(world, real.id);
        if let Some(copy) = if changed { self.row(real.id) } else { Some(*copy) } {
            self.correct_motion(real, &copy);
        }
    }

    fn row(&self, id: EntityId) -> Option<Motion> {
        Motion::of(&self.replica.world.entry(id)?)
    }

    fn spawn(&mut self, world: &World, real: &Motion) {
        let (id, prefab) = (real.id, Some(self.prefab(real.prefab)).filter(|it| *it != NO_PREFAB));
        if !self.fix(id, Fix::Spawn { prefab, name: world.names().first_word(id).cloned() }) {
            return;
        }
        self.correct_components(world, id);
        if let Some(course) = real.course {
            self.fix(id, Fix::Jump(real.position));
            self.steer(id, course);
        } else {
            self.fix(id, Fix::Jump(real.previous));
            if real.previous != real.position {
                self.fix(id, Fix::Move(real.position));
            }
        }
        if let Some(laser) = world.get::<LaserComponent>(id).filter(|laser| laser.trail > 0.0) {
            self.fix(id, Fix::Trail(laser.path.iter().take(MAX_TRAIL).copied().collect()));
        }
        if let Some(copy) = self.row(id) {
            self.correct_motion(real, &Motion { previous: real.previous, ..copy });
        }
    }

    fn steer(&mut self, id: EntityId, course: Course) {
        self.fix(id, Fix::Steer { angle: trig::angle_of(course.direction), speed: course.speed });
    }

    fn correct_motion(&mut self, real: &Motion, copy: &Motion) {
        let (id, is_exact) = (real.id, real.is_exact || self.precision == Precision::Exact);
        // A platform that a script moves in steps is given the velocity that they come to.
        let is_paced = real.is_platform && real.course.is_none() && !is_exact;
        let pace = (real.position - real.previous) * self.replica.world.clock().rate as f32;
        let is_stepped = real.velocity.cmpeq(Vec2::ZERO) & BVec2::splat(is_paced);
        let velocity = Vec2::select(is_stepped, pace, real.velocity);
        let rotation = (real.rotation * ROTATION_SCALE).round() / ROTATION_SCALE;
        let rotation = if is_exact || !rotation.is_finite() { real.rotation } else { rotation };
        if rotation != copy.rotation {
            self.fix(id, Fix::Rotate(rotation));
        }
        let error = real.position - copy.position;
        let jumped = real.previous.distance_squared(copy.previous) > JUMP * JUMP;
        let is_far = error.abs().max_element() > LONGEST_NUDGE;
        let is_placed = error != Vec2::ZERO && (jumped || is_far || is_exact || is_paced);
        if is_placed {
            if jumped {
                self.fix(id, Fix::Jump(real.previous));
            }
            self.fix(id, Fix::Move(real.position));
        }
        let is_off = match real.course {
            Some(_) => is_off_course(real, copy),
            None => error.length_squared() > BODY_TOLERANCE * BODY_TOLERANCE,
        };
        if is_off && !is_placed {
            let steps = (error * NUDGE_SCALE).round();
            if steps != Vec2::ZERO {
                self.write(&Op::Nudge(self.gap_to(id), steps.x as i32, steps.y as i32));
            }
        }
        if let Some(course) = real.course.filter(|_| is_off && !is_exact) {
            self.steer(id, course);
        }
        if (is_exact || is_paced) && (is_placed || velocity != copy.velocity) {
            self.fix(id, Fix::Velocity(velocity));
        }
    }

    /// Says whether anything was sent.
    pub(super) fn correct_components(&mut self, world: &World, id: EntityId) -> bool {
        let start = self.out.len();
        // Gaining a `player` also gives a `team`, so each is looked at after those before are corrected.
        let mut next = 0;
        while let Some((number, fields)) = self.next_change(world, id, next) {
            self.fix(id, Fix::Set(number, fields));
            next = number + 1;
        }
        for fix in self.hidden_changes(world, id).into_iter().flatten() {
            self.fix(id, fix);
        }
        self.correct_body(world, id);
        if world.is_frozen(id) != self.replica.world.is_frozen(id) {
            self.fix(id, Fix::Frozen(world.is_frozen(id)));
        }
        self.out.len() > start
    }

    /// What differs that is in no field table.
    fn hidden_changes(&self, world: &World, id: EntityId) -> Option<Vec<Fix>> {
        let (real, copy) = (world.entry(id)?, self.replica.world.entry(id)?);
        let with_hidden = components(id).filter(|(_, it)| !it.schema.replicated.is_empty());
        let changes = with_hidden.filter_map(|(number, component)| {
            Some(Fix::Hidden(number, (component.replicated_change)(&real, &copy)?))
        });
        let lifespan =
            Some(Lifespan::of(&real)).filter(|it| id != STAGE && *it != Lifespan::of(&copy));
        Some(changes.chain(lifespan.map(Fix::Lifespan)).collect())
    }

    /// What a replica cannot work out from where a body is and how fast it goes.
    fn correct_body(&mut self, world: &World, id: EntityId) -> Option<()> {
        let real = world.get::<PhysicsComponent>(id)?;
        let copy = self.replica.world.get::<PhysicsComponent>(id)?;
        let way = |stopped: Vec2| (stopped.cmplt(Vec2::ZERO), stopped.cmpgt(Vec2::ZERO));
        let turns = |sprite: &Arc<SpriteComponent>| {
            matches!(sprite.facing, Facing::Travel | Facing::Sideways)
        };
        let faces_wrongly =
            way(real.stopped) != way(copy.stopped) && world.get(id).is_some_and(turns);
        if real.crushers != copy.crushers {
            self.fix(id, Fix::Crushers(real.crushers.clone()));
        }
        if faces_wrongly {
            self.fix(id, Fix::Stopped(real.stopped));
        }
        Some(())
    }

    /// The first component that differs, from number `from` on, with the fields that do.
    fn next_change(&self, world: &World, id: EntityId, from: u8) -> Option<(u8, Option<Fields>)> {
        let (real, copy) = (world.entry(id)?, self.replica.world.entry(id)?);
        let wants_exact = real.get_component().is_ok_and(|it: &ReplicateComponent| it.velocity)
            || real.get_component::<PlayerComponent>().is_ok();
        let changes = |component: &ComponentType| {
            let is_useless =
                self.precision != Precision::Exact && component.replication == Replication::AtEnd;
            if is_useless || (component.same)(&real, &copy) {
                return None;
            }
            if !(component.is_on)(&real) {
                return Some(None);
            }
            // A missile's course has a tolerance, and a `Fix` of its own.
            if let (Ok(real), Ok(copy)) = (real.get_component(), copy.get_component())
                && component.is::<MissileComponent>()
                && self.precision != Precision::Exact
                && !wants_exact
            {
                let real = on_course_of(real, copy);
                let differs =
                    |name: &str| Some(real.get(name)).filter(|own| *own != copy.get(name));
                return (real != *copy).then(|| Some(Fields::of(component.schema, differs)));
            }
            let is_new = !(component.is_on)(&copy);
            let defaults = is_new.then(component.schema.defaults);
            let fields = Fields::of(component.schema, |name| {
                let held = match &defaults {
                    Some(defaults) => defaults.get(name).cloned(),
                    None => (component.read_field)(&copy, name),
                };
                (component.read_field)(&real, name).filter(|own| Some(own) != held.as_ref())
            });
            (is_new || !fields.is_empty()).then_some(Some(fields))
        };
        let mut rest = components(id).skip_while(|(number, _)| *number < from);
        rest.find_map(|(number, component)| Some((number, changes(component)?)))
    }
}

fn is_off_course(real: &Motion, copy: &Motion) -> bool {
    let (Some(course), Some(copied)) = (real.course, copy.course) else { return true };
    let swing = course.direction.distance(copied.direction) * course.reach.max(LEAST_REACH);
    let drift = real.velocity.distance(copy.velocity) * LOOK_AHEAD;
    real.position.distance(copy.position) + swing + drift > MISSILE_TOLERANCE
}
