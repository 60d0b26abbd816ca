//! Where a map's cells and objects lie in the world, for each of Tiled's orientations.

use super::art::area_at;
use super::cells::{Cell, SIDE};
use super::element::{Element, POSITION};
use super::report::Problem;
use crate::diagnostics::unknown;
use crate::math::{Aabb, DVec2, Vec2};
use crate::schema::Kind;

const ORIENTATIONS: [&str; 5] = ["orthogonal", "isometric", "staggered", "hexagonal", "oblique"];
const TILE_SIDE: Kind = Kind::Whole(1.0, 8192.0);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Layout {
    Orthogonal,
    Isometric,
    /// Every second column (axis 0) or row (axis 1) is shifted. A hexagon has sides along that axis.
    Staggered {
        axis: usize,
        shifts_even: bool,
        hexagon_side: Option<f32>,
    },
    /// How far each row lies right of the last, and each column below the last.
    Oblique(Vec2),
}

#[derive(Clone, Copy, Debug)]
pub struct Grid {
    /// A cell's size.
    pub tile: Vec2,
    /// Columns and rows.
    pub count: [i32; 2],
    layout: Layout,
    /// 1 or -1: the direction in which columns are drawn, and rows.
    order: [i32; 2],
}

impl Grid {
    pub fn read(map: &Element) -> Result<Self, Problem> {
        let staggered = |hexagon_side| Layout::Staggered {
            axis: usize::from(map.get("staggeraxis") != Some("x")),
            shifts_even: map.get("staggerindex") == Some("even"),
            hexagon_side,
        };
        let layout = match map.get("orientation").unwrap_or("orthogonal") {
            "orthogonal" => Layout::Orthogonal,
            "isometric" => Layout::Isometric,
            "staggered" => staggered(None),
            "hexagonal" => staggered(Some(map.number("hexsidelength", POSITION)?.unwrap_or(0.0))),
            "oblique" => match map.pair(["skewx", "skewy"], POSITION, Vec2::ZERO)? {
                Vec2::ZERO => Layout::Orthogonal,
                skew => Layout::Oblique(skew),
            },
            other => return Err(map.problem(unknown("orientation", other, ORIENTATIONS))),
        };
        let order = map.get("renderorder").unwrap_or_default();
        let side = |name| map.required(name, TILE_SIDE);
        let count = |name| map.number(name, SIDE).map(|count| count.unwrap_or(1).max(1));
        Ok(Self {
            tile: Vec2::new(side("tilewidth")?, side("tileheight")?),
            count: [count("width")?, count("height")?],
            layout,
            order: [order.starts_with("left"), order.ends_with("up")]
                .map(|back| if back { -1 } else { 1 }),
        })
    }

    pub fn has_square_cells(&self) -> bool {
        self.layout == Layout::Orthogonal
    }

    pub fn is_isometric(&self) -> bool {
        self.layout == Layout::Isometric
    }

    pub fn is_hexagonal(&self) -> bool {
        matches!(self.layout, Layout::Staggered { hexagon_side: Some(_), .. })
    }

    /// The box that a cell's tile stands in.
    pub fn cell(&self, x: i32, y: i32) -> Aabb {
        let at = Vec2::new(x as f32, y as f32);
        let corner = match self.layout {
            Layout::Orthogonal => at * self.tile,
            Layout::Isometric => self.point(at * self.tile.y) - Vec2::new(self.tile.x / 2.0, 0.0),
            Layout::Oblique(_) => self.point((at + Vec2::Y) * self.tile) - self.tile.with_x(0.0),
            Layout::Staggered { axis, hexagon_side, .. } => {
                let (tile, side) = ((self.tile / 2.0).floor() * 2.0, hexagon_side.unwrap_or(0.0));
                let mut corner =
                    at * tile + if self.is_shifted(x, y) { tile / 2.0 } else { Vec2::ZERO };
                corner[axis] = at[axis] * (((tile[axis] - side) / 2.0).trunc() + side);
                return area_at(corner, tile);
            }
        };
        area_at(corner, self.tile)
    }

