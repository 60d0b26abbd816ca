//! Entities drawn one by one, in id order: all but the plain missiles.

use std::f64::consts::TAU;
use std::sync::Arc;

use legion::storage::EntityLayout;
use legion::{IntoQuery, component};

use super::appearance::{Appearance, Form, NO_SPRITE};
use super::brush::{Brush, Piece, Subject};
use super::instant::Instant;
use super::list::{faded, mixed, shaded};
use super::shapes::ATLAS;
use super::sprite_states::SpriteStates;
use super::{DrawList, Figure, Geometry, Part, Style, lasers};
use crate::components::{
    Facing, HealthComponent, HitboxComponent, Identity, PickupComponent, PlayerComponent, Role,
    SolidComponent, SpriteComponent, SpriteShape, TeamComponent, TransformComponent,
};
use crate::math::{Polygon, Vec2};
use crate::schema::Color;
use crate::world::{Flight, World};

const FLASH_SECONDS: f32 = 0.12;
const BLINKS_PER_SECOND: f64 = 8.0;
/// What stays invulnerable for longer is armoured, and does not blink.
const LONGEST_BLINK: f32 = 10.0;
/// A player with a hitbox this small has it marked, to dodge by.
const MARKED_REACH: f32 = 5.0;

#[derive(Clone, Default)]
pub struct Entities {
    keeps_ids: bool,
    has_frozen: bool,
    pieces: Vec<Piece>,
}

/// The turn that `spin` has made by now.
pub fn spun(sprite: &SpriteComponent, now: Instant) -> Vec2 {
    if sprite.spin == 0.0 {
        return Vec2::X;
    }
    Vec2::from_angle((f64::from(sprite.spin) * now.seconds() % TAU) as f32)
}

fn role_in(layout: &EntityLayout, team: Option<&TeamComponent>) -> Role {
    if layout.has_component::<PickupComponent>() {
        Role::Pickup
    } else if layout.has_component::<SolidComponent>() {
        Role::Solid
    } else {
        team.map_or(Role::Scenery, |team| Role::Member(team.value))
    }
}

impl Entities {
    pub fn begin(&mut self, world: &World, keeps_ids: bool) {
        (self.keeps_ids, self.has_frozen) = (keeps_ids, world.has_frozen());
        self.pieces.clear();
    }

    /// Draws what is not a missile, and puts all that `add` has taken into the list.
    pub fn draw(
        &mut self,
        world: &World,
        now: Instant,
        states: &SpriteStates,
        list: &mut DrawList,
    ) {
        let mut query = world.query(|| {
            <(
                &Identity,
                &TransformComponent,
                Option<&Arc<SpriteComponent>>,
                Option<&HitboxComponent>,
                Option<&HealthComponent>,
                Option<&TeamComponent>,
                Option<&PlayerComponent>,
            )>::query()
            .filter(!component::<Flight>())
        });
        for chunk in query.iter_chunks(world.ecs()) {
            let layout = chunk.archetype().layout().clone();
            for (identity, transform, sprite, hitbox, health, team, player) in chunk {
                let role =
                    player.map_or_else(|| role_in(&layout, team), |it| Role::Player(it.seat));
                let sprite = sprite.map(|sprite| &**sprite);
                let (laser, direction) = (None, None);
                let subject =
                    Subject { identity, transform, sprite, hitbox, health, laser, direction, role };
                self.add(&subject, world, now, states, list);
            }
        }
        self.pieces.sort_unstable_by_key(|piece| (piece.id, piece.order));
        for piece in &self.pieces {
            let batch = &mut list.batches[piece.batch as usize];
            batch.instances.push(piece.instance);
            batch.ids.extend(self.keeps_ids.then_some(piece.id as u32));
        }
    }

