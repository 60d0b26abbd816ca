//! The hitboxes that are not missiles, sorted into broad phases.

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use legion::{IntoQuery, component};

use super::crowd::{Crowd, keep_near};
use super::swept::Swept;
use crate::components::{
    ContactComponent, EntityId, GrazeComponent, HealthComponent, HitboxComponent, Identity,
    PhysicsComponent, PickupComponent, PlayerComponent, SolidComponent, Team, TeamComponent,
    TransformComponent,
};
use crate::math::{Aabb, Grid, Shape, Sieve, Vec2, trig};
use crate::world::overload::{MAX_CONTACTS_PER_TICK, MAX_PAIRS_PER_TICK};
use crate::world::{Flight, Listens, ScriptLink, Turning, World};

#[derive(Clone, Copy, Default)]
pub struct Traits {
    pub is_player: bool,
    pub is_pickup: bool,
    pub is_body: bool,
    /// It stops bodies.
    pub is_solid: bool,
    pub harms: bool,
    pub feels_touch: bool,
    pub invulnerable: bool,
}

#[derive(Clone)]
pub struct Target {
    pub id: EntityId,
    pub swept: Swept,
    pub traits: Traits,
}

/// Targets in id order, which is how ties are broken.
#[derive(Default)]
pub struct Group {
    pub members: Vec<Target>,
    pub grid: Grid,
}

impl Group {
    pub fn find(&self, id: EntityId) -> Option<&Target> {
        self.members.get(self.members.binary_search_by_key(&id, |member| member.id).ok()?)
    }

    fn index(&mut self) {
        if !self.members.is_sorted_by_key(|member| member.id) {
            self.members.sort_by_key(|member| member.id);
        }
        self.grid.rebuild(self.members.iter().map(|member| member.swept.bounds()));
    }
}

pub const TEAMLESS: usize = 2;

#[derive(Default)]
pub struct Targets {
    /// By `Team`, then those with none.
    pub sides: [Group; 3],
    /// What blocks missiles.
    pub walls: Group,
    /// By `Team`, the circles within which missiles graze.
    pub grazers: [Group; 2],
    /// Whether any target harms, is a pick-up or has `on_touch`.
    pub any_touch_matters: bool,
    sieve: Sieve,
    rows: Vec<usize>,
    pairs_tested: AtomicUsize,
    missile_contacts: AtomicUsize,
}

impl Targets {
    #[inline]
    pub fn count_pairs(&self, pairs: usize) {
        self.pairs_tested.fetch_add(pairs, Relaxed);
    }

    pub fn count_missile_contacts(&self, contacts: usize) {
        self.missile_contacts.fetch_add(contacts, Relaxed);
    }

    /// The counts only rise, so on any number of threads a tick ends with the same answer.
    #[inline]
    pub fn is_overloaded(&self, contacts: usize) -> bool {
        contacts.max(self.missile_contacts.load(Relaxed)) > MAX_CONTACTS_PER_TICK
            || self.pairs_tested.load(Relaxed) > MAX_PAIRS_PER_TICK
    }

    fn groups(&mut self) -> impl Iterator<Item = &mut Group> {
        self.sides.iter_mut().chain([&mut self.walls]).chain(&mut self.grazers)
    }

    pub fn gather(&mut self, world: &World) {
        self.groups().for_each(|group| group.members.clear());
        self.any_touch_matters = false;
        (self.pairs_tested, self.missile_contacts) = Default::default();
        let crowd = Crowd::find(world);
        let crowded = crowd.as_ref().map(|crowd| crowd.team as usize);
        self.add(world, |side| Some(side) != crowded, None);
        if let Some(crowd) = crowd {
            let mut sieve = std::mem::take(&mut self.sieve);
            let others = self.sides.iter().flat_map(|group| &group.members);
            let is_filled =
                crowd.sieve(world, others.map(|other| other.swept.bounds()), &mut sieve).is_some();
            self.add(world, |side| Some(side) == crowded, is_filled.then_some(&sieve));
            self.sieve = sieve;
        }
        let mut grazers =
            world.query(<(&Identity, &TransformComponent, &GrazeComponent, &TeamComponent)>::query);
        for (identity, transform, graze, team) in grazers.iter(world.ecs()) {
            let swept = Swept::new(transform, (Shape::circle(graze.radius), Vec2::ZERO));
            self.grazers[team.value as usize].members.push(Target {
                id: identity.id,
                swept,
                traits: Traits::default(),
            });
        }
        self.groups().for_each(Group::index);
    }

