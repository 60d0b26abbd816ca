//! One seated guest, as the server sees them: what they press, and what they have been sent.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::encoder::{DeltaEncoder, ServerTick};
use super::protocol::{MAX_CHANGES, Message, Press};
use super::scene_files::SceneFiles;
use super::stream::Outbox;
use crate::components::Tick;
use crate::events::{Event, Request};
use crate::input::MAX_TYPED;
use crate::scene::Scene;
use crate::world::Clock;

/// How far ahead of the game a guest may press.
const EARLIEST_SECONDS: f32 = 2.0;
/// A guest who is silent for this long presses nothing.
const HANDS_OFF: Duration = Duration::from_millis(500);
/// A guest whose link has been behind for this long gets no more ticks until it has caught up, and
/// then a whole world.
const MAX_BEHIND: Duration = Duration::from_secs(8);
const MAX_BACKLOG: usize = 48 << 20;
/// A whole world takes time to write, so a guest can ask for one no more often than this.
const RESTART_PAUSE: Duration = Duration::from_secs(10);
const TIMING_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Default)]
pub struct Guest {
    pub seat: u8,
    pub outbox: Outbox,
    /// When they last sent a report that made sense.
    pub heard_at: Duration,
    /// Changes of input that are not yet due, oldest first.
    waiting: VecDeque<(Tick, Press)>,
    /// The tick of the latest change accepted. Until there is one, they are still loading.
    last_change: Option<Tick>,
    held: Press,
    /// Typed, and waiting for a tick of their own.
    letters: VecDeque<char>,
    takes_letters: bool,
    /// Of the reports since the last `Timing`, the one that took longest: its stamp and tick.
    slowest: Option<(u32, Tick)>,
    timed_at: Duration,
    files: SceneFiles,
    scene: Option<Arc<Scene>>,
    encoder: Option<DeltaEncoder>,
    /// When and on which tick they were last sent a whole world.
    restarted: (Duration, Tick),
    lost_on: Tick,
    caught_up_at: Duration,
}

impl Guest {
    pub fn new(seat: u8, now: Duration) -> Self {
        let mut guest = Self { seat, heard_at: now, caught_up_at: now, ..Self::default() };
        guest.outbox.push(&Message::Seat(seat));
        guest
    }

    pub fn is_playing(&self) -> bool {
        self.last_change.is_some()
    }

    /// Takes a report. One that is out of range is dropped whole, and a repeated one adds nothing.
    pub fn hear(
        &mut self,
        stamp: u32,
        lost_on: Tick,
        changes: &[(Tick, Press)],
        clock: &Clock,
        now: Duration,
    ) {
        if changes.len() > MAX_CHANGES || !changes.iter().all(|(_, press)| press.is_in_range()) {
            return;
        }
        (self.heard_at, self.lost_on) = (now, lost_on);
        let delay = |(stamp, tick): (u32, Tick)| {
            i64::from(tick) * 1000 - i64::from(stamp) * i64::from(clock.rate)
        };
        let timing = (stamp, clock.tick.saturating_add(1));
        self.slowest = self.slowest.into_iter().chain([timing]).max_by_key(|each| delay(*each));
        for &(tick, press) in changes {
            if Some(tick) > self.last_change && tick <= clock.after(EARLIEST_SECONDS) + 1 {
                self.last_change = Some(tick);
                self.waiting.push_back((tick, press));
            }
        }
    }

    /// What they press on a tick: one input, however many they sent. A tap that came late counts.
    pub fn press_on(&mut self, tick: Tick, now: Duration) -> Press {
        let (mut buttons, mut clicks) = (0, 0);
        while let Some((_, press)) = self.waiting.pop_front_if(|(from, _)| *from <= tick) {
            (self.held, buttons, clicks) = (press, buttons | press.buttons, clicks | press.clicks);
            self.letters.extend(press.letter.filter(|_| self.letters.len() < MAX_TYPED));
        }
        let (held, letter) = (self.held, self.letters.pop_front());
        match now - self.heard_at {
            silence if silence > HANDS_OFF => Press { pointer: held.pointer, ..Press::default() },
            _ => Press {
                buttons: held.buttons | buttons,
                clicks: held.clicks | clicks,
                letter,
                ..held
            },
        }
    }

    /// Passes on what scripts ask of a window, apart from changes to options, which are the guest's own.
    fn send_requests(&mut self, events: &[Event]) {
        let takes_letters = events.contains(&Event::Request(Request::Letters));
        if std::mem::replace(&mut self.takes_letters, takes_letters) != takes_letters {
            self.outbox.push(&Message::Letters(takes_letters));
        }
        if events.contains(&Event::Request(Request::OpenOptions)) {
            self.outbox.push(&Message::OpenOptions);
        }
    }

    pub fn send_tick(&mut self, source: ServerTick, files: &SceneFiles, now: Duration) {
        let (world, is_idle) = (source.world, self.outbox.backlog() == 0);
        if is_idle {
            self.caught_up_at = now;
        }
        if now - self.caught_up_at > MAX_BEHIND || self.outbox.backlog() > MAX_BACKLOG {
            self.encoder = None;
        }
        if self.encoder.is_none() && !is_idle {
            return;
        }
        let moved_on = source.events.iter().any(|event| matches!(event, Event::SceneLoaded(_)));
        let is_lost = self.lost_on > self.restarted.1 && now - self.restarted.0 > RESTART_PAUSE;
        self.encoder.take_if(|encoder| {
            let in_step = encoder.tick().checked_add(1) == Some(world.clock().tick);
            moved_on
                || is_lost
                || !in_step
                || encoder.scene().settings.tick_rate != world.clock().rate
        });
        if !self.scene.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, world.scene())) {
            self.files.send_changes(files, &mut self.outbox);
            self.outbox.push(&Message::Scene { path: &world.scene().path });
            self.scene = Some(world.scene().clone());
            match &mut self.encoder {
                Some(encoder) => encoder.adopt_scene(world),
                // Ticks would only grow stale behind the files.
                None => return,
            }
        }
        let encoder = self.encoder.get_or_insert_with(|| {
            let encoder = DeltaEncoder::new(world);
            self.outbox.push(&Message::Restart(encoder.tick()));
            (self.restarted, self.slowest) = ((now, world.clock().tick), None);
            encoder
        });
        self.outbox.push(&Message::Tick(encoder.write_tick(source)));
        self.send_requests(source.events);
        if let Some((stamp, tick)) =
            self.slowest.take_if(|_| now - self.timed_at >= TIMING_INTERVAL)
        {
            self.outbox.push(&Message::Timing { stamp, tick });
            self.timed_at = now;
        }
    }

    pub fn send_last(&mut self, source: ServerTick) {
        let ops = self.encoder.as_mut().map(|encoder| encoder.write_last(source));
        self.outbox.push(&Message::Last(ops.unwrap_or_default()));
    }
}
