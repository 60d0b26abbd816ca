//! Contacts take effect, earliest first, and then whatever has no health left dies.
//!
//! It works in small steps and stops whenever a script wants to hear of one, so that a handler
//! sees its own hit and can change what the next one does.

use std::collections::VecDeque;

use legion::IntoQuery;

use super::blocking::{Block, Blocks};
use super::collision::{Collision, Contact, ContactKind};
use crate::components::{
    ContactComponent, EntityId, GrazeComponent, HealthComponent, Identity, LaserComponent,
    MissileComponent, PlayerComponent, ScoreComponent, Tick, TransformComponent,
};
use crate::events::Event;
use crate::world::{Flight, Listens, Moment, ScriptLink, World};

/// How many contacts' entities are brought into the cache at a time.
const READ_AHEAD: usize = 32;

/// Why a missile is gone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spent {
    Hit,
    Solid,
    Lifetime,
}

/// Something that an entity's script wants to hear of.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Notice {
    Hit {
        other: EntityId,
        damage: f64,
    },
    Touch(EntityId),
    TouchEnd(EntityId),
    Blocked(Block),
    Graze(EntityId),
    Spent(Spent),
    /// It is caught between this solid and another, or the screen's edge.
    Crush(EntityId),
    /// Its health ran out before its last phase. It dies unless the script gives it more.
    Emptied,
    Death,
    AnimationEnd,
}

impl Notice {
    pub fn handler(self) -> Listens {
        match self {
            Self::Hit { .. } => Listens::HIT,
            Self::Touch(_) => Listens::TOUCH,
            Self::TouchEnd(_) => Listens::TOUCH_END,
            Self::Blocked(_) => Listens::BLOCKED,
            Self::Graze(_) => Listens::GRAZE,
            Self::Spent(_) => Listens::SPENT,
            Self::Crush(_) => Listens::CRUSH,
            Self::Emptied => Listens::EMPTIED,
            Self::Death => Listens::DEATH,
            Self::AnimationEnd => Listens::ANIMATION_END,
        }
    }
}

/// Damage that a script has dealt.
#[derive(Clone)]
pub struct ScriptDamage {
    pub target: EntityId,
    pub source: EntityId,
    pub damage: f64,
}

#[derive(Clone, Default)]
pub struct Damage {
    /// They land after the tick's contacts.
    pub from_scripts: VecDeque<ScriptDamage>,
    pub collision: Collision,
    contacts_done: usize,
    /// Latest id first.
    expiring: Vec<EntityId>,
    /// Bodies with the solids that have begun to crush them, latest id first.
    crushed: Vec<(EntityId, EntityId)>,
    /// Entities that wait for an animation to end, latest id first.
    animated: Vec<EntityId>,
    /// The blocks that scripts have heard of, and that still hold.
    blocks: Vec<(EntityId, Block)>,
    /// Touches that have ended and blocks that have begun. They come before the tick's contacts.
    changes: VecDeque<(EntityId, Notice)>,
    notices: VecDeque<(EntityId, Notice)>,
}

impl Damage {
    /// Starts on the contacts that `collision` holds.
    pub fn begin(
        &mut self,
        world: &mut World,
        expiring: &[EntityId],
        crushed: &[(EntityId, EntityId)],
    ) {
        self.contacts_done = 0;
        self.expiring.clear();
        self.expiring.extend(expiring);
        self.expiring.sort_unstable_by(|a, b| b.cmp(a));
        self.crushed.clear();
        self.crushed.extend(crushed.iter().rev());
        self.animated = world.animation_listeners();
        count_down_invulnerability(world);
    }

    /// Queues the touches that have ended on this tick, and the blocks that have begun.
    pub fn note_changes(&mut self, world: &World, blocks: &Blocks) {
        let parted = self.collision.parted(world).into_iter();
        self.changes.extend(parted.map(|(id, other)| (id, Notice::TouchEnd(other))));
        let begun = blocks.begun(&mut self.blocks).into_iter();
        self.changes.extend(begun.map(|(id, block)| (id, Notice::Blocked(block))));
    }

