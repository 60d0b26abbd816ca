//! Missiles are sent as the calls that fired them, so a ring costs what one shot does.

use super::DeltaEncoder;
use crate::components::MissileComponent;
use crate::math::trig;
use crate::net::fields::Fields;
use crate::net::op::{Op, Weapon};
use crate::schema::Record;
use crate::world::{Firing, Formation, Shot};

/// The prefab, missile and formation that the replica last took up.
pub type LastWeapon = (u32, MissileComponent, Formation);

/// A missile, with the speed and direction of another.
pub fn on_course_of(missile: &MissileComponent, other: &MissileComponent) -> MissileComponent {
    MissileComponent { speed: other.speed, dir_x: other.dir_x, dir_y: other.dir_y, ..*missile }
}

impl DeltaEncoder {
    /// Fires what the world fired, before and after the systems as it did. A shot that
    /// cannot be repeated is found missing later, and is sent like any other entity.
    pub(super) fn repeat_firings(&mut self, firings: &[Firing]) {
        for firing in firings {
            match *firing {
                Firing::Formation { first, ref shot, formation } => {
                    self.skip_to(first);
                    self.fire(shot, formation);
                }
                Firing::Steps { first, pieces } => {
                    self.skip_to(first);
                    self.write(&Op::RunSystems { pieces });
                }
            }
        }
        // A world that is new on this tick has kept no log. The replica refuses to run its systems twice.
        self.write(&Op::RunSystems { pieces: 0 });
    }

    fn fire(&mut self, shot: &Shot, formation: Formation) -> Option<()> {
        let prefab = self.prefab(shot.prefab);
        let usual = self.replica.world.prefabs().get(prefab)?.missile?;
        let missile = on_course_of(&shot.missile, &usual);
        if self.last_weapon != Some((prefab, missile, formation)) {
            let differs =
                |name: &str| Some(missile.get(name)).filter(|own| *own != usual.get(name));
            let fields = Fields::of(MissileComponent::SCHEMA, differs);
            let Formation { count, spread, stack, speed_step, radius } = formation;
            let weapon = Weapon { prefab, fields, count, spread, stack, speed_step, radius };
            self.write(&Op::SetWeapon(weapon)).then_some(())?;
            self.last_weapon = Some((prefab, missile, formation));
        }
        let angle = trig::angle_of(shot.missile.direction());
        self.write(&Op::Fire { position: shot.position, angle, speed: shot.missile.speed });
        Some(())
    }
}
