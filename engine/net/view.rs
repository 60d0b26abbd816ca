//! The world that a guest sees: part of it predicted, and part of it delayed.
//!
//! What the guest must steer by is run ahead to the tick on which the server will apply their
//! input: their ship and its children, hostile missiles, solids and the camera. The rest cannot be
//! foreseen, and comes from the `Playout`.

use std::sync::Arc;

use legion::{IntoQuery, component};

use super::playout::{Playout, Snapshot};
use super::replica::Replica;
use crate::components::{
    CameraComponent, EntityId, HealthComponent, Identity, ParentComponent, PlayerComponent, STAGE,
    SolidComponent, SpriteComponent, Team, Tick, TransformComponent,
};
use crate::events::Event;
use crate::input::PlayerInput;
use crate::math::Vec2;
use crate::scene::Scene;
use crate::systems::Systems;
use crate::systems::schedule::Role;
use crate::world::{Flight, Storage, World};

/// The share of a wrong guess that is left after a second.
const LEFT_AFTER_A_SECOND: f32 = 0.000_1;
/// A guess that was this many units wrong missed a jump, which should look like one.
const MISSED_JUMP: f32 = 200.0;
/// How many parents up a ship is looked for.
const MAX_ANCESTORS: usize = 16;

/// Marks the entities that are not predicted.
#[derive(Clone, Copy)]
struct Delayed;

/// Hides the difference between a guess and what followed, and lets it die away.
#[derive(Clone, Copy, Default)]
struct Easing {
    /// Whose place it is, and the last guess at it.
    guess: Option<(EntityId, Vec2)>,
    offset: Vec2,
}

impl Easing {
    /// `again` is the new guess at the tick that was guessed last, and `now` the next guess. Gives
    /// the offset at which the tick begins and the one at which it ends.
    fn follow(
        &mut self,
        again: Option<(EntityId, Vec2)>,
        now: Option<(EntityId, Vec2)>,
        kept: f32,
    ) -> [Vec2; 2] {
        let start = match (std::mem::replace(&mut self.guess, now), again) {
            (Some((id, old)), Some((same, new))) if id == same => self.offset + old - new,
            _ => Vec2::ZERO,
        };
        let start = if start.length() < MISSED_JUMP { start } else { Vec2::ZERO };
        self.offset = start * kept;
        [start, self.offset]
    }
}

pub struct View {
    pub world: World,
    /// The last tick that was composed, or 0.
    pub tick: Tick,
    playout: Playout,
    systems: Systems,
    ship: Easing,
    camera: Easing,
}

fn ship_of(world: &World, seat: u8) -> Option<(EntityId, Vec2)> {
    let mut players = <(&Identity, &PlayerComponent, &TransformComponent)>::query();
    let own = players.iter(world.ecs()).filter(|(_, player, _)| player.seat == seat);
    own.map(|(identity, _, transform)| (identity.id, transform.position())).min_by_key(|it| it.0)
}

/// Whether it is the seat's ship, or hangs from it.
fn is_on_ship(world: &World, id: EntityId, seat: u8) -> bool {
    let parent = |id: &EntityId| world.get(*id).map(|parent: &ParentComponent| parent.id);
    let mut line = std::iter::successors(Some(id), parent).take(MAX_ANCESTORS);
    line.any(|id| world.get(id).is_some_and(|player: &PlayerComponent| player.seat == seat))
}

fn mark_delayed(world: &mut World, seat: u8) {
    let mut changed = Vec::new();
    let mut query = <(
        &Identity,
        Option<&Flight>,
        Option<&SolidComponent>,
        Option<&PlayerComponent>,
        Option<&ParentComponent>,
        Option<&Delayed>,
    )>::query();
    query.for_each(world.ecs(), |(identity, flight, solid, player, parent, delayed)| {
        let is_predicted = flight.is_some_and(|flight| flight.team == Team::Monster)
            || solid.is_some()
            || identity.id == STAGE
            || (player.is_some() || parent.is_some()) && is_on_ship(world, identity.id, seat);
        if is_predicted == delayed.is_some() {
            changed.push((identity.id, is_predicted));
        }
    });
    for (id, is_predicted) in changed {
        if is_predicted { world.detach::<Delayed>(id) } else { world.attach(id, Delayed) }
    }
}

impl View {
    pub fn new(scene: Arc<Scene>) -> Self {
        let (playout, systems, ship, camera) = Default::default();
        Self { world: World::empty(scene, 0, 1), tick: 0, playout, systems, ship, camera }
    }

    /// Keeps the tick that the replica has just read, to be shown in its turn.
    pub fn keep(&mut self, replica: &mut Replica, seat: u8) {
        let (world, mut entities) = (&mut replica.world, Storage::default());
        mark_delayed(world, seat);
        entities.add_all_with::<Delayed>(world.storage());
        let (presentation, cues) =
            (world.presentation().clone(), std::mem::take(&mut replica.cues));
        let snapshot =
            Snapshot { clock: world.clock(), entities, presentation, game: world.game(), cues };
        self.playout.push(snapshot, world.clock().rate);
    }