    /// Works on until a script has something to hear. False means that all is done.
    pub fn has_notice(&mut self, world: &mut World) -> bool {
        while self.notices.is_empty() {
            if let Some((id, notice)) = self.changes.pop_front() {
                if world.is_alive(id) {
                    self.tell(world, id, notice);
                }
            } else if let Some(&contact) = self.collision.contacts.get(self.contacts_done) {
                if self.contacts_done.is_multiple_of(READ_AHEAD) {
                    read_ahead(world, &self.collision.contacts[self.contacts_done..]);
                }
                self.contacts_done += 1;
                self.apply(world, contact);
            } else if let Some((id, solid)) = self.crushed.pop() {
                if world.is_alive(id) {
                    self.tell(world, id, Notice::Crush(solid));
                }
            } else if let Some(id) = self.expiring.pop() {
                self.expire(world, id);
            } else if let Some(dealt) = self.from_scripts.pop_front() {
                self.hurt(world, dealt.target, dealt.source, dealt.damage);
            } else if let Some(id) = world.combat_mut().wounded.pop_front() {
                self.kill_if_empty(world, id);
            } else if let Some(id) = self.animated.pop() {
                if world.is_alive(id) && world.take_animation_end(id) {
                    self.tell(world, id, Notice::AnimationEnd);
                }
            } else {
                return false;
            }
        }
        true
    }

    pub fn next_notice(&mut self, world: &mut World) -> Option<(EntityId, Notice)> {
        self.has_notice(world);
        self.notices.pop_front()
    }

    /// Says whether the script listens.
    fn tell(&mut self, world: &World, id: EntityId, notice: Notice) -> bool {
        let listens =
            world.get::<ScriptLink>(id).is_some_and(|link| link.listens.to(notice.handler()));
        if listens {
            self.notices.push_back((id, notice));
        }
        listens
    }

    fn apply(
        &mut self,
        world: &mut World,
        Contact { time, entity, kind, other }: Contact,
    ) -> Option<()> {
        if !world.is_alive(entity) || !world.is_alive(other) {
            // A touch that nobody hears begin has no end to hear of.
            if kind == ContactKind::Touch {
                self.collision.touching.remove(&(entity, other));
            }
            return None;
        }
        match kind {
            ContactKind::Hit => self.hit(world, entity, other, time)?,
            ContactKind::Blocked => {
                self.stop_at(world, entity, time);
                self.spend(world, entity, Spent::Solid);
            }
            ContactKind::Graze => {
                world.get_mut::<Flight>(entity)?.grazed = true;
                let graze = world.get_mut::<GrazeComponent>(other)?;
                graze.count = graze.count.saturating_add(1);
                let points = graze.score;
                world.add_score(points);
                self.tell(world, other, Notice::Graze(entity));
            }
            ContactKind::Touch => drop(self.tell(world, entity, Notice::Touch(other))),
            ContactKind::Harm => {
                let contact = world.get::<ContactComponent>(entity)?.clone();
                if self.hurt(world, other, entity, contact.damage.into()) {
                    self.collision
                        .touching
                        .insert((entity, other), world.clock().world_after(contact.interval));
                }
            }
            ContactKind::Collect => {
                self.tell(world, entity, Notice::Touch(other));
                self.tell(world, other, Notice::Touch(entity));
                award_score(world, entity);
                world.cue_moment(entity, Moment::Collect);
                world.despawn(entity);
            }
        }
        Some(())
    }

    fn hit(&mut self, world: &mut World, id: EntityId, target: EntityId, time: f32) -> Option<()> {
        let missile = *world.get::<MissileComponent>(id)?;
        // A missile that rebounds may meet one solid again and again.
        let again_on = || world.combat().pierced.get(&id)?.get(&target).copied();
        let is_repeat =
            missile.pierce > 0 && again_on().is_some_and(|tick| tick > world.clock().world_tick);
        if is_repeat || !self.hurt(world, target, id, missile.damage.into()) {
            return None;
        }
        world.totals_mut().hits += 1;
        self.tell(world, id, Notice::Touch(target));
        let again_on =
            world.get::<LaserComponent>(id).map(|laser| world.clock().world_after(laser.interval));
        if again_on.is_some() || missile.pierce > 0 {
            let pierced = world.combat_mut().pierced.entry(id).or_default();
            pierced.insert(target, again_on.unwrap_or(Tick::MAX));
            if again_on.is_some() || pierced.len() <= missile.pierce as usize {
                return Some(());
            }
        }
        self.stop_at(world, id, time);
        self.spend(world, id, Spent::Hit);
        Some(())
    }

