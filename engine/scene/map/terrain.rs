//! Tiles that take part in the game, merged into few rectangles.

use tiled::{ObjectShape, Properties, PropertyValue};

use super::art::{Flips, area_at};
use crate::components::{SolidComponent, Spec};
use crate::diagnostics::unknown;
use crate::math::{Aabb, Vec2};
use crate::schema::{Text, Value};

const PROPERTIES: [&str; 3] = ["solid", "one_way", "prefab"];

/// What a layer or a tile says that its area is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Terrain {
    pub solid: Option<bool>,
    pub one_way: Option<bool>,
    pub prefab: Option<Text>,
}

impl Terrain {
    pub fn read(what: &str, properties: &Properties) -> Result<Self, String> {
        let mut terrain = Self::default();
        for (name, value) in super::properties::sorted(properties) {
            match (name, value) {
                ("solid", PropertyValue::BoolValue(flag)) => terrain.solid = Some(*flag),
                ("one_way", PropertyValue::BoolValue(flag)) => terrain.one_way = Some(*flag),
                ("prefab", PropertyValue::StringValue(name)) => {
                    terrain.prefab = Some(name.as_str().into());
                }
                ("prefab", _) => return Err("the property `prefab` must be a string".into()),
                ("solid" | "one_way", _) => {
                    return Err(format!("the property `{name}` must be a bool"));
                }
                _ => return Err(unknown(&format!("{what} property"), name, PROPERTIES)),
            }
        }
        Ok(terrain)
    }

    /// This, with whatever it leaves unsaid taken from the layer or group that it is in.
    pub fn within(self, outer: &Self) -> Self {
        Self {
            solid: self.solid.or(outer.solid),
            one_way: self.one_way.or(outer.one_way),
            prefab: self.prefab.or_else(|| outer.prefab.clone()),
        }
    }

    pub fn is_one_way(&self) -> bool {
        self.one_way == Some(true)
    }

    pub fn is_solid(&self) -> bool {
        self.solid.unwrap_or(self.is_one_way())
    }

    /// The same, spelt one way, or `None` if it is only art.
    pub fn plain(self) -> Option<Self> {
        let (solid, one_way) = (Some(self.is_solid()), Some(self.is_solid() && self.is_one_way()));
        (self.is_solid() || self.prefab.is_some()).then_some(Self { solid, one_way, ..self })
    }

    pub fn apply(&self, spec: &mut Spec) {
        if self.is_solid() {
            spec.set::<SolidComponent>("one_way", Value::Flag(self.is_one_way()));
        }
    }
}

/// The rectangles from Tiled's collision editor, as shares of the tile's size.
pub fn collision_shapes(tile: &tiled::Tile, size: Vec2) -> Result<Vec<Aabb>, String> {
    let objects = tile.collision.iter().flat_map(|shapes| shapes.object_data());
    let rectangle = |object: &tiled::ObjectData| match object.shape {
        ObjectShape::Rect { width, height }
            if object.rotation == 0.0 && width.min(height) > 0.0 =>
        {
            Ok(area_at(Vec2::new(object.x, object.y) / size, Vec2::new(width, height) / size))
        }
        _ => Err("only upright rectangles are supported as a tile's collision shapes".to_owned()),
    };
    objects.map(rectangle).collect()
}

/// Where a share of a tile lies when the tile is drawn over `area`.
pub fn part_of(area: Aabb, share: Aabb, flips: Flips) -> Aabb {
    let put = |point: Vec2| {
        let Vec2 { x, y } = if flips.diagonal { Vec2::new(point.y, point.x) } else { point };
        let mirrored = |along: f32, flip: bool| if flip { 1.0 - along } else { along };
        let point = Vec2::new(mirrored(x, flips.horizontal), mirrored(y, flips.vertical));
        // Rounded, so that neighbours meet exactly whatever the tile's size.
        area.min + (point * area.size() * 256.0).round() / 256.0
    };
    Aabb::spanning(put(share.min), put(share.max))
}

/// Joins rectangles into rows, and rows of one width into blocks. Every row of a one-way solid is
/// a floor of its own, so those stay rows.
pub fn merge(mut pieces: Vec<Aabb>, one_way: bool) -> Vec<Aabb> {
    for (along, across) in [(0, 1), (1, 0)].into_iter().take(if one_way { 1 } else { 2 }) {
        let band = |piece: &Aabb| (piece.min[across], piece.max[across]);
        pieces.sort_by(|a, b| {
            let order = (band(a), a.min[along]).partial_cmp(&(band(b), b.min[along]));
            order.unwrap_or(std::cmp::Ordering::Equal)
        });
        pieces.dedup_by(|next, kept| {
            let joins = band(next) == band(kept) && next.min[along] <= kept.max[along];
            if joins {
                *kept = kept.union(*next);
            }
            joins
        });
    }
    pieces
}
