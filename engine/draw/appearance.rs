//! Which picture an entity has, how large and in what colour: from its sprite, and from its hitbox
//! and role for whatever the sprite leaves out.

use std::sync::LazyLock;

use super::instant::Instant;
use super::list::faded;
use super::shapes::ATLAS;
use super::{Style, Texture};
use crate::components::{Facing, HitboxComponent, Role, SpriteComponent, SpriteShape, Team, Tick};
use crate::math::Vec2;
use crate::scene::{Animation, Frame, Scene};
use crate::schema::Color;
use crate::world::first_playhead;

/// The least reach that a shape is fitted to, so that a tiny hitbox leaves something to see.
const LEAST_REACH: f32 = 2.5;
const LEAST_PLAYER_REACH: f32 = 13.0;
/// The reach of what has no hitbox.
const MISSILE_REACH: f32 = 4.0;
const OTHER_REACH: f32 = 12.0;
/// From this reach on, a monster with no sprite looks like a boss.
const BOSS_REACH: f32 = 26.0;

pub static NO_SPRITE: LazyLock<SpriteComponent> = LazyLock::new(SpriteComponent::default);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    /// One picture.
    Plain,
    /// A framed box.
    Block,
    /// A capsule of light, this long.
    Beam(f32),
}

#[derive(Clone, Debug)]
pub struct Appearance {
    pub form: Form,
    /// `None` for the built-in shapes.
    pub art: Option<Texture>,
    pub style: Style,
    pub layer: i32,
    pub offset: Vec2,
    /// The frame, if it is a sheet's.
    pub frame: Option<Frame>,
    /// Never `Auto`.
    pub facing: Facing,
}

fn half_size(hitbox: &HitboxComponent) -> Vec2 {
    let of_box = || Vec2::new(hitbox.width.unwrap_or(0.0), hitbox.height.unwrap_or(0.0)) / 2.0;
    hitbox.radius.map_or_else(of_box, Vec2::splat)
}

fn usual_shape(role: Role, hitbox: Option<&HitboxComponent>) -> SpriteShape {
    let half = hitbox.map_or(Vec2::ONE, half_size);
    let is_round = hitbox.is_none_or(|hitbox| hitbox.radius.is_some());
    match role {
        Role::Player(_) => SpriteShape::Ship,
        Role::Missile(Team::Player) => SpriteShape::Bolt,
        Role::Missile(Team::Monster) => SpriteShape::Orb,
        Role::Pickup => SpriteShape::Gem,
        Role::Scenery if is_round => SpriteShape::Rock,
        Role::Solid | Role::Scenery => SpriteShape::Block,
        Role::Member(_) if half.max_element() > 2.5 * half.min_element() => SpriteShape::Block,
        Role::Member(_) if half.max_element() >= BOSS_REACH => SpriteShape::Core,
        Role::Member(_) if half.x > 1.25 * half.y => SpriteShape::Saucer,
        Role::Member(_) if is_round => SpriteShape::Mine,
        Role::Member(_) => SpriteShape::Drone,
    }
}

impl Appearance {
    pub fn texture(&self) -> &Texture {
        self.art.as_ref().unwrap_or(&ATLAS.texture)
    }

    /// From the pivot to the middle of the picture, before that is turned.
    pub fn arm(&self) -> Vec2 {
        let Some(frame) = self.frame else { return Vec2::ZERO };
        (frame.centre - frame.pivot) * self.style.half / frame.half()
    }

