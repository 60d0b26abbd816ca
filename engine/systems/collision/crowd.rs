//! When one team is a crowd, most of it is near nothing that it could meet. Finding that out is
//! quicker than sorting them all into the broad phase, and changes no contact.

use legion::{IntoQuery, component};

use crate::components::{HitboxComponent, LaserComponent, Team, TeamComponent, TransformComponent};
use crate::math::{Aabb, Sieve, Vec2};
use crate::world::{Flight, World};

const LEAST_MEMBERS: usize = 1024;
/// Against a member's hitbox, which leaves room for its movement.
const CELL_WIDTHS: f32 = 1.5;
/// Marking more cells than this for each member would cost more than it saves.
const CELLS_PER_MEMBER: usize = 3;

pub struct Crowd {
    pub team: Team,
    members: usize,
    /// Of one member, taken to be like the rest.
    reach: f32,
}

impl Crowd {
    pub fn find(world: &World) -> Option<Self> {
        if world.population() < LEAST_MEMBERS {
            return None;
        }
        let mut query = world
            .query(|| <(&TeamComponent, &HitboxComponent)>::query().filter(!component::<Flight>()));
        let mut crowds = Vec::new();
        for (teams, hitboxes) in query.iter_chunks(world.ecs()).map(|chunk| chunk.into_components())
        {
            if let (Some(first), Some(hitbox)) = (teams.first(), hitboxes.first()) {
                let members = teams.iter().filter(|team| team.value == first.value).count();
                crowds.push(Self { team: first.value, members, reach: hitbox.reach() });
            }
        }
        let team = crowds.iter().max_by_key(|crowd| crowd.members)?.team;
        let alike = crowds.into_iter().filter(|crowd| crowd.team == team);
        let crowd = alike.reduce(|a, b| {
            let reach = if a.members > b.members { a.reach } else { b.reach };
            Self { team, members: a.members + b.members, reach }
        });
        crowd
            .filter(|crowd| crowd.members >= LEAST_MEMBERS && crowd.members > world.missile_count())
    }

    /// Fills the sieve with all that the crowd could meet. `None` if that is not worth doing.
    pub fn sieve(
        &self,
        world: &World,
        others: impl Iterator<Item = Aabb>,
        sieve: &mut Sieve,
    ) -> Option<()> {
        let mut allowed = self.members * CELLS_PER_MEMBER;
        sieve.reset((2.0 * self.reach * CELL_WIDTHS).clamp(1.0, 1e6));
        for other in others {
            sieve.add(&other, &mut allowed)?;
        }
        let mut query =
            world.query(<(&Flight, &TransformComponent, Option<&LaserComponent>)>::query);
        for chunk in query.iter_chunks(world.ecs()) {
            let (flights, transforms, lasers) = chunk.into_components();
            for (flight, transform) in flights.iter().zip(transforms) {
                if flight.team != self.team {
                    // A laser's trail reaches beyond its area.
                    lasers.is_none().then_some(())?;
                    sieve.add(&flight.area(transform), &mut allowed)?;
                }
            }
        }
        Some(())
    }
}

/// Drops the rows that meet nothing in the sieve. Which those are is as good as random, so they are
/// counted and not branched on.
#[inline(never)]
pub fn keep_near(
    rows: &mut Vec<usize>,
    transforms: &[TransformComponent],
    hitboxes: &[HitboxComponent],
    sieve: &Sieve,
) {
    let mut kept = 0;
    for index in 0..rows.len() {
        let row = rows[index];
        let area = transforms[row].path().grown(Vec2::splat(hitboxes[row].reach()));
        rows[kept] = row;
        kept += usize::from(sieve.may_meet(&area));
    }
    rows.truncate(kept);
}
