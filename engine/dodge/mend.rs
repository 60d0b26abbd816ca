//! The search through a pattern that reacts: play until something comes too close, go back a little,
//! plan round what that play showed, and play again.
//!
//! A plan is right about whatever was fired before the route changed, so most troubles need one
//! short step back. One that stays gets longer ones, and the margin that is asked for narrows.

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::frame::{Frame, Look};
use super::planner::{Planner, Settings};
use super::route::Move;
use super::steering::Steering;
use super::trial::Trial;
use super::{Fineness, Halt, Task};
use crate::math::Vec2;

/// Times are in sixtieths of a second.
const SHORTEST_STEP_BACK: f32 = 14.0;
const LOOK_AHEAD: f32 = 50.0;
/// A trouble that has moved on by this much is a new one.
const PROGRESS: f32 = 10.0;
const TICKS_BETWEEN_CHECKPOINTS: usize = 24;
const PLACES: usize = 160;
const MAX_PLACES: usize = 640;
/// The tries at one trouble before the margin narrows, the share of it that each later one keeps,
/// and the tries before the search gives up.
const PATIENCE: usize = 8;
const NARROWING: f32 = 0.88;
const MAX_TRIES: usize = 160;
/// Below this, any route that is not hit will do.
const THINNEST: f32 = 0.2;

struct Mender<'a, 'b> {
    trial: &'a mut Trial<'b>,
    steering: &'a Steering,
    random: Pcg32,
    /// The margin that is asked for.
    wanted: f32,
    /// The latest tick that had trouble.
    furthest: usize,
    /// Ticks in a sixtieth of a second.
    pace: f32,
    frame: Frame,
    /// The clearance on each tick of the route, as far as it has been played.
    clearances: Vec<f32>,
    /// The route that lasted longest before it was hit.
    longest: (usize, Vec<Move>),
}

/// Mends the trial's route until it is never hit, or else leaves the one that lasted longest.
pub fn mend(
    trial: &mut Trial,
    steering: &Steering,
    enough: f32,
    fineness: &mut Fineness,
) -> Result<(), Halt> {
    trial.task = Task::Searching;
    let pace = trial.sim.world().clock().rate as f32 / 60.0;
    let mut mender = Mender {
        trial,
        steering,
        random: Pcg32::seed_from_u64(0),
        wanted: enough,
        furthest: 0,
        pace,
        frame: Frame::default(),
        clearances: Vec::new(),
        longest: (0, Vec::new()),
    };
    let outcome = mender.run(enough, fineness);
    if !matches!(outcome, Ok(true)) {
        mender.trial.reroute(0, &mender.longest.1);
    }
    outcome.map(drop)
}

impl Mender<'_, '_> {
    fn ticks(&self, sixtieths: f32) -> usize {
        (sixtieths * self.pace).ceil() as usize
    }

    fn run(&mut self, enough: f32, fineness: &mut Fineness) -> Result<bool, Halt> {
        let (mut from, mut anchor, mut tries) = (self.steering.first, 0, 0_usize);
        while let Some(trouble) = self.play(from, usize::MAX, true)? {
            if trouble >= self.longest.0 {
                self.longest = (trouble, self.trial.route().to_vec());
            }
            self.furthest = self.furthest.max(trouble);
            if trouble > anchor + self.ticks(PROGRESS) {
                // Nothing is gained by asking for more than the route has had so far, or by less.
                let passed = &self.clearances[..anchor.min(self.clearances.len())];
                self.wanted = passed.iter().copied().fold(enough, f32::min);
                (anchor, tries) = (trouble, 0);
            }
            tries += 1;
            if tries > MAX_TRIES || self.trial.now.is_hit && trouble <= self.steering.first {
                return Ok(false);
            } else if tries > PATIENCE {
                self.wanted *= if self.wanted > THINNEST { NARROWING } else { 0.0 };
            }
            // Each step back is half as frequent as the next shorter one.
            let scale = (1_u32 << tries.trailing_zeros()) as f32;
            let back = SHORTEST_STEP_BACK * scale * self.random.random_range(0.5..1.5);
            from = trouble.saturating_sub(self.ticks(back)).max(self.steering.first);
            let is_unforeseen = self.trial.now.is_hit && self.frame.clearance() > 1.0;
            self.trial.fears_touch |= is_unforeseen;
            if tries % 4 == 3 || is_unforeseen && tries % 3 != 1 {
                self.branch(from)?;
            } else {
                let places = (PLACES * (1 + tries / 16)).min(MAX_PLACES);
                let spacing = self.plan(from, places, tries > PATIENCE / 2)?;
                *fineness = Fineness { places, spacing, tries };
            }
        }
        Ok(true)
    }

