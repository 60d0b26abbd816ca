//! How the player answers to input, which is measured by pressing each direction.

use super::frame::{Control, Frame, Look, confines};
use super::route::Move;
use super::trial::Trial;
use super::{Halt, Refusal};
use crate::components::{HitboxComponent, PhysicsComponent, PlayerComponent, TeamComponent};
use crate::math::{Aabb, Vec2};
use crate::systems::collision::attempted_velocity;

/// How often a player that does not answer yet is tried again.
const TICKS_BETWEEN_TRIES: usize = 15;
/// The longest that a player may take to reach its full speed.
const SETTLING_TICKS: usize = 90;
/// Steps that differ by less than this are the same.
const ROUNDING: f32 = 2e-3;
/// A player that misses the foreseen steps by more than this share of its speed cannot be steered.
const WORST_FIT: f32 = 0.35;
/// The directions with which that is checked, each held for three ticks.
const CHECKED_DIRECTIONS: [u8; 10] = [1, 7, 5, 3, 2, 6, 0, 8, 8, 4];

pub struct Steering {
    /// The first tick from which a route can be changed.
    pub first: usize,
    /// Each move with the step that it makes on a tick, at full speed. The first is standing still.
    pub moves: Vec<(Move, Vec2)>,
    /// The share of its last step that the player keeps, if it takes time to change speed.
    pub inertia: f32,
    /// Where the player is as it first answers.
    pub home: Vec2,
    /// Where a player with no `confine` is kept.
    open_field: Aabb,
    /// How far inside the field's near and far edges its script holds it.
    insets: [Vec2; 2],
}

/// What holding one move did.
struct Probe {
    first: Vec2,
    second: Vec2,
    /// `None` if the speed never settles.
    settled: Option<Vec2>,
    /// Only positions could be seen, so an edge may have cut the steps short.
    may_be_blocked: bool,
    speed: f32,
}

/// Presses a move until the world steps. Returns the step that the player tried to make, and
/// whether its velocity tells that.
fn attempt(trial: &mut Trial, pressed: Move) -> Result<(Vec2, bool), Halt> {
    let mut frame = Frame::default();
    for _ in 0..SETTLING_TICKS {
        trial.press(pressed, &mut frame, Look::Nothing)?;
        if let (Control::Free(_), Some((id, _))) = (frame.control, trial.now.player) {
            let world = trial.sim.world();
            let by_velocity = attempted_velocity(&world, id) * world.clock().dt();
            let is_told = by_velocity != Vec2::ZERO
                && by_velocity.length() > trial.now.step.length() - ROUNDING;
            return Ok(if is_told { (by_velocity, true) } else { (trial.now.step, false) });
        }
    }
    Ok((Vec2::ZERO, false))
}

fn probe(trial: &mut Trial, from: usize, pressed: Move) -> Result<Probe, Halt> {
    trial.go_to(from)?;
    trial.shield(true);
    let (first, (second, is_told)) = (attempt(trial, pressed)?.0, attempt(trial, pressed)?);
    let (mut last, mut settled) = (second, None);
    for _ in 0..SETTLING_TICKS {
        let step = attempt(trial, pressed)?.0;
        // A step that has shrunk has met an edge.
        if step.distance(last) < ROUNDING || !is_told && step.length() < last.length() {
            settled = Some(last);
            break;
        }
        last = step;
    }
    let world = trial.sim.world();
    let player = trial.now.player.and_then(|(id, _)| world.get::<PlayerComponent>(id));
    let speed = player.map_or(0.0, |player| player.speed);
    Ok(Probe { first, second, settled, may_be_blocked: !is_told, speed })
}

/// Waits for the first tick on which the player is there and answers.
fn first_answer(trial: &mut Trial) -> Result<usize, Halt> {
    let (mut tick, mut has_appeared) = (0, false);
    loop {
        trial.go_to(tick)?;
        while trial.position().is_none() && !trial.is_over() {
            trial.step(&mut Frame::default(), Look::Nothing)?;
        }
        if trial.is_over() {
            let why = if has_appeared { Refusal::NoAnswer } else { Refusal::NoPlayer };
            return Err(why.into());
        }
        (tick, has_appeared) = (trial.now.tick, true);
        let mut reached = [None; 2];
        for (reached, direction) in reached.iter_mut().zip([2, 6]) {
            trial.go_to(tick)?;
            trial.shield(true);
            for _ in 0..3 {
                trial.press(
                    Move { direction, focus: false },
                    &mut Frame::default(),
                    Look::Nothing,
                )?;
            }
            *reached = trial.position();
        }
        if reached[0] != reached[1] {
            return Ok(tick);
        }
        tick += TICKS_BETWEEN_TRIES;
    }
}

/// The steps of the eight directions. One that an edge has cut short is taken to mirror its opposite.
fn steps_of(probes: &[Probe], drift: Vec2) -> Option<Vec<Vec2>> {
    let step = |(index, each): (usize, Move)| {
        let own = probes[index].settled?;
        let mirrored = drift * 2.0 - probes[(index + 4) % 8].settled?;
        let is_short = ((mirrored - own) * each.stick()).cmpgt(Vec2::splat(ROUNDING));
        Some(if probes[index].may_be_blocked { Vec2::select(is_short, mirrored, own) } else { own })
    };
    Move::directions(false).enumerate().map(step).collect()
}

