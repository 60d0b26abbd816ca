//! Pick-ups fly to a player who comes near.

use legion::{IntoQuery, component};

use crate::components::{PickupComponent, PlayerComponent, TransformComponent, VelocityComponent};
use crate::math::{PointTree, length_and_direction};
use crate::world::{Flight, Frozen, World};

#[derive(Default)]
pub struct Pickups {
    players: PointTree,
}

impl Pickups {
    pub fn run(&mut self, world: &mut World) {
        let mut players =
            world.query(|| <&TransformComponent>::query().filter(component::<PlayerComponent>()));
        self.players.rebuild(players.iter(world.ecs()).map(TransformComponent::position));
        let rate = world.clock().rate as f32;
        let mut items = world.query(|| {
            <(&PickupComponent, &TransformComponent, &mut VelocityComponent)>::query()
                .filter(!component::<Flight>() & !component::<Frozen>())
        });
        items.for_each_mut(world.ecs_mut(), |(pickup, transform, velocity)| {
            let position = transform.position();
            if let Some(player) = self.players.nearest(position)
                && let Some((distance, direction)) = length_and_direction(player - position)
                && distance < pickup.magnet
            {
                *velocity = VelocityComponent::of(direction * pickup.speed.min(distance * rate));
            }
        });
    }
}
