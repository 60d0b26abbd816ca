//! What stands between a player's devices and the game: the window's own keys, the pause screen,
//! rebinding, and the options.

use std::sync::Arc;

use emath::Rect;

use super::PlayerFiles;
use super::input::Input;
use super::menu_keys::{self, Repeat};
use super::seats::offered;
use crate::components::MAX_SEATS;
use crate::draw::DrawList;
use crate::events::{Cue, Event, Request};
use crate::input::{Bindings, Controls, PlayerInput, Pointer, Scaling, is_on_pad, key_names};
use crate::math::Vec2;
use crate::platform::audio::Audio;
use crate::platform::window::{Canvas, Controller, Painter, WHEEL_KEYS, Window};
use crate::player::pause::{self, Choice, Layout, Menu, Page, Press};
use crate::scene::Scene;
use crate::schema::Text;
use crate::world::World;

/// How long a rebind waits for a key.
const REBIND_SECONDS: f64 = 5.0;
/// They end a rebind, so no player can take them from the pause screen by mistake.
const CANCEL_KEYS: [&str; 2] = ["Escape", "PadSelect"];

/// What only the owner of the game can do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    TogglePause,
    Restart,
}

struct Rebind {
    seat: usize,
    action: Text,
    /// With `None`, either device will do.
    on_pad: Option<bool>,
    until: f64,
}

#[derive(Default)]
pub struct Shell {
    pub input: Input,
    pub files: PlayerFiles,
    pub canvas: Canvas,
    pub audio: Audio,
    scene: Arc<Scene>,
    /// In seconds, by the window's clock.
    now: f64,
    pixels_per_point: f32,
    menu: Option<Menu>,
    repeat: Repeat,
    /// Where the menu last saw the mouse.
    pointed_at: Option<Vec2>,
    rebind: Option<Rebind>,
    offered: [bool; MAX_SEATS],
    /// Until the setup has been anything but the default, ticks need not carry it.
    gives_setup: bool,
    /// What the window was last asked to be, and what it last was.
    fullscreen: (bool, Option<bool>),
    /// The music's volume has been changed, so it plays until the player moves on.
    tries_music: bool,
    /// The last sound that the game made, with which the effects' volume is tried.
    last_sound: Option<Event>,
    tries_effects: bool,
}

impl Shell {
    /// A silent one, with no pads.
    pub fn new(files: PlayerFiles, canvas: Canvas) -> Self {
        let fullscreen = (files.setup().options.fullscreen, None);
        Self { files, canvas, fullscreen, pixels_per_point: 1.0, ..Self::default() }
    }

    /// Call it once a frame, before `next_command`.
    pub fn begin_frame(&mut self, window: &impl Window, scene: &Arc<Scene>) {
        (self.now, self.pixels_per_point) = (window.now(), window.pixels_per_point());
        self.scene = scene.clone();
        self.files.update(scene);
        self.input.poll_pads();
        if self.rebind.as_ref().is_some_and(|rebind| rebind.until < self.now) {
            self.end_rebind();
        }
    }

    pub fn bindings(&mut self) -> Arc<[Bindings; MAX_SEATS]> {
        self.input.bindings(&self.scene, self.files.setup())
    }

    pub fn has_menu(&self) -> bool {
        self.menu.is_some()
    }

    pub fn set_menu_shown(&mut self, is_shown: bool) {
        if is_shown && self.menu.is_none() {
            self.open(Menu::default());
        } else if !is_shown && self.menu.take().is_some() {
            self.end_rebind();
        }
    }

    fn open(&mut self, menu: Menu) {
        (self.menu, self.tries_music) = (Some(menu), false);
        self.pointed_at = self.point_on_menu().map(|(point, _)| point);
        self.input.seats.keyboard.takes_letters = false;
        self.end_rebind();
    }

