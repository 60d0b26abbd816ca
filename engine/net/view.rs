//! The world that a guest sees, which is of two times.
//!
//! What the guest must steer by is run ahead to the tick on which the server will apply their
//! input: their ship and its children, hostile missiles, solids and the camera. The rest cannot be
//! foreseen, and comes from the `Playout`.

use std::sync::Arc;

use legion::world::Duplicate;
use legion::{Entity, EntityStore, IntoQuery, any, component};

use super::natives::{self, Natives};
use super::playout::{Playout, Still};
use super::replica::{MAX_SHARED_ENTITIES, Replica};
use crate::components::{
    COMPONENTS, CameraComponent, EntityId, HealthComponent, Identity, ParentComponent,
    PhysicsComponent, PlayerComponent, STAGE, STAGE_COMPONENTS, SolidComponent, SpriteComponent,
    Team, Tick, TransformComponent, VelocityComponent,
};
use crate::events::Event;
use crate::input::PlayerInput;
use crate::math::Vec2;
use crate::scene::Scene;
use crate::systems::player;
use crate::world::{Flight, World};

/// The share of a wrong guess that is left after a second.
const LEFT_AFTER_A_SECOND: f32 = 0.000_1;
/// A guess that was this many units wrong missed a jump, which should look like one.
const MISSED_JUMP: f32 = 200.0;
/// How many parents up a ship is looked for.
const MAX_ANCESTORS: usize = 16;

/// Marks the entities that are not predicted.
#[derive(Clone, Copy)]
struct Late;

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
    natives: Natives,
    cloner: Duplicate,
    ship: Easing,
    camera: Easing,
}

fn ship_of(world: &World, seat: u8) -> Option<(EntityId, Vec2)> {
    let mut players = <(&Identity, &PlayerComponent, &TransformComponent)>::query();
    let own = players.iter(&world.ecs).filter(|(_, player, _)| player.seat == seat);
    own.map(|(identity, _, transform)| (identity.id, transform.position())).min_by_key(|it| it.0)
}

/// Whether it is the seat's ship, or hangs from it.
fn is_aboard(world: &World, id: EntityId, seat: u8) -> bool {
    let parent = |id: &EntityId| world.get(*id).map(|parent: &ParentComponent| parent.id);
    let mut line = std::iter::successors(Some(id), parent).take(MAX_ANCESTORS);
    line.any(|id| world.get(id).is_some_and(|player: &PlayerComponent| player.seat == seat))
}

/// The server's own steering, for one seat. The others keep the velocity that they had.
fn steer(world: &mut World, seat: u8, input: &PlayerInput) {
    let has_gravity = world.scene.settings.gravity != Vec2::ZERO;
    let mut players =
        <(&PlayerComponent, &mut VelocityComponent, Option<&PhysicsComponent>)>::query();
    players.for_each_mut(&mut world.ecs, |(ship, velocity, physics)| {
        if ship.seat == seat {
            let falls = has_gravity && physics.is_some_and(|physics| physics.responds_to_gravity);
            *velocity = player::steer(*velocity, ship.speed, input, falls);
        }
    });
}

fn is_late(ecs: &legion::World, entity: Entity) -> bool {
    ecs.entry_ref(entity).is_ok_and(|entry| entry.get_component::<Late>().is_ok())
}

fn mark_late(world: &mut World, seat: u8) {
    let mut changed = Vec::new();
    let mut query = <(
        Entity,
        &Identity,
        Option<&Flight>,
        Option<&SolidComponent>,
        Option<&PlayerComponent>,
        Option<&ParentComponent>,
        Option<&Late>,
    )>::query();
    query.for_each(&world.ecs, |(entity, identity, flight, solid, player, parent, late)| {
        let is_predicted = flight.is_some_and(|flight| flight.team == Team::Monster)
            || solid.is_some()
            || identity.id == STAGE
            || (player.is_some() || parent.is_some()) && is_aboard(world, identity.id, seat);
        if is_predicted == late.is_some() {
            changed.push((*entity, is_predicted));
        }
    });
    for (entity, is_predicted) in changed {
        match world.ecs.entry(entity) {
            Some(mut entry) if is_predicted => entry.remove_component::<Late>(),
            Some(mut entry) => entry.add_component(Late),
            None => {}
        }
    }
}

impl View {
    pub fn new(scene: Arc<Scene>) -> Self {
        let mut cloner = Duplicate::new();
        COMPONENTS.iter().chain(STAGE_COMPONENTS).for_each(|it| (it.allow_cloning)(&mut cloner));
        cloner.register_copy::<Identity>();
        cloner.register_copy::<Flight>();
        cloner.register_copy::<Late>();
        let mut world = World::empty(scene, 0, 1);
        world.capacity = MAX_SHARED_ENTITIES;
        let (playout, natives, ship, camera) = Default::default();
        Self { world, tick: 0, playout, natives, cloner, ship, camera }
    }