impl Steering {
    /// It also tells the trial how `focus` is to be pressed.
    pub fn measure(trial: &mut Trial) -> Result<Self, Halt> {
        let from = first_answer(trial)?;
        trial.go_to(from)?;
        let (id, home) = trial.now.player.ok_or(Refusal::NoPlayer)?;
        let open_field = {
            let world = trial.sim.world();
            let falls = world.get(id).is_some_and(|it: &PhysicsComponent| it.responds_to_gravity);
            if falls && world.scene().settings.gravity != Vec2::ZERO {
                return Err(Refusal::Falls.into());
            } else if world.get::<HitboxComponent>(id).zip(world.get::<TeamComponent>(id)).is_none()
            {
                return Err(Refusal::NoHitbox.into());
            }
            let whole = world.scene().bounds().union(world.view());
            match home.cmpgt(whole.min).all() && home.cmplt(whole.max).all() {
                true => whole,
                false => whole.union(Aabb::around(home, world.view().size() / 2.0)),
            }
        };
        let drift = probe(trial, from, Move::STILL)?.settled.ok_or(Refusal::Unsteerable)?;
        let mut probes = |focus| -> Result<Vec<Probe>, Halt> {
            Move::directions(focus).map(|each| probe(trial, from, each)).collect()
        };
        let (plain, focused) = (probes(false)?, probes(true)?);
        let (fast, slow) =
            steps_of(&plain, drift).zip(steps_of(&focused, drift)).ok_or(Refusal::Unsteerable)?;

        let mut moves = vec![(Move::STILL, drift)];
        let all = Move::directions(false).zip(fast).chain(Move::directions(true).zip(slow));
        for (each, step) in all {
            if moves.iter().all(|(_, known)| known.distance(step) > ROUNDING) {
                moves.push((each, step));
            }
        }
        let quickest = |probe: &&Probe| probe.settled.unwrap_or_default().length().to_bits();
        let inertia = plain.iter().max_by_key(quickest).map_or(0.0, |probe| {
            let full = probe.settled.unwrap_or_default();
            let is_prompt = full.distance(probe.second) < ROUNDING;
            let gained = (probe.first - drift).length() / (full - drift).length();
            if is_prompt { 0.0 } else { (1.0 - gained).clamp(0.0, 0.98) }
        });
        // A script that sets `player.speed` does so after the engine has read it for that tick.
        let is_late = |(plain, focused): (&Probe, &Probe)| {
            plain.first == focused.first && plain.second.distance(focused.second) > ROUNDING
        };
        let lag = plain.iter().zip(&focused).any(is_late).into();
        let mut steering =
            Self { first: from + lag, moves, inertia, home, open_field, insets: [Vec2::ZERO; 2] };
        steering.check(trial, from)?;
        steering.insets = steering.measure_insets(trial, from)?;
        (trial.lag, trial.speeds) = (lag, Some([plain[0].speed, focused[0].speed]));
        Ok(steering)
    }

    /// Refuses a player whose moves depend on more than what is pressed, such as on its facing.
    fn check(&self, trial: &mut Trial, from: usize) -> Result<(), Halt> {
        trial.go_to(from)?;
        trial.shield(true);
        let (mut last, mut errors) = (trial.now.step, Vec::new());
        for direction in CHECKED_DIRECTIONS.into_iter().flat_map(|it| [it; 3]) {
            let pressed = Move { direction, focus: false };
            let (step, _) = attempt(trial, pressed)?;
            if let Some((_, full)) = self.moves.iter().find(|(known, _)| *known == pressed) {
                errors.push(step.distance(full.lerp(last, self.inertia)));
            }
            last = step;
        }
        // The median, since an edge may be in the way of some.
        errors.sort_by(f32::total_cmp);
        let fits = errors[errors.len() / 2] <= WORST_FIT * self.top_step();
        if fits { Ok(()) } else { Err(Refusal::Unsteerable.into()) }
    }

    /// Puts the player in two corners of the field, and sees whether its script brings it in.
    fn measure_insets(&self, trial: &mut Trial, from: usize) -> Result<[Vec2; 2], Halt> {
        let (mut insets, mut frame) = ([Vec2::ZERO; 2], Frame::default());
        for (inset, inward) in insets.iter_mut().zip([1.0, -1.0]) {
            trial.go_to(from)?;
            trial.shield(true);
            let Some((id, _)) = trial.now.player else { break };
            let field = confines(&trial.sim.world(), id).unwrap_or(self.open_field);
            let corner = if inward > 0.0 { field.min } else { field.max };
            trial.place(corner);
            trial.press(Move::STILL, &mut frame, Look::Near)?;
            let at = trial.position().unwrap_or(corner);
            let moved = (at - corner) * inward - self.top_step();
            // Not if it was sent home, or pushed out of a solid.
            let is_an_edge = at.distance(self.home) > self.top_step()
                && moved.cmplt((self.home - corner) * inward).all();
            if is_an_edge && frame.walls.is_empty() {
                *inset = Vec2::select(moved.cmpgt(Vec2::ZERO), (at - corner) * inward, Vec2::ZERO);
            }
        }
        Ok(insets)
    }

    /// The longest step of one tick.
    pub fn top_step(&self) -> f32 {
        self.moves.iter().map(|(_, step)| step.length()).fold(0.0, f32::max)
    }

    /// Where routes may go, for a player that has these `confines` or none.
    pub fn field(&self, confines: Option<Aabb>) -> Aabb {
        let whole = confines.unwrap_or(self.open_field);
        let min = whole.min + self.insets[0];
        // `confine` holds a player at the near edge of a screen that is too small.
        Aabb { min, max: (whole.max - self.insets[1]).max(min) }
    }
}