    /// Takes the presses that are not the game's, up to one that its owner has to act on.
    pub fn next_command(&mut self, window: &impl Window) -> Option<Command> {
        loop {
            let (bindings, pause_keys) = (self.bindings(), self.scene.settings.pause_keys.clone());
            let is_free = |key: &str| !bindings.iter().any(|seat| seat.uses(key));
            let pauses = |key: &str| pause_keys.iter().any(|it| **it == *key) && is_free(key);
            let is_own = |key: &str| pauses(key) || (matches!(key, "F5" | "F11") && is_free(key));
            let takes_all = self.menu.is_some() || self.rebind.is_some();
            let take = |device: &mut Controller| device.take_tap(|key| takes_all || is_own(key));
            let Some(key) = self.input.seats.controllers().find_map(take) else { break };
            let choice = match key {
                _ if self.rebind.is_some() => self.hear_rebind(key, &bindings),
                "Escape" if self.menu.is_some() => self.press(key, &*bindings),
                _ if pauses(key) => Some(Choice::Resume),
                "F5" if is_free(key) && !self.input.is_guest => Some(Choice::Restart),
                "F11" if is_free(key) => {
                    self.files.change(|setup| setup.options.fullscreen ^= true);
                    None
                }
                _ => self.press(key, &*bindings),
            };
            if let Some(command) = choice.and_then(|choice| self.act(choice, window)) {
                self.input.seats.controllers().for_each(|device| device.spend(key));
                return Some(command);
            }
        }
        let choice = self.follow_mouse_and_held_keys();
        choice.and_then(|choice| self.act(choice, window))
    }

    /// With the screen's size, both in the pause screen's units.
    fn point_on_menu(&self) -> Option<(Vec2, Vec2)> {
        let (area, pointer) =
            self.input.seats.keyboard.area.zip(self.input.seats.keyboard.pointer)?;
        let (size, offset) = (menu_size(area), (pointer - area.min) / area.size());
        Some((Vec2::new(offset.x, offset.y) * size, size)).filter(|(point, _)| point.is_finite())
    }

    fn with_menu<T>(&mut self, act: impl FnOnce(&mut Menu, &pause::Context) -> T) -> Option<T> {
        self.menu.as_ref()?;
        let (bindings, seats) = (self.bindings(), &self.input.seats);
        let has_seat = |seat: &usize| self.offered[*seat] || seats.has_somebody(*seat);
        let pads = seats.pads.values().map(|pad| (pad.name.as_str().into(), pad.seat.unwrap_or(0)));
        let context = pause::Context {
            scene: &self.scene,
            setup: self.files.setup(),
            bindings: &bindings,
            seats: [0].into_iter().chain((1..MAX_SEATS).filter(has_seat)).collect(),
            pads: pads.collect(),
            is_guest: self.input.is_guest,
            wait_left: self
                .rebind
                .as_ref()
                .map(|it| ((it.until - self.now) / REBIND_SECONDS) as f32),
        };
        Some(act(self.menu.as_mut()?, &context))
    }

    fn press(&mut self, key: &'static str, bindings: &[Bindings]) -> Option<Choice> {
        if let Some(way) = WHEEL_KEYS.iter().position(|it| *it == key) {
            self.with_menu(|menu, context| menu.scroll([-1, 1][way], context));
            return None;
        } else if key == "MouseLeft" {
            let (point, size) = self.point_on_menu()?;
            self.pointed_at = Some(point);
            return self.with_menu(|menu, context| menu.click(point, size, context))?;
        }
        let press = menu_keys::meaning(key, bindings)?;
        self.repeat.begin(key, press, self.now);
        self.steer(press)
    }

    fn steer(&mut self, press: Press) -> Option<Choice> {
        self.with_menu(|menu, context| menu.press(press, context))?
    }

    fn follow_mouse_and_held_keys(&mut self) -> Option<Choice> {
        self.menu.as_ref().filter(|_| self.rebind.is_none())?;
        let moved =
            self.point_on_menu().filter(|(now, _)| self.pointed_at.replace(*now) != Some(*now));
        let dragged =
            moved.and_then(|(at, size)| self.with_menu(|it, cx| it.point(at, size, cx))?);
        if !self.input.seats.keyboard.is_held("MouseLeft") {
            self.menu.iter_mut().for_each(Menu::let_go);
        }
        dragged.or_else(|| {
            let press = self.repeat.take_due(&mut self.input.seats, self.now)?;
            self.steer(press)
        })
    }

