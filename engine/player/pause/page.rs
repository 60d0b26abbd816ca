//! What the pause screen says, line by line.

use std::ops::Range;

use super::Menu;
use crate::components::MAX_SEATS;
use crate::input::{Bindings, DIRECTIONS, Scaling, Setup};
use crate::scene::{PauseItem, Scene};
use crate::schema::Text;

/// A longer page scrolls.
pub const MAX_SHOWN: usize = 13;

/// What the screen needs to know of the game and the machine. Seats are counted from 0.
pub struct Context<'a> {
    pub scene: &'a Scene,
    pub setup: &'a Setup,
    pub bindings: &'a [Bindings; MAX_SEATS],
    /// Those that somebody has or could take. There is always the first.
    pub seats: Vec<usize>,
    /// Each pad's name and seat.
    pub pads: Vec<(Text, usize)>,
    /// The game is served elsewhere, so it goes on, and cannot be restarted.
    pub is_guest: bool,
    /// While a key is awaited: the share of the time that is left.
    pub wait_left: Option<f32>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Back,
    /// By its option's name.
    Volume(&'static str),
    Fullscreen,
    Scaling,
    Controls,
    Reset,
    Restart,
    Quit,
    Seat,
    Action(String),
    Pad(usize),
    ResetKeys,
}

/// What stands beside a line's label.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    None,
    /// It leads to another page.
    Link,
    Slider(f64),
    Switch(bool),
    Choice(Text),
    /// On the keyboard, and on a pad.
    Keys([Vec<Text>; 2]),
}

#[derive(Clone, Debug)]
pub struct Line {
    pub item: Item,
    pub label: Text,
    pub control: Control,
}

#[derive(Clone, Debug)]
pub struct Page {
    pub title: Text,
    pub lines: Vec<Line>,
    pub focus: usize,
    pub top: usize,
    pub has_keys: bool,
    pub seat: usize,
    /// Which of a line's two cells of keys is chosen.
    pub on_pad: bool,
}

impl Page {
    pub fn focused(&self) -> &Line {
        &self.lines[self.focus]
    }

    pub fn shown(&self) -> Range<usize> {
        self.top..self.lines.len().min(self.top + MAX_SHOWN)
    }
}

impl Menu {
    /// A reload or an unplugged pad may have changed the lines since the last call.
    pub fn page(&self, context: &Context) -> Page {
        let settings = &context.scene.settings;
        let words = &settings.pause_menu.labels;
        let seat = if context.seats.contains(&self.seat) { self.seat } else { 0 };
        let (title, mut lines) = match self.in_controls {
            Some(_) => (&words.controls, controls(context, seat)),
            None if self.is_options_only => (&words.options, self.first_page(context)),
            None if context.is_guest => (&words.options, self.first_page(context)),
            None => (&words.paused, self.first_page(context)),
        };
        let focus = self.focus.min(lines.len() - 1);
        if self.is_armed {
            lines[focus].label = words.confirm.clone();
        }
        Page {
            title: title.clone(),
            top: self.top.min(lines.len().saturating_sub(MAX_SHOWN)),
            has_keys: self.in_controls.is_some(),
            on_pad: self.on_pad || seat >= settings.seats.len().max(1),
            lines,
            focus,
            seat,
        }
    }

