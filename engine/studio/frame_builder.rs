//! Makes the frames of a simulation, tick by tick. Each checkpoint has a copy.

use std::sync::Arc;

use legion::IntoQuery;

use super::frame_cache::{Body, Frame, stride};
use crate::components::{
    HitboxComponent, MissileComponent, Tick, TransformComponent, VelocityComponent,
};
use crate::diagnostics::Fault;
use crate::draw::{Artist, DrawList};
use crate::events::Event;
use crate::math::trig;
use crate::sim::{Sim, Start};
use crate::world::World;

#[derive(Clone)]
pub struct FrameBuilder {
    /// How a game would begin in the scene that the simulation is in.
    pub scene_start: Arc<Start>,
    artist: Artist,
    list: Arc<DrawList>,
    faults: Arc<[Fault]>,
    frame_bytes: usize,
}

impl FrameBuilder {
    /// For a simulation that is on tick 0.
    pub fn new(start: &Start) -> Self {
        let mut artist = Artist::default();
        artist.keeps_ids = true;
        let (list, faults) = Default::default();
        let scene_start = Arc::new(Start { phase: None, ..start.clone() });
        Self { artist, list, faults, scene_start, frame_bytes: 0 }
    }

    /// Takes in a tick that has just run, or an edit.
    pub fn observe(&mut self, sim: &Sim, events: &[Event]) {
        self.artist.observe(&sim.world(), events);
        if events.iter().any(|event| matches!(event, Event::SceneLoaded(_))) {
            let (scene, params) = (sim.world().scene().path.clone(), sim.scene_params().clone());
            self.scene_start = Arc::new(Start { scene, params, ..Start::clone(&self.scene_start) });
        }
    }

    /// Whether a tick is one of those stored.
    pub fn is_due_to_store(&self, tick: Tick) -> bool {
        tick.is_multiple_of(stride(self.frame_bytes))
    }

    /// A frame to show now. Once it is dropped, its memory serves the next.
    pub fn frame(&mut self, sim: &Sim, between: f32, with_bodies: bool) -> Frame {
        let (world, faults) = (sim.world(), sim.faults());
        self.artist.draw(&world, between, Arc::make_mut(&mut self.list));
        if !faults.iter().eq(self.faults.iter()) {
            self.faults = faults.iter().cloned().collect();
        }
        let bodies = with_bodies.then(|| bodies(&world, between, &self.list));
        Frame {
            list: self.list.clone(),
            faults: self.faults.clone(),
            scene_start: self.scene_start.clone(),
            bodies,
        }
    }

    pub fn frame_to_store(&mut self, sim: &Sim, with_bodies: bool) -> Frame {
        let shown = self.frame(sim, 1.0, with_bodies);
        self.frame_bytes = shown.bytes() - shown.list.births.bytes();
        Frame { list: Arc::new(DrawList::clone(&shown.list)), ..shown }
    }
}

/// Those that can be seen.
fn bodies(world: &World, between: f32, list: &DrawList) -> Arc<[Body]> {
    type Parts<'a> = (
        &'a TransformComponent,
        &'a VelocityComponent,
        Option<&'a HitboxComponent>,
        Option<&'a MissileComponent>,
    );
    let (mut bodies, middle) = (Vec::new(), list.corner + list.size / 2.0);
    Parts::query().for_each(world.ecs(), |(transform, velocity, hitbox, missile)| {
        let position = transform.previous.lerp(transform.position(), between);
        let beyond = (position - middle).abs() - list.size / 2.0;
        if beyond.max_element() <= hitbox.map_or(0.0, HitboxComponent::reach) {
            let facing =
                || missile.map_or_else(|| trig::direction(transform.rotation), |it| it.direction());
            let polygon = hitbox.and_then(HitboxComponent::polygon).cloned();
            let hitbox = hitbox.map(|hitbox| hitbox.shape(facing));
            bodies.push(Body { position, velocity: velocity.vector(), hitbox, polygon });
        }
    });
    bodies.into()
}
