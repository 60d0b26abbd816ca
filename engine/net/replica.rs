//! A copy of the server's world, driven by `Op`s. The same ones give the same copy anywhere, and
//! none is trusted.

use std::sync::Arc;

use super::Refusal;
use super::fields::Fields;
use super::op::{Fix, Gap, MAX_OP_BYTES, NUDGE_SCALE, Op, Weapon};
use crate::components::{
    COMPONENTS, CameraComponent, ComponentType, EntityId, LaserComponent, MissileComponent,
    NO_PREFAB, ParentComponent, PhysicsComponent, Replication, STAGE, STAGE_COMPONENTS, Spec, Tick,
    TransformComponent, VelocityComponent,
};
use crate::events::{Cue, Event};
use crate::math::{Vec2, trig};
use crate::scene::Scene;
use crate::schema::{Record, Text};
use crate::state::{HudContent, HudItem, HudOptions, MAX_HUD_CHARS, MAX_HUD_ITEMS, MAX_ICONS};
use crate::systems::schedule::Role;
use crate::systems::solids::{self, MAX_CRUSHERS};
use crate::systems::{Systems, steps};
use crate::world::{Formation, MAX_CUES_PER_TICK, Origin, Shot, World};

/// The most entities that a guest holds.
pub const MAX_SHARED_ENTITIES: usize = 250_000;
/// Lua holds ids exactly up to here.
const MAX_ID: EntityId = 1 << 53;

/// The components whose fields are sent, each with its number. Movement has `Fix`es of its own.
pub fn components(id: EntityId) -> impl Iterator<Item = (u8, &'static ComponentType)> {
    let all = if id == STAGE { STAGE_COMPONENTS } else { COMPONENTS };
    (0..).zip(all).filter(|(_, each)| each.replication != Replication::AsMotion)
}

fn component_numbered(id: EntityId, number: u8) -> Result<&'static ComponentType, Refusal> {
    let found = components(id).find(|(each, _)| *each == number);
    Ok(found.ok_or("an unknown component")?.1)
}

/// The last world tick on which the server said where a body is.
#[derive(Clone, Copy)]
struct LastCorrected(Tick);

pub struct Replica {
    pub world: World,
    /// What this tick has to be seen and heard.
    pub cues: Vec<Event>,
    /// The last tick on which its hash was not the one sent, or 0.
    pub lost_on: Tick,
    /// The last entity named in this tick.
    pub cursor: EntityId,
    systems: Systems,
    weapon: Option<(Shot, Formation)>,
    has_run_systems: bool,
}

fn require(holds: bool, otherwise: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise.to_owned()) }
}

fn require_finite(numbers: &[f32]) -> Result<(), Refusal> {
    require(numbers.iter().all(|number| number.is_finite()), "a number that is not finite")
}

impl Replica {
    pub fn new(scene: Arc<Scene>, tick: Tick) -> Self {
        let mut world = World::empty(scene, tick, 1);
        world.set_capacity(MAX_SHARED_ENTITIES);
        Self {
            world,
            cues: Vec::new(),
            lost_on: 0,
            cursor: STAGE,
            systems: Systems::default(),
            weapon: None,
            has_run_systems: true,
        }
    }

    /// Follows a scene that was saved. The server sends what that changed in its entities.
    pub fn adopt_scene(&mut self, scene: Arc<Scene>) {
        self.world.forget_changed_tiles();
        self.world.adopt_scene(scene);
        steps::allow_splitting(&mut self.world);
    }

    pub fn begin_tick(&mut self) {
        self.world.begin_tick();
        self.has_run_systems = false;
    }

    /// Ends a run of `Op`s.
    pub fn settle(&mut self) {
        // A replica has no scripts to tell, and no damage step.
        *self.world.outbox_mut() = Default::default();
        self.world.combat_mut().wounded.clear();
        // The server's corrections are not teleports, and the server says where the camera starts.
        solids::remember(&mut self.world);
        if let Some(camera) = self.world.get_mut::<CameraComponent>(STAGE) {
            camera.is_under_way = true;
        }
        (self.cursor, self.has_run_systems) = (STAGE, true);
    }

