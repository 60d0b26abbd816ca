//! Time stands still for what is frozen: on each step, its moments move a step later.

use std::sync::Arc;

use legion::{IntoQuery, component};

use crate::components::{Identity, PlayerComponent, SpriteComponent, TransformComponent};
use crate::world::{Flight, Frozen, World};

pub fn run(world: &mut World) {
    let mut sprites =
        world.query(|| <(&Identity, &Arc<SpriteComponent>)>::query().filter(component::<Frozen>()));
    let animated = sprites.iter(world.ecs()).filter(|(_, sprite)| sprite.animation.is_some());
    for id in animated.map(|(identity, _)| identity.id).collect::<Vec<_>>() {
        world.delay_animation(id);
    }
    type Timed<'a> = (
        &'a mut Identity,
        &'a mut TransformComponent,
        Option<&'a mut Flight>,
        Option<&'a mut PlayerComponent>,
    );
    let mut frozen = world.query(|| Timed::query().filter(component::<Frozen>()));
    frozen.for_each_mut(world.ecs_mut(), |(identity, transform, flight, player)| {
        transform.previous = transform.position();
        let gone_on = flight.map(|flight| &mut flight.gone_on);
        let ready_on = player.map(|player| &mut player.ready_on);
        for moment in [Some(&mut identity.born), gone_on, ready_on].into_iter().flatten() {
            *moment = moment.saturating_add(1);
        }
    });
}
