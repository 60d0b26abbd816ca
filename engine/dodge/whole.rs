//! The search through a pattern that ignores the player. One run of it shows every route's dangers.

use super::frame::Look;
use super::planner::{Front, Guide, Planner, Settings};
use super::play::Played;
use super::route::Move;
use super::steering::Steering;
use super::trial::Trial;
use super::{Fineness, Halt, Task};

const PLACES: usize = 1000;
const TICKS_BETWEEN_FRONTS: usize = 64;
/// Where no place is left: how many ticks to go back, and how many times as many places to carry.
const RETRIES: [(usize, usize); 3] = [(64, 4), (320, 4), (96, 16)];
const MAX_RETRIES: usize = 15;
/// How far from the best route each later pass looks, and how many places it carries.
const REFINEMENTS: [(f32, usize); 2] = [(24.0, 200), (7.0, 100)];

/// What the plan expects of the trial's route.
pub struct Plan {
    /// The tick on which every route is hit.
    pub blocked_at: Option<usize>,
    pub margin: f32,
}

fn settings<'a>(steering: &Steering, enough: f32) -> Settings<'a> {
    let (margin_until, home) = (usize::MAX, steering.home);
    Settings { places: PLACES, enough, precision: 0.25, margin_until, home, guide: None }
}

/// Gives the trial the best route over the whole field, even if it is stopped on the way.
pub fn plan(
    trial: &mut Trial,
    steering: &Steering,
    enough: f32,
    fineness: &mut Fineness,
) -> Result<Plan, Halt> {
    trial.task = Task::Searching;
    trial.reroute(steering.first, &[]);
    trial.go_to(steering.first)?;
    trial.shield(true);
    let mut planner = Planner::new(trial, steering, settings(steering, enough));
    let mut furthest = None;
    let outcome = carry(trial, steering, &mut planner, &mut furthest, fineness);
    let (moves, margin) = match furthest {
        Some((tick, best)) if tick > planner.front.tick => best,
        _ => planner.best(),
    };
    trial.reroute(steering.first, &moves);
    Ok(Plan { blocked_at: (!outcome?).then_some(steering.first + moves.len() + 1), margin })
}

/// Says whether any place is left at the end. `furthest` is the best of the tries that died out.
fn carry(
    trial: &mut Trial,
    steering: &Steering,
    planner: &mut Planner,
    furthest: &mut Option<(usize, (Vec<Move>, f32))>,
    fineness: &mut Fineness,
) -> Result<bool, Halt> {
    let mut fronts: Vec<Front> = vec![planner.front.clone()];
    let (mut finer_until, mut retries_here, mut retries) = (0, 0, 0);
    loop {
        if planner.front.tick >= finer_until {
            (planner.settings.places, retries_here) = (PLACES, 0);
        }
        if planner.run(trial, planner.front.tick + TICKS_BETWEEN_FRONTS / 2)? {
            if trial.is_over() {
                return Ok(true);
            }
            fronts.push(planner.front.clone());
            continue;
        }
        let tick = planner.front.tick;
        if furthest.as_ref().is_none_or(|(known, _)| tick >= *known) {
            *furthest = Some((tick, planner.best()));
        }
        let spacing = fronts.last().map_or(0.0, |front| front.cell).max(planner.front.cell);
        *fineness = Fineness { places: planner.settings.places, spacing, tries: retries + 1 };
        let Some((back, times)) = RETRIES.get(retries_here).filter(|_| retries < MAX_RETRIES)
        else {
            return Ok(false);
        };
        (retries_here, retries) = (retries_here + 1, retries + 1);
        finer_until = finer_until.max(tick + TICKS_BETWEEN_FRONTS / 4);
        fronts.truncate(fronts.partition_point(|front| front.tick + back <= tick).max(1));
        planner.go_back(fronts[fronts.len() - 1].clone());
        planner.settings.places = PLACES * times;
        trial.go_to(steering.first)?;
        trial.shield(true);
        while trial.now.tick < planner.front.tick {
            trial.step(&mut Default::default(), Look::Nothing)?;
        }
    }
}

/// Widens the margin of the trial's route, which is `best` and is not hit, with finer cells near it.
pub fn refine(
    trial: &mut Trial,
    steering: &Steering,
    enough: f32,
    best: &mut Played,
) -> Result<(), Halt> {
    trial.task = Task::Widening;
    for (radius, places) in REFINEMENTS {
        if best.margin() >= enough {
            break;
        }
        let moves = (0..best.moments.len()).map(|tick| trial.move_at(tick)).collect();
        let path = best.moments.iter().map(|it| it.position.unwrap_or(steering.home)).collect();
        let guide = Guide { moves, path, margin: best.margin(), radius };
        let (precision, guided) = (1.0 / 32.0, Some(&guide));
        let settings = Settings { places, precision, guide: guided, ..settings(steering, enough) };
        trial.go_to(steering.first)?;
        trial.shield(true);
        let mut planner = Planner::new(trial, steering, settings);
        if planner.run(trial, usize::MAX)? && planner.best().1 > guide.margin {
            trial.reroute(steering.first, &planner.best().0);
            match Played::of(trial)? {
                played if played.is_better_than(best) => *best = played,
                _ => trial.reroute(0, &guide.moves),
            }
        }
    }
    Ok(())
}
