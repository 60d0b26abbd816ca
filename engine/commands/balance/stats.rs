//! One seed played on autopilot, with what happened in each phase.

use crate::components::{EntityId, Outcome, PlayerComponent, STAGE, Tick};
use crate::diagnostics::Fault;
use crate::events::Event;
use crate::input::{Edit, TickInput};
use crate::math::Vec2;
use crate::schema::Value;
use crate::sim::{Autopilot, Sim};
use crate::world::World;

/// A run ends when there has been no player for this long, since the game may never say so.
const SECONDS_WITHOUT_A_PLAYER: u32 = 30;

#[derive(Clone, Default)]
pub struct Phase {
    /// As `--phase` takes it; empty outside any phase.
    pub name: String,
    pub seconds: f64,
    pub hits: u64,
    pub deaths: u64,
    pub kills: u64,
    /// The seconds that each killed monster had lived or, in a boss's phase, that it took to empty.
    pub times_to_kill: Mean,
    pub fired: u64,
    pub peak_missiles: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub sum: f64,
    pub count: u64,
}

impl Mean {
    fn add(&mut self, value: f64) {
        (self.sum, self.count) = (self.sum + value, self.count + 1);
    }

    pub fn get(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / self.count as f64)
    }
}

pub struct RunStats {
    pub phases: Vec<Phase>,
    /// Where players were hit, as shares of `area`.
    pub hits: Vec<Vec2>,
    /// The size of the screen or, if the camera follows something, of the world.
    pub area: Vec2,
    pub outcome: Outcome,
    pub score: f64,
    pub faults: Vec<Fault>,
}

/// Which phase the game is in. Of several bosses, the one whose phase began first is followed.
#[derive(Default)]
struct CurrentPhase {
    stage: Option<String>,
    /// Who, in which phase, since when.
    boss: Option<(EntityId, String, Tick)>,
}

impl CurrentPhase {
    fn name(&self) -> String {
        let boss = self.boss.iter().map(|(_, name, _)| name.as_str());
        self.stage.as_deref().into_iter().chain(boss).collect::<Vec<_>>().join("/")
    }

    fn follow(&mut self, event: &Event, tick: Tick) {
        match event {
            Event::SceneLoaded(_) => *self = Self::default(),
            Event::PhaseStarted { entity: STAGE, name } => self.stage = Some(name.to_string()),
            Event::PhaseStarted { entity, name } if self.boss.is_none() => {
                self.boss = Some((*entity, name.to_string(), tick));
            }
            Event::PhaseEnded { entity, .. } => {
                drop(self.boss.take_if(|(boss, ..)| boss == entity))
            }
            _ => {}
        }
    }
}

impl RunStats {
    pub fn play(mut sim: Sim, seconds: u32, lives: Option<u32>) -> Self {
        let mut stats = Self {
            phases: Vec::new(),
            hits: Vec::new(),
            area: area_of(&sim.world()).1,
            outcome: Outcome::Playing,
            score: 0.0,
            faults: Vec::new(),
        };
        let mut edits = Vec::from_iter(lives.map(|lives| Edit::Field {
            entity: STAGE,
            component: "game".into(),
            field: "lives".into(),
            value: Value::Number(lives.into()),
        }));
        let mut current = CurrentPhase::default();
        sim.take_events().iter().for_each(|event| current.follow(event, 0));
        // Ids rise, so the first id after each tick tells when any entity was born.
        let (mut next_ids, mut player_seen_on) = (vec![sim.world().next_id()], 0);
        let rate = sim.world().clock().rate;
        while sim.tick() < seconds.saturating_mul(rate) && !crate::platform::exit::interrupted() {
            let (input, fired) =
                (Autopilot::input(&sim.world(), 1).into(), sim.world().totals().fired);
            let events = sim.step(&TickInput { edits: std::mem::take(&mut edits), ..input });
            let world = sim.world();
            next_ids.push(world.next_id());
            let phase = stats.phase(&current);
            phase.seconds += 1.0 / f64::from(world.clock().rate);
            phase.fired += world.totals().fired - fired;
            phase.peak_missiles = phase.peak_missiles.max(world.missile_count());
            for event in &events {
                stats.count(event, &current, &world, &next_ids);
                current.follow(event, world.clock().tick);
            }
            current.boss.take_if(|(boss, ..)| !world.is_alive(*boss));
            if has_a_player(&world) {
                player_seen_on = world.clock().tick;
            }
            (stats.outcome, stats.score) = (world.game().outcome, world.game().score);
            let is_deserted = player_seen_on > 0
                && world.clock().tick - player_seen_on > SECONDS_WITHOUT_A_PLAYER * rate;
            if stats.outcome != Outcome::Playing || is_deserted || sim.has_quit() {
                break;
            }
        }
        stats.faults = sim.faults().iter().cloned().collect();
        stats
    }

    fn phase(&mut self, current: &CurrentPhase) -> &mut Phase {
        let name = current.name();
        let index = self.phases.iter().rposition(|phase| phase.name == name).unwrap_or_else(|| {
            self.phases.push(Phase { name, ..Phase::default() });
            self.phases.len() - 1
        });
        &mut self.phases[index]
    }

    fn count(
        &mut self,
        event: &Event,
        current: &CurrentPhase,
        world: &World,
        next_ids: &[EntityId],
    ) {
        let since =
            |tick: Tick| f64::from(world.clock().tick - tick) / f64::from(world.clock().rate);
        match (event, &current.boss) {
            (Event::PlayerHit { position, .. }, _) => {
                self.phase(current).hits += 1;
                let (corner, size) = area_of(world);
                self.hits.push((*position - corner) / size);
            }
            (Event::Died { is_player: true, .. }, _) => self.phase(current).deaths += 1,
            (Event::Died { entity, .. }, boss) => {
                let phase = self.phase(current);
                phase.kills += 1;
                if boss.is_none() {
                    let born = next_ids.partition_point(|next| next <= entity);
                    phase.times_to_kill.add(since(born as Tick));
                }
            }
            (Event::PhaseEnded { entity, emptied: true }, Some((boss, _, began)))
                if entity == boss =>
            {
                self.phase(current).times_to_kill.add(since(*began));
            }
            _ => {}
        }
    }
}

fn has_a_player(world: &World) -> bool {
    use legion::IntoQuery;
    <&PlayerComponent>::query().iter(world.ecs()).next().is_some()
}

/// The corner and size of what the heat map shows.
fn area_of(world: &World) -> (Vec2, Vec2) {
    match world.camera().follow {
        Some(_) => (world.scene().origin, world.scene().bounds().size()),
        None => (world.view().min, world.view().size()),
    }
}