    fn act(&mut self, choice: Choice, window: &impl Window) -> Option<Command> {
        match choice {
            Choice::Resume => return Some(Command::TogglePause),
            Choice::Restart => return Some(Command::Restart),
            Choice::Quit => window.close(),
            Choice::Change(request) => {
                let before = self.files.setup().clone();
                self.files.change(|setup| request.apply(setup));
                let (before, now) = (&before.options, &self.files.setup().options);
                self.tries_music |= now.music_volume != before.music_volume;
                self.tries_effects |= now.effects_volume != before.effects_volume;
            }
            Choice::Rebind { seat, action, on_pad } => {
                self.begin_rebind(seat, action.into(), Some(on_pad))
            }
            Choice::ResetKeys => self.files.change(|setup| setup.options.keys = Arc::default()),
            Choice::SeatPad { pad, seat } => {
                self.input.seats.pads.values_mut().nth(pad)?.seat = Some(seat)
            }
        }
        None
    }

    fn begin_rebind(&mut self, seat: usize, action: Text, on_pad: Option<bool>) {
        self.files.change(|setup| setup.rebinding = Some(action.clone()));
        self.rebind = Some(Rebind { seat, action, on_pad, until: self.now + REBIND_SECONDS });
    }

    fn end_rebind(&mut self) {
        if self.rebind.take().is_some() {
            self.files.change(|setup| setup.rebinding = None);
        }
    }

    fn hear_rebind(&mut self, key: &str, bindings: &[Bindings; MAX_SEATS]) -> Option<Choice> {
        let (Rebind { seat, action, on_pad, .. }, settings) =
            (self.rebind.as_ref()?, &self.scene.settings);
        let is_free = |key: &&Text| !bindings.iter().any(|seat| seat.uses(key));
        let last_way_in = settings.pause_keys.iter().filter(is_free).map(|it| &**it).eq([key]);
        let has_keyboard = *seat < settings.seats.len().max(1);
        let fits = on_pad.is_none_or(|it| it == is_on_pad(key)) && (has_keyboard || is_on_pad(key));
        if !CANCEL_KEYS.contains(&key) && !last_way_in {
            if !fits || !key_names().any(|known| known == key) {
                return None;
            }
            self.files.change(|setup| setup.options.rebind(bindings, *seat, action, key));
        }
        self.input.seats.controllers().for_each(|device| device.spend(key));
        self.end_rebind();
        None
    }

    /// Takes in what live play has to tell. Says whether a script has opened the options.
    pub fn hear(&mut self, world: &World, events: &[Event]) -> bool {
        let mut opens = false;
        for event in events {
            match event {
                Event::Request(Request::OpenOptions) => opens = true,
                Event::Request(Request::Letters) => {}
                Event::Request(Request::Rebind { seat, action }) => {
                    self.begin_rebind(*seat, action.clone(), None);
                }
                Event::Request(request) => self.files.change(|setup| request.apply(setup)),
                Event::Cue(cue) if is_heard(cue, world.scene()) => {
                    self.last_sound = Some(event.clone())
                }
                _ => {}
            }
        }
        opens
    }

    pub fn open_options(&mut self) {
        self.open(Menu::options_only());
    }

