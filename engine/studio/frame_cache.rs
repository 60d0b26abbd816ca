//! What is kept of one version of the game so that any tick shows at once: frames under a memory
//! cap, and the marks and printed lines that go with them.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::components::Tick;
use crate::diagnostics::Fault;
use crate::draw::DrawList;
use crate::events::Event;
use crate::math::{Polygon, Shape, Vec2};
use crate::sim::Start;

/// What a frame counts for beyond its pictures: the allocator's share, and its place in the cache.
const FRAME_OVERHEAD: usize = 2048;
/// Frames larger than this are stored for fewer ticks, so that storing costs the same in any game.
const BYTES_PER_TICK: usize = 64 << 10;
const WIDEST_STRIDE: usize = 64;
const MAX_NOTED_TICKS: usize = 50_000;
const MAX_MARKS_PER_TICK: usize = 4;
const MAX_PRINTED_BYTES: usize = 1 << 20;

/// What the overlays show of an entity.
#[derive(Clone, Debug)]
pub struct Body {
    pub position: Vec2,
    pub velocity: Vec2,
    /// With its centre as seen from the entity.
    pub hitbox: Option<(Shape, Vec2)>,
    pub polygon: Option<Polygon>,
}

#[derive(Clone)]
pub struct Frame {
    pub list: Arc<DrawList>,
    pub faults: Arc<[Fault]>,
    /// How a game would begin in the scene that it shows.
    pub scene_start: Arc<Start>,
    /// Only while an overlay is on.
    pub bodies: Option<Arc<[Body]>>,
}

impl Frame {
    pub fn bytes(&self) -> usize {
        let bodies = self.bodies.as_deref().map_or(0, size_of_val);
        FRAME_OVERHEAD + self.list.bytes() + self.list.births.bytes() + bodies
    }
}

