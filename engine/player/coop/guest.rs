//! One seat in a game that is served elsewhere.

use std::time::Instant;

use crate::components::Tick;
use crate::input::PlayerInput;
use crate::net::Turn;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::sockets::{Connection, Disconnect};
use crate::platform::terminal::say;
use crate::player::pilot::Pilot;
use crate::scene::Scene;
use crate::world::World;

/// Says who plays, once there is a scene to say which buttons an input file may name.
pub type ChoosePilot<'a> = &'a dyn Fn(&Scene) -> Result<Pilot, Failure>;

/// A guest's time in the game, with or without a window.
pub struct GuestSession<'a> {
    pub connection: Connection,
    /// How it ended, once it has. `Ok(None)` is leaving of one's own accord.
    pub end: Option<Result<Option<Disconnect>, Failure>>,
    choose_pilot: ChoosePilot<'a>,
    pilot: Option<Pilot>,
    ticks: Tick,
    /// The server's tick on which our last input takes effect.
    last_tick: Option<Tick>,
    updated_at: Instant,
}

impl<'a> GuestSession<'a> {
    pub fn new(connection: Connection, choose_pilot: ChoosePilot<'a>, ticks: Option<Tick>) -> Self {
        let (ticks, updated_at) = (ticks.unwrap_or(Tick::MAX), Instant::now());
        Self {
            connection,
            end: None,
            choose_pilot,
            pilot: None,
            ticks,
            last_tick: None,
            updated_at,
        }
    }

    /// `keyboard` gives the input when no pilot does.
    pub fn update(&mut self, keyboard: impl FnMut(&World) -> PlayerInput) -> Turn {
        if self.end.is_some() {
            return Turn::default();
        }
        self.try_update(keyboard).unwrap_or_else(|end| {
            self.end = Some(end);
            Turn::default()
        })
    }

    fn try_update(
        &mut self,
        mut keyboard: impl FnMut(&World) -> PlayerInput,
    ) -> Result<Turn, Result<Option<Disconnect>, Failure>> {
        let now = Instant::now();
        let elapsed = now - std::mem::replace(&mut self.updated_at, now);
        let (seat, mut failure) = (self.connection.client.reader.seat, None);
        let turn = self.connection.update(elapsed, |world, own_tick| {
            let pilot = self.pilot.get_or_insert_with(|| {
                (self.choose_pilot)(world.scene())
                    .map_err(|why| failure = Some(why))
                    .unwrap_or_default()
            });
            match pilot {
                _ if own_tick > self.ticks => PlayerInput::default(),
                Pilot::Nobody => keyboard(world),
                Pilot::File(input) => input.at(own_tick, seat),
                pilot => pilot.input(world, seat),
            }
        });
        let client = &self.connection.client;
        if seat != client.reader.seat {
            say(format!("joined as player {}", client.reader.seat));
        }
        failure.map_or(Ok(()), |failure| Err(Err(failure)))?;
        let turn = turn.map_err(|disconnect| Ok(Some(disconnect)))?;
        if let Some(view) = client.view().filter(|_| client.ticks_played >= self.ticks) {
            self.last_tick
                .get_or_insert(view.clock().tick.saturating_sub(client.ticks_played - self.ticks));
        }
        // Stay until the server has shown what came of the last input.
        let seen = client.reader.world().map(|world| world.clock().tick);
        if exit::interrupted() || self.last_tick.is_some_and(|last| seen >= Some(last)) {
            return Err(Ok(None));
        }
        Ok(turn)
    }

    pub fn outcome(&mut self) -> CommandResult {
        match self.end.take().transpose()?.flatten() {
            Some(Disconnect::Failed(why)) => return Err(Failure::Message(why)),
            Some(over) => say(over),
            None if exit::interrupted() => return Err(Failure::Interrupted),
            None => {}
        }
        Ok(())
    }
}
