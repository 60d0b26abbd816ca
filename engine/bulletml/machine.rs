//! Runs one script of one body for one frame.

use smallvec::SmallVec;

use super::motion::{Ramp, direction_of, wrapped};
use super::program::{Base, Command, Launch, Number, Op, Reference, Setting};
use super::{Body, Channel, Pattern, Variables};
use crate::components::Tick;
use crate::math::DVec2;

pub const MAX_CALL_DEPTH: usize = 1000;

type Params = SmallVec<[f64; 3]>;

/// What a script needs of its surroundings.
pub trait Context: Variables {
    /// Where a body at this position aims.
    fn target(&self, from: DVec2) -> Option<DVec2>;
    /// Counts work, and says whether there may be more.
    fn work(&mut self, amount: u32) -> bool;
    /// Says whether there was room for it.
    fn fire(&mut self, fired: Fired) -> bool;
}

pub struct Fired {
    /// Indexes into the pattern's `fires` and `bullets`.
    pub fire: usize,
    pub bullet: usize,
    pub body: Body,
    /// Where its actions start, with their parameters.
    start: Option<(usize, Params)>,
}

impl Fired {
    /// The script of a bullet that has actions.
    pub fn script(&self, first_frame: Tick) -> Option<Script> {
        let (start, params) = self.start.clone()?;
        Some(Script { params, ..Script::new(start, first_frame) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    NotFinite,
    TooDeep,
    TooMuchWork,
    TooManyShots,
}

pub struct Failure {
    pub stop: Stop,
    pub line: u32,
}

#[derive(Clone)]
pub struct Script {
    /// `None` once its commands have run out.
    next: Option<usize>,
    /// Only `wait` advances it, so it can lag behind the frame.
    clock: Tick,
    /// A bit for each channel whose ramp is running.
    ramping: u8,
    /// The direction and speed that `sequence` counts from.
    previous: [Option<f64>; 2],
    params: Params,
    /// The turns left of each open `repeat`.
    loops: SmallVec<[i32; 4]>,
    /// Where to go back to, and the parameters there.
    calls: Vec<(usize, Params)>,
    ramps: [Ramp; 4],
}

impl Script {
    pub fn new(start: usize, first_frame: Tick) -> Self {
        Self {
            next: Some(start),
            clock: first_frame,
            ramping: 0,
            previous: [None; 2],
            params: Params::new(),
            loops: SmallVec::new(),
            calls: Vec::new(),
            ramps: [Ramp::default(); 4],
        }
    }

    /// The next frame after `now` on which it does more than carry on its ramps; `None` when it is
    /// done. It may be run on any frame before that too.
    #[inline]
    pub fn due(&self, now: Tick) -> Option<Tick> {
        let mut earliest = self.next.map(|_| self.clock);
        for channel in Channel::ALL {
            if let Some(ramp) = self.ramp(channel) {
                earliest = Some(earliest.unwrap_or(Tick::MAX).min(ramp.end));
            }
        }
        earliest.map(|frame| frame.max(now.saturating_add(1)))
    }

    /// Puts off all that it is doing, as if it had started so many frames later.
    pub fn delay(&mut self, frames: Tick) {
        self.clock = self.clock.saturating_add(frames);
        self.ramps.iter_mut().for_each(|ramp| ramp.delay(frames));
    }

    #[inline]
    pub fn is_ramping(&self) -> bool {
        self.ramping != 0
    }

    /// The value from which a channel goes on after frame `now`, and its change per frame.
    #[inline]
    pub fn trend(&self, channel: Channel, body: &Body, now: Tick) -> (f64, f64) {
        self.ramp(channel).map_or((body.get(channel), 0.0), |ramp| (ramp.at(now), ramp.slope))
    }

    #[inline]
    fn ramp(&self, channel: Channel) -> Option<&Ramp> {
        (self.ramping >> channel as u8 & 1 == 1).then_some(&self.ramps[channel as usize])
    }

    /// Applies its ramps, then runs its commands until one is for a later frame.
    pub fn run(
        &mut self,
        pattern: &Pattern,
        body: &mut Body,
        now: Tick,
        context: &mut impl Context,
    ) -> Result<(), Failure> {
        for channel in Channel::ALL {
            if let Some(ramp) = self.ramp(channel) {
                body.set(channel, ramp.at(now));
                self.ramping &= !(u8::from(now >= ramp.end) << channel as u8);
            }
        }
        let result = Turn { script: self, pattern, body, context }.commands(now);
        if result.is_err() {
            (self.next, self.ramping) = (None, 0);
        }
        result
    }
}

/// One script's commands in one frame.
struct Turn<'a, C> {
    script: &'a mut Script,
    pattern: &'a Pattern,
    body: &'a mut Body,
    context: &'a mut C,
}

impl<C: Context> Turn<'_, C> {
    fn commands(&mut self, now: Tick) -> Result<(), Failure> {
        while let Some(at) = self.script.next {
            let script = &mut *self.script;
            match &self.pattern.ops[at] {
                Op::Command(..) if script.clock > now => break,
                Op::Command(command, line) => {
                    script.next = Some(at + 1);
                    if !self.context.work(1) {
                        return Err(Failure { stop: Stop::TooMuchWork, line: *line });
                    }
                    self.command(command, *line, at)?;
                }
                Op::Again(body) => {
                    if let Some(left @ 2..) = script.loops.last_mut() {
                        *left -= 1;
                        script.next = Some(*body);
                    } else {
                        script.loops.pop();
                        script.next = Some(at + 1);
                    }
                }
                Op::Return => match script.calls.pop() {
                    Some((back, params)) => (script.next, script.params) = (Some(back), params),
                    None => script.next = None,
                },
                Op::NextAction => {
                    script.next = Some(at + 1);
                    break;
                }
            }
        }
        // Open calls are memory, so holding them counts as work.
        self.context.work(self.script.calls.len() as u32);
        Ok(())
    }

    fn command(&mut self, command: &Command, line: u32, at: usize) -> Result<(), Failure> {
        match command {
            Command::Nothing => {}
            Command::Vanish => self.body.vanished = true,
            Command::Wait(frames) => {
                self.script.clock =
                    self.script.clock.saturating_add(self.number(frames, None)? as Tick);
            }
            Command::Repeat(times) => {
                let times = self.number(times, None)? as i32;
                self.script.loops.push(times);
            }
            Command::Call(call) => {
                let params = self.params(call, None)?.unwrap_or_else(|| self.script.params.clone());
                let outer = std::mem::replace(&mut self.script.params, params);
                // A call that ends its action keeps nothing, so an action may call itself for ever.
                if !matches!(self.pattern.ops[at + 1], Op::Return) {
                    self.script.calls.push((at + 1, outer));
                }
                self.script.next = Some(self.pattern.actions[call.index]);
                if self.script.calls.len() > MAX_CALL_DEPTH {
                    return Err(Failure { stop: Stop::TooDeep, line });
                }
            }
            Command::Fire(fire) => self.fire(fire, line)?,
            Command::Change { term, changes } => {
                let term = self.number(term, None)? as i32;
                for (channel, setting) in changes {
                    self.change(*channel, setting, term)?;
                }
            }
        }
        Ok(())
    }

    /// `params` stands in for the script's own, within a `fireRef` or a `bulletRef`.
    #[inline]
    fn number(&mut self, number: &Number, params: Option<&Params>) -> Result<f64, Failure> {
        self.context.work(number.expression.cost);
        let value = number.expression.evaluate(params.unwrap_or(&self.script.params), self.context);
        match value.abs() <= f64::from(f32::MAX) {
            true => Ok(value),
            false => Err(Failure { stop: Stop::NotFinite, line: number.line }),
        }
    }

    /// The parameters that a reference gives, if it is one.
    fn params(
        &mut self,
        reference: &Reference,
        outer: Option<&Params>,
    ) -> Result<Option<Params>, Failure> {
        let given = reference.params.as_ref();
        given.map(|all| all.iter().map(|each| self.number(each, outer)).collect()).transpose()
    }

    fn aim(&self) -> f64 {
        match self.context.target(self.body.position) {
            // On top of its target the format aims up.
            Some(target) if target == self.body.position => 0.0,
            Some(target) => direction_of(target - self.body.position),
            None if self.pattern.is_horizontal => 270.0,
            None => 180.0,
        }
    }

    /// A direction or a speed, which also becomes the previous one. With no setting it is the default.
    fn resolve(&mut self, channel: Channel, given: Option<(Base, f64)>) -> f64 {
        let is_direction = channel == Channel::Direction;
        let value = match (given, self.script.previous[channel as usize]) {
            (Some((Base::Aim, value)), _) => self.aim() + value,
            (Some((Base::Absolute, value)), _) if is_direction && self.pattern.is_horizontal => {
                value - 90.0
            }
            (Some((Base::Absolute, value)), _) => value,
            (Some((Base::Relative, value)), _) => self.body.get(channel) + value,
            (Some((Base::Sequence, value)), Some(previous)) => previous + value,
            _ if is_direction => self.aim(),
            _ => 1.0,
        };
        let value = if is_direction { wrapped(value) } else { value };
        self.script.previous[channel as usize] = Some(value);
        value
    }

    fn launch(
        &mut self,
        launch: &Launch,
        params: Option<&Params>,
        result: &mut [Option<f64>; 2],
    ) -> Result<(), Failure> {
        for (setting, channel) in launch.iter().zip([Channel::Direction, Channel::Speed]) {
            if let Some(Setting { base, value }) = setting {
                let value = self.number(value, params)?;
                result[channel as usize] = Some(self.resolve(channel, Some((*base, value))));
            }
        }
        Ok(())
    }

    fn fire(&mut self, reference: &Reference, line: u32) -> Result<(), Failure> {
        let fire = &self.pattern.fires[reference.index];
        let bullet = &self.pattern.bullets[fire.bullet.index];
        let mut launch = [None; 2];
        let params = self.params(reference, None)?;
        self.launch(&fire.launch, params.as_ref(), &mut launch)?;
        let params = self.params(&fire.bullet, params.as_ref())?.or(params);
        self.launch(&bullet.launch, params.as_ref(), &mut launch)?;
        let direction = launch[0].unwrap_or_else(|| self.resolve(Channel::Direction, None));
        let speed = launch[1].unwrap_or_else(|| self.resolve(Channel::Speed, None));
        let fired = Fired {
            fire: reference.index,
            bullet: fire.bullet.index,
            body: Body::new(self.body.position, direction, speed),
            start: bullet
                .start
                .map(|start| (start, params.unwrap_or_else(|| self.script.params.clone()))),
        };
        if self.context.fire(fired) {
            Ok(())
        } else {
            Err(Failure { stop: Stop::TooManyShots, line })
        }
    }

    fn change(&mut self, channel: Channel, setting: &Setting, term: i32) -> Result<(), Failure> {
        let (from, value) = (self.body.get(channel), self.number(&setting.value, None)?);
        let to = match (channel, setting.base) {
            (_, Base::Sequence) => from + value * f64::from(term),
            (Channel::Direction, base) => {
                let turn = self.resolve(channel, Some((base, value))) - from;
                from + if turn.abs() >= 180.0 { turn - 360_f64.copysign(turn) } else { turn }
            }
            (Channel::Speed, base) => self.resolve(channel, Some((base, value))),
            (_, Base::Relative) => from + value,
            _ => value,
        };
        self.script.ramps[channel as usize] = Ramp::new(from, to, self.script.clock, term);
        self.script.ramping |= 1 << channel as u8;
        Ok(())
    }
}