    pub fn add(
        &mut self,
        subject: &Subject,
        world: &World,
        now: Instant,
        states: &SpriteStates,
        list: &mut DrawList,
    ) -> Option<()> {
        let Subject { identity, transform, hitbox, role, .. } = *subject;
        let now = if self.has_frozen && world.is_frozen(identity.id) { now.frozen() } else { now };
        let sprite = subject.sprite.unwrap_or(&NO_SPRITE);
        let known = subject.sprite.and_then(|_| states.of(identity.id));
        let mut look =
            Appearance::of(world.scene(), subject.sprite, hitbox, role, identity.born, now)?;
        if let Some(health) = subject.health.filter(|_| sprite.flash) {
            show_harm(health, now, &mut look.style);
        }
        let rotated = || Vec2::from_angle(transform.rotation);
        let heading = match look.facing {
            Facing::Auto | Facing::Rotation => rotated(),
            Facing::Travel => subject.direction.or_else(|| known?.heading).unwrap_or_else(rotated),
            Facing::Sideways | Facing::Fixed => Vec2::X,
        };
        let moves_left = subject.direction.map(|direction| direction.x < 0.0);
        if look.facing == Facing::Sideways
            && moves_left.or(known.map(|it| it.faces_left)) == Some(true)
        {
            look.style.half.x *= -1.0;
        }
        let centre = transform.previous.lerp(transform.position(), now.between);
        let position = centre + look.offset;
        let turned = || heading.rotate(spun(sprite, now));
        let batch = list.batch(look.layer, Part::Entities, look.texture());
        let mut brush = Brush { id: identity.id, batch, pieces: &mut self.pieces, list };
        match (look.form, subject.laser) {
            (Form::Beam(length), _) => {
                lasers::straight(subject, &look, position, heading, length, now, &mut brush);
            }
            _ if lasers::is_straight(subject) => {
                lasers::stretched(subject, &look, position, now, &mut brush);
            }
            (_, Some((laser, _))) if laser.trail > 0.0 => {
                brush.batch = brush.list.batch(look.layer, Part::Entities, &ATLAS.texture);
                lasers::curved(subject, &look, laser, now, &mut brush);
                if sprite.shape.is_some() || look.art.is_some() {
                    brush.batch = batch;
                    picture(position, turned(), &look, &mut brush);
                }
            }
            (Form::Block, _) => match hitbox.and_then(HitboxComponent::polygon) {
                Some(polygon) => slope(position, polygon, look.style, &mut brush),
                None => block(position, turned(), look.style, &mut brush),
            },
            (Form::Plain, _) => picture(position, turned(), &look, &mut brush),
        }
        if let (Role::Player(_), None) = (role, &look.art)
            && let Some(hitbox) = hitbox.filter(|hitbox| hitbox.reach() <= MARKED_REACH)
        {
            let mark =
                ATLAS.cell(SpriteShape::Orb).style(hitbox.reach() + 1.0, Color([255, 40, 70, 255]));
            brush.add(centre, Vec2::X, Style { tint: faded(mark.tint, sprite.opacity), ..mark });
        }
        Some(())
    }
}

fn picture(pivot: Vec2, heading: Vec2, look: &Appearance, brush: &mut Brush) {
    brush.add(pivot + heading.rotate(look.arm()), heading, look.style);
}

fn show_harm(health: &HealthComponent, now: Instant, style: &mut Style) {
    if health.hurt_on > 0 {
        let left = 1.0 - now.since(health.hurt_on) as f32 / FLASH_SECONDS;
        style.flash = (left * 220.0) as u8;
    }
    let blinks = health.invulnerable > 0.0 && health.invulnerable <= LONGEST_BLINK;
    if blinks && (now.seconds() * BLINKS_PER_SECOND).fract() < 0.5 {
        style.tint = faded(style.tint, 0.35);
    }
}

/// A panel with a frame, lit along its top.
fn block(position: Vec2, heading: Vec2, style: Style, brush: &mut Brush) {
    let (half, tint) = (style.half.abs(), style.tint);
    let rim = (half.min_element() / 3.0).min(1.5);
    let gleam = mixed(tint, Color([255, 255, 255, tint.0[3]]), 0.4);
    let panels = [
        (0.0, half, shaded(tint, 0.75)),
        (0.0, half - rim, shaded(tint, 0.36)),
        (rim * 0.75 - half.y, half.with_y(rim * 0.75), gleam),
    ];
    for (down, half, tint) in panels {
        brush.add(position + heading.perp() * down, heading, Style { half, tint, ..style });
    }
}

/// A `block` in the shape of a convex hitbox.
fn slope(position: Vec2, polygon: &Polygon, Style { tint, glow, .. }: Style, brush: &mut Brush) {
    const RIM: f32 = 1.5;
    let corners: Vec<Vec2> = polygon.corners().map(|corner| corner.as_vec2()).collect();
    let centre = position + polygon.centre();
    for last in 2..corners.len() {
        let geometry = Geometry::triangle(&corners, [0, last - 1, last]);
        brush.figure(centre, Vec2::X, Figure { geometry, tint: shaded(tint, 0.36), glow });
    }
    for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (heading, length) = (*to - *from).normalize_and_length();
        // The corners go clockwise, so an edge that heads right faces up.
        let gleam = mixed(tint, Color([255, 255, 255, tint.0[3]]), 0.4);
        let tint = if heading.x > 0.0 { gleam } else { shaded(tint, 0.75) };
        let geometry = Geometry::rounded(Vec2::new(length, RIM) / 2.0, 0.0, None);
        let middle = centre + from.midpoint(*to) + heading.perp() * (RIM / 2.0);
        brush.figure(middle, heading, Figure { geometry, tint, glow });
    }
}