    /// The column and row of the cell that has a point. They stop far beyond any map.
    pub fn cell_at(&self, point: Vec2) -> [i32; 2] {
        let floor = |at: DVec2| at.floor().to_array().map(|it| it.clamp(-1e8, 1e8) as i32);
        let (tile, at) = (self.tile.as_dvec2(), point.as_dvec2());
        let (axis, is_hexagonal) = match self.layout {
            Layout::Orthogonal => return floor(at / tile),
            Layout::Staggered { axis, hexagon_side, .. } => (axis, hexagon_side.is_some()),
            Layout::Isometric | Layout::Oblique(_) => {
                let side = if self.is_isometric() { Vec2::splat(self.tile.y) } else { self.tile };
                let [x, y] = Vec2::AXES.map(|axis| self.vector(axis * side).as_dvec2());
                let at = at - self.point(Vec2::ZERO).as_dvec2();
                return floor(DVec2::new(at.perp_dot(y), x.perp_dot(at)) / x.perp_dot(y));
            }
        };
        // It is in the cell whose centre is nearest, by the measure that gives the cells their shape.
        let whole = self.cell(0, 0).size().as_dvec2();
        let mut pitch = whole;
        pitch[axis] = f64::from(self.cell(2, 2).min[axis]) / 2.0;
        let distance = |&[x, y]: &[i32; 2]| {
            let square = self.cell(x, y);
            let off = (at - square.min.midpoint(square.max).as_dvec2()).abs() / (whole / 2.0);
            let point_height = 2.0 * (1.0 - pitch[axis] / whole[axis]);
            let slanted = off[axis] + off[1 - axis] * if is_hexagonal { point_height } else { 1.0 };
            slanted.max(off[1 - axis])
        };
        let [x, y] = floor(at / pitch);
        let near = [[x, y], [x - 1, y], [x, y - 1], [x - 1, y - 1]].into_iter();
        near.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or([x, y])
    }

    fn is_shifted(&self, x: i32, y: i32) -> bool {
        matches!(self.layout, Layout::Staggered { axis, shifts_even, .. } if ([x, y][axis] & 1 == 0) == shifts_even)
    }

    /// Where an object's position is.
    pub fn point(&self, at: Vec2) -> Vec2 {
        match self.layout {
            Layout::Isometric => {
                self.vector(at) + Vec2::new(self.count[1] as f32 * self.tile.x / 2.0, 0.0)
            }
            _ => self.vector(at),
        }
    }

    /// The way from one point of an object to another.
    pub fn vector(&self, by: Vec2) -> Vec2 {
        match self.layout {
            Layout::Isometric => {
                Vec2::new(by.x - by.y, by.x + by.y) / self.tile.y * self.tile / 2.0
            }
            Layout::Oblique(skew) => by + skew * Vec2::new(by.y / self.tile.y, by.x / self.tile.x),
            _ => by,
        }
    }

    /// The box round all the cells that the map states.
    pub fn extent(&self) -> Aabb {
        // A staggered grid reaches furthest in its first two or last two rows and columns.
        let [columns, rows] =
            self.count.map(|count| [0, 1, count - 2, count - 1].map(|at| at.clamp(0, count - 1)));
        let cells = columns.into_iter().flat_map(|x| rows.map(|y| self.cell(x, y)));
        cells.fold(Aabb::EMPTY, Aabb::union)
    }

    /// Puts cells in the order of drawing.
    pub fn sort(&self, cells: &mut [Cell]) {
        cells.sort_by_key(|cell| self.order_of(cell.x, cell.y));
    }

    pub fn order_of(&self, x: i32, y: i32) -> (i32, bool, i32) {
        match self.layout {
            Layout::Isometric => (x + y, false, x),
            Layout::Staggered { .. } => (y, self.is_shifted(x, y), x),
            _ => (y * self.order[1], false, x * self.order[0]),
        }
    }
}