    /// Leaves a missile where its contact was, for handlers to see.
    fn stop_at(&self, world: &mut World, id: EntityId, time: f32) {
        if let Some(transform) = world.get_mut::<TransformComponent>(id) {
            transform.move_to(self.collision.place_at(id, transform, time));
        }
    }

    fn expire(&mut self, world: &mut World, id: EntityId) -> Option<()> {
        let entry = world.entry(id)?;
        // A handler may have given it a new lifetime.
        if entry.get_component::<Flight>().ok()?.gone_on > world.clock().birth_tick {
            return None;
        }
        if entry.archetype().layout().has_component::<ScriptLink>() {
            self.spend(world, id, Spent::Lifetime);
        } else {
            world.despawn(id);
        }
        Some(())
    }

    fn spend(&mut self, world: &mut World, id: EntityId, why: Spent) {
        if world.is_alive(id) {
            if why != Spent::Lifetime {
                world.cue_moment(id, Moment::Impact);
            }
            self.tell(world, id, Notice::Spent(why));
            world.despawn(id);
        }
    }

    /// Says whether the damage landed. Damage that lands on something with no health takes nothing.
    fn hurt(&mut self, world: &mut World, id: EntityId, other: EntityId, damage: f64) -> bool {
        let (is_player, tick) =
            (world.get::<PlayerComponent>(id).is_some(), world.clock().world_tick);
        if !world.is_alive(id) || is_player && world.players_shielded() {
            return false;
        }
        if let Some(health) = world.get_mut::<HealthComponent>(id) {
            if health.invulnerable > 0.0 {
                return false;
            }
            health.current -= damage;
            (health.invulnerable, health.hurt_on) = (health.grace, tick);
            let (is_emptied, has_grace) = (health.current <= 0.0, health.grace > 0.0);
            world.combat_mut().any_invulnerable |= has_grace;
            if is_emptied {
                world.combat_mut().wounded.push_back(id);
            }
        }
        if let Some(position) = world.position(id).filter(|_| is_player) {
            world.emit(Event::PlayerHit { entity: id, position });
        }
        world.cue_moment(id, Moment::Hit);
        self.tell(world, id, Notice::Hit { other, damage });
        true
    }

    fn kill_if_empty(&mut self, world: &mut World, id: EntityId) {
        if !world.is_alive(id)
            || world.get::<HealthComponent>(id).is_none_or(|health| health.current > 0.0)
        {
            return;
        }
        if self.tell(world, id, Notice::Emptied) {
            // Unless the script asks again for its next phase, the second look kills.
            world
                .get_mut::<ScriptLink>(id)
                .into_iter()
                .for_each(|link| link.listens.0 &= !Listens::EMPTIED.0);
            return world.combat_mut().wounded.push_front(id);
        }
        world.totals_mut().kills += 1;
        award_score(world, id);
        let (position, is_player) =
            (world.position(id).unwrap_or_default(), world.get::<PlayerComponent>(id).is_some());
        world.emit(Event::Died { entity: id, position, is_player });
        world.cue_moment(id, Moment::Death);
        self.tell(world, id, Notice::Death);
        world.despawn(id);
    }
}

fn read_ahead(world: &World, contacts: &[Contact]) {
    let ids = contacts.iter().take(READ_AHEAD).flat_map(|contact| [contact.entity, contact.other]);
    world.storage().read_ahead(ids, |entry| {
        let doomed = entry.get_component().is_ok_and(|identity: &Identity| identity.doomed);
        (doomed, entry.get_component().map_or(0.0, |health: &HealthComponent| health.current))
    });
}

fn award_score(world: &mut World, id: EntityId) {
    if let Some(score) = world.get::<ScoreComponent>(id) {
        world.add_score(score.value);
    }
}

/// Runs between collision and damage: what was invulnerable for this tick has no contacts.
fn count_down_invulnerability(world: &mut World) {
    if !std::mem::take(&mut world.combat_mut().any_invulnerable) {
        return;
    }
    let (clock, mut any_left) = (world.clock(), false);
    world.query(<&mut HealthComponent>::query).for_each_mut(world.ecs_mut(), |health| {
        if health.invulnerable > 0.0 {
            health.invulnerable =
                clock.ticks(health.invulnerable).saturating_sub(1) as f32 / clock.rate as f32;
            any_left = true;
        }
    });
    world.combat_mut().any_invulnerable = any_left;
}
