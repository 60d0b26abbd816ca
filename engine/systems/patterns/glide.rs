//! Carrying on a bullet's ramps between its commands, without running its script.

use legion::{IntoQuery, component};

use super::rows::Row;
use crate::bulletml::{Body, Channel, Script, heading};
use crate::components::{EntityId, Identity, MissileComponent, Tick, VelocityComponent};
use crate::math::{DVec2, trig};
use crate::systems::blocks::{BLOCK, in_blocks, vectorized};
use crate::systems::nearby::STRIP;
use crate::world::{Course, Frozen, Glide, World};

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

/// One frame's turn. A bullet keeps its last, since it mostly turns as it did before.
#[derive(Clone)]
pub struct Turn {
    degrees: f64,
    /// Half of it in radians, the short way round, with that angle's cosine and sine.
    half: f64,
    by_half: DVec2,
}

impl Turn {
    pub const NONE: Self = Self { degrees: 0.0, half: 0.0, by_half: DVec2::X };

    fn new(degrees: f64) -> Self {
        let half = libm::remainder(degrees, 360.0).to_radians() / 2.0;
        Self { degrees, half, by_half: DVec2::new(trig::cos(half), trig::sin(half)) }
    }
}

/// The course that a body is on after frame `now`, on which its script ran.
#[inline(always)]
pub fn course_of(body: &Body, script: &Script, now: Tick, last: &mut Turn) -> Course {
    let trend = |channel: Channel| script.trend(channel, body, now);
    let ((direction, turn), (speed, speed_change)) =
        (trend(Channel::Direction), trend(Channel::Speed));
    let (x, y) = (trend(Channel::ExtraX), trend(Channel::ExtraY));
    if turn != last.degrees {
        *last = Turn::new(turn);
    }
    // A ramp that began on a lagging clock is already part of the way along.
    let is_ahead = direction != body.get(Channel::Direction);
    Course {
        heading: if is_ahead { heading(direction) } else { body.heading() },
        turn: last.by_half.rotate(last.by_half),
        speed,
        speed_change,
        extra: DVec2::new(x.0, y.0),
        extra_change: DVec2::new(x.1, y.1),
    }
}

/// How far a course goes in some frames, free of the rounding in a missile's `f32`s.
#[inline]
pub fn travel(course: &Course, turn: &Turn, frames: Tick) -> DVec2 {
    let (n, DVec2 { x: cos, y: sin }) = (f64::from(frames), turn.by_half);
    let (whole_sin, whole_cos) = trig::sin_cos(n * turn.half);
    // Seen from the middle frame, the headings add up along one axis and their changes of speed
    // across it.
    let (along, across) = if sin.abs() < 1e-10 {
        (n, 0.0)
    } else {
        (whole_sin / sin, (whole_sin * cos - n * whole_cos * sin) / (2.0 * sin * sin))
    };
    let middle = (n + 1.0) / 2.0;
    let heading = course.heading.rotate(turn.by_half).rotate(DVec2::new(whole_cos, whole_sin));
    let speed = course.speed + course.speed_change * middle;
    heading.rotate(DVec2::new(speed * along, course.speed_change * across))
        + (course.extra + course.extra_change * middle) * n
}

/// Sets a missile on a course for some frames. `script` is for `Glide::script`.
#[inline]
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
    let (rate, mut interrupted) = (f64::from(world.clock().rate), Vec::new());
    let mut query = world.query(|| {
        <(&Identity, &mut Glide, &mut MissileComponent, &mut VelocityComponent)>::query()
            .filter(!component::<Frozen>())
    });
    for chunk in query.iter_chunks_mut(world.ecs_mut()) {
        let (identities, glides, missiles, velocities) = chunk.into_components();
        type Block<'a> =
            ((&'a mut [Glide], &'a mut [MissileComponent]), &'a mut [VelocityComponent]);
        let glide_block = |first: usize, ((glides, missiles), velocities): Block| {
            let mut left = Vec::new();
            let strips = glides.chunks_mut(STRIP).zip(missiles.chunks_mut(STRIP));
            let strips = strips.zip(velocities.chunks_mut(STRIP));
            vectorized(
                #[inline(always)]
                || {
                    for (first, ((glides, missiles), velocities)) in
                        (first..).step_by(STRIP).zip(strips)
                    {
                        if !advance_alike(glides, missiles, velocities) {
                            let identities = &identities[first..];
                            advance_each(
                                identities,
                                (glides, missiles, velocities),
                                rate,
                                &mut left,
                            );
                        }
                    }
                },
            );
            left
        };
        let blocks = glides.chunks_mut(BLOCK).zip(missiles.chunks_mut(BLOCK));
        let blocks = blocks.zip(velocities.chunks_mut(BLOCK));
        in_blocks(blocks, glide_block, |left| interrupted.extend(left));
    }
    interrupted.sort_unstable();
    interrupted
}

/// Adds those that have been interrupted to `left`.
#[inline(never)]
fn advance_each(
    identities: &[Identity],
    (glides, missiles, velocities): (
        &mut [Glide],
        &mut [MissileComponent],
        &mut [VelocityComponent],
    ),
    rate: f64,
    left: &mut Vec<(EntityId, u32)>,
) {
    for (row, ((glide, missile), velocity)) in
        glides.iter_mut().zip(missiles).zip(velocities).enumerate()
    {
        if is_simple(glide, velocity) {
            ramp(glide, missile, velocity);
        } else if glide.script != 0 {
            match glide.course.as_deref_mut().filter(|_| *velocity == glide.velocity) {
                Some(course) => {
                    glide.velocity = advance(course, missile, rate);
                    *velocity = glide.velocity;
                }
                None => left.push((identities[row].id, std::mem::take(&mut glide.script))),
            }
        }
    }
}

/// Steers every one of these missiles, in a loop with no branch, if they are all simple.
#[inline(always)]
fn advance_alike(
    glides: &mut [Glide],
    missiles: &mut [MissileComponent],
    velocities: &mut [VelocityComponent],
) -> bool {
    let simple = glides.iter().zip(&*velocities).map(|(glide, it)| u32::from(is_simple(glide, it)));
    let are_alike = simple.sum::<u32>() as usize == glides.len();
    if are_alike {
        for ((glide, missile), velocity) in glides.iter_mut().zip(missiles).zip(velocities) {
            ramp(glide, missile, velocity);
        }
    }
    are_alike
}

#[inline(always)]
fn is_simple(glide: &Glide, velocity: &VelocityComponent) -> bool {
    let bits = |it: &VelocityComponent| bytemuck::cast::<_, u64>([it.vx, it.vy]);
    (glide.script != 0) & glide.course.is_none() & (bits(velocity) == bits(&glide.velocity))
}

#[inline(always)]
fn ramp(glide: &mut Glide, missile: &mut MissileComponent, velocity: &mut VelocityComponent) {
    let direction = glide.turn.rotate(missile.direction());
    let speed = (missile.speed + glide.speed_change).max(0.0);
    (missile.speed, missile.dir_x, missile.dir_y) = (speed, direction.x, direction.y);
    glide.velocity = VelocityComponent { vx: direction.x * speed, vy: direction.y * speed };
    *velocity = glide.velocity;
}

fn advance(course: &mut Course, missile: &mut MissileComponent, rate: f64) -> VelocityComponent {
    course.heading = course.turn.rotate(course.heading);
    course.speed += course.speed_change;
    course.extra += course.extra_change;
    head_along(missile, (course.heading * course.speed + course.extra) * rate, course.heading)
}
