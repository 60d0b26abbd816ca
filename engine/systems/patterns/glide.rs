//! Carrying on a bullet's ramps between its commands, with no script and no trigonometry.

use crate::bulletml::{Body, Channel, Script, heading};
use crate::components::{MissileComponent, Tick, VelocityComponent};
use crate::math::DVec2;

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

pub struct Glide {
    /// Where it is at the start of the next frame.
    pub position: DVec2,
    /// What it was last given.
    pub velocity: VelocityComponent,
    /// The frame on which its script runs again.
    pub until: Tick,
    heading: DVec2,
    /// The cosine and sine of one frame's turn.
    turn: DVec2,
    speed: f64,
    speed_change: f64,
    /// The velocity from `accel`, and its change. Few have one, and the rest stay small.
    extra: Option<Box<[DVec2; 2]>>,
}

impl Glide {
    /// For a body whose script has just run.
    pub fn new(
        body: &Body,
        script: &Script,
        velocity: VelocityComponent,
        now: Tick,
        until: Tick,
    ) -> Self {
        let [(direction, turn), (speed, speed_change), x, y] =
            Channel::ALL.map(|channel| script.trend(channel, body, now));
        let extra = [DVec2::new(x.0, y.0), DVec2::new(x.1, y.1)];
        // A ramp that began on a lagging clock is already part of the way along.
        let is_ahead = direction != body.get(Channel::Direction);
        Self {
            position: body.position + body.step(),
            velocity,
            until,
            heading: if is_ahead { heading(direction) } else { body.heading() },
            turn: if turn == 0.0 { DVec2::X } else { heading(turn).perp() },
            speed,
            speed_change,
            extra: (extra != [DVec2::ZERO; 2]).then(|| Box::new(extra)),
        }
    }

    #[inline]
    pub fn advance(&mut self, missile: &mut MissileComponent, rate: f64) -> VelocityComponent {
        let (heading, speed) = (self.turn.rotate(self.heading), self.speed + self.speed_change);
        (self.heading, self.speed) = (heading, speed);
        let mut step = heading * speed;
        self.velocity = match self.extra.as_deref_mut() {
            None if speed >= 0.0 => head(missile, heading, speed * rate),
            None => head(missile, -heading, -speed * rate),
            Some([extra, change]) => {
                *extra += *change;
                step += *extra;
                head_along(missile, step * rate, heading)
            }
        };
        self.position += step;
        self.velocity
    }
}