    /// Makes the window and the sound as the options say. `world` is the one on screen.
    pub fn apply_options(&mut self, window: &impl Window, is_paused: bool, world: Option<&World>) {
        // The desktop has its own ways in and out of full screen.
        let seen = window.is_fullscreen();
        if let (Some(before), Some(now)) = (std::mem::replace(&mut self.fullscreen.1, seen), seen)
            && before != now
            && self.fullscreen.0 == self.files.setup().options.fullscreen
        {
            self.fullscreen.0 = now;
            self.files.change(|setup| setup.options.fullscreen = now);
        }
        let options = self.files.setup().options.clone();
        if std::mem::replace(&mut self.fullscreen.0, options.fullscreen) != options.fullscreen {
            window.set_fullscreen(options.fullscreen);
        }
        self.canvas.whole_pixels =
            (options.scaling != Scaling::Auto).then_some(options.scaling == Scaling::Whole);
        // The ear hears a slider as even when the gain is its square.
        let [music, effects] =
            [options.music_volume, options.effects_volume].map(|it| (it * it) as f32);
        self.audio.set_volumes(music, effects);
        self.tries_music &= self.with_menu(|menu, context| menu.is_on_music(context)) == Some(true);
        let plays_on = self.tries_music || self.menu.as_ref().is_some_and(Menu::is_options_only);
        self.audio.set_paused(is_paused && !plays_on);
        let Some(world) = world else { return };
        if std::mem::take(&mut self.tries_effects) {
            self.audio.observe(world, self.last_sound.as_slice());
        }
        if self.menu.is_some() && !self.input.is_guest {
            self.offered = offered(world);
        }
    }

    fn pointer(&self, world: &World) -> Option<Pointer> {
        let (keyboard, mut screen) = (&self.input.seats.keyboard, DrawList::default());
        (screen.size, screen.pixel_art) = (world.screen_size(), world.scene().settings.pixel_art);
        let placement = self.canvas.place(keyboard.area?, &screen, self.pixels_per_point);
        Some(Pointer::Screen(placement.to_world(keyboard.pointer?))).filter(|it| it.is_finite())
    }

    fn bindings_for(&mut self, world: &World) -> Arc<[Bindings; MAX_SEATS]> {
        self.scene = world.scene().clone();
        self.bindings()
    }

    /// The controls for one tick. Nothing is pressed while a rebind waits.
    pub fn take(&mut self, world: &World) -> Controls {
        let (bindings, pointer) = (self.bindings_for(world), self.pointer(world));
        let mut controls = self.input.seats.take(world, &bindings, pointer);
        for seat in (1..=MAX_SEATS as u8).filter(|_| self.rebind.is_some()) {
            if let Some(input) = controls.of_seat_mut(seat) {
                *input = PlayerInput::default().with_pointer(input.pointer);
            }
        }
        controls
    }

    /// Adds the options to a tick's controls, whoever gives those.
    pub fn with_setup(&mut self, controls: Controls) -> Controls {
        self.gives_setup |= *self.files.setup() != Arc::default();
        controls.with_setup(self.gives_setup.then(|| self.files.setup().clone()))
    }

    /// One tick's input for a co-op guest. It presses nothing while the options are open.
    pub fn take_as_one(&mut self, world: &World) -> PlayerInput {
        let (bindings, pointer) = (self.bindings_for(world), self.pointer(world));
        match self.menu {
            Some(_) => PlayerInput::default(),
            None => self.input.seats.take_as_one(&bindings[0], pointer),
        }
    }

    /// What the pause screen says, if it is open.
    pub fn page(&mut self) -> Option<Page> {
        self.with_menu(|menu, context| menu.page(context))
    }

    /// Draws the pause screen over the game's area, if it is open.
    pub fn show(&mut self, painter: &Painter, area: Rect, footnote: &str) {
        self.input.seats.keyboard.area = Some(area);
        let Some(page) = self.page().filter(|_| area.is_positive()) else { return };
        let list =
            self.with_menu(|_, context| pause::draw(&page, context, menu_size(area), footnote));
        let mut canvas = self.canvas.clone();
        canvas.whole_pixels = Some(false);
        canvas.show(painter, area, &Arc::new(list.unwrap_or_default()));
    }
}

fn is_heard(cue: &Cue, scene: &Scene) -> bool {
    match cue {
        Cue::Effect { name, .. } => scene.sound_of(name).is_some(),
        cue => matches!(cue, Cue::Sound { .. }),
    }
}

fn menu_size(area: Rect) -> Vec2 {
    Layout::screen_in(Vec2::new(area.width(), area.height()))
}