    /// Applies a run of encoded `Op`s, and settles.
    pub fn read(&mut self, mut bytes: &[u8]) -> Result<(), Refusal> {
        while !bytes.is_empty() {
            let window = &bytes[..bytes.len().min(MAX_OP_BYTES)];
            let (op, rest) = postcard::take_from_bytes(window).map_err(|why| why.to_string())?;
            bytes = &bytes[window.len() - rest.len()..];
            self.apply(&op)?;
        }
        self.settle();
        Ok(())
    }

    /// On `Err` nothing has changed.
    pub fn apply(&mut self, op: &Op) -> Result<(), Refusal> {
        match op {
            Op::Clock(world_tick, progress) => {
                require(!self.has_run_systems, "a clock that is set too late")?;
                let is_possible = self.world.clock_mut().correct(*world_tick, *progress);
                require(is_possible, "an impossible clock")?;
            }
            Op::Skip(count) => self.world.set_next_id(self.id_after(*count)?),
            Op::SetWeapon(weapon) => self.weapon = Some(self.check_weapon(weapon)?),
            Op::Fire { position, angle, speed } => self.fire(*position, *angle, *speed)?,
            Op::RunSystems { pieces } => self.run_systems(*pieces)?,
            Op::Nudge(gap, x, y) => {
                self.cursor = self.id_at(*gap)?;
                self.nudge(self.cursor, Vec2::new(*x as f32, *y as f32) / NUDGE_SCALE);
            }
            Op::Remove(gap) => {
                self.cursor = self.id_at(*gap)?;
                self.remove(self.cursor);
            }
            Op::Fix(gap, fix) => {
                let id = self.id_at(*gap)?;
                self.fix(id, fix)?;
                self.cursor = id;
            }
            Op::Cue(cue) => self.cue(cue)?,
            Op::Hud(key, None) => drop(self.world.presentation_mut().hud.items.remove(key)),
            Op::Hud(key, Some((content, options, gone_on))) => {
                let options = HudOptions::from_map(&options.check(HudOptions::SCHEMA)?);
                self.set_hud_item(
                    key,
                    HudItem { content: content.clone(), options, gone_on: *gone_on },
                )?;
            }
            Op::Draw(is_real_time, change) => {
                change.apply(
                    &mut self.world.presentation_mut().drawings[usize::from(*is_real_time)],
                )?;
            }
            Op::Music(music) => self.world.presentation_mut().music = music.clone(),
            Op::Totals(more) => {
                let totals = self.world.totals_mut();
                let totals = [&mut totals.fired, &mut totals.hits, &mut totals.kills];
                for (total, more) in totals.into_iter().zip(more) {
                    *total = total.saturating_add_signed(*more).min(MAX_ID);
                }
            }
            Op::Check(hash) if *hash != self.world.hash() => self.lost_on = self.world.clock().tick,
            Op::Check(_) => {}
            Op::Tile(layer, cell, gid) => self.world.paint_tile((*layer, *cell), *gid)?,
        }
        Ok(())
    }

    fn id_after(&self, count: u64) -> Result<EntityId, Refusal> {
        let id = self.world.next_id().saturating_add(count);
        require(id < MAX_ID, "an id that is too large").map(|()| id)
    }

    fn id_at(&self, gap: Gap) -> Result<EntityId, Refusal> {
        let id = self.cursor.saturating_add(gap);
        require(id < self.world.next_id(), "an id that has not been given out").map(|()| id)
    }

    fn remove(&mut self, id: EntityId) {
        self.world.despawn(id);
        self.world.remove_doomed();
    }

    fn check_weapon(&self, weapon: &Weapon) -> Result<(Shot, Formation), Refusal> {
        let &Weapon { prefab, count, spread, stack, speed_step, radius, .. } = weapon;
        let missile = self.world.prefabs().get(prefab).and_then(|prefab| prefab.missile);
        let mut missile = missile.ok_or("a shot that is no missile")?;
        missile.set_all(&weapon.fields.check(MissileComponent::SCHEMA)?);
        require_finite(&[spread.unwrap_or(0.0) as f32, speed_step, radius])?;
        require(count > 0 && stack > 0, "a formation of no missiles")?;
        let (position, origin) = (Vec2::ZERO, Origin::default());
        let shot = Shot { prefab, position, missile, fired_with: Shot::FIRED, origin };
        Ok((shot, Formation { count, spread, stack, speed_step, radius }))
    }

