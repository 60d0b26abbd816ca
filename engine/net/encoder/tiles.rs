//! The cells of the map that scripts have changed.

use super::DeltaEncoder;
use crate::net::op::Op;
use crate::world::World;

impl DeltaEncoder {
    pub(super) fn correct_tiles(&mut self, world: &World) {
        let both = [&self.replica.world, world].map(World::changed_tiles);
        let [copy, real] = both.map(|tiles| tiles.map_or(0, |tiles| tiles.hash));
        if copy == real {
            return;
        }
        // The guest's own come first, so that it has room for the new ones.
        let places = both.into_iter().flatten().flat_map(|tiles| tiles.cells.keys().copied());
        for place @ (layer, cell) in places.collect::<Vec<_>>() {
            if self.replica.world.tile(place) != world.tile(place) {
                self.write(&Op::Tile(layer, cell, world.tile(place)));
            }
        }
    }
}