/// Frames of this size are stored on every so many ticks.
pub fn stride(frame_bytes: usize) -> Tick {
    frame_bytes.div_ceil(BYTES_PER_TICK).next_power_of_two().min(WIDEST_STRIDE) as Tick
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MarkKind {
    Phase,
    Death,
    Reload,
    Fault,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub kind: MarkKind,
    pub label: String,
}

impl Mark {
    fn of(event: &Event) -> Option<Self> {
        let (kind, label) = match event {
            Event::PhaseStarted { name, .. } => (MarkKind::Phase, name.to_string()),
            Event::SceneLoaded(path) => (MarkKind::Phase, path.clone()),
            Event::Died { is_player: true, .. } => (MarkKind::Death, "a player died".to_owned()),
            Event::Reloaded(path) => (MarkKind::Reload, format!("reloaded {path}")),
            Event::Fault(fault) if fault.is_error() => {
                (MarkKind::Fault, format!("{}:{}: {}", fault.file, fault.line, fault.message))
            }
            _ => return None,
        };
        Some(Self { kind, label: label.chars().take(120).collect() })
    }
}

#[derive(Default)]
pub struct FrameCache {
    frames: BTreeMap<Tick, Frame>,
    bytes: usize,
    cap: usize,
    /// The tick on screen, which is never dropped.
    focus: Tick,
    /// How far on each side of the focus frames are the last to go.
    reach: Tick,
    /// It rises whenever the frames near the focus change.
    pub revision: u64,
    pub marks: BTreeMap<Tick, Vec<Mark>>,
    /// The latest lines only.
    pub printed: BTreeMap<Tick, Vec<String>>,
    printed_bytes: usize,
}

fn bytes_of(lines: &[String]) -> usize {
    lines.iter().map(|line| line.len() + 64).sum()
}

impl FrameCache {
    #[cfg(feature = "internals")]
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    pub fn set_cap(&mut self, cap: usize) {
        self.cap = cap;
        self.thin();
    }

    /// Moves the focus, and returns for how many ticks each way, up to `wanted`, all frames fit.
    pub fn focus_on(&mut self, tick: Tick, wanted: Tick) -> Tick {
        let frame_bytes = self.nearest(tick).map_or(FRAME_OVERHEAD, Frame::bytes);
        self.focus = tick;
        self.reach = (self.cap / 2 / frame_bytes).clamp(1, wanted.max(1) as usize) as Tick;
        self.reach
    }

    pub fn has(&self, tick: Tick, with_bodies: bool) -> bool {
        self.frames.get(&tick).is_some_and(|frame| frame.bodies.is_some() || !with_bodies)
    }

    pub fn nearest(&self, tick: Tick) -> Option<&Frame> {
        let around = [self.frames.range(..=tick).next_back(), self.frames.range(tick..).next()];
        around.into_iter().flatten().min_by_key(|(at, _)| at.abs_diff(tick)).map(|(_, it)| it)
    }

    pub fn within(&self, ticks: RangeInclusive<Tick>) -> impl Iterator<Item = &Frame> {
        self.frames.range(ticks).map(|(_, frame)| frame)
    }

    pub fn store(&mut self, frame: Frame) {
        let tick = frame.list.tick;
        self.revision += u64::from(tick.abs_diff(self.focus) <= self.reach);
        self.bytes += frame.bytes();
        self.bytes -= self.frames.insert(tick, frame).map_or(0, |old| old.bytes());
        self.thin();
    }

    /// Drops frames so that the gaps between those left grow with their distance from the focus.
    fn thin(&mut self) {
        if self.bytes <= self.cap {
            return;
        }
        let expendability = |tick: Tick| match tick.abs_diff(self.focus) {
            near if near <= self.reach => u64::from(near),
            far => (1 << 32) + (u64::from(far) << 24 >> tick.trailing_zeros()),
        };
        let mut ticks: Vec<_> = self.frames.keys().map(|at| (expendability(*at), *at)).collect();
        ticks.sort_unstable();
        // Some room is made, so that the sorting is rare.
        while self.bytes > self.cap - self.cap / 32
            && let Some((_, tick)) = ticks.pop().filter(|(_, tick)| *tick != self.focus)
        {
            self.bytes -= self.frames.remove(&tick).map_or(0, |old| old.bytes());
        }
    }

    /// Takes a tick's events in place of those that an earlier run of it left.
    pub fn note(&mut self, tick: Tick, events: &[Event]) {
        self.marks.remove(&tick);
        self.printed_bytes -= self.printed.remove(&tick).map_or(0, |lines| bytes_of(&lines));
        self.note_more(tick, events);
    }

    pub fn note_more(&mut self, tick: Tick, events: &[Event]) {
        for event in events {
            if let Event::Printed(line) = event {
                self.printed_bytes += bytes_of(std::slice::from_ref(line));
                self.printed.entry(tick).or_default().push(line.clone());
            } else if let Some(mark) =
                Mark::of(event).filter(|_| self.marks.len() < MAX_NOTED_TICKS)
            {
                let marks = self.marks.entry(tick).or_default();
                let alike = marks.iter().filter(|known| known.kind == mark.kind).count();
                if alike < MAX_MARKS_PER_TICK && !marks.contains(&mark) {
                    marks.push(mark);
                }
            }
        }
        while self.printed_bytes > MAX_PRINTED_BYTES
            && let Some((_, lines)) = self.printed.pop_first()
        {
            self.printed_bytes -= bytes_of(&lines);
        }
    }

    /// For a version that is the same up to a tick: its marks and lines so far, and no frames.
    pub fn branch(&self, last: Tick) -> Self {
        let (marks, printed) = (self.marks.clone(), self.printed.clone());
        let mut branch =
            Self { marks, printed, printed_bytes: self.printed_bytes, ..Self::default() };
        branch.cut(last);
        branch
    }

    /// Takes over the frames up to a tick from a version that is the same so far.
    pub fn take_past(&mut self, other: &mut Self, last: Tick) {
        let later = other.frames.split_off(&last.saturating_add(1));
        let mut past = std::mem::replace(&mut other.frames, later);
        self.frames.append(&mut past);
        for cache in [self, other] {
            cache.bytes = cache.frames.values().map(Frame::bytes).sum();
            cache.revision += 1;
        }
    }

    /// Forgets all that came after a tick.
    pub fn cut(&mut self, last: Tick) {
        let next = last.saturating_add(1);
        self.revision += 1;
        self.bytes -= self.frames.split_off(&next).values().map(Frame::bytes).sum::<usize>();
        self.marks.split_off(&next);
        let lines = self.printed.split_off(&next);
        self.printed_bytes -= lines.values().map(|lines| bytes_of(lines)).sum::<usize>();
    }
}