    fn fire(&mut self, position: Vec2, angle: f32, speed: f32) -> Result<(), Refusal> {
        let (mut shot, formation) = self.weapon.ok_or("a shot with no weapon")?;
        let count = u64::from(formation.count) * u64::from(formation.stack);
        let is_missile =
            self.world.prefabs().get(shot.prefab).is_some_and(|it| it.missile.is_some());
        require(is_missile, "a shot that is no missile")?;
        require_finite(&[position.x, position.y, angle, speed])?;
        let has_room =
            count <= MAX_SHARED_ENTITIES as u64 && self.world.has_room_for(count as usize);
        require(has_room, "too many entities")?;
        (shot.position, shot.missile.speed) = (position, speed);
        shot.missile.point(trig::direction(angle));
        self.world.fire(&shot, &formation);
        self.world.commit_shots();
        Ok(())
    }

    fn run_systems(&mut self, pieces: u64) -> Result<(), Refusal> {
        require(!self.has_run_systems, "systems that run twice in one tick")?;
        let next_id = self.id_after(pieces)?;
        self.has_run_systems = true;
        self.systems.run_as_guest(&mut self.world, Role::Replica);
        // Pieces that the server did not make have ids that it gave to others.
        (next_id..self.world.next_id()).for_each(|id| self.world.despawn(id));
        self.world.remove_doomed();
        self.world.set_next_id(next_id);
        Ok(())
    }

    /// Whether the entity's velocity is known only from its positions. A missile's follows from its
    /// course, and a child is carried.
    fn is_body(&self, id: EntityId) -> bool {
        self.world.get::<MissileComponent>(id).is_none()
            && self.world.get::<ParentComponent>(id).is_none()
            && id != STAGE
    }

    /// The error has built up since the body was last seen, which tells how wrong its velocity is.
    fn nudge(&mut self, id: EntityId, error: Vec2) -> Option<()> {
        let transform = self.world.get_mut::<TransformComponent>(id)?;
        transform.move_to(transform.position() + error);
        let (clock, velocity) = (self.world.clock(), *self.world.get::<VelocityComponent>(id)?);
        let ticks = self
            .world
            .get(id)
            .map_or(1, |LastCorrected(tick)| clock.world_tick.saturating_sub(*tick));
        self.infer(id, velocity.vector() / clock.rate as f32 + error / ticks.max(1) as f32)
    }

    /// Gives a body the velocity of moving so far on each tick.
    fn infer(&mut self, id: EntityId, step: Vec2) -> Option<()> {
        if self.is_body(id) {
            // What has stopped must not seem to creep, or its sprite would turn round.
            let step = step.map(|axis| if axis.abs() * NUDGE_SCALE < 1.5 { 0.0 } else { axis });
            let (velocity, tick) =
                (step * self.world.clock().rate as f32, self.world.clock().world_tick);
            *self.world.get_mut(id)? = VelocityComponent::of(velocity);
            self.world.attach(id, LastCorrected(tick));
        }
        Some(())
    }

    fn fix(&mut self, id: EntityId, fix: &Fix) -> Result<(), Refusal> {
        match fix {
            Fix::Spawn { prefab, name } => return self.spawn(id, *prefab, name.clone()),
            Fix::Set(number, fields) => return self.set(id, *number, fields.as_ref()),
            Fix::Hidden(number, bytes) => {
                let set = self.world.set_replicated(id, component_numbered(id, *number)?, bytes);
                return set.map_err(|why| why.to_string());
            }
            Fix::Jump(point) | Fix::Move(point) | Fix::Velocity(point) | Fix::Stopped(point) => {
                require_finite(&point.to_array())?;
            }
            Fix::Rotate(rotation) => require_finite(&[*rotation])?,
            Fix::Steer { angle, speed } => require_finite(&[*angle, *speed])?,
            Fix::Trail(path) => {
                require_finite(&path.iter().flat_map(Vec2::to_array).collect::<Vec<_>>())?
            }
            Fix::Crushers(all) => require(all.len() <= MAX_CRUSHERS, "too many crushers")?,
            Fix::Lifespan(_) | Fix::Frozen(_) => {}
        }
        self.fix_motion(id, fix);
        Ok(())
    }

