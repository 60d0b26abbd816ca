//! A tileset as it is written, and which tileset each of a file's tile numbers falls in.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::element::{Element, ID, POSITION};
use super::report::{Problem, Report};
use crate::math::Vec2;
use crate::schema::Kind;

const PIXELS: Kind = Kind::Whole(0.0, 65_536.0);
const ALIGNMENTS: [&str; 9] = [
    "topleft",
    "top",
    "topright",
    "left",
    "center",
    "right",
    "bottomleft",
    "bottom",
    "bottomright",
];

#[derive(Default)]
pub struct Tileset {
    pub name: String,
    pub tile_size: Vec2,
    pub spacing: f32,
    pub margin: f32,
    /// Older files leave it to the image.
    pub columns: Option<u32>,
    /// `None` for a collection of images.
    pub image: Option<Rc<Element>>,
    pub tiles: FxHashMap<u32, Rc<Element>>,
    pub offset: Vec2,
    /// Where a tile object's position is, in shares of its size; `None` leaves it to the map.
    pub anchor: Option<Vec2>,
    /// A painted tile takes its cell's size.
    pub fills_cell: bool,
    pub keeps_aspect: bool,
    /// Its collision shapes are drawn on a slant.
    pub is_isometric: bool,
}

impl Tileset {
    pub fn read(root: &Element, report: &mut Report) -> Result<Self, Problem> {
        let with_id = |tile: &Rc<Element>| Ok((tile.required("id", ID)?, tile.clone()));
        let alignment =
            ALIGNMENTS.iter().position(|each| root.get("objectalignment") == Some(each));
        let offset = root.child("tileoffset").map(|it| it.pair(["x", "y"], POSITION, Vec2::ZERO));
        super::properties::leave_out(&super::properties::of(root), "a tileset", report);
        Ok(Self {
            name: root.get("name").unwrap_or_default().to_owned(),
            tile_size: root.pair(["tilewidth", "tileheight"], PIXELS, Vec2::ZERO)?,
            spacing: root.number("spacing", PIXELS)?.unwrap_or(0.0),
            margin: root.number("margin", PIXELS)?.unwrap_or(0.0),
            columns: root.number("columns", ID)?.filter(|columns| *columns > 0),
            image: root.child("image").cloned(),
            tiles: root.all("tile").map(with_id).collect::<Result<_, Problem>>()?,
            offset: offset.transpose()?.unwrap_or_default(),
            anchor: alignment.map(|at| Vec2::new((at % 3) as f32, (at / 3) as f32) / 2.0),
            fills_cell: root.get("tilerendersize") == Some("grid"),
            keeps_aspect: root.get("fillmode") == Some("preserve-aspect-fit"),
            is_isometric: root
                .child("grid")
                .is_some_and(|it| it.get("orientation") == Some("isometric")),
        })
    }
}

/// A map's or template's tilesets, each with its first tile's number. One that cannot be read is a
/// problem only once a tile of it is used.
#[derive(Default)]
pub struct Numbering(pub Vec<(u32, Result<Rc<Tileset>, Problem>)>);

impl Numbering {
    /// The tileset of a tile's number, and the tile's id there.
    pub fn find(&self, number: u32) -> Result<(&Rc<Tileset>, u32), Problem> {
        let found =
            self.0.iter().filter(|(first, _)| *first <= number).max_by_key(|(first, _)| *first);
        let (first, set) = found.ok_or_else(|| format!("no tileset has tile number {number}"))?;
        Ok((set.as_ref().map_err(Problem::clone)?, number - first))
    }
}
