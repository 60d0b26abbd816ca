//! The fields of `Scene(...)` other than its prefabs, entities and stage components.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::fonts::Font;
use super::playfield::Playfield;
use super::{Effect, Parallax, PauseMenu, Sheet, Sound};
use crate::input::{KEY_TABLE, KeyTable};
use crate::math::Vec2;
use crate::schema::{Color, Kind, Named, Text, record};

const PAUSE_KEYS: [&str; 3] = ["P", "Escape", "PadSelect"];

impl Settings {
    /// A scene that does not give one of these has it from the first of its includes that does.
    pub(super) const INHERITED: [&str; 3] = ["seats", "pause_keys", "pause_menu"];
}

record! {
    /// A scene's settings. Every one is optional.
    pub struct Settings as "scene" {
        /// The window's title. The first scene's counts.
        title: Option<Text> = None => Kind::Optional(&Kind::Text),
        /// An image for the window's icon. The first scene's counts.
        icon: Option<Text> = None => Kind::Optional(&Kind::File),
        /// The name of the folder for the player's save data and options. The first scene's counts.
        id: Option<Text> = None => Kind::Optional(&Kind::Text),
        /// The world's width and height.
        size: Vec2 = Vec2::new(960.0, 540.0) => Kind::Pair(&Kind::POSITIVE),
        /// Ticks per second.
        tick_rate: u32 = 60 => Kind::Whole(1.0, 10_000.0),
        /// Seeds `math.random`.
        seed: u64 = 0 => Kind::NATURAL,
        /// Units per second squared.
        gravity: Vec2 = Vec2::ZERO => Kind::Pair(&Kind::REAL),
        /// The most speed, per axis, of what gravity acts on.
        terminal_velocity: Option<Vec2> = None => Kind::Optional(&Kind::Pair(&Kind::NON_NEGATIVE)),
        /// More scene files, for their prefabs and other named things.
        include: Arc<[Text]> = Arc::default() => Kind::List(&Kind::File),
        /// The stage's script, which spawns the waves.
        script: Option<Text> = None => Kind::Optional(&Kind::Script),
        /// A Tiled map. It gives `size` and `background` where the scene does not.
        map: Option<Text> = None => Kind::Optional(&Kind::File),
        /// The keys of `left`, `right`, `up`, `down` and each button. A new name makes a new button.
        keys: Arc<KeyTable> = Arc::default() => KEY_TABLE,
        /// For up to four players at one machine: each seat's own keys, written like `keys`.
        seats: Arc<[Arc<KeyTable>]> = Arc::default() => Kind::List(&KEY_TABLE),
        /// The keys that open the pause screen, unless the game binds them.
        pause_keys: Arc<[Text]> = PAUSE_KEYS.map(Text::from).into() => Kind::List(&Kind::Name(Named::Key)),
        /// The look of the pause and options screen.
        pause_menu: PauseMenu = PauseMenu::default() => Kind::Record(PauseMenu::SCHEMA),
        /// The colour behind everything.
        background: Color = Color([10, 12, 26, 255]) => Kind::Color,
        /// Draws everything at one pixel to a unit, and enlarges that by a whole number.
        pixel_art: bool = false => Kind::Flag,
        /// The part of the screen that shows the world; all of it when left out.
        playfield: Option<Playfield> = None => Kind::Optional(&Kind::Record(Playfield::SCHEMA)),
        /// Layers of scenery, furthest first.
        parallax: Arc<[Parallax]> = Arc::default() => Kind::List(&Kind::Record(Parallax::SCHEMA)),
        /// Sprite sheets by name.
        sheets: Arc<BTreeMap<Text, Sheet>> = Arc::default() => Kind::Table(&Kind::Record(Sheet::SCHEMA)),
        /// Fonts by name.
        fonts: Arc<BTreeMap<Text, Font>> = Arc::default() => Kind::Table(&Kind::Record(Font::SCHEMA)),
        /// Effects by name.
        effects: Arc<BTreeMap<Text, Effect>> = Arc::default() => Kind::Table(&Kind::Record(Effect::SCHEMA)),
        /// Sound effects and music by name.
        sounds: Arc<BTreeMap<Text, Sound>> = Arc::default() => Kind::Table(&Kind::Record(Sound::SCHEMA)),
        /// The sound that loops until a script plays other music.
        music: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Sound)),
    }
}