    /// `None` for what is not drawn.
    pub fn of(
        scene: &Scene,
        sprite: Option<&SpriteComponent>,
        hitbox: Option<&HitboxComponent>,
        role: Role,
        born: Tick,
        now: Instant,
    ) -> Option<Self> {
        let is_missile = matches!(role, Role::Missile(_));
        let is_seen = sprite.is_some() || hitbox.is_some() || matches!(role, Role::Player(_));
        let sprite = Some(sprite.unwrap_or(&NO_SPRITE)).filter(|sprite| !sprite.hidden)?;
        let played = |animation: &Animation| {
            let first = || first_playhead(Some(animation), born, is_missile);
            let playhead = sprite.playhead.unwrap_or_else(first);
            playhead.seconds_after(now.since(playhead.tick), sprite.speed)
        };
        let mut look = match Self::from_sheet(scene, sprite, played) {
            // Trimming may leave nothing.
            Some(look) if look.style.source[2..].contains(&0) => return None,
            Some(look) => look,
            None if is_seen || is_missile => Self::from_shape(sprite, hitbox, role),
            None => return None,
        };
        let mirror = |flips: bool| if flips { -1.0 } else { 1.0 };
        look.style.half *= Vec2::new(mirror(sprite.flip_x), mirror(sprite.flip_y)) * sprite.scale;
        look.style.tint = faded(look.style.tint, sprite.opacity);
        look.style.glow = sprite.glow;
        look.layer = sprite.layer.unwrap_or(role.layer());
        look.offset += Vec2::new(sprite.offset_x, sprite.offset_y);
        if look.facing == Facing::Auto {
            look.facing = if is_missile { Facing::Travel } else { Facing::Rotation };
        }
        Some(look)
    }

    fn from_sheet(
        scene: &Scene,
        sprite: &SpriteComponent,
        played: impl Fn(&Animation) -> f64,
    ) -> Option<Self> {
        let sheet = scene.settings.sheets.get(sprite.sheet.as_ref()?)?;
        let image = scene.media.images.get(&sheet.image)?;
        let animation = sprite.animation.as_ref().and_then(|name| sheet.animations.get(name));
        let frame = animation.map_or(sprite.frame, |it| it.frame_at(played(it)));
        let frame = sheet.cut(image, frame)?;
        let half = frame.half() * sprite.size.map_or(1.0, |size| size / frame.size.y);
        let tint = sprite.tint.unwrap_or(Color::WHITE);
        Some(Self {
            form: Form::Plain,
            art: Some(Texture::art(image, sheet.smooth)),
            style: Style { half, source: frame.source, tint, flash: 0, glow: false },
            layer: 0,
            offset: Vec2::ZERO,
            frame: Some(frame),
            facing: sprite.facing,
        })
    }

    fn from_shape(sprite: &SpriteComponent, hitbox: Option<&HitboxComponent>, role: Role) -> Self {
        let shape = sprite.shape.unwrap_or_else(|| usual_shape(role, hitbox));
        let (least, usual) = match role {
            Role::Player(_) => (LEAST_PLAYER_REACH, LEAST_PLAYER_REACH),
            Role::Missile(_) => (LEAST_REACH, MISSILE_REACH),
            _ => (LEAST_REACH, OTHER_REACH),
        };
        let half = hitbox.map_or(Vec2::splat(usual), half_size);
        let (cell, tint) = (ATLAS.cell(shape), sprite.tint.unwrap_or(role.color()));
        let given = sprite.size.map(|size| size / 2.0);
        let radius = given.unwrap_or(half.max_element().max(least) * cell.fit);
        let mut look = Self {
            form: Form::Plain,
            art: None,
            style: cell.style(radius, tint),
            layer: 0,
            offset: hitbox.map_or(Vec2::ZERO, |hitbox| Vec2::new(hitbox.offset_x, hitbox.offset_y)),
            frame: None,
            facing: if cell.is_round { Facing::Fixed } else { sprite.facing },
        };
        if let Some(length) = hitbox.and_then(|hitbox| hitbox.length)
            && sprite.shape.is_none()
        {
            look.style = ATLAS.beam.style(given.unwrap_or(half.y * 1.2), tint);
            (look.form, look.facing) = (Form::Beam(length), Facing::Auto);
        } else if shape == SpriteShape::Block {
            let is_zone = role == Role::Scenery && hitbox.is_some_and(|hitbox| hitbox.is_trigger);
            let tint = if is_zone && sprite.tint.is_none() { faded(tint, 0.2) } else { tint };
            look.style = ATLAS.rectangle(half * given.map_or(1.0, |given| given / half.y), tint);
            look.form = Form::Block;
            // As its hitbox does, it ignores rotation.
            if sprite.facing == Facing::Auto {
                look.facing = Facing::Fixed;
            }
        }
        look
    }
}
