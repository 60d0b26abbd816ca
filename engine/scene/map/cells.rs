//! Checks a layer's cells before `tiled` unpacks them, which it does without any limit.

use std::io::Read;

use flate2::read::{GzDecoder, ZlibDecoder};
use roxmltree::Node;

/// The bits of a cell that are not flips.
pub const GID_BITS: u32 = u32::MAX >> 3;

/// Checks that `holder`, a `<data>` or one of its chunks, has exactly `count` cells, and that none
/// lies before the first tileset.
pub fn check(data: Node, holder: Node, count: usize, first_gid: u32) -> Result<(), String> {
    let Some(encoding) = data.attribute("encoding") else {
        return Err("the XML tile layer format is not supported; choose CSV or Base64".into());
    };
    if holder.document().input_text()[holder.range()].matches('<').count() > 2 {
        return Err("a layer's cells must be plain text, with no tag or comment among them".into());
    }
    let text = holder.text().unwrap_or_default().trim();
    let cells: Vec<u32> = match (encoding, data.attribute("compression")) {
        ("csv", None) => {
            let number = |cell: &str| {
                cell.trim()
                    .parse()
                    .map_err(|_| format!("`{:.20}` is not a tile's number", cell.trim()))
            };
            text.split(',').take(count + 1).map(number).collect::<Result<_, _>>()?
        }
        ("csv", Some(_)) => return Err("CSV cells cannot be compressed".into()),
        (_, compression) => {
            let packed = from_base64(text).ok_or("the cells are not valid Base64")?;
            let reader: Box<dyn Read> = match compression {
                Some("zlib") => Box::new(ZlibDecoder::new(&packed[..])),
                Some(_) => Box::new(GzDecoder::new(&packed[..])),
                None => Box::new(&packed[..]),
            };
            let mut bytes = Vec::new();
            let unpacked = reader.take(4 * (count as u64 + 1)).read_to_end(&mut bytes);
            unpacked.map_err(|error| format!("the cells cannot be unpacked: {error}"))?;
            bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
        }
    };
    if cells.len() != count {
        let found = if cells.len() > count { "more".to_owned() } else { cells.len().to_string() };
        return Err(format!("the layer's size calls for {count} cells, but it has {found}"));
    }
    cells.into_iter().try_for_each(|cell| check_gid(cell, first_gid))
}

/// `tiled` would take a number below the first tileset's for an empty cell.
pub fn check_gid(cell: u32, first_gid: u32) -> Result<(), String> {
    match cell & GID_BITS {
        gid if (1..first_gid).contains(&gid) => Err(format!("no tileset has tile number {gid}")),
        _ => Ok(()),
    }
}

fn from_base64(text: &str) -> Option<Vec<u8>> {
    let (mut bytes, mut bits, mut held) = (Vec::new(), 0_u32, 0);
    for letter in text.trim_end_matches('=').bytes() {
        let six = match letter {
            b'A'..=b'Z' => letter - b'A',
            b'a'..=b'z' => letter - b'a' + 26,
            b'0'..=b'9' => letter - b'0' + 52,
            b'+' => 62,
            b'/' => 63,
            _ => return None,
        };
        (bits, held) = (bits << 6 | u32::from(six), held + 6);
        if held >= 8 {
            held -= 8;
            bytes.push((bits >> held) as u8);
        }
    }
    Some(bytes)
}
