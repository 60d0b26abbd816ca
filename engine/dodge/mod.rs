//! Finds input with which the player is never hit, and places where it need not move at all.
//!
//! Plans are made on a model of the player, but nothing is reported until the real game has played
//! it. Only ticks and tries are counted, so a search gives the same answer on any machine.

mod danger;
mod frame;
mod goal;
mod map;
mod mend;
mod planner;
mod play;
mod reaction;
mod route;
mod spots;
mod steering;
mod trial;
mod wall;
mod whole;

use std::fmt;

pub use goal::Goal;
pub use play::{Played, color_of_room};
pub use route::Move;
#[cfg(feature = "internals")]
pub use route::Route;
pub use spots::{MAX_SPOTS, SafeSpots};

use crate::components::{ComponentType, HitboxComponent, is_pattern};
use crate::diagnostics::Fault;
use crate::schema::{Map, Value};
use crate::script::CheckpointError;
use crate::sim::Sim;
use frame::first_player;
use steering::Steering;
use trial::Trial;

/// Margins are measured up to this many units.
pub const MAX_MARGIN: f32 = 32.0;
pub const DEFAULT_SECONDS: f32 = 60.0;
pub const MAX_SECONDS: f32 = 600.0;
/// Of the hitbox that the ship of a bare BulletML pattern is given.
const PREVIEW_RADIUS: f64 = 2.0;

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error(
        "no player appears unless a button is pressed, so there is nothing to steer; name a phase \
         to start past a title or a menu"
    )]
    NoPlayer,
    #[error("the player cannot be steered: the directions do not move it")]
    NoAnswer,
    #[error(
        "the player cannot be steered: it falls under gravity, and the search only flies in eight \
         directions"
    )]
    Falls,
    #[error(
        "the player cannot be steered: holding a direction does not move it that way at a steady \
         speed"
    )]
    Unsteerable,
    #[error("the player has no `hitbox`, so nothing can hit it")]
    NoHitbox,
    #[error(
        "the phase `{0}` does not begin in time; name the stage's phase too, as in `STAGE/{0}`"
    )]
    NoPhase(String),
    #[error("there is nothing left to dodge: the phase has ended, or the game has quit")]
    Over,
    #[error("the game's scripts have errors")]
    Faults(Vec<Fault>),
    #[error(transparent)]
    Checkpoint(#[from] CheckpointError),
}

/// Why a part of the search has ended early.
enum Halt {
    Stopped,
    Refused(Refusal),
}

impl From<Refusal> for Halt {
    fn from(refusal: Refusal) -> Self {
        Self::Refused(refusal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Task {
    /// How the player moves, and whether the pattern reacts to it.
    Learning,
    Searching,
    Widening,
    SafeSpots,
}

#[derive(Clone, Copy, Debug)]
pub struct Progress {
    pub task: Task,
    /// How far the game that is being played has come.
    pub tick: usize,
}

/// How hard the search looked at the tick that it could not get past.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fineness {
    /// The places that it carried from tick to tick, and about how far apart they were.
    pub places: usize,
    pub spacing: f32,
    pub tries: usize,
}

impl fmt::Display for Fineness {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { places, spacing, tries } = self;
        match tries {
            0 => write!(out, "the search had no time to try any move before then"),
            _ => write!(
                out,
                "the search made {tries} {} there, the last with up to {places} places at a time, \
                 about {spacing:.1} units apart",
                if *tries == 1 { "try" } else { "tries" }
            ),
        }
    }
}

/// What to look for.
#[derive(Clone, Copy, Debug)]
pub struct Wanted {
    /// A route with this margin is enough. `None` looks for no route.
    pub margin: Option<f32>,
    /// The most safe spots.
    pub spots: usize,
}

impl Wanted {
    pub const ALL: Self = Self { margin: Some(MAX_MARGIN), spots: MAX_SPOTS };
}

#[derive(Clone, Debug, PartialEq)]
pub struct Findings {
    /// The best route, or one that stands still if none was looked for.
    pub played: Played,
    /// Whether the dangers depend on where the player goes. `None` if it was stopped before it knew.
    pub reacts: Option<bool>,
    pub spots: SafeSpots,
    pub fineness: Fineness,
    pub is_cut_short: bool,
}

impl Findings {
    /// Why "no route found" is no proof, if that is the verdict.
    pub fn doubt(&self) -> Option<String> {
        self.played
            .is_hit
            .then(|| format!("That is no proof that there is none: {}.", self.fineness))
    }
}

/// The ship of a bare BulletML pattern has no hitbox of its own.
pub fn prepare_preview(sim: &mut Sim) {
    let mut world = sim.world_mut();
    let player = first_player(&world).filter(|id| world.get::<HitboxComponent>(*id).is_none());
    if let Some(id) = player.filter(|_| is_pattern(&world.scene().path))
        && let Ok(hitbox) = ComponentType::named("hitbox")
    {
        // A radius alone breaks no rule.
        let _ =
            world.write(id, hitbox, &Map::from([("radius".into(), Value::Number(PREVIEW_RADIUS))]));
    }
}

/// Searches from the tick that the game is on, and leaves it there. `goes_on` is asked before each
/// tick that is played; once it says no, the best route so far is played and returned.
pub fn search(
    sim: &mut Sim,
    goal: Goal,
    wanted: Wanted,
    goes_on: &mut dyn FnMut(Progress) -> bool,
) -> Result<Findings, Refusal> {
    check_errors(sim)?;
    if goal.has_ended() {
        return Err(Refusal::Over);
    }
    let mut search = Search {
        trial: Trial::new(sim, goal, goes_on)?,
        best: None,
        reacts: None,
        spots: SafeSpots::default(),
        fineness: Fineness::default(),
    };
    let findings = search.finish(wanted);
    search.trial.rewind()?;
    findings
}

fn check_errors(sim: &Sim) -> Result<(), Refusal> {
    let errors: Vec<Fault> = sim.faults().iter().filter(|it| it.is_error()).cloned().collect();
    if errors.is_empty() { Ok(()) } else { Err(Refusal::Faults(errors)) }
}

struct Search<'a> {
    trial: Trial<'a>,
    best: Option<Played>,
    reacts: Option<bool>,
    spots: SafeSpots,
    fineness: Fineness,
}

