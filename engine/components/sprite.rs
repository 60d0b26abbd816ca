use serde::{Deserialize, Serialize};

use super::{Component, Team, Tick};
use crate::schema::{Color, Kind, Map, Named, Text, Value, choice, record};

choice! {
    /// The built-in pictures: bullets, then particles, then things, then ships and monsters.
    pub enum SpriteShape {
        Orb, Rice, Needle, Bolt, Comet, Star, Ring, Bubble, Arrow, Crystal, Card, Crescent,
        Butterfly, Heart,
        Glow, Spark, Flare, Halo, Cloud, Square,
        Gem, Coin, Block, Rock,
        Ship, Fighter, Wasp, Rocket, Drone, Saucer, Turret, Mine, Segment, Squid, Bat, Slime, Eye,
        Core, Carrier,
    }
}

choice! {
    /// Which way a picture is turned. Pictures are drawn pointing right.
    pub enum Facing { Auto, Rotation, Travel, Sideways, Fixed }
}

pub const LAYER: Kind = Kind::Whole(-1000.0, 1000.0);

record! {
    /// How the entity looks. Without one, it gets a shape that fits its hitbox and team. It never
    /// changes the hash.
    pub struct SpriteComponent as "sprite" {
        /// A built-in picture.
        shape: Option<SpriteShape> = None => Kind::Optional(&SpriteShape::KIND),
        /// One of the scene's `sheets`, in place of a shape.
        sheet: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Sheet)),
        /// One of the sheet's animations. It starts over when this changes.
        animation: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Animation)),
        /// The sheet's frame when there is no animation, counted from 0 along the rows.
        frame: u32 = 0 => Kind::COUNT,
        /// A shape's colour, its team's when left out. It multiplies a sheet's colours.
        tint: Option<Color> = None => Kind::Optional(&Kind::Color),
        /// 0 is invisible.
        opacity: f32 = 1.0 => Kind::SHARE,
        /// Units from top to bottom. Left out, a shape fits the hitbox and a sheet's pixel is a unit.
        size: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// Multiplies its size.
        scale: f32 = 1.0 => Kind::NON_NEGATIVE,
        /// Higher layers are in front. Left out: solids -5, players' missiles 5, players 10, other
        /// missiles 20 and the rest 0.
        layer: Option<i32> = None => Kind::Optional(&LAYER),
        /// Adds its light to what is behind it, instead of covering it.
        glow: bool = false => Kind::Flag,
        /// `Travel` turns it the way that it moves or tries to, `Sideways` mirrors it when that is left,
        /// and `Fixed` never turns it. `Auto` is `Travel` for a missile, and otherwise `Rotation`.
        facing: Facing = Facing::Auto => Facing::KIND,
        /// Radians per second by which the picture turns.
        spin: f32 = 0.0 => Kind::REAL,
        /// Mirrors it left to right.
        flip_x: bool = false => Kind::Flag,
        /// Mirrors it top to bottom.
        flip_y: bool = false => Kind::Flag,
        /// Moves the picture to the screen's right, however it is turned or mirrored. See a sheet's `pivot`.
        offset_x: f32 = 0.0 => Kind::REAL,
        /// Moves the picture down the screen.
        offset_y: f32 = 0.0 => Kind::REAL,
        /// Whether it flashes white when hurt, and blinks in its last ten seconds of invulnerability.
        flash: bool = true => Kind::Flag,
        /// Draws nothing.
        hidden: bool = false => Kind::Flag,
        /// Multiplies its animation's speed. 0 holds the frame that it is on.
        speed: f32 = 1.0 => Kind::Real(0.0, 1000.0),
    }
    replicated {
        /// `None` while its animation has played undisturbed since the entity was born.
        playhead: Option<Playhead>,
    }
    state {
        /// The tick on which `animation` was last changed, and what was playing before that tick.
        earlier: Option<(Tick, Playback)>,
    }
}

/// A known place in an animation, from which any later one follows by the sprite's speed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playhead {
    pub tick: Tick,
    /// How far into the animation it was at the start of that tick.
    pub seconds: f64,
    pub end_was_heard: bool,
}

impl Playhead {
    pub fn starting_on(tick: Tick) -> Self {
        Self { tick, seconds: 0.0, end_was_heard: false }
    }

    /// How far into the animation it is, `passed` seconds of the game later.
    pub fn seconds_after(self, passed: f64, speed: f32) -> f64 {
        self.seconds + passed * f64::from(speed)
    }
}

/// All that it takes to go on with an animation.
#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    pub animation: Option<Text>,
    pub speed: f32,
    pub playhead: Playhead,
}

fn gives(fields: &Map, name: &str) -> bool {
    fields.get(name).is_some_and(|value| *value != Value::None)
}

impl Component for SpriteComponent {
    const HASHED: bool = false;

    /// A new shape replaces the old sheet, and a new sheet the old shape.
    fn merge(base: &mut Map, over: &Map) {
        if gives(over, "shape") {
            base.retain(|name, _| !["sheet", "animation"].contains(&&**name));
        }
        if gives(over, "sheet") {
            base.remove("shape");
        }
        base.extend(over.clone());
    }

    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        match (gives(changed, "shape"), gives(changed, "sheet")) {
            (true, true) => return Err("a `sprite` has a `shape` or a `sheet`, not both".into()),
            (true, false) => self.sheet = None,
            (false, true) => self.shape = None,
            (false, false) => {}
        }
        if self.sheet.is_none() && gives(changed, "animation") {
            return Err("a `sprite` needs a `sheet` to have an `animation`".into());
        }
        Ok(())
    }
}

/// What decides an entity's colour and layer where its sprite does not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// With its seat, from 1.
    Player(u8),
    Missile(Team),
    Pickup,
    Solid,
    Member(Team),
    Scenery,
}

impl Role {
    pub fn color(self) -> Color {
        let [red, green, blue] = match self {
            Self::Player(2) => [255, 196, 48],
            Self::Player(3) => [96, 235, 110],
            Self::Player(4) => [190, 130, 255],
            Self::Player(_) | Self::Member(Team::Player) => [48, 170, 255],
            Self::Missile(Team::Player) => [64, 210, 255],
            Self::Missile(Team::Monster) => [255, 48, 140],
            Self::Member(Team::Monster) => [255, 84, 60],
            Self::Pickup => [255, 205, 50],
            Self::Solid => [96, 122, 176],
            Self::Scenery => [150, 160, 185],
        };
        Color([red, green, blue, 255])
    }

    pub fn layer(self) -> i32 {
        match self {
            Self::Solid => -5,
            Self::Missile(Team::Player) => 5,
            Self::Player(_) => 10,
            Self::Missile(Team::Monster) => 20,
            Self::Pickup | Self::Member(_) | Self::Scenery => 0,
        }
    }
}
