//! Where the parts of the pause screen are, for drawing and for the mouse.

use std::ops::Range;

use super::page::Page;
use crate::math::{Aabb, Vec2};

/// The screen is at least this large in its own units, whatever the game's size.
const LEAST_SCREEN: Vec2 = Vec2::new(600.0, 560.0);
const MARGIN: f32 = 16.0;
const TITLE: f32 = 68.0;
/// From a line's ends to what it holds.
pub const INSET: f32 = 16.0;
const CONTROL: f32 = 170.0;
/// Beside a slider, for its number.
const NUMBER: f32 = 46.0;
const CELLS: [f32; 2] = [216.0, 168.0];

pub struct Layout {
    pub card: Aabb,
    shown: Range<usize>,
    line_height: f32,
}

fn across(area: Aabb, left: f32, right: f32) -> Aabb {
    Aabb { min: area.min.with_x(left), max: area.max.with_x(right) }
}

impl Layout {
    /// The screen's size in its own units, in a window of this size.
    pub fn screen_in(window: Vec2) -> Vec2 {
        window / (window / LEAST_SCREEN).min_element()
    }

    pub fn of(page: &Page, screen: Vec2) -> Self {
        let (width, line_height) = if page.has_keys { (572.0, 32.0) } else { (420.0, 40.0) };
        let size = Vec2::new(width, TITLE + page.shown().len() as f32 * line_height + MARGIN);
        let min = (screen - size) / 2.0;
        Self { card: Aabb { min, max: min + size }, shown: page.shown(), line_height }
    }

    pub fn title(&self) -> Aabb {
        let min = self.card.min + Vec2::new(MARGIN + INSET, 8.0);
        Aabb { min, max: Vec2::new(self.card.max.x - MARGIN - INSET, min.y + TITLE - 16.0) }
    }

    pub fn line(&self, index: usize) -> Aabb {
        let down = TITLE + (index as f32 - self.shown.start as f32) * self.line_height;
        let min = self.card.min + Vec2::new(MARGIN, down);
        Aabb { min, max: Vec2::new(self.card.max.x - MARGIN, min.y + self.line_height) }
    }

    pub fn line_at(&self, point: Vec2) -> Option<usize> {
        let holds = |area: Aabb| area.min.cmple(point).all() && point.cmplt(area.max).all();
        self.shown.clone().find(|index| holds(self.line(*index)))
    }

    /// Up to whatever begins at `right`.
    pub fn label(&self, index: usize, right: f32) -> Aabb {
        let line = self.line(index);
        across(line, line.min.x + INSET, right - 8.0)
    }

    pub fn control(&self, index: usize) -> Aabb {
        let line = self.line(index);
        across(line, line.max.x - INSET - CONTROL, line.max.x - INSET)
    }

    pub fn slider(&self, index: usize) -> Aabb {
        let control = self.control(index);
        across(control, control.min.x, control.max.x - NUMBER)
    }

    pub fn share_of_slider(&self, index: usize, x: f32) -> f32 {
        let slider = self.slider(index);
        (x - slider.min.x) / slider.size().x
    }

    pub fn cell(&self, index: usize, on_pad: bool) -> Aabb {
        let line = self.line(index);
        let between = line.max.x - CELLS[1];
        if on_pad {
            across(line, between, line.max.x)
        } else {
            across(line, between - CELLS[0], between)
        }
    }
}
