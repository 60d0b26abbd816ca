//! Which frame of an animation is on show when.

use std::sync::Arc;

use crate::schema::{Kind, record};

const USUAL_FPS: f32 = 10.0;
/// Keeps a frame that is due on a tick from being one tick late.
const NUDGE: f64 = 1e-6;

record! {
    /// Frames of a sheet, shown in turn.
    pub struct Animation as "animation" {
        /// The frames, counted from 0 along the sheet's rows. Left out, they are those of the
        /// Aseprite tag of the same name, or all the frames of an export that has no tags.
        frames: Arc<[u32]> = Arc::default() => Kind::List(&Kind::COUNT),
        /// Frames per second. Left out, it is 10, and Aseprite's frames keep their own times.
        fps: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// Whether it starts over. Otherwise it stays on its last frame. Left out, it loops unless
        /// its Aseprite tag has a repeat count.
        looping: Option<bool> = None => Kind::Optional(&Kind::Flag),
    }
    state {
        /// The millisecond at which each of `frames` ends, if they have times of their own.
        ends: Option<Arc<[f64]>>,
        /// How many steps a tag takes, going round `frames`, if it does not loop.
        tag_steps: Option<u64>,
    }
}

/// A *step* is one frame's turn on show, counted from 0 and on through every repeat.
impl Animation {
    pub fn loops(&self) -> bool {
        self.looping.unwrap_or(true)
    }

    fn count(&self) -> u64 {
        self.frames.len().max(1) as u64
    }

    /// How many steps it takes; `None` if it loops.
    pub fn steps(&self) -> Option<u64> {
        (!self.loops()).then(|| self.tag_steps.unwrap_or(self.count()))
    }

    /// The step that is due, whether or not the animation has so many.
    fn step_due(&self, seconds: f64) -> u64 {
        let Some(ends @ [.., round]) = self.ends.as_deref() else {
            return (seconds * f64::from(self.fps.unwrap_or(USUAL_FPS)) + NUDGE) as u64;
        };
        let time = seconds * 1000.0 + NUDGE;
        let (rounds, within) = (time.div_euclid(*round) as u64, time.rem_euclid(*round));
        let index = ends.partition_point(|end| *end <= within) as u64;
        rounds.saturating_mul(self.count()).saturating_add(index)
    }

    /// The step on show this long after it began. A loop's steps start again from 0.
    pub fn step_at(&self, seconds: f64) -> u64 {
        let due = self.step_due(seconds);
        self.steps().map_or(due % self.count(), |steps| due.min(steps - 1))
    }

    /// The sheet's frame on show this long after it began.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        self.frames.get((self.step_at(seconds) % self.count()) as usize).copied().unwrap_or(0)
    }

    /// Whether its last frame has had all its time.
    pub fn has_ended_at(&self, seconds: f64) -> bool {
        self.steps().is_some_and(|steps| self.step_due(seconds) >= steps)
    }

    /// How long after the start a step begins.
    pub fn start_of(&self, step: u64) -> f64 {
        let Some(ends @ [.., round]) = self.ends.as_deref() else {
            return step as f64 / f64::from(self.fps.unwrap_or(USUAL_FPS));
        };
        let before = ((step % self.count()) as usize).checked_sub(1);
        ((step / self.count()) as f64 * round + before.map_or(0.0, |index| ends[index])) / 1000.0
    }
}
