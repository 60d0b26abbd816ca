//! BulletML patterns, played on the engine's own missiles.
//!
//! A bullet with no action is a missile and nothing more. One that waits lies in a timer wheel, and
//! one whose ramps are running is stepped with its `Glide`, so a script runs only when it has a
//! command due.

mod bullets;
mod copy;
mod emitters;
mod glide;
mod instance;
mod library;
mod rows;

use std::rc::Rc;

pub use emitters::{Lease, Request};
pub use library::Library;

use super::enemies::Enemies;
use crate::assets::Files;
use crate::components::{EntityId, Identity, Team};
use crate::diagnostics::FaultLog;
use crate::math::Vec2;
use crate::world::{Formation, MAX_ENTITIES, Origin, Shot, World};
use instance::{FireRequest, Output};

#[derive(Default)]
pub struct Patterns {
    pub library: Library,
    pub emitters: emitters::Emitters,
    bullets: bullets::Bullets,
    // The rest is used within one tick, and is not copied.
    enemies: Enemies,
    output: Output,
    /// The missile for each of `output.fire_requests`.
    shots: Vec<Option<Shot>>,
}

impl Patterns {
    /// Runs this tick's frame of every pattern. It comes before movement, and what it fires waits
    /// for `release`.
    pub fn run(&mut self, world: &mut World, files: &mut Files, faults: &mut FaultLog, seed: u64) {
        self.emitters.start(world, &mut self.library, files, faults, seed);
        self.enemies.forget();
        for team in [Team::Player, Team::Monster] {
            if self.emitters.aims_for[team as usize] {
                self.enemies.nearest(world, team, Vec2::ZERO);
            }
        }
        self.emitters.run(world, &self.enemies, &mut self.output);
        self.bullets.run(world, &self.enemies, &mut self.output);
        self.load_shots(world);
        self.output.vanished.drain(..).for_each(|id| world.despawn(id));
        self.report(faults);
    }

    /// Takes each missile from its firer now, since one that vanishes is gone before `release`.
    fn load_shots(&mut self, world: &mut World) {
        let fire_requests = &mut self.output.fire_requests;
        fire_requests.retain(|order| !order.instance.file.is_stopped());
        // The format fires in the order in which the firers were fired.
        if !fire_requests.is_sorted_by_key(|order| order.firer) {
            fire_requests.sort_by_key(|order| order.firer);
        }
        let mut last: Option<(EntityId, Shot)> = None;
        for FireRequest { firer, instance, fired } in fire_requests.iter() {
            let prefab = instance.prefab(fired.bullet);
            if last.is_none_or(|(id, shot)| id != *firer || shot.prefab != prefab) {
                let inherited = world.get::<Identity>(*firer).map_or(0, |identity| identity.phase);
                let origin = Origin { phase: instance.phase.unwrap_or(inherited), call_site: 0 };
                last = world.shot_from(*firer, prefab, origin).map(|mut shot| {
                    shot.mark("speed");
                    shot.point(Vec2::X);
                    (*firer, shot)
                });
            }
            self.shots.push(last.map(|(_, shot)| shot));
        }
    }

    /// Puts this tick's bullets into the world. It comes after movement, so that they first run and
    /// move on the next tick.
    pub fn release(&mut self, world: &mut World, faults: &mut FaultLog) {
        let rate = f64::from(world.clock().rate);
        for (FireRequest { instance, fired, .. }, shot) in
            self.output.fire_requests.drain(..).zip(self.shots.drain(..))
        {
            let Some(mut shot) = shot.filter(|_| !instance.file.is_stopped()) else { continue };
            let (pattern, id) = (&instance.file.pattern, world.next_id());
            let line = pattern.fires[fired.fire].line;
            if !world.has_room_for(1) {
                let cause = format!("the world is at its limit of {MAX_ENTITIES} entities");
                self.output.faults.push(instance.file.stop(line, &cause));
                continue;
            }
            if world.call_sites().enabled {
                shot.origin.call_site = world.call_sites_mut().number(&pattern.path, line);
            }
            shot.position = instance.in_world(fired.body.position);
            let velocity = glide::steer(&mut shot.missile, &fired.body, rate);
            if let Some(script) = fired.script(world.clock().birth_tick) {
                world.fire_gliding(&shot);
                let state = bullets::BulletState {
                    instance: Rc::clone(&instance),
                    team: shot.missile.team(),
                    velocity,
                    placed_on: world.clock().birth_tick,
                    turn: glide::Turn::NONE,
                    body: fired.body,
                    script,
                };
                self.emitters.aims_for[state.team as usize] = true;
                self.bullets.add(id, state);
            } else {
                world.fire(&shot, &Formation::SINGLE);
            }
        }
        world.commit_shots();
        self.report(faults);
    }

    fn report(&mut self, faults: &mut FaultLog) {
        for fault in self.output.faults.drain(..) {
            faults.report(&fault.file.clone(), fault);
        }
    }

    /// Loads the patterns that a new or saved scene names, so that their faults show at once.
    pub fn learn_scene(&mut self, world: &World, files: &mut Files, faults: &mut FaultLog) {
        for path in world.scene().scripts.iter().filter(|path| crate::components::is_pattern(path))
        {
            self.library.get(path, files, faults);
        }
        self.emitters.read_params_again(faults);
    }
}