    /// Does nothing to an entity that lacks what is to be fixed.
    fn fix_motion(&mut self, id: EntityId, fix: &Fix) -> Option<()> {
        let world = &mut self.world;
        match *fix {
            Fix::Jump(point) => world.get_mut::<TransformComponent>(id)?.jump_to(point),
            Fix::Move(point) => {
                let transform = world.get_mut::<TransformComponent>(id)?;
                transform.move_to(point);
                let step = point - transform.previous;
                self.infer(id, step)?;
            }
            Fix::Rotate(rotation) => world.get_mut::<TransformComponent>(id)?.rotation = rotation,
            Fix::Velocity(vector) => *world.get_mut(id)? = VelocityComponent::of(vector),
            Fix::Steer { angle, speed } => {
                let mut missile = *world.get::<MissileComponent>(id)?;
                missile.point(trig::direction(angle));
                missile.speed = speed.max(0.0);
                world.steer_missile(id, missile);
            }
            Fix::Frozen(frozen) => _ = world.set_frozen(id, frozen),
            Fix::Lifespan(lifespan) => lifespan.put(world, id),
            Fix::Trail(ref path) => world.get_mut::<LaserComponent>(id)?.path = path.clone().into(),
            Fix::Crushers(ref all) => {
                world.get_mut::<PhysicsComponent>(id)?.crushers.clone_from(all)
            }
            Fix::Stopped(vector) => world.get_mut::<PhysicsComponent>(id)?.stopped = vector,
            Fix::Spawn { .. } | Fix::Set(..) | Fix::Hidden(..) => {}
        }
        Some(())
    }

    fn spawn(
        &mut self,
        id: EntityId,
        prefab: Option<u32>,
        name: Option<Text>,
    ) -> Result<(), Refusal> {
        require(id != STAGE, "a second stage")?;
        require(
            prefab.is_none_or(|it| self.world.prefabs().get(it).is_some()),
            "an unknown prefab",
        )?;
        require(self.world.is_alive(id) || self.world.has_room_for(1), "too many entities")?;
        self.remove(id);
        let next_id = self.world.next_id();
        self.world.set_next_id(id);
        let born = self.world.spawn(
            prefab.unwrap_or(NO_PREFAB),
            name,
            &Spec::default(),
            Origin::default(),
        );
        self.world.set_next_id(next_id);
        born.map(drop)
    }

    fn set(&mut self, id: EntityId, number: u8, fields: Option<&Fields>) -> Result<(), Refusal> {
        let component = component_numbered(id, number)?;
        match fields {
            Some(fields) => self.world.overwrite(id, component, &fields.check(component.schema)?),
            None => self.world.remove_component(id, component),
        }
        Ok(())
    }

    fn cue(&mut self, cue: &Cue) -> Result<(), Refusal> {
        require(self.cues.len() < MAX_CUES_PER_TICK as usize, "too many cues")?;
        match *cue {
            Cue::Effect { position, angle, scale, .. } => {
                require_finite(&[position.x, position.y, angle, scale])?;
            }
            Cue::Sound { volume: first, pitch: second, .. }
            | Cue::Shake { strength: first, seconds: second } => require_finite(&[first, second])?,
        }
        self.cues.push(Event::Cue(cue.clone()));
        Ok(())
    }

    fn set_hud_item(&mut self, key: &Text, item: HudItem) -> Result<(), Refusal> {
        let items = &mut self.world.presentation_mut().hud.items;
        let is_short = |text: &str| text.chars().nth(MAX_HUD_CHARS).is_none();
        let fits = match &item.content {
            HudContent::Text(text) => is_short(text),
            HudContent::Bar(share) => (0.0..=1.0).contains(share),
            HudContent::Icons(name, count) => is_short(name) && (0.0..=MAX_ICONS).contains(count),
        };
        let has_room = items.len() < MAX_HUD_ITEMS || items.contains_key(key);
        require(fits && has_room && is_short(key), "a HUD that is over its limits")?;
        items.insert(key.clone(), item);
        Ok(())
    }
}
