use super::Component;
use crate::math::{Aabb, Vec2};
use crate::schema::{Kind, Text, record};

record! {
    /// The part of the world that is on the screen, which scripts reach as `camera`. It is not in
    /// the hash, but `cull` and `confine` go by it. With a `playfield`, `x` and `y` are the point
    /// at the playfield's corner, and a script that reads `width` or `height` gets the playfield's.
    pub struct CameraComponent as "camera" {
        /// The screen's width in units; the world's when left out.
        width: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// The screen's height in units; the world's when left out.
        height: Option<f32> = None => Kind::Optional(&Kind::POSITIVE),
        /// The screen's left edge.
        x: f32 = 0.0 => Kind::REAL,
        /// The screen's top edge.
        y: f32 = 0.0 => Kind::REAL,
        /// Units per second at which it scrolls right.
        vx: f32 = 0.0 => Kind::REAL,
        /// Units per second at which it scrolls down.
        vy: f32 = 0.0 => Kind::REAL,
        /// A name or tag to keep in the middle, without showing beyond the world's edges. The camera
        /// starts on it, whatever `x` and `y` are.
        follow: Option<Text> = None => Kind::Optional(&Kind::Text),
        /// About how many seconds it takes to catch up with what it follows.
        lag: f32 = 0.15 => Kind::NON_NEGATIVE,
    }
    state {
        /// Its top left corner before this tick, for drawing between ticks.
        previous: Vec2,
        /// It has been put on what it follows.
        is_aimed: bool,
        /// It has begun to move, and from then on only glides.
        is_under_way: bool,
    }
}

impl Component for CameraComponent {
    const ALWAYS_PRESENT: bool = true;
    const HASHED: bool = false;
}

impl CameraComponent {
    pub fn view(&self, world_size: Vec2) -> Aabb {
        let min = Vec2::new(self.x, self.y);
        let size =
            Vec2::new(self.width.unwrap_or(world_size.x), self.height.unwrap_or(world_size.y));
        Aabb { min, max: min + size }
    }
}
