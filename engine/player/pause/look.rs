//! The pause screen as a draw list.

use super::layout::Layout;
use super::page::{Context, Control, Page};
use crate::draw::{DrawList, Panel};
use crate::math::{Aabb, Vec2};
use crate::scene::PauseMenu;
use crate::schema::{Color, Text};

const TITLE_SIZE: f32 = 30.0;
const SMALL_SIZE: f32 = 14.0;

struct Look<'a, 'b> {
    panel: &'a mut Panel<'b>,
    style: &'a PauseMenu,
    page: &'a Page,
    layout: Layout,
    wait_left: Option<f32>,
}

fn around(centre: Vec2, size: Vec2) -> Aabb {
    Aabb { min: centre - size / 2.0, max: centre + size / 2.0 }
}

fn middle(area: Aabb) -> Vec2 {
    area.min.midpoint(area.max)
}

fn shrunk(area: Aabb, x: f32, y: f32) -> Aabb {
    Aabb { min: area.min + Vec2::new(x, y), max: area.max - Vec2::new(x, y) }
}

/// `footnote` goes under the panel.
pub fn draw(page: &Page, context: &Context, size: Vec2, footnote: &str) -> DrawList {
    let style = &context.scene.settings.pause_menu;
    let font = context.scene.media.fonts.get(style.font.as_deref());
    Panel::list(size, font, |panel| {
        // It overlaps the screen's edges, which would otherwise be smoothed.
        panel.rect(around(size / 2.0, size + 8.0), 0.0, None, style.dim);
        let (layout, wait_left) = (Layout::of(page, size), context.wait_left);
        let mut look = Look { panel, style, page, layout, wait_left };
        look.card();
        page.shown().for_each(|index| look.line(index));
        look.scroll_bar();
        let foot = Vec2::new(size.x / 2.0, look.layout.card.max.y + 16.0);
        let tint = Color([214, 218, 230, 200]);
        panel.text(&footnote.into(), around(foot, Vec2::new(size.x, 24.0)), 0.5, SMALL_SIZE, tint);
    })
}

impl Look<'_, '_> {
    fn ink(&self, opacity: f32) -> Color {
        Panel::faded(self.style.tint, opacity)
    }

    /// With corners that are this round in the default style.
    fn fill(&mut self, area: Aabb, corner: f32, tint: Color) {
        self.panel.rect(area, corner * (self.style.corner / 14.0).min(1.0), None, tint);
    }

    fn card(&mut self) {
        let (card, corner, words) = (self.layout.card, self.style.corner, &self.style.labels);
        for spread in [3.0, 7.0, 12.0, 18.0] {
            let shadow = around(middle(card) + Vec2::Y * 5.0, card.size() + 2.0 * spread);
            let opacity = f32::from(self.style.background.0[3]) / 255.0 * 0.09;
            self.panel.rect(
                shadow,
                corner + spread,
                None,
                Panel::faded(Color([0, 0, 0, 255]), opacity),
            );
        }
        self.panel.rect(card, corner, None, self.style.background);
        self.panel.rect(card, corner, Some(1.0), self.ink(0.16));
        let mut title = self.layout.title();
        let rule = Aabb { min: title.min.with_y(title.max.y), max: title.max + Vec2::Y };
        self.fill(rule, 0.0, self.ink(0.12));
        if self.page.has_keys {
            for (on_pad, heading) in [(false, &words.keyboard), (true, &words.gamepad)] {
                let cell = shrunk(self.layout.cell(0, on_pad), 8.0, 0.0);
                let area = Aabb {
                    min: cell.min.with_y(title.max.y - 34.0),
                    max: cell.max.with_y(title.max.y - 6.0),
                };
                self.panel.text(heading, area, 0.0, SMALL_SIZE, self.ink(0.6));
            }
            title.max.x = self.layout.cell(0, false).min.x;
        }
        self.panel.text(&self.page.title, title, 0.0, TITLE_SIZE, self.style.tint);
    }