    /// Plays the route from a tick, and returns the first with a hit or too little room.
    fn play(&mut self, from: usize, until: usize, saves: bool) -> Result<Option<usize>, Halt> {
        self.trial.go_to(from)?;
        self.clearances.resize(from, super::MAX_MARGIN);
        while !self.trial.is_over() && self.trial.now.tick < until {
            if saves && self.trial.now.tick.is_multiple_of(TICKS_BETWEEN_CHECKPOINTS) {
                self.trial.save()?;
            }
            self.trial.step(&mut self.frame, Look::Near)?;
            let clearance = self.frame.clearance();
            self.clearances.push(clearance);
            if clearance < self.wanted {
                return Ok(Some(self.trial.now.tick));
            }
        }
        Ok(self.trial.now.is_hit.then_some(self.trial.now.tick))
    }

    /// Plans from a tick, among the dangers of the route as it is. Returns the side of its cells.
    fn plan(&mut self, from: usize, places: usize, roams: bool) -> Result<f32, Halt> {
        self.trial.go_to(from)?;
        self.trial.shield(true);
        let mut home = self.steering.home;
        if roams {
            let way = Vec2::new(self.random.random(), self.random.random()) - 0.5;
            home += way * self.trial.sim.world().view().size() * 2.0;
        }
        let settings = Settings {
            places,
            enough: (self.wanted * 1.1 + 0.5).min(super::MAX_MARGIN),
            precision: 0.125,
            margin_until: self.furthest + self.ticks(PROGRESS),
            home,
            guide: None,
        };
        let mut planner = Planner::new(self.trial, self.steering, settings);
        let until = self.furthest + self.ticks(LOOK_AHEAD);
        planner.run(self.trial, until)?;
        self.trial.reroute(from, &planner.best().0);
        Ok(planner.front.cell)
    }

    /// Tries each direction from a tick in the game itself, for what no plan foresees: a missile
    /// that homes, or a script that hurts.
    fn branch(&mut self, from: usize) -> Result<(), Halt> {
        let (until, moves) = (self.furthest + self.ticks(2.0 * PROGRESS), &self.steering.moves);
        let length = until.saturating_sub(from).max(1);
        let mut best = (0, 0.0, Vec::new());
        for &(first, _) in moves.iter().filter(|(each, _)| !each.focus) {
            let mut tried = vec![first; length];
            let turn = self.random.random_range(0..length * 3 / 2).min(length);
            tried[turn..].fill(moves[self.random.random_range(0..moves.len())].0);
            self.trial.reroute(from, &tried);
            let lasted = self.play(from, until, false)?.unwrap_or(usize::MAX);
            let last = self.clearances.last().copied().unwrap_or_default();
            if (lasted, last) > (best.0, best.1) && self.is_in_the_field() {
                best = (lasted, last, tried);
            }
        }
        self.trial.reroute(from, &best.2);
        Ok(())
    }

    fn is_in_the_field(&self) -> bool {
        let field = self.steering.field(self.frame.confines).grown(Vec2::splat(0.01));
        self.trial
            .position()
            .is_none_or(|at| at.cmpge(field.min).all() && at.cmple(field.max).all())
    }
}
