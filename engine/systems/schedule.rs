//! The order of a tick. The game, a co-op guest's replica and its prediction all run this list.

use std::sync::LazyLock;

use legion::IntoQuery;

use super::collision::ContactKind;
use super::{
    Systems, bounce, camera, destruction, edges, frozen, movement, parent, physics, player, turning,
};
use crate::components::SolidComponent;
use crate::input::{Controls, PlayerInput};
use crate::world::{Clock, World};

/// Each step has its name in `--profile`. A guest skips those that are the game's alone.
#[rustfmt::skip]
static SCHEDULE: &[(&str, Step)] = {
    use Step::{All, Game, Guests, Host};
    &[
        ("players",             All(|it| player::steer(it.world, |seat| it.role.input(seat)))),
        ("players",             Game(|it| player::fire_weapons(it.world, |seat| it.role.input(seat)))),
        ("scripts",             Host(HostStep::Scripts)),
        ("missiles",            All(|it| frozen::run(it.world))),
        ("patterns",            Host(HostStep::Patterns)),
        // What scripts have despawned must neither hit nor be hit.
        ("missiles",            All(|it| destruction::run(it.world))),
        ("missiles",            All(|it| it.systems.missiles.run(it.world))),
        ("physics",             All(|it| it.world.clock_mut().defer_births())),
        ("physics",             All(|it| it.systems.pickups.run(it.world))),
        ("physics",             All(|it| physics::run(it.world))),
        ("movement",            All(|it| movement::run(it.world))),
        ("separation",          All(|it| it.systems.separation.run(it.world))),
        ("movement",            All(|it| it.systems.parents.run(it.world))),
        ("solids and edges",    All(|it| it.systems.solids.run(it.world))),
        ("separation",          All(|it| it.systems.separation.move_the_rest(it.world, &it.systems.solids))),
        ("solids and edges",    All(|it| edges::bounce(it.world, &mut it.systems.solids))),
        ("solids and edges",    All(|it| camera::run(it.world))),
        ("solids and edges",    All(|it| bounce::run(it.world))),
        ("solids and edges",    All(|it| edges::confine(it.world, &mut it.systems.solids))),
        ("solids and edges",    All(|it| it.systems.parents.correct(it.world))),
        ("solids and edges",    All(|it| parent::lay_trails(it.world))),
        ("solids and edges",    All(|it| it.systems.solids.finish(it.world))),
        ("collision",           Game(|it| turning::run(it.world))),
        ("collision",           Game(find_contacts)),
        ("patterns",            Host(HostStep::PatternBullets)),
        ("damage and handlers", Host(HostStep::DamageAndHandlers)),
        ("damage and handlers", Guests(remove_spent_missiles)),
        ("destruction",         All(|it| edges::cull(it.world))),
        ("destruction",         All(|it| destruction::run(it.world))),
    ]
};

/// A tick that the world skips. Scripts in real time run, and what they hurt or remove is seen to.
#[rustfmt::skip]
static SKIPPED: &[(&str, Step)] = {
    use Step::{All, Host};
    &[
        ("scripts",             Host(HostStep::Scripts)),
        ("scripts",             All(|it| it.world.clock_mut().defer_births())),
        ("damage and handlers", Host(HostStep::DamageAndHandlers)),
        ("destruction",         All(|it| destruction::run(it.world))),
    ]
};

/// What to run on a tick that has begun.
pub fn schedule_for(clock: &Clock) -> &'static [(&'static str, Step)] {
    if clock.world_steps() { SCHEDULE } else { SKIPPED }
}

pub enum Step {
    All(fn(Context)),
    Game(fn(Context)),
    Guests(fn(Context)),
    /// The game's alone. It needs Lua or the game's files, so the simulation runs it.
    Host(HostStep),
}

#[derive(Clone, Copy)]
pub enum HostStep {
    Scripts,
    Patterns,
    PatternBullets,
    DamageAndHandlers,
}

/// Whose world is being run.
#[derive(Clone, Copy)]
pub enum Role<'a> {
    Game(&'a Controls),
    /// A guest's copy of the game, which the server corrects.
    Replica,
    /// A guest's guess at the ticks after its replica, from its own input.
    Prediction {
        seat: u8,
        input: &'a PlayerInput,
    },
}

pub struct Context<'a> {
    pub world: &'a mut World,
    pub systems: &'a mut Systems,
    pub role: Role<'a>,
}

impl<'a> Role<'a> {
    /// `None` if it is not known here, and the seat's player keeps its velocity.
    fn input(self, seat: u8) -> Option<&'a PlayerInput> {
        static IDLE: LazyLock<PlayerInput> = LazyLock::new(PlayerInput::default);
        match self {
            Self::Game(controls) => Some(controls.of_seat(seat).unwrap_or(&IDLE)),
            Self::Prediction { seat: own, input } => (seat == own).then_some(input),
            Self::Replica => None,
        }
    }
}

impl Step {
    /// Runs the step if it is for this role. Returns one that the simulation has to run.
    #[inline]
    pub fn run(&self, context: Context) -> Option<HostStep> {
        match (self, matches!(context.role, Role::Game(_))) {
            (Self::All(run), _) | (Self::Game(run), true) | (Self::Guests(run), false) => {
                run(context)
            }
            (Self::Host(step), true) => return Some(*step),
            _ => {}
        }
        None
    }
}

impl Systems {
    /// Runs a tick that has begun, for a role that has no scripts.
    pub fn run_as_guest(&mut self, world: &mut World, role: Role) {
        for (_, step) in schedule_for(&world.clock()) {
            step.run(Context { world, systems: self, role });
        }
    }
}

fn find_contacts(Context { world, systems, .. }: Context) {
    systems.damage.collision.run(world, &systems.solids.pressed);
    systems.damage.begin(world, &systems.missiles.expiring, &systems.solids.crushed);
    systems.damage.note_changes(world, &systems.solids.blocks);
}

/// All that a guest can foresee of the damage step. A replica is told which missiles met a wall.
fn remove_spent_missiles(Context { world, systems, role }: Context) {
    if matches!(role, Role::Prediction { .. })
        && world.query(<&SolidComponent>::query).iter(world.ecs()).next().is_some()
    {
        let collision = &mut systems.damage.collision;
        collision.run(world, &[]);
        let blocked = collision.contacts.iter().filter(|it| it.kind == ContactKind::Blocked);
        blocked.for_each(|contact| world.despawn(contact.entity));
    }
    systems.missiles.expiring.iter().for_each(|id| world.despawn(*id));
}