    fn line(&mut self, index: usize) {
        let (line, area) = (&self.page.lines[index], self.layout.line(index));
        let (is_chosen, accent) = (index == self.page.focus, self.style.accent);
        if is_chosen {
            self.fill(shrunk(area, 0.0, 1.0), 8.0, Panel::faded(accent, 0.16));
            let mark = Vec2::new(area.min.x + 5.0, middle(area).y);
            self.fill(around(mark, Vec2::new(3.0, area.size().y * 0.5)), 2.0, accent);
        }
        let (ink, lit) = match is_chosen {
            true => (self.style.tint, accent),
            false => (self.ink(0.78), Panel::faded(accent, 0.7)),
        };
        let (control, size) =
            (self.layout.control(index), if self.page.has_keys { 17.0 } else { 20.0 });
        let label_ends = match line.control {
            Control::None => area.max.x,
            Control::Keys(_) => self.layout.cell(index, false).min.x,
            _ => control.min.x,
        };
        self.panel.text(&line.label, self.layout.label(index, label_ends), 0.0, size, ink);
        let end = Vec2::new(control.max.x, middle(control).y);
        match &line.control {
            Control::None => {}
            Control::Link => self.chevron(end - Vec2::X * 4.0, 1.0, lit),
            Control::Slider(share) => self.slider(index, *share as f32, ink, lit),
            Control::Switch(is_on) => {
                let track = around(end - Vec2::X * 20.0, Vec2::new(40.0, 22.0));
                self.fill(track, 11.0, if *is_on { lit } else { self.ink(0.2) });
                let knob = middle(track) + Vec2::X * if *is_on { 9.0 } else { -9.0 };
                self.fill(around(knob, Vec2::splat(16.0)), 8.0, self.style.tint);
            }
            Control::Choice(now) => {
                self.chevron(end.with_x(control.min.x + 4.0), -1.0, lit);
                self.chevron(end - Vec2::X * 4.0, 1.0, lit);
                self.panel.text(now, shrunk(control, 16.0, 0.0), 0.5, size - 2.0, ink);
            }
            Control::Keys(cells) => {
                for (on_pad, keys) in [false, true].into_iter().zip(cells) {
                    let cell = self.layout.cell(index, on_pad);
                    self.cell(cell, keys, is_chosen && on_pad == self.page.on_pad);
                }
            }
        }
    }

    /// `way` is 1 for one that points right, and -1 for left.
    fn chevron(&mut self, centre: Vec2, way: f32, tint: Color) {
        let tip = centre + Vec2::X * 2.5 * way;
        for side in [-5.0, 5.0] {
            self.panel.line(tip, tip + Vec2::new(-5.0 * way, side), 2.0, tint);
        }
    }

    fn slider(&mut self, index: usize, share: f32, ink: Color, lit: Color) {
        let slider = self.layout.slider(index);
        let track = around(middle(slider), Vec2::new(slider.size().x, 6.0));
        let knob = Vec2::new(track.min.x + track.size().x * share, middle(track).y);
        self.fill(track, 3.0, self.ink(0.2));
        self.fill(Aabb { max: track.max.with_x(knob.x), ..track }, 3.0, lit);
        self.fill(around(knob, Vec2::splat(16.0)), 8.0, self.style.tint);
        let number = format!("{:.0}", share * 100.0).into();
        self.panel.text(&number, self.layout.control(index), 1.0, 16.0, ink);
    }

    fn cell(&mut self, cell: Aabb, keys: &[Text], is_chosen: bool) {
        let (frame, room) = (shrunk(cell, 2.0, 2.0), shrunk(cell, 8.0, 6.0));
        if is_chosen {
            self.panel.rect(frame, self.style.corner.min(7.0), Some(1.5), self.style.accent);
        }
        if let Some(left) = self.wait_left.filter(|_| is_chosen) {
            let words = &self.style.labels;
            let time = Aabb { max: frame.max.with_x(frame.min.x + frame.size().x * left), ..frame };
            self.fill(time, 7.0, Panel::faded(self.style.accent, 0.35));
            let asks = if self.page.on_pad { &words.press_button } else { &words.press_key };
            return self.panel.text(asks, frame, 0.5, SMALL_SIZE + 1.0, self.style.tint);
        }
        if keys.is_empty() {
            let dash = Vec2::new(room.min.x + 10.0, middle(room).y);
            self.fill(around(dash, Vec2::new(10.0, 1.5)), 0.0, self.ink(0.35));
        }
        let widths: Vec<f32> = keys
            .iter()
            .map(|key| (self.panel.width_of(key, SMALL_SIZE) + 14.0).max(22.0))
            .collect();
        let gaps = 5.0 * keys.len().saturating_sub(1) as f32;
        let squeeze = (room.size().x / (widths.iter().sum::<f32>() + gaps)).min(1.0);
        let mut left = room.min.x;
        for (key, width) in keys.iter().zip(widths) {
            let cap =
                Aabb { min: room.min.with_x(left), max: room.max.with_x(left + width * squeeze) };
            self.fill(cap, 5.0, self.ink(0.13));
            self.panel.text(key, shrunk(cap, 2.0 * squeeze, -4.0), 0.5, SMALL_SIZE, self.ink(0.95));
            left = cap.max.x + 5.0 * squeeze;
        }
    }

    fn scroll_bar(&mut self) {
        let (shown, count) = (self.page.shown(), self.page.lines.len());
        if shown.len() < count {
            let (top, foot) =
                (self.layout.line(shown.start).min.y, self.layout.line(shown.end).min.y);
            let at = |line: usize| top + (foot - top) * line as f32 / count as f32;
            let x = self.layout.card.max.x - 10.0;
            let bar =
                Aabb { min: Vec2::new(x, at(shown.start)), max: Vec2::new(x + 4.0, at(shown.end)) };
            self.fill(bar, 2.0, self.ink(0.3));
        }
    }
}
