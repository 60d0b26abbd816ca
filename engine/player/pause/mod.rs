//! The pause and options screen. It knows no window: presses go in, and choices and a draw list
//! come out.

mod layout;
mod look;
mod page;

pub use layout::Layout;
pub use look::draw;
#[cfg(target_os = "emscripten")]
pub use page::label_of;
pub use page::{Context, Page};
use page::{Control, Item};

use crate::events::Request;
use crate::input::Scaling;
use crate::math::Vec2;
use crate::schema::{FieldValue, Value};

const SCALINGS: [Scaling; 3] = [Scaling::Auto, Scaling::Fit, Scaling::Whole];
/// A key moves a slider by one of so many steps, and the mouse by half of one.
const VOLUME_STEPS: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Press {
    Left,
    Right,
    Up,
    Down,
    Confirm,
    Back,
}

/// What the player has asked for.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    Resume,
    Restart,
    Quit,
    Change(Request),
    /// Seats are counted from 0.
    Rebind {
        seat: usize,
        action: String,
        on_pad: bool,
    },
    ResetKeys,
    /// Moves the pad at this place in the context's list.
    SeatPad {
        pad: usize,
        seat: usize,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Menu {
    /// Nobody has paused: it only shows the options.
    is_options_only: bool,
    /// On the page of controls, the line of the first page to go back to.
    in_controls: Option<usize>,
    focus: usize,
    /// The first line that is shown.
    top: usize,
    /// Whose keys are shown.
    seat: usize,
    on_pad: bool,
    /// The line has been chosen once, and waits to be chosen again.
    is_armed: bool,
    is_dragging: bool,
}

impl Menu {
    pub fn options_only() -> Self {
        Self { is_options_only: true, ..Self::default() }
    }

    /// The title screen's music should play on under it.
    pub fn is_options_only(&self) -> bool {
        self.is_options_only
    }

    pub fn is_on_music(&self, context: &Context) -> bool {
        self.page(context).focused().item == Item::Volume("music_volume")
    }

    pub fn press(&mut self, press: Press, context: &Context) -> Option<Choice> {
        let page = self.page(context);
        let count = page.lines.len();
        self.focus = page.focus;
        match press {
            Press::Up => self.move_to((page.focus + count - 1) % count),
            Press::Down => self.move_to((page.focus + 1) % count),
            Press::Left => return self.adjust(&page, -1, context),
            Press::Right => return self.adjust(&page, 1, context),
            Press::Confirm => return self.choose(&page, context),
            Press::Back => return self.leave(),
        }
        None
    }

    /// The wheel scrolls a long page, by lines.
    pub fn scroll(&mut self, by: isize, context: &Context) {
        let page = self.page(context);
        self.top = page.top.saturating_add_signed(by).min(page.lines.len() - page.shown().len());
        self.focus = page.focus.clamp(self.top, self.top + page.shown().len() - 1);
    }

    /// The mouse has moved to a point of a screen of this size.
    pub fn point(&mut self, at: Vec2, size: Vec2, context: &Context) -> Option<Choice> {
        let page = self.page(context);
        let layout = Layout::of(&page, size);
        if self.is_dragging {
            let Item::Volume(name) = page.focused().item else { return None };
            let share = f64::from(layout.share_of_slider(page.focus, at.x));
            return Some(set_volume(name, share, 2.0 * VOLUME_STEPS));
        }
        let line = layout.line_at(at)?;
        self.move_to(line);
        if matches!(page.lines[line].control, Control::Keys(_)) {
            self.on_pad = at.x >= layout.cell(line, true).min.x;
        }
        None
    }

    pub fn click(&mut self, at: Vec2, size: Vec2, context: &Context) -> Option<Choice> {
        self.is_dragging = false;
        self.point(at, size, context);
        let page = self.page(context);
        let layout = Layout::of(&page, size);
        let control = layout.control(layout.line_at(at)?);
        match page.focused().control {
            Control::Slider(_) => {
                self.is_dragging = at.x >= control.min.x - layout::INSET;
                self.point(at, size, context)
            }
            Control::Choice(_)
                if (control.min.x - layout::INSET..control.min.x + 40.0).contains(&at.x) =>
            {
                self.adjust(&page, -1, context)
            }
            _ => self.choose(&page, context),
        }
    }

    /// The mouse's button is up.
    pub fn let_go(&mut self) {
        self.is_dragging = false;
    }

    fn move_to(&mut self, line: usize) {
        self.is_armed &= line == self.focus;
        self.focus = line;
        self.top = self.top.clamp(line.saturating_sub(page::MAX_SHOWN - 1), line);
    }

    fn leave(&mut self) -> Option<Choice> {
        let Some(focus) = self.in_controls.take() else { return Some(Choice::Resume) };
        (self.focus, self.top, self.is_armed) = (focus, 0, false);
        None
    }

    fn adjust(&mut self, page: &Page, by: isize, context: &Context) -> Option<Choice> {
        let options = &context.setup.options;
        match (&page.focused().item, &page.focused().control) {
            (Item::Volume(name), Control::Slider(now)) => {
                // From between two steps it goes to the nearer one on that side.
                let step = now * VOLUME_STEPS + by as f64 * 0.51;
                Some(set_volume(name, step / VOLUME_STEPS, VOLUME_STEPS))
            }
            (Item::Fullscreen, _) => Some(set("fullscreen", Value::Flag(!options.fullscreen))),
            (Item::Scaling, _) => {
                Some(set("scaling", next(&SCALINGS, options.scaling, by).to_value()))
            }
            (Item::Seat, _) => {
                self.seat = next(&context.seats, page.seat, by);
                None
            }
            (&Item::Pad(pad), _) => {
                Some(Choice::SeatPad { pad, seat: next(&context.seats, context.pads[pad].1, by) })
            }
            (Item::Action(_), _) => {
                self.on_pad = by > 0;
                None
            }
            _ => None,
        }
    }

    fn choose(&mut self, page: &Page, context: &Context) -> Option<Choice> {
        let item = &page.focused().item;
        let needs_arming = matches!(item, Item::Reset | Item::ResetKeys);
        self.is_armed = needs_arming && !self.is_armed;
        match item {
            _ if self.is_armed => None,
            Item::Back => self.leave(),
            Item::Volume(_) => None,
            Item::Fullscreen | Item::Scaling | Item::Seat | Item::Pad(_) => {
                self.adjust(page, 1, context)
            }
            Item::Controls => {
                (self.in_controls, self.focus, self.top) = (Some(page.focus), 0, 0);
                None
            }
            Item::Action(action) => Some(Choice::Rebind {
                seat: page.seat,
                action: action.clone(),
                on_pad: page.on_pad,
            }),
            Item::ResetKeys => Some(Choice::ResetKeys),
            Item::Reset => Some(Choice::Change(Request::ResetOptions)),
            Item::Restart => Some(Choice::Restart),
            Item::Quit => Some(Choice::Quit),
        }
    }
}

fn set(name: &str, value: Value) -> Choice {
    Choice::Change(Request::SetOption { name: name.into(), value })
}

fn set_volume(name: &str, volume: f64, steps: f64) -> Choice {
    set(name, Value::Number((volume.clamp(0.0, 1.0) * steps).round() / steps))
}

/// The one before or after `now`, going round.
fn next<T: Copy + PartialEq>(all: &[T], now: T, by: isize) -> T {
    let place = all.iter().position(|it| *it == now).unwrap_or(0);
    all[(place as isize + by).rem_euclid(all.len() as isize) as usize]
}
