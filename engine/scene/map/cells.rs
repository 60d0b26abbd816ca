//! A tile layer's cells, from each of the forms that Tiled writes them in.

use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use flate2::read::{GzDecoder, ZlibDecoder};
use ruzstd::decoding::StreamingDecoder;

use super::art::Flips;
use super::element::{CELL, Element, ID};
use super::report::Problem;
use super::sources::{Limit, Sources};
use crate::schema::Kind;

pub const SIDE: Kind = Kind::Whole(0.0, 65_536.0);
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// A tile's number in the map, with four bits above it that say how the tile is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Gid(pub u32);

impl Gid {
    /// 0 is no tile.
    pub fn number(self) -> u32 {
        self.0 & u32::MAX >> 4
    }

    pub fn flips(self) -> Flips {
        Flips { horizontal: self.bit(31), vertical: self.bit(30), diagonal: self.bit(29) }
    }

    /// On a hexagonal grid the two lower bits turn the tile, by sixths of a circle.
    pub fn sixths(self) -> u8 {
        u8::from(self.bit(29)) + 2 * u8::from(self.bit(28))
    }

    fn bit(self, index: u32) -> bool {
        self.0 >> index & 1 == 1
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    pub x: i32,
    pub y: i32,
    pub gid: Gid,
}

/// The cells that hold a tile. `usual` is the map's columns and rows.
pub fn painted(
    layer: &Element,
    usual: [i32; 2],
    sources: &mut Sources,
) -> Result<Vec<Cell>, Problem> {
    let Some(data) = layer.child("data") else { return Ok(Vec::new()) };
    let corner = |block: &Element| -> Result<[i32; 2], Problem> {
        Ok([block.number("x", CELL)?.unwrap_or(0), block.number("y", CELL)?.unwrap_or(0)])
    };
    let mut blocks: Vec<_> = data.all("chunk").map(|chunk| (&**chunk, &**chunk)).collect();
    if blocks.is_empty() && (!data.text.trim().is_empty() || data.child("tile").is_some()) {
        blocks.push((layer, data));
    }
    let mut cells = Vec::new();
    for (block, holder) in blocks {
        let [left, top] = corner(block)?;
        let width = block.number("width", SIDE)?.unwrap_or(usual[0]);
        let height = block.number("height", SIDE)?.unwrap_or(usual[1]);
        let count = (width as usize).saturating_mul(height as usize);
        sources.spend(Limit::CELLS, count)?;
        let gids = numbers(data, holder, count).map_err(|problem| problem.or_at(&holder.place))?;
        let cell = |(at, gid): (i32, u32)| Cell {
            x: left + at % width,
            y: top + at / width,
            gid: Gid(gid),
        };
        cells.extend((0..).zip(gids).map(cell).filter(|cell| cell.gid.number() != 0));
    }
    Ok(cells)
}

/// Exactly `count` numbers from `holder`, which is `data` or one of its chunks.
fn numbers(data: &Element, holder: &Element, count: usize) -> Result<Vec<u32>, Problem> {
    let cells: Vec<u32> = match data.get("encoding").unwrap_or_default() {
        "" | "xml" => {
            let gid = |tile: &std::rc::Rc<Element>| Ok(tile.number("gid", ID)?.unwrap_or(0));
            let mut cells = holder.all("tile").map(gid).collect::<Result<Vec<_>, Problem>>()?;
            cells.resize(cells.len().max(count), 0);
            cells
        }
        "csv" => {
            let number = |cell: &str| {
                // Some tools write a flipped tile's number as a signed one.
                let parsed = cell.parse().or_else(|_| cell.parse().map(i32::cast_unsigned));
                parsed.map_err(|_| format!("`{cell:.20}` is not a tile's number"))
            };
            let cells = holder.text.trim().split_terminator(',').map(str::trim);
            cells.take(count + 1).map(number).collect::<Result<_, _>>()?
        }
        "base64" => {
            let bytes = unpack(data, holder, 4 * (count as u64 + 1))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
        other => return Err(format!("unknown encoding `{other}`; choose CSV or Base64").into()),
    };
    if cells.len() != count {
        let found = if cells.len() > count { "more".to_owned() } else { cells.len().to_string() };
        return Err(format!("the layer's size calls for {count} cells, but it has {found}").into());
    }
    Ok(cells)
}

/// Up to `most` bytes of the Base64 in `holder`, which is `data` or one of its chunks.
pub fn unpack(data: &Element, holder: &Element, most: u64) -> Result<Vec<u8>, String> {
    let letters: String = holder.text.split_ascii_whitespace().collect();
    let packed = BASE64.decode(letters).map_err(|_| "the data is not valid Base64")?;
    let broken = |error: &dyn std::error::Error| format!("the data cannot be unpacked: {error}");
    let reader: Box<dyn Read> = match data.get("compression").unwrap_or_default() {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| broken(&error))?),
        other => return Err(format!("unknown compression `{other}`; choose zlib, gzip or zstd")),
    };
    let mut bytes = Vec::new();
    reader.take(most).read_to_end(&mut bytes).map_err(|error| broken(&error))?;
    Ok(bytes)
}
