//! The nearest member of the other team, for whatever aims or homes.

use legion::{IntoQuery, component};

use crate::components::{HitboxComponent, Team, TeamComponent, TransformComponent};
use crate::math::{PointTree, Vec2};
use crate::world::{Flight, World};

/// Where each team's members are. Found on a tick's first question.
#[derive(Default)]
pub struct Enemies {
    teams: [PointTree; 2],
    found: [bool; 2],
}

impl Enemies {
    pub fn forget(&mut self) {
        self.found = [false; 2];
    }

    /// For a team that `nearest` has been asked about in this tick.
    pub fn nearest_found(&self, team: Team, to: Vec2) -> Option<Vec2> {
        self.teams[team as usize].nearest(to)
    }

    /// The nearest one that can be hit or, if none can, the nearest one.
    pub fn nearest(&mut self, world: &World, team: Team, to: Vec2) -> Option<Vec2> {
        let (wanted, tree) = (team.enemy(), &mut self.teams[team as usize]);
        if !std::mem::replace(&mut self.found[team as usize], true) {
            for needs_hitbox in [true, false] {
                let mut members = world.query(|| {
                    <(&TeamComponent, &TransformComponent, Option<&HitboxComponent>)>::query()
                        .filter(!component::<Flight>())
                });
                let members = members.iter(world.ecs());
                let enemies = members.filter(|(team, _, hitbox)| {
                    team.value == wanted && hitbox.is_some() == needs_hitbox
                });
                tree.rebuild(enemies.map(|(_, transform, _)| transform.position()));
                if tree.nearest(to).is_some() {
                    break;
                }
            }
        }
        tree.nearest(to)
    }
}