impl Search<'_> {
    fn finish(&mut self, wanted: Wanted) -> Result<Findings, Refusal> {
        let is_cut_short = match self.run(wanted) {
            Ok(()) => false,
            Err(Halt::Stopped) => true,
            // A script that has failed is the likelier cause.
            Err(Halt::Refused(why)) => return check_errors(self.trial.sim).and(Err(why)),
        };
        self.trial.goes_on = None;
        let is_unplayed = is_cut_short && self.trial.task == Task::Searching;
        if (is_unplayed || self.best.is_none())
            && let Err(Halt::Refused(why)) = self.play()
        {
            return Err(why);
        }
        let played = self.best.take().filter(Played::has_player).ok_or(Refusal::NoPlayer)?;
        let (reacts, spots, fineness) =
            (self.reacts, std::mem::take(&mut self.spots), self.fineness);
        Ok(Findings { played, reacts, spots, fineness, is_cut_short })
    }

    fn run(&mut self, wanted: Wanted) -> Result<(), Halt> {
        let steering = Steering::measure(&mut self.trial)?;
        let reacts = reaction::reacts(&mut self.trial, &steering)?;
        self.reacts = Some(reacts);
        if let Some(name) = self.trial.now.goal.awaited().filter(|_| self.trial.is_over()) {
            return Err(Refusal::NoPhase(name.to_owned()).into());
        }
        if let Some(enough) = wanted.margin {
            self.find_route(&steering, enough.clamp(1.0, MAX_MARGIN), reacts)?;
        }
        if wanted.spots > 0 {
            spots::find(&mut self.trial, &steering, reacts, wanted.spots, &mut self.spots)?;
        }
        Ok(())
    }

    fn find_route(&mut self, steering: &Steering, enough: f32, reacts: bool) -> Result<(), Halt> {
        let mut asked = enough;
        if !reacts {
            let plan = whole::plan(&mut self.trial, steering, enough, &mut self.fineness)?;
            self.play()?;
            let Some(best) = &mut self.best else { return Ok(()) };
            match plan.blocked_at {
                None if !best.is_hit && best.margin() > plan.margin - 0.1 => {
                    return whole::refine(&mut self.trial, steering, enough, best);
                }
                // A route that was planned to pass too close may still have missed.
                Some(tick) if best.is_hit && best.moments.len().abs_diff(tick) <= 1 => {
                    return Ok(());
                }
                // The game has not gone as planned.
                _ => asked = plan.margin,
            }
        }
        mend::mend(&mut self.trial, steering, asked, &mut self.fineness)?;
        self.play()
    }

    /// Plays the trial's route, and keeps it if it is the best.
    fn play(&mut self) -> Result<(), Halt> {
        let played = Played::of(&mut self.trial)?;
        check_errors(self.trial.sim)?;
        if let Some(name) = self.trial.now.goal.awaited().filter(|_| !played.is_hit) {
            return Err(Refusal::NoPhase(name.to_owned()).into());
        }
        if self.best.as_ref().is_none_or(|best| played.is_better_than(best)) {
            self.best = Some(played);
        }
        Ok(())
    }
}
