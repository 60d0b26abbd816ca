//! Effects: bursts of particles, with a sound and a shake.

use std::collections::BTreeMap;
use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use crate::components::{LAYER, SpriteShape};
use crate::math::Vec2;
use crate::schema::{Color, Kind, Named, Text, record};

record! {
    /// One burst of particles, all alike.
    pub struct Particles as "particles" {
        /// How many.
        count: u32 = 12 => Kind::Whole(0.0, 2000.0),
        /// What they look like. Each points the way it flies.
        shape: SpriteShape = SpriteShape::Glow => SpriteShape::KIND,
        /// Their colour; that of whatever played the effect when left out.
        tint: Option<Color> = None => Kind::Optional(&Kind::Color),
        /// The colour that they turn as they age.
        fade_to: Option<Color> = None => Kind::Optional(&Kind::Color),
        /// Their size in units at birth, and at the end.
        size: Vec2 = Vec2::new(8.0, 2.0) => Kind::Pair(&Kind::NON_NEGATIVE),
        /// The least and the most speed at birth.
        speed: Vec2 = Vec2::new(40.0, 160.0) => Kind::Pair(&Kind::REAL),
        /// The least and the most seconds for which they last, fading out.
        lifetime: Vec2 = Vec2::new(0.3, 0.6) => Kind::Pair(&Kind::Real(0.0, 30.0)),
        /// Seconds over which their births are scattered.
        duration: f32 = 0.0 => Kind::Real(0.0, 30.0),
        /// How far from the effect's position they may be born.
        radius: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// The arc that they fly into, about the effect's angle.
        spread: f32 = TAU => Kind::NON_NEGATIVE,
        /// The share of speed kept per 1/60 s.
        drag: f32 = 0.95 => Kind::SHARE,
        /// Units per second squared, downward.
        gravity: f32 = 0.0 => Kind::REAL,
        /// Adds their light to what is behind them.
        glow: bool = true => Kind::Flag,
        /// Higher layers are in front. The default is behind hostile missiles.
        layer: i32 = 15 => LAYER,
    }
}

record! {
    /// Particles, a sound and a shake, played together by one name.
    pub struct Effect as "effect" {
        /// Its bursts.
        particles: Arc<[Particles]> = Arc::default() => Kind::List(&Kind::Record(Particles::SCHEMA)),
        /// Its sound; the one of the effect's own name, if there is one, when left out.
        sound: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Sound)),
        /// Units by which it shakes the screen.
        shake: f32 = 0.0 => Kind::NON_NEGATIVE,
    }
}

impl Effect {
    /// Seconds until its last particle is gone.
    pub fn seconds(&self) -> f32 {
        let ends = self.particles.iter().map(|each| each.duration + each.lifetime.max_element());
        ends.fold(0.0, f32::max)
    }
}

/// The effects that every scene has, unless it gives its own of the same name.
pub static BUILT_IN: LazyLock<BTreeMap<Text, Effect>> = LazyLock::new(|| {
    use SpriteShape::{Cloud, Flare, Glow, Halo, Spark};
    let burst = |count, shape, size: [f32; 2], speed: [f32; 2], lifetime: [f32; 2]| Particles {
        count,
        shape,
        size: size.into(),
        speed: speed.into(),
        lifetime: lifetime.into(),
        ..Particles::default()
    };
    let (flame, ember) = (Some(Color([255, 200, 90, 255])), Some(Color([230, 50, 20, 255])));
    let fiery = |particles| Particles { tint: flame, fade_to: ember, ..particles };
    let still = [0.0, 0.0];
    let explosion = vec![
        fiery(burst(7, Cloud, [16.0, 34.0], [20.0, 90.0], [0.25, 0.55])),
        burst(1, Halo, [10.0, 76.0], still, [0.35, 0.35]),
        burst(14, Spark, [4.0, 1.5], [120.0, 380.0], [0.25, 0.6]),
        fiery(burst(1, Glow, [52.0, 20.0], still, [0.18, 0.18])),
    ];
    let lingering = |particles| Particles { duration: 0.7, radius: 56.0, ..particles };
    let blast = vec![
        lingering(fiery(burst(36, Cloud, [30.0, 80.0], [20.0, 140.0], [0.4, 0.9]))),
        lingering(fiery(burst(10, Flare, [70.0, 20.0], still, [0.15, 0.3]))),
        burst(2, Halo, [30.0, 460.0], still, [0.6, 1.1]),
        Particles { drag: 0.97, ..burst(70, Spark, [6.0, 2.0], [150.0, 700.0], [0.5, 1.4]) },
        fiery(burst(1, Glow, [240.0, 60.0], still, [0.45, 0.45])),
    ];
    let spark = vec![
        Particles { spread: 2.4, ..burst(4, Spark, [3.0, 1.0], [80.0, 260.0], [0.1, 0.25]) },
        burst(1, Glow, [16.0, 6.0], still, [0.1, 0.1]),
    ];
    let sparkle = vec![
        burst(5, Flare, [12.0, 3.0], [30.0, 110.0], [0.25, 0.5]),
        burst(1, Halo, [6.0, 34.0], still, [0.25, 0.25]),
    ];
    let dust = Some(Color([190, 190, 205, 170]));
    let puff = burst(6, Cloud, [8.0, 20.0], [15.0, 60.0], [0.3, 0.55]);
    let puff = vec![Particles { tint: dust, glow: false, ..puff }];
    let exhaust = burst(2, Glow, [9.0, 2.0], [140.0, 240.0], [0.12, 0.25]);
    let exhaust = vec![Particles { spread: 0.25, duration: 0.016, layer: -1, ..exhaust }];
    let effects = [
        ("explosion", explosion, 0.0),
        ("blast", blast, 10.0),
        ("spark", spark, 0.0),
        ("sparkle", sparkle, 0.0),
        ("puff", puff, 0.0),
        ("exhaust", exhaust, 0.0),
    ];
    let effect = |(name, particles, shake): (&str, Vec<Particles>, f32)| {
        (name.into(), Effect { particles: particles.into(), sound: None, shake })
    };
    effects.into_iter().map(effect).collect()
});