    /// Keeps the tick that the replica has just read, to be shown in its turn.
    pub fn keep(&mut self, replica: &mut Replica, seat: u8) {
        let (world, mut ecs) = (&mut replica.world, legion::World::default());
        mark_late(world, seat);
        ecs.clone_from(&world.ecs, &component::<Late>(), &mut self.cloner);
        let (show, cues) = (world.show.clone(), std::mem::take(&mut replica.cues));
        let still = Still { tick: world.clock.tick, ecs, show, game: world.game(), cues };
        self.playout.push(still, world.clock.rate);
    }

    /// Makes `world` the picture of a tick that is past the confirmed one. Gives the cues that are due.
    pub fn compose(
        &mut self,
        confirmed: &World,
        tick: Tick,
        seat: u8,
        input_on: impl Fn(Tick) -> PlayerInput,
    ) -> Vec<Event> {
        let (rate, mut cues) = (confirmed.clock.rate, Vec::new());
        let passed = if self.tick == 0 { 1 } else { tick.saturating_sub(self.tick).min(rate) };
        (0..passed).for_each(|_| self.playout.advance(rate, &mut cues));

        self.world.ecs = legion::World::default();
        self.world.ecs.clone_from(&confirmed.ecs, &any(), &mut self.cloner);
        self.world.reindex(is_late);
        self.world.imitate(confirmed);
        let has_walls = <&SolidComponent>::query().iter(&self.world.ecs).next().is_some();
        let places = |world: &World| (ship_of(world, seat), Some((STAGE, world.view().min)));
        let mut again = (None, None);
        while self.world.clock.tick < tick {
            if self.world.clock.tick == self.tick {
                again = places(&self.world);
            }
            natives::begin_tick(&mut self.world);
            let input = input_on(self.world.clock.tick);
            steer(&mut self.world, seat, &input);
            self.natives.run(&mut self.world);
            if has_walls {
                self.natives.stop_at_walls(&mut self.world);
            }
        }
        let (now, kept) =
            (places(&self.world), libm::powf(LEFT_AFTER_A_SECOND, passed as f32 / rate as f32));
        let (ship, camera) =
            (self.ship.follow(again.0, now.0, kept), self.camera.follow(again.1, now.1, kept));
        self.ease(seat, ship, camera);
        self.bring_in_the_late();
        natives::tidy(&mut self.world);
        self.tick = tick;
        cues
    }

    fn ease(&mut self, seat: u8, ship: [Vec2; 2], camera: [Vec2; 2]) {
        let world = &mut self.world;
        let mut riders = <&Identity>::query()
            .filter(component::<PlayerComponent>() | component::<ParentComponent>());
        let riders = riders.iter(&world.ecs).map(|identity| identity.id);
        for id in riders.filter(|id| is_aboard(world, *id, seat)).collect::<Vec<_>>() {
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
    fn bring_in_the_late(&mut self) {
        let world = &mut self.world;
        let guessed: Vec<Entity> =
            <Entity>::query().filter(component::<Late>()).iter(&world.ecs).copied().collect();
        for entity in guessed {
            world.ecs.remove(entity);
        }
        if let Some(still) = &self.playout.shown {
            world.ecs.clone_from(&still.ecs, &any(), &mut self.cloner);
        }
        world.reindex(is_late);
        let Some(still) = &self.playout.shown else { return };
        let lag = world.clock.tick.saturating_sub(still.tick);
        let delay = |tick: &mut Tick| *tick = tick.saturating_add(lag);
        let mut late = <(&mut Identity, &mut TransformComponent, Option<&mut Flight>)>::query()
            .filter(component::<Late>());
        late.for_each_mut(&mut world.ecs, |(identity, transform, flight)| {
            delay(&mut identity.born);
            flight.into_iter().for_each(|flight| delay(&mut flight.gone_on));
            if self.playout.is_starved {
                transform.previous = transform.position();
            }
        });
        let mut sprites = <&mut Arc<SpriteComponent>>::query().filter(component::<Late>());
        let changed = sprites.iter_mut(&mut world.ecs).filter(|sprite| sprite.changed_on.is_some());
        changed.for_each(|sprite| Arc::make_mut(sprite).changed_on.iter_mut().for_each(delay));
        let mut healths = <&mut HealthComponent>::query();
        let hurt = healths.iter_mut(&mut world.ecs).filter(|health| health.hurt_on > 0);
        hurt.for_each(|health| delay(&mut health.hurt_on));
        world.show.clone_from(&still.show);
        world.show.hud.items.values_mut().filter_map(|item| item.gone_on.as_mut()).for_each(delay);
        world.attach(STAGE, still.game.clone());
    }
}
