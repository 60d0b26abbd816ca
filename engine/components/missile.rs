use legion::world::Duplicate;

use super::{Component, Derived, EntityId, Team, VelocityComponent};
use crate::math::{Vec2, length_and_direction};
use crate::schema::{Kind, Map, record};

record! {
    /// Makes the entity a projectile, which the engine moves and which hits each hitbox of the
    /// other team at most once. Its velocity is speed × direction. If a script or gravity changes
    /// the velocity, speed and direction are updated to match.
    #[non_exhaustive]
    pub struct MissileComponent as "missile" {
        /// Who fired it.
        owner: EntityId = 0 => Kind::Entity,
        /// Its team: true hits monsters and false hits players.
        from_player: bool = false => Kind::Flag,
        /// Health taken by a hit, in whole points.
        damage: i32 = 1 => Kind::COUNT,
        /// Units per second.
        speed: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// Its direction, which is normalised and cannot be (0, 0).
        dir_x: f32 = 1.0 => Kind::REAL,
        /// See `dir_x`.
        dir_y: f32 = 0.0 => Kind::REAL,
        /// Seconds until it is gone, counted from when it was fired or this field last changed.
        lifetime: f32 = 2.0 => Kind::NON_NEGATIVE,
        /// Radians per second by which it curves.
        turn_rate: f32 = 0.0 => Kind::REAL,
        /// Radians per second by which it turns toward `target`. It can orbit a target that is inside its
        /// turning circle, whose radius is `speed` / `homing`: raise this, or slow it down.
        homing: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// The entity that it homes on. If this is 0 or that entity is gone, it homes on the
        /// nearest enemy.
        target: EntityId = 0 => Kind::Entity,
        /// How many hits it survives.
        pierce: u32 = 0 => Kind::COUNT,
        /// Units per second added to its speed each second.
        acceleration: f32 = 0.0 => Kind::REAL,
        /// The speed below which `acceleration` does not slow it.
        min_speed: f32 = 0.0 => Kind::NON_NEGATIVE,
        /// The speed above which `acceleration` does not take it.
        max_speed: Option<f32> = None => Kind::Optional(&Kind::NON_NEGATIVE),
        /// Whether it ignores solids.
        through_solids: bool = false => Kind::Flag,
        /// With false, `clear_missiles` leaves it, unless that is given `all`.
        [Added] clearable: bool = true => Kind::Flag,
    }
}

impl Copy for MissileComponent {}

impl Component for MissileComponent {
    const RESERVES_NAME: bool = true;
    const DERIVES: &'static [Derived] = &[Derived::Velocity, Derived::Flight];
    const ALLOW_CLONING: fn(&mut Duplicate) = Duplicate::register_copy::<Self>;

    fn settle(&mut self, changed: &Map, _is_new: bool) -> Result<(), String> {
        if changed.contains_key("dir_x") || changed.contains_key("dir_y") {
            let (_, direction) = length_and_direction(self.direction())
                .ok_or("a missile's direction (`dir_x`, `dir_y`) cannot be (0, 0)")?;
            self.point(direction);
        }
        Ok(())
    }
}

impl MissileComponent {
    #[inline]
    pub(crate) fn direction(&self) -> Vec2 {
        Vec2::new(self.dir_x, self.dir_y)
    }

    #[inline]
    pub(crate) fn point(&mut self, unit: Vec2) {
        (self.dir_x, self.dir_y) = (unit.x, unit.y);
    }

    #[inline]
    pub(crate) fn velocity(&self) -> VelocityComponent {
        VelocityComponent::of(self.direction() * self.speed)
    }

    /// Takes speed and direction from a velocity. Zero keeps the direction.
    pub(crate) fn follow(&mut self, velocity: VelocityComponent) {
        let (speed, direction) =
            length_and_direction(velocity.vector()).unwrap_or((0.0, self.direction()));
        self.speed = speed;
        self.point(direction);
    }

    pub(crate) fn team(&self) -> Team {
        if self.from_player { Team::Player } else { Team::Monster }
    }
}
