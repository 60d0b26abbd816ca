//! Effects in progress. A particle is never stored: where it is follows from its burst's seed and
//! age, so it moves smoothly at any frame rate and a saved effect changes at once.

use std::collections::VecDeque;
use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use legion::IntoQuery;

use super::instant::Instant;
use super::list::{faded, mixed};
use super::random::Random;
use super::shapes::ATLAS;
use super::{DrawList, Part, Style};
use crate::components::{EffectsComponent, Identity, MissileComponent, Tick, TransformComponent};
use crate::events::{Cue, Event};
use crate::math::Vec2;
use crate::scene::{Particles, Scene};
use crate::schema::{Color, Text};
use crate::world::{MAX_CUES_PER_TICK, World, color_of};

/// Past this many particles, the oldest effects are dropped.
const MAX_PARTICLES: u32 = 20_000;
const MAX_SHAKES: usize = 16;

#[derive(Clone)]
struct Burst {
    name: Text,
    position: Vec2,
    angle: f32,
    scale: f32,
    tint: Color,
    born: Tick,
    gone_on: Tick,
    seed: u64,
    count: u32,
}

#[derive(Clone)]
struct Shake {
    strength: f32,
    seconds: f32,
    born: Tick,
}

#[derive(Clone, Default)]
pub struct Bursts {
    /// Oldest first.
    live: VecDeque<Burst>,
    shakes: VecDeque<Shake>,
}

impl Bursts {
    pub fn observe(&mut self, world: &World, events: &[Event]) {
        let tick = world.clock().tick;
        self.live.retain(|burst| world.clock().world_tick < burst.gone_on);
        self.shakes
            .retain(|shake| tick.saturating_sub(shake.born) <= world.clock().ticks(shake.seconds));
        let cues = events.iter().filter_map(|event| match event {
            Event::Cue(cue) => Some(cue),
            _ => None,
        });
        for (number, cue) in (0..).zip(cues) {
            let (strength, seconds) = match cue {
                Cue::Shake { strength, seconds } => (*strength, *seconds),
                Cue::Effect { name, .. } => {
                    self.start(world, cue, number);
                    let effect = world.scene().effect(name);
                    (effect.map_or(0.0, |effect| effect.shake), Cue::SHAKE_SECONDS)
                }
                Cue::Sound { .. } => continue,
            };
            if strength > 0.0 && strength.is_finite() && seconds > 0.0 {
                self.shakes.push_front(Shake { strength, seconds, born: tick });
                self.shakes.truncate(MAX_SHAKES);
            }
        }
        if world.clock().world_steps() {
            self.lay_trails(world);
        }
        let mut count: u32 = self.live.iter().map(|burst| burst.count).sum();
        while count > MAX_PARTICLES {
            count -= self.live.pop_front().map_or(count, |burst| burst.count);
        }
    }

    fn lay_trails(&mut self, world: &World) {
        let mut query = world.query(<(
            &Identity,
            &Arc<EffectsComponent>,
            &TransformComponent,
            Option<&MissileComponent>,
        )>::query);
        let view = world.view().grown(Vec2::splat(64.0));
        let trails =
            query.iter(world.ecs()).filter_map(|(identity, effects, transform, missile)| {
                let (name, position) = (effects.trail.as_ref()?, transform.previous);
                (position.clamp(view.min, view.max) == position).then_some(())?;
                let ahead =
                    missile.map_or(transform.rotation, |missile| missile.direction().to_angle());
                let (name, tint) = (name.clone(), color_of(&world.entry(identity.id)?));
                Some((
                    identity.id,
                    Cue::Effect { name, position, angle: ahead + PI, scale: 1.0, tint },
                ))
            });
        for (id, cue) in trails.take(4 * MAX_CUES_PER_TICK as usize) {
            self.start(world, &cue, id + u64::from(MAX_CUES_PER_TICK));
        }
    }

    fn start(&mut self, world: &World, cue: &Cue, number: u64) {
        if let Cue::Effect { name, position, angle, scale, tint } = cue.clone()
            && let Some(effect) = world.scene().effect(&name)
            && let count @ 1.. = effect.particles.iter().map(|each| each.count).sum::<u32>()
        {
            let (tick, born) = (world.clock().tick, world.clock().world_tick);
            let gone_on = world.clock().world_after(effect.seconds()).saturating_add(1);
            let (seed, count) = (u64::from(tick) << 32 ^ number, count.min(MAX_PARTICLES));
            let burst = Burst { name, position, angle, scale, tint, born, gone_on, seed, count };
            self.live.push_back(burst);
        }
    }

    /// How far the screen is thrown, by the strongest shake. That goes by real time, so that a
    /// stopped world still shakes and comes to rest.
    pub fn shake(&self, now: Instant) -> Vec2 {
        let strength = |shake: &Shake| {
            shake.strength * (1.0 - now.since(shake.born) as f32 / shake.seconds).max(0.0).powi(2)
        };
        let wave = |speed: f64| (now.seconds() * speed).sin() as f32;
        let jolt =
            Vec2::new(0.7 * wave(71.0) + 0.3 * wave(113.0), 0.7 * wave(89.0) + 0.3 * wave(59.0));
        jolt * self.shakes.iter().map(strength).fold(0.0, f32::max)
    }

    pub fn draw(&self, scene: &Scene, now: Instant, list: &mut DrawList) {
        for burst in &self.live {
            let mut random = Random::new(burst.seed);
            let all = scene.effect(&burst.name).into_iter().flat_map(|effect| &*effect.particles);
            for particles in all {
                burst.draw(particles, now.since(burst.born) as f32, &mut random, list);
            }
        }
    }
}

impl Burst {
    fn draw(&self, particles: &Particles, age: f32, random: &mut Random, list: &mut DrawList) {
        let batch = list.batch(particles.layer, Part::Particles, &ATLAS.texture);
        let (cell, tint) = (ATLAS.cell(particles.shape), particles.tint.unwrap_or(self.tint));
        let slowing = -60.0 * particles.drag.max(1e-6).ln();
        for _ in 0..particles.count {
            // Every particle takes the same numbers on every frame, whether it is alive or not.
            let [delay, aside, out, round] = [(); 4].map(|()| random.share());
            let (speed, lifetime) =
                (random.within(particles.speed), random.within(particles.lifetime));
            let age = age - delay * particles.duration;
            if age < 0.0 || age >= lifetime {
                continue;
            }
            let share = age / lifetime;
            let heading = Vec2::from_angle(self.angle + (aside - 0.5) * particles.spread);
            let flown = if slowing > 1e-3 { (1.0 - (-slowing * age).exp()) / slowing } else { age };
            let fall = Vec2::Y * particles.gravity * age * age / 2.0;
            let start = Vec2::from_angle(round * TAU) * particles.radius * out.sqrt();
            let offset = (start + heading * speed * flown) * self.scale + fall;
            let eased = share * (2.0 - share);
            let size = particles.size.x + (particles.size.y - particles.size.x) * eased;
            let tint = mixed(tint, particles.fade_to.unwrap_or(tint), eased);
            let style = cell.style(size * self.scale / 2.0, faded(tint, 1.0 - share * share));
            let style = Style { glow: particles.glow, ..style };
            list.add(batch, self.position + offset - list.corner, heading, style);
        }
    }
}
