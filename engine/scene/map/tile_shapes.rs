//! Reads the shapes that are drawn on a tile in Tiled's collision editor.

use super::art::area_at;
use super::convex;
use super::element::Element;
use super::object::{Object, Shape};
use super::outline::{Collision, ONLY_POLYGONS, around, corners, has_area, rectangles};
use super::report::{Problem, Report};
use super::tileset::Tileset;
use crate::math::{Aabb, Vec2};

impl Collision {
    pub fn read(
        shapes: &Element,
        set: &Tileset,
        size: Vec2,
        report: &mut Report,
    ) -> Result<Self, Problem> {
        let mut collision = Self::default();
        let share = |area: Aabb| area_at(area.min / size, area.size() / size);
        for element in shapes.all("object") {
            let object = Object::default().with(element)?;
            let area = object.area(false);
            let Some(local) =
                object.path().or_else(|| has_area(area).then(|| corners(area).into()))
            else {
                report.warn(&element.place, "a tile's collision shape with no area is left out");
                continue;
            };
            let outline: Vec<_> =
                local.iter().map(|at| object.position + object.turned(*at)).collect();
            let pieces = match object.shape {
                _ if set.is_isometric => None,
                Shape::Rectangle if object.rotation == 0.0 => {
                    let (corner, extent) = (object.position + area.min, area.size());
                    collision.rectangles.push(area_at(corner / size, extent / size));
                    continue;
                }
                Shape::Rectangle | Shape::Polygon(_) => rectangles(&outline),
                _ => None,
            };
            if let Some(pieces) = pieces {
                collision.rectangles.extend(pieces.into_iter().map(share));
                continue;
            }
            let polygons = match object.shape {
                _ if set.is_isometric => {
                    Err("an isometric tileset's shapes cannot be solid".into())
                }
                Shape::Rectangle | Shape::Polygon(_) => convex::pieces(&outline),
                _ => Err(ONLY_POLYGONS.into()),
            };
            let shares = |piece: Vec<Vec2>| piece.into_iter().map(|at| at / size).collect();
            match polygons {
                Ok(polygons) => collision.polygons.extend(polygons.into_iter().map(shares)),
                Err(why) => drop(collision.unusable.get_or_insert((element.place.clone(), why))),
            }
            collision.others.push((share(thickened(around(outline))), element.place.clone()));
        }
        Ok(collision)
    }
}

/// At least a unit wide and high, as the box round a level line must be to be a hitbox.
fn thickened(area: Aabb) -> Aabb {
    area_at(area.min, area.size().max(Vec2::ONE))
}
