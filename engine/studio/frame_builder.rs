//! A simulation with its artist. One plays on the window's thread, and each branch's worker has one.
//!
//! On tick N it has also applied the edits of tick N + 1, since those were made while N was shown.

use std::sync::Arc;

use legion::IntoQuery;

use super::frame_cache::{Body, Frame, stride};
use crate::assets::FileSource;
use crate::components::{
    HitboxComponent, MissileComponent, Tick, TransformComponent, VelocityComponent,
};
use crate::diagnostics::Fault;
use crate::draw::{Artist, DrawList};
use crate::events::Event;
use crate::input::{Edit, TickInput};
use crate::math::trig;
use crate::replay::Recording;
use crate::sim::{Sim, Start};
use crate::world::World;

pub struct Runner {
    pub sim: Sim,
    /// The line that made each entity has been noted ever since the start.
    pub is_traced_throughout: bool,
    /// How a game would begin in the scene that it is in.
    pub scene_start: Arc<Start>,
    artist: Artist,
    list: Arc<DrawList>,
    faults: Arc<[Fault]>,
    frame_bytes: usize,
}

impl Runner {
    /// Call `settle` next.
    pub fn start(source: Arc<dyn FileSource>, history: &Recording) -> Result<Self, Vec<Fault>> {
        let sim = Sim::start_with(source, &history.start, history.stops(0))
            .map_err(|stalled| stalled.faults)?;
        let mut artist = Artist::default();
        artist.keeps_ids = true;
        let (list, faults) = Default::default();
        let scene_start = Arc::new(Start { phase: None, ..history.start.clone() });
        Ok(Self {
            sim,
            is_traced_throughout: true,
            artist,
            list,
            faults,
            scene_start,
            frame_bytes: 0,
        })
    }

    pub fn tick(&self) -> Tick {
        self.sim.tick()
    }

    /// Runs the history's next tick. Call `settle` next; until then the hash is the tick's own.
    pub fn step(&mut self, history: &Recording) -> Vec<Event> {
        self.is_traced_throughout &= self.sim.world().call_sites().enabled;
        let stops = history.stops(self.tick() + 1);
        self.sim.scripts().expect_stops(stops);
        let events =
            self.sim.step(&TickInput { edits: Vec::new(), ..history.input(self.tick() + 1) });
        // The branch's own source keeps them.
        self.sim.take_first_reads();
        events
    }

    /// Applies the edits made on this tick, and returns the tick's events with theirs.
    pub fn settle(&mut self, edits: &[Edit], mut events: Vec<Event>) -> Vec<Event> {
        self.sim.apply_edits(edits);
        events.extend(self.sim.take_events());
        self.artist.observe(&self.sim.world(), &events);
        if events.iter().any(|event| matches!(event, Event::SceneLoaded(_))) {
            let (scene, params) =
                (self.sim.world().scene().path.clone(), self.sim.scene_params().clone());
            self.scene_start = Arc::new(Start { scene, params, ..Start::clone(&self.scene_start) });
        }
        events
    }

    /// Whether this tick is one of those stored, at `coarseness` times the usual stride.
    pub fn is_due_to_store(&self, coarseness: Tick) -> bool {
        self.tick().is_multiple_of(stride(self.frame_bytes).max(coarseness))
    }

    /// A frame to show now. Once it is dropped, its memory serves the next.
    pub fn frame(&mut self, between: f32, with_bodies: bool) -> Frame {
        let (world, faults) = (self.sim.world(), self.sim.faults());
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

    pub fn frame_to_store(&mut self, with_bodies: bool) -> Frame {
        let shown = self.frame(1.0, with_bodies);
        self.frame_bytes = shown.bytes();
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
            let hitbox = hitbox.map(|hitbox| hitbox.shape(facing));
            bodies.push(Body { position, velocity: velocity.vector(), hitbox });
        }
    });
    bodies.into()
}