    fn first_page(&self, context: &Context) -> Vec<Line> {
        let (style, options) = (&context.scene.settings.pause_menu, &context.setup.options);
        let (words, is_pause) = (&style.labels, !self.is_options_only);
        let scaling = match options.scaling {
            Scaling::Auto => &words.auto,
            Scaling::Fit => &words.fit,
            Scaling::Whole => &words.whole,
        };
        let volume = |name, label, now| line(Item::Volume(name), label, Control::Slider(now));
        let fullscreen = Control::Switch(options.fullscreen);
        let all = [
            (PauseItem::Music, volume("music_volume", &words.music, options.music_volume)),
            (PauseItem::Effects, volume("effects_volume", &words.effects, options.effects_volume)),
            (PauseItem::Fullscreen, line(Item::Fullscreen, &words.fullscreen, fullscreen)),
            (
                PauseItem::Scaling,
                line(Item::Scaling, &words.scaling, Control::Choice(scaling.clone())),
            ),
            (PauseItem::Controls, line(Item::Controls, &words.controls, Control::Link)),
            (PauseItem::Reset, line(Item::Reset, &words.reset, Control::None)),
            (PauseItem::Restart, line(Item::Restart, &words.restart, Control::None)),
            (PauseItem::Quit, line(Item::Quit, &words.quit, Control::None)),
        ];
        let is_shown = |item: &PauseItem| match item {
            _ if style.hide.contains(item) => false,
            PauseItem::Restart => is_pause && !context.is_guest,
            // A web page is left by the browser's own means.
            PauseItem::Quit => is_pause && !cfg!(target_os = "emscripten"),
            _ => true,
        };
        let mut lines: Vec<_> =
            all.into_iter().filter(|it| is_shown(&it.0)).map(|it| it.1).collect();
        match is_pause {
            true => lines.insert(0, line(Item::Back, &words.resume, Control::None)),
            false => lines.push(line(Item::Back, &words.back, Control::None)),
        }
        lines
    }
}

fn line(item: Item, label: &Text, control: Control) -> Line {
    Line { item, label: label.clone(), control }
}

fn controls(context: &Context, seat: usize) -> Vec<Line> {
    let (style, bindings) = (&context.scene.settings.pause_menu, &context.bindings[seat]);
    let words = &style.labels;
    let player = |seat: usize| Control::Choice(format!("{} {}", words.player, seat + 1).into());
    let action = |name: &str, label: Option<&Text>| {
        let keys = [bindings.keyboard(name), bindings.pad(name)];
        let keys = keys.map(|keys| keys.into_iter().map(caption).collect());
        line(Item::Action(name.into()), &label_of(name, label), Control::Keys(keys))
    };
    let has_seats = context.seats.len() > 1;
    let mut lines = Vec::from_iter(has_seats.then(|| line(Item::Seat, &words.seat, player(seat))));
    match &style.actions {
        Some(listed) => lines.extend(listed.iter().map(|it| action(&it.name, it.label.as_ref()))),
        None => {
            let all = DIRECTIONS.into_iter().chain(context.scene.buttons());
            lines.extend(all.map(|name| action(name, None)));
        }
    }
    let pads = context.pads.iter().enumerate().filter(|_| has_seats);
    lines.extend(pads.map(|(pad, (name, seat))| line(Item::Pad(pad), name, player(*seat))));
    lines.push(line(Item::ResetKeys, &words.reset_keys, Control::None));
    lines.push(line(Item::Back, &words.back, Control::None));
    lines
}

/// What an action is called, given the scene's label for it.
pub fn label_of(action: &str, label: Option<&Text>) -> Text {
    label.cloned().unwrap_or_else(|| capitalised(action))
}

fn capitalised(action: &str) -> Text {
    let mut letters = action.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    let first = letters.next().into_iter().flat_map(char::to_uppercase);
    first.chain(letters).collect::<String>().into()
}

/// What is written on a key.
fn caption(key: &str) -> Text {
    let side = |side: &str| key.strip_suffix(side).filter(|rest| !rest.is_empty());
    match (key.strip_prefix("Pad"), key.strip_prefix("Mouse")) {
        (Some(way @ ("Left" | "Right" | "Up" | "Down")), _) => {
            format!("D-pad {}", way.to_lowercase())
        }
        (Some(button), _) => button.into(),
        (_, Some(button)) => format!("{button} click"),
        _ => match (side("Left"), side("Right")) {
            (Some(name), _) => format!("L {name}"),
            (_, Some(name)) => format!("R {name}"),
            _ => key.into(),
        },
    }
    .replace("Control", "Ctrl")
    .into()
}