    fn add(&mut self, world: &World, wants: impl Fn(usize) -> bool, sieve: Option<&Sieve>) {
        let mut query = world.query(|| {
            <(
                &Identity,
                &TransformComponent,
                &HitboxComponent,
                Option<&TeamComponent>,
                Option<&HealthComponent>,
                Option<&SolidComponent>,
                Option<&ScriptLink>,
            )>::query()
            .filter(!component::<Flight>())
        });
        for chunk in
            query.iter_chunks(world.ecs()).filter(|it| !it.archetype().entities().is_empty())
        {
            let layout = chunk.archetype().layout();
            let shared = Traits {
                is_player: layout.has_component::<PlayerComponent>(),
                is_pickup: layout.has_component::<PickupComponent>(),
                is_body: layout.has_component::<PhysicsComponent>(),
                harms: layout.has_component::<ContactComponent>(),
                ..Traits::default()
            };
            let turns = layout.has_component::<Turning>();
            let shielded = shared.is_player && world.players_shielded();
            let (identities, transforms, hitboxes, teams, healths, solids, links) =
                chunk.into_components();
            let side_of = |row: usize| teams.map_or(TEAMLESS, |teams| teams[row].value as usize);
            self.rows.clear();
            let players = |teams: &[TeamComponent]| {
                teams.iter().filter(|it| it.value == Team::Player).count()
            };
            if teams.is_some_and(|teams| !players(teams).is_multiple_of(teams.len())) {
                self.rows.extend((0..transforms.len()).filter(|row| wants(side_of(*row))));
            } else if wants(side_of(0)) {
                self.rows.extend(0..transforms.len());
            }
            // Bodies and solids also touch by pressing on each other.
            if let Some(sieve) = sieve.filter(|_| !shared.is_body && solids.is_none()) {
                keep_near(&mut self.rows, transforms, hitboxes, sieve);
            }
            for &row in &self.rows {
                let (side, transform, hitbox) = (side_of(row), &transforms[row], &hitboxes[row]);
                let swept = Swept::of(transform, hitbox, || trig::direction(transform.rotation))
                    .turning(turns.then(|| world.get(identities[row].id)).flatten());
                let traits = Traits {
                    is_solid: solids.is_some() && !hitbox.is_trigger,
                    feels_touch: links.is_some_and(|links| {
                        links[row].listens.to(Listens(Listens::TOUCH.0 | Listens::TOUCH_END.0))
                    }),
                    invulnerable: shielded
                        || world.combat().any_invulnerable
                            && healths.is_some_and(|healths| healths[row].invulnerable > 0.0),
                    ..shared
                };
                let target = Target { id: identities[row].id, swept, traits };
                self.any_touch_matters |= traits.harms | traits.is_pickup | traits.feels_touch;
                if traits.is_solid && solids.is_some_and(|solids| !solids[row].one_way) {
                    self.walls.members.push(target.clone());
                }
                self.sides[side].members.push(target);
            }
        }
    }

    /// A quick look that reads nothing of the missile but its bounds.
    #[inline]
    pub fn may_meet(&self, team: Team, area: &Aabb, pairs: &Cell<usize>) -> bool {
        let enemy = team.enemy() as usize;
        [&self.sides[enemy], &self.walls, &self.grazers[enemy]]
            .iter()
            .any(|group| group.grid.any_meets(area, pairs))
    }

    /// Encloses everything that a missile of this team could meet.
    pub fn bounds_for(&self, team: Team) -> Aabb {
        let enemy = team.enemy() as usize;
        self.sides[enemy]
            .grid
            .bounds()
            .union(self.walls.grid.bounds())
            .union(self.grazers[enemy].grid.bounds())
    }
}