    /// Makes `world` the picture of a tick that is past the confirmed one. Gives the cues that are due.
    pub fn compose(
        &mut self,
        confirmed: &World,
        tick: Tick,
        seat: u8,
        input_on: impl Fn(Tick) -> PlayerInput,
    ) -> Vec<Event> {
        let (rate, mut cues) = (confirmed.clock().rate, Vec::new());
        let passed = if self.tick == 0 { 1 } else { tick.saturating_sub(self.tick).min(rate) };
        (0..passed).for_each(|_| self.playout.advance(rate, &mut cues));

        self.world = confirmed.clone();
        let places = |world: &World| (ship_of(world, seat), Some((STAGE, world.view().min)));
        let mut again = (None, None);
        while self.world.clock().tick < tick {
            if self.world.clock().tick == self.tick {
                again = places(&self.world);
            }
            self.world.begin_tick();
            let input = &input_on(self.world.clock().tick);
            self.systems.run_as_guest(&mut self.world, Role::Prediction { seat, input });
        }
        let (now, kept) =
            (places(&self.world), libm::powf(LEFT_AFTER_A_SECOND, passed as f32 / rate as f32));
        let (ship, camera) =
            (self.ship.follow(again.0, now.0, kept), self.camera.follow(again.1, now.1, kept));
        self.ease(seat, ship, camera);
        self.replace_delayed();
        self.tick = tick;
        cues
    }

    fn ease(&mut self, seat: u8, ship: [Vec2; 2], camera: [Vec2; 2]) {
        let world = &mut self.world;
        let mut riders = <&Identity>::query()
            .filter(component::<PlayerComponent>() | component::<ParentComponent>());
        let riders = riders.iter(world.ecs()).map(|identity| identity.id);
        for id in riders.filter(|id| is_on_ship(world, *id, seat)).collect::<Vec<_>>() {
            if let Some(transform) = world.get_mut::<TransformComponent>(id) {
                transform.previous += ship[0];
                transform.move_to(transform.position() + ship[1]);
            }
        }
        if let Some(view) = world.get_mut::<CameraComponent>(STAGE) {
            view.previous += camera[0];
            (view.x, view.y) = (view.x + camera[1].x, view.y + camera[1].y);
        }
    }

    /// Swaps the guesses at what cannot be foreseen for what the server said, with every moment in
    /// it moved on to the predicted tick.
    fn replace_delayed(&mut self) {
        let world = &mut self.world;
        let mut guesses = <&Identity>::query().filter(component::<Delayed>());
        for id in guesses.iter(world.ecs()).map(|identity| identity.id).collect::<Vec<_>>() {
            world.storage_mut().remove(id, |_| {});
        }
        let Some(snapshot) = &self.playout.shown else {
            return *world.presentation_mut() = Default::default();
        };
        world.storage_mut().add_all_with::<Delayed>(&snapshot.entities);
        let (clock, then) = (world.clock(), snapshot.clock);
        let lag = clock.world_tick.saturating_sub(then.world_tick);
        let real_lag = clock.tick.saturating_sub(then.tick);
        // In slow motion, the two ticks are at different points of their steps.
        let lead = then.progress.shown_at(1.0) - clock.progress.shown_at(1.0);
        let delay = |tick: &mut Tick| *tick = tick.saturating_add(lag);
        let mut delayed = <(&mut Identity, &mut TransformComponent, Option<&mut Flight>)>::query()
            .filter(component::<Delayed>());
        delayed.for_each_mut(world.ecs_mut(), |(identity, transform, flight)| {
            delay(&mut identity.born);
            flight.into_iter().for_each(|flight| delay(&mut flight.gone_on));
            if lead != 0.0 {
                let shift = (transform.position() - transform.previous) * lead;
                transform.previous += shift;
                transform.move_to(transform.position() + shift);
            }
            if self.playout.is_starved {
                transform.previous = transform.position();
            }
        });
        // A predicted ship's animation is news too, and would otherwise lose its first frames.
        let mut sprites = <&mut Arc<SpriteComponent>>::query()
            .filter(component::<Delayed>() | !component::<Flight>());
        let changed = sprites.iter_mut(world.ecs_mut()).filter(|sprite| sprite.playhead.is_some());
        let playheads = changed.filter_map(|sprite| Arc::make_mut(sprite).playhead.as_mut());
        playheads.for_each(|playhead| delay(&mut playhead.tick));
        let mut healths = <&mut HealthComponent>::query();
        let hurt = healths.iter_mut(world.ecs_mut()).filter(|health| health.hurt_on > 0);
        hurt.for_each(|health| delay(&mut health.hurt_on));
        world.presentation_mut().clone_from(&snapshot.presentation);
        world
            .presentation_mut()
            .hud
            .items
            .values_mut()
            .filter_map(|item| item.gone_on.as_mut())
            .for_each(|tick| *tick = tick.saturating_add(real_lag));
        world.attach(STAGE, snapshot.game.clone());
    }
}
