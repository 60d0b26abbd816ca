//! A guest's side: reads the server's ticks, sends input, and keeps a view to be drawn.

use std::collections::VecDeque;
use std::time::Duration;

use renet::RenetClient;

use super::Refusal;
use super::clock::GuestClock;
use super::protocol::{
    FAREWELL, MAX_CHANGES, Message, Press, REPORTS, Report, STREAM, link_config, to_bytes, version,
};
use super::reader::Reader;
use super::replica::Replica;
use super::stream::Inbox;
use super::view::View;
use crate::components::Tick;
use crate::events::Event;
use crate::input::PlayerInput;
use crate::world::World;

/// Reports go out about 60 times a second, at any frame rate above that.
const SEND_INTERVAL: Duration = Duration::from_millis(14);
/// The most messages read in one turn, so that catching up does not freeze the picture.
const MAX_MESSAGES: usize = 512;

/// Why there will be no more ticks.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// The host ended the game.
    Over,
    /// With the server's reason.
    SentAway(String),
    /// The server sent this, which no server of this version would.
    Nonsense(Refusal),
}

/// What one call of `Client::update` did.
#[derive(Default)]
pub struct Turn {
    /// The view is of a new tick.
    pub is_new_tick: bool,
    /// What is to be seen and heard.
    pub events: Vec<Event>,
    /// It is time for `link` to send.
    pub sends: bool,
}

pub struct Client {
    /// Packets go in and come out here.
    pub link: RenetClient,
    pub reader: Reader,
    /// What it says in its hello.
    pub version: String,
    /// How many ticks it has given input for.
    pub ticks_played: Tick,
    inbox: Inbox,
    clock: GuestClock,
    view: Option<View>,
    /// A scene that began since the last picture.
    new_scene: Option<String>,
    /// What was pressed from which tick on, oldest first.
    changes: VecDeque<(Tick, Press)>,
    /// Typed, and waiting for a tick of their own.
    letters: VecDeque<char>,
    /// The last tick that input was taken for.
    input_tick: Option<Tick>,
    since_sent: Duration,
}

impl Default for Client {
    fn default() -> Self {
        Self {
            link: RenetClient::new(link_config()),
            reader: Reader::default(),
            version: version(),
            ticks_played: 0,
            inbox: Inbox::default(),
            clock: GuestClock::default(),
            view: None,
            new_scene: None,
            changes: VecDeque::new(),
            letters: VecDeque::new(),
            input_tick: None,
            since_sent: SEND_INTERVAL,
        }
    }
}

impl Client {
    /// The world as it is to be drawn, once there is one.
    pub fn view(&self) -> Option<&World> {
        self.view.as_ref().filter(|view| view.tick > 0).map(|view| &view.world)
    }

    /// How far through the view's tick to draw.
    pub fn between(&self) -> f32 {
        self.clock.between()
    }

    /// Lets time pass, reads what has arrived in `link`, and plays the ticks that are due. For
    /// each, `pilot` is given the latest picture and the tick's number, from 1 for this guest's first.
    pub fn update(
        &mut self,
        elapsed: Duration,
        pilot: impl FnMut(&World, Tick) -> PlayerInput,
    ) -> Result<Turn, Ending> {
        self.link.update(elapsed);
        self.clock.pass(elapsed.as_secs_f64());
        if let Some(why) = self.link.receive_message(FAREWELL) {
            return Err(Ending::SentAway(String::from_utf8_lossy(&why).into_owned()));
        }
        if self.read().map_err(Ending::Nonsense)? {
            return Err(Ending::Over);
        }
        let events = self.play(elapsed, pilot);
        self.since_sent += elapsed;
        let sends = self.since_sent >= SEND_INTERVAL;
        if sends {
            self.since_sent = Duration::ZERO;
            self.report();
        }
        Ok(Turn { is_new_tick: events.is_some(), events: events.unwrap_or_default(), sends })
    }

    /// Says whether the game is over.
    fn read(&mut self) -> Result<bool, Refusal> {
        while let Some(chunk) = self.link.receive_message(STREAM) {
            self.inbox.take(&chunk)?;
        }
        self.inbox.expand()?;
        for _ in 0..MAX_MESSAGES {
            let Some(message) = self.inbox.next_message()? else { break };
            let rate = self.reader.world().map(|world| world.clock().rate);
            self.reader.read(&message)?;
            match (message, &mut self.reader.replica, &mut self.view) {
                (Message::Last(_), ..) => return Ok(true),
                (Message::Restart(_), Some(Replica { world, .. }), view) => {
                    *view = Some(View::new(world.scene().clone()));
                    self.new_scene = Some(world.scene().path.clone());
                    if rate != Some(world.clock().rate) {
                        self.clock.forget();
                    }
                }
                (Message::Scene { .. }, Some(replica), Some(view)) => {
                    view.world.adopt_scene(replica.world.scene().clone());
                }
                (Message::Tick(_), Some(replica), Some(view)) => {
                    view.keep(replica, self.reader.seat)
                }
                (Message::Timing { stamp, tick }, Some(replica), _) => {
                    self.clock.observe(stamp, tick, replica.world.clock().rate);
                }
                _ => {}
            }
        }
        Ok(false)
    }

    /// `None` if no tick was due.
    fn play(
        &mut self,
        elapsed: Duration,
        mut pilot: impl FnMut(&World, Tick) -> PlayerInput,
    ) -> Option<Vec<Event>> {
        let (confirmed, view) = (self.reader.world()?, self.view.as_mut()?);
        let clock = confirmed.clock();
        let tick = self.clock.advance(elapsed.as_secs_f64(), clock.rate, clock.tick)?;
        if tick <= view.tick {
            return None;
        }
        // After a long freeze, the ticks that the server has already run need no input.
        let last = self.input_tick.replace(tick).map_or(tick - 1, |last| last.max(clock.tick));
        for each in (last..tick).map(|before| before + 1) {
            self.ticks_played = self.ticks_played.saturating_add(1);
            let input =
                pilot(if view.tick > 0 { &view.world } else { confirmed }, self.ticks_played);
            self.letters.extend(input.typed().chars());
            let letter = self.letters.front().copied();
            let press = Press { letter, ..Press::of(&input, confirmed.scene()) };
            let is_new = |held: &Press| *held != press || letter.is_some();
            if self.changes.back().is_none_or(|(from, held)| is_new(held) && *from < each) {
                self.letters.pop_front();
                self.changes.push_back((each, press));
            }
        }
        while self.changes.len() > MAX_CHANGES && self.changes[1].0 <= clock.tick {
            self.changes.pop_front();
        }
        let input_on = |tick: Tick| {
            let held = self.changes.iter().rfind(|(from, _)| *from <= tick);
            held.map(|(_, press)| press.input(confirmed.scene())).unwrap_or_default()
        };
        let cues = view.compose(confirmed, tick, self.reader.seat, input_on);
        Some(self.new_scene.take().map(Event::SceneLoaded).into_iter().chain(cues).collect())
    }

    fn report(&mut self) {
        let report = if self.reader.seat == 0 {
            Report::Hello(self.version.clone())
        } else {
            let older = self.changes.len().saturating_sub(MAX_CHANGES);
            Report::Play {
                stamp: self.clock.stamp(),
                lost_on: self.reader.replica.as_ref().map_or(0, |replica| replica.lost_on),
                changes: self.changes.range(older..).copied().collect(),
            }
        };
        if self.link.is_connected() {
            self.link.send_message(REPORTS, to_bytes(&report));
        }
    }
}
