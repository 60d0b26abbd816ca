//! Straight and curved beams, and the thin line that warns of one.

use super::Style;
use super::appearance::Appearance;
use super::brush::{Brush, Subject};
use super::instant::Instant;
use super::list::faded;
use super::shapes::ATLAS;
use crate::components::LaserComponent;
use crate::math::Vec2;

const WARNING_RADIUS: f32 = 1.1;
/// A beam swells before it can hurt, and shrinks as it ends, over this long.
const SWELL_SECONDS: f32 = 0.1;

/// How much of its full width a beam has; 0 while it only warns.
fn swell(subject: &Subject, now: Instant) -> f32 {
    let Some((laser, flight)) = subject.laser else { return 1.0 };
    let warns_for = laser.warning - now.since(subject.identity.born) as f32;
    let lasts_for = (flight.gone_on.saturating_sub(now.tick) as f32 - now.between) / now.rate;
    let opening = (1.0 - warns_for / SWELL_SECONDS).clamp(0.0, 1.0);
    opening.min((lasts_for / SWELL_SECONDS).clamp(0.4, 1.0))
}

/// The beam's radius and style at this instant.
fn width(subject: &Subject, style: Style, radius: f32, now: Instant) -> (f32, Style) {
    let (swell, wave) = (swell(subject, now), (now.seconds() * 30.0).sin() as f32);
    if swell > 0.0 {
        ((radius * swell * (1.0 + 0.05 * wave)).max(WARNING_RADIUS.min(radius)), style)
    } else {
        (WARNING_RADIUS.min(radius), Style { tint: faded(style.tint, 0.55 + 0.15 * wave), ..style })
    }
}

pub fn straight(
    subject: &Subject,
    look: &Appearance,
    start: Vec2,
    heading: Vec2,
    length: f32,
    now: Instant,
    brush: &mut Brush,
) {
    let (radius, style) = width(subject, look.style, look.style.half.y.abs() / 2.0, now);
    // The picture's thirds are a cap, a middle to stretch, and a cap.
    let [left, top, width, height] = ATLAS.beam.source;
    let (third, cap) = (width / 3, Vec2::new(radius, 2.0 * radius));
    let mut piece = |along: f32, half: Vec2, index: u16| {
        let source = [left + index * third, top, third, height];
        brush.add(start + heading * along, heading, Style { half, source, ..style });
    };
    piece(-radius, cap, 0);
    piece(length + radius, cap, 2);
    piece(length / 2.0, cap.with_x(length / 2.0), 1);
}

pub fn is_straight(subject: &Subject) -> bool {
    subject.laser.is_some_and(|(laser, _)| laser.trail == 0.0)
        && subject.hitbox.is_some_and(|hitbox| hitbox.length.is_some())
}

/// A straight laser that has a sheet or a shape: that picture, stretched over its hitbox.
pub fn stretched(
    subject: &Subject,
    look: &Appearance,
    start: Vec2,
    now: Instant,
    brush: &mut Brush,
) -> Option<()> {
    let (hitbox, sprite) = (subject.hitbox?, subject.sprite?);
    let (length, reach) = (hitbox.length?, hitbox.radius?);
    // A shape is fitted to the hitbox already, and has its offset.
    let (full, start) = match (&look.art, sprite.size) {
        (None, _) => (look.style.half.y.abs(), start),
        (Some(_), size) => (
            size.map_or(reach, |size| size / 2.0) * sprite.scale,
            start + Vec2::new(hitbox.offset_x, hitbox.offset_y),
        ),
    };
    let (radius, style) = width(subject, look.style, full, now);
    let half = Vec2::new(length / 2.0 + reach, radius) * style.half.signum();
    let heading = subject.direction?;
    // It is the whole frame that is stretched, of which trimming may have left a part.
    let (arm, half) = look.frame.map_or((Vec2::ZERO, half), |frame| {
        let stretch = half * 2.0 / frame.size;
        ((frame.centre - frame.size / 2.0) * stretch, frame.half() * stretch)
    });
    let middle = start + heading * length / 2.0 + heading.rotate(arm);
    brush.add(middle, heading, Style { half, ..style });
    Some(())
}

pub fn curved(
    subject: &Subject,
    look: &Appearance,
    laser: &LaserComponent,
    now: Instant,
    brush: &mut Brush,
) {
    let sprite = subject.sprite.unwrap_or(&super::appearance::NO_SPRITE);
    let radius = subject.hitbox.and_then(|hitbox| hitbox.radius).unwrap_or(4.0);
    let (radius, style) = width(subject, look.style, radius * 1.3 * sprite.scale, now);
    let last = laser.path.len().saturating_sub(1);
    // Each point is on its way from where the next one is.
    let point = |index: usize| {
        let (older, newer) = (laser.path[(index + 1).min(last)], laser.path[index.min(last)]);
        older.lerp(newer, now.between) + look.offset
    };
    for index in 0..last {
        let (ahead, behind) = (point(index.saturating_sub(1)), point(index + 1));
        let Some(heading) = (ahead - behind).try_normalize() else { continue };
        let along = (index as f32 + 0.5) / last as f32;
        let taper = (along * 12.0).min((1.0 - along) * 4.0).clamp(0.1, 1.0).sqrt();
        let half = Vec2::new(ahead.distance(behind) / 2.0, radius * taper * ATLAS.ribbon.span.y);
        let style = Style { half, source: ATLAS.ribbon.source, glow: true, ..style };
        brush.add(ahead.midpoint(behind), heading, style);
    }
}
