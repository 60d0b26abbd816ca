//! Watches a world tick by tick, and draws it at any instant.

use super::births::BirthLog;
use super::entities::Entities;
use super::instant::Instant;
use super::missiles::Missiles;
use super::painter::Painter;
use super::particles::Bursts;
use super::sprite_states::SpriteStates;
use super::tiles::Tiles;
use super::{DrawList, backdrop, drawings, hud, pixel_grid};
use crate::components::Tick;
use crate::events::Event;
use crate::math::Vec2;
use crate::world::World;

/// Keeps what lasts from frame to frame and is no part of the game: particles, shaking, and which
/// way entities face.
#[derive(Clone, Default)]
pub struct Artist {
    /// Whether its lists say which entity each picture is, and where it came from.
    pub keeps_ids: bool,
    last_tick: Tick,
    birth_log: BirthLog,
    bursts: Bursts,
    states: SpriteStates,
    tiles: Tiles,
    entities: Entities,
    missiles: Missiles,
}

impl Artist {
    /// Takes in a tick that has just run. A world that has gone back in time starts afresh.
    pub fn observe(&mut self, world: &World, events: &[Event]) {
        let moved_on = events.iter().any(|event| matches!(event, Event::SceneLoaded(_)));
        if moved_on || world.clock().tick < self.last_tick {
            (self.bursts, self.states) = Default::default();
        }
        if world.clock().tick < self.last_tick {
            self.birth_log = BirthLog::default();
        }
        if self.keeps_ids {
            self.birth_log.observe(world);
        }
        self.last_tick = world.clock().tick;
        self.bursts.observe(world, events);
        self.states.observe(world);
    }

    /// Fills `list`, reusing its memory. `between` runs from 0, where the last tick began, to 1.
    pub fn draw(&mut self, world: &World, between: f32, list: &mut DrawList) {
        let (now, real) =
            (Instant::of_world(&world.clock(), between), Instant::real(&world.clock(), between));
        let (camera, settings) = (world.camera(), &world.scene().settings);
        // The camera has no previous place until it has had a tick.
        let moved = if now.tick == 0 { 1.0 } else { now.between };
        list.clear();
        (list.tick, list.next_id) = (real.tick, world.next_id());
        list.births = self.birth_log.births.clone();
        list.pixel_art = settings.pixel_art;
        let whole = |units: Vec2| if settings.pixel_art { units.round() } else { units };
        // The world is drawn as if the playfield were the whole screen.
        list.size = whole(world.playfield().size());
        list.corner = camera.previous.lerp(world.view().min, moved);
        if settings.pixel_art {
            list.corner = pixel_grid::camera_corner(world, list.corner, moved);
        }
        list.corner += whole(self.bursts.shake(real));
        list.background = settings.background;
        list.background.0[3] = u8::MAX;

        backdrop::draw(world.scene(), now, list);
        self.tiles.draw(world, now, list);
        self.entities.begin(world, self.keeps_ids);
        self.missiles.draw(world, now, self.keeps_ids, &mut self.entities, &self.states, list);
        self.entities.draw(world, now, &self.states, list);
        self.bursts.draw(world.scene(), now, list);
        drawings::draw(world, false, [now, real], &mut Painter::new(list));

        list.inset(whole(world.playfield().min), whole(world.screen_size()));
        let mut painter = Painter::new(list);
        drawings::draw(world, true, [now, real], &mut painter);
        hud::draw(world, real, &mut painter);
        if settings.pixel_art {
            pixel_grid::snap(list);
        }
        list.finish();
    }

    /// The world as its last tick left it.
    #[cfg(feature = "internals")]
    pub fn picture(&mut self, world: &World) -> DrawList {
        let mut list = DrawList::default();
        self.draw(world, 1.0, &mut list);
        list
    }
}
