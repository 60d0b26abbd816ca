//! The search for a route from one tick of a history, on a thread with a game of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::JoinHandle;

use crate::assets::Save;
use crate::components::{EntityId, STAGE, Tick};
use crate::dodge::{self, DEFAULT_SECONDS, Findings, Goal, Wanted};
use crate::events::Event;
use crate::input::{Stops, TickInput};
use crate::player::session::History;

/// As much as the main thread has, for which Lua's limits are set.
const STACK_BYTES: usize = 8 << 20;

/// `Err` says why there is no answer.
pub type Outcome = Result<Findings, String>;

/// Dropping it stops it.
pub struct RouteSearch {
    pub from: Tick,
    is_wanted: Arc<AtomicBool>,
    thread: Option<std::io::Result<JoinHandle<Outcome>>>,
}

impl RouteSearch {
    /// `newest` are the files as they were last saved.
    pub fn start(history: History, from: Tick, newest: Vec<Save>) -> Self {
        let is_wanted = Arc::new(AtomicBool::new(true));
        let flag = is_wanted.clone();
        let thread = std::thread::Builder::new().name("dodge".into()).stack_size(STACK_BYTES);
        let thread = thread.spawn(move || search(&history, from, newest, &flag));
        Self { from, is_wanted, thread: Some(thread) }
    }

    pub fn take_outcome(&mut self) -> Option<Outcome> {
        let is_done = |thread: &mut Result<JoinHandle<_>, _>| match thread {
            Ok(thread) => thread.is_finished(),
            Err(_) => true,
        };
        Some(match self.thread.take_if(is_done)? {
            Ok(thread) => thread.join().unwrap_or_else(|_| Err("the search has failed".into())),
            Err(why) => Err(format!("the search cannot start: {why}")),
        })
    }
}

impl Drop for RouteSearch {
    fn drop(&mut self) {
        self.is_wanted.store(false, Relaxed);
    }
}

/// Keeps the entities whose phases are running, innermost last.
fn note_phases(running: &mut Vec<EntityId>, events: &[Event]) {
    for event in events {
        match event {
            Event::PhaseStarted { entity, .. } | Event::PhaseEnded { entity, .. } => {
                running.retain(|other| other != entity);
                running.extend(matches!(event, Event::PhaseStarted { .. }).then_some(*entity));
            }
            Event::SceneLoaded(_) => running.clear(),
            _ => {}
        }
    }
}

fn search(history: &History, from: Tick, mut newest: Vec<Save>, is_wanted: &AtomicBool) -> Outcome {
    let mut sim = history.start().map_err(|_| "the game cannot start")?;
    let (mut running, mut events) = (Vec::new(), Vec::new());
    loop {
        history.apply_edits(&mut sim, &mut events);
        note_phases(&mut running, &events);
        if !is_wanted.load(Relaxed) {
            return Err("the search was stopped".into());
        } else if sim.tick() == from {
            break;
        }
        events = history.run_tick(&mut sim);
    }
    sim.scripts().expect_stops(Stops::Undecided);
    // Live play from here would take these in on its first tick.
    newest.retain(|save| sim.files().known().get(&save.path) != Some(&save.content));
    if !newest.is_empty() {
        sim.world_mut().shield_players(false);
        let events = sim.step(&TickInput { saves: newest, ..TickInput::default() });
        if events.iter().any(|event| matches!(event, Event::PlayerHit { .. })) {
            return Err("the player is hit as the save takes effect".into());
        }
        note_phases(&mut running, &events);
    }
    let innermost = running.into_iter().rfind(|id| *id == STAGE || sim.world().is_alive(*id));
    let goal = Goal::within(innermost).lasting(DEFAULT_SECONDS, &sim.world());
    dodge::search(&mut sim, goal, Wanted::ALL, &mut |_| is_wanted.load(Relaxed))
        .map_err(|refusal| refusal.to_string())
}
