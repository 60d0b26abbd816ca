//! Carrying on a bullet's ramps between its commands, with no script and no trigonometry.

use legion::IntoQuery;

use super::rows::Row;
use crate::bulletml::{Body, Channel, Script, heading};
use crate::components::{EntityId, Identity, MissileComponent, Tick, VelocityComponent};
use crate::math::DVec2;
use crate::systems::blocks::{BLOCK, in_blocks};
use crate::systems::missile::turned;
use crate::world::{Course, Glide, World};

/// Units per second. Under this, no part of a velocity can overflow.
const FASTEST: f64 = 1e30;

/// Gives a missile a body's motion, and returns the velocity that goes with it.
#[inline]
pub fn steer(missile: &mut MissileComponent, body: &Body, rate: f64) -> VelocityComponent {
    match body.get(Channel::Speed) {
        speed if speed >= 0.0 && body.extra() == DVec2::ZERO => {
            head(missile, body.heading(), speed * rate)
        }
        _ => head_along(missile, body.step() * rate, body.heading()),
    }
}

#[inline]
fn head(missile: &mut MissileComponent, direction: DVec2, speed: f64) -> VelocityComponent {
    let speed = if speed < FASTEST { speed } else { FASTEST } as f32;
    let (x, y) = (direction.x as f32, direction.y as f32);
    (missile.speed, missile.dir_x, missile.dir_y) = (speed, x, y);
    VelocityComponent { vx: x * speed, vy: y * speed }
}

#[inline]
fn head_along(
    missile: &mut MissileComponent,
    velocity: DVec2,
    at_rest: DVec2,
) -> VelocityComponent {
    let speed = velocity.length();
    head(missile, if speed > 0.0 { velocity / speed } else { at_rest }, speed)
}

/// The course that a body is on after frame `now`, on which its script ran.
pub fn course_of(body: &Body, script: &Script, now: Tick) -> Course {
    let [(direction, turn), (speed, speed_change), x, y] =
        Channel::ALL.map(|channel| script.trend(channel, body, now));
    // A ramp that began on a lagging clock is already part of the way along.
    let is_ahead = direction != body.get(Channel::Direction);
    Course {
        heading: if is_ahead { heading(direction) } else { body.heading() },
        turn: if turn == 0.0 { DVec2::X } else { heading(turn).perp() },
        speed,
        speed_change,
        extra: DVec2::new(x.0, y.0),
        extra_change: DVec2::new(x.1, y.1),
    }
}

/// How far a course goes in some frames, free of the rounding in a missile's `f32`s.
pub fn travel(course: &Course, frames: Tick) -> DVec2 {
    // With r as the turn: rⁿ, Σ rᵏ and Σ k rᵏ for k up to n, which doubles toward `frames`.
    let (mut n, mut power, mut sum, mut weighted) = (0.0, DVec2::X, DVec2::ZERO, DVec2::ZERO);
    for bit in (0..Tick::BITS - frames.leading_zeros()).rev() {
        weighted += power.rotate(weighted + sum * n);
        (sum, power, n) = (sum + power.rotate(sum), power.rotate(power), n * 2.0);
        if frames >> bit & 1 == 1 {
            (power, n) = (power.rotate(course.turn), n + 1.0);
            (sum, weighted) = (sum + power, weighted + power * n);
        }
    }
    course.heading.rotate(sum * course.speed + weighted * course.speed_change)
        + (course.extra + course.extra_change * ((n + 1.0) / 2.0)) * n
}

/// Sets a missile on a course for some frames. `script` is for `Glide::script`.
pub fn begin(row: &mut Row, course: Course, frames: Tick, rate: f64, script: u32) {
    let last_speed = (course.speed + course.speed_change * f64::from(frames)) * rate;
    let is_the_missiles_own = [course.extra, course.extra_change] == [DVec2::ZERO; 2]
        && course.heading.as_vec2() == row.missile.direction()
        && (course.speed * rate) as f32 == row.missile.speed
        && (0.0..FASTEST).contains(&last_speed);
    *row.glide = Glide {
        script,
        velocity: *row.velocity,
        turn: course.turn.as_vec2(),
        speed_change: (course.speed_change * rate) as f32,
        course: (!is_the_missiles_own).then(|| Box::new(course)),
    };
}

/// Steers each gliding missile for one tick. It leaves those that something else has steered, and
/// returns their ids and scripts in id order.
pub fn advance_all(world: &mut World) -> Vec<(EntityId, u32)> {
    let (rate, mut interrupted) = (f64::from(world.clock.rate), Vec::new());
    let mut query =
        world.kept(<(&Identity, &mut Glide, &mut MissileComponent, &mut VelocityComponent)>::query);
    for chunk in query.iter_chunks_mut(&mut world.ecs) {
        let (identities, glides, missiles, velocities) = chunk.into_components();
        type Block<'a> =
            ((&'a mut [Glide], &'a mut [MissileComponent]), &'a mut [VelocityComponent]);
        let glide_block = |first: usize, ((glides, missiles), velocities): Block| {
            let (mut left, rows) = (Vec::new(), glides.iter_mut().zip(missiles).zip(velocities));
            for (row, ((glide, missile), velocity)) in (first..).zip(rows) {
                if glide.script != 0 && *velocity == glide.velocity {
                    *velocity = advance(glide, missile, rate);
                    glide.velocity = *velocity;
                } else if glide.script != 0 {
                    left.push((identities[row].id, std::mem::take(&mut glide.script)));
                }
            }
            left
        };
        let blocks = glides.chunks_mut(BLOCK).zip(missiles.chunks_mut(BLOCK));
        let blocks = blocks.zip(velocities.chunks_mut(BLOCK));
        in_blocks(blocks, glide_block, |left| interrupted.extend(left));
    }
    interrupted.sort_unstable();
    interrupted
}

#[inline]
fn advance(glide: &mut Glide, missile: &mut MissileComponent, rate: f64) -> VelocityComponent {
    let Some(course) = glide.course.as_deref_mut() else {
        missile.point(turned(missile.direction(), glide.turn));
        missile.speed = (missile.speed + glide.speed_change).max(0.0);
        return VelocityComponent {
            vx: missile.dir_x * missile.speed,
            vy: missile.dir_y * missile.speed,
        };
    };
    course.heading = course.turn.rotate(course.heading);
    course.speed += course.speed_change;
    course.extra += course.extra_change;
    head_along(missile, (course.heading * course.speed + course.extra) * rate, course.heading)
}
