//! A pattern's bytes as text.

use crate::assets::xml;
use crate::diagnostics::Fault;

const MAX_BYTES: usize = 1 << 20;

pub fn decode(path: &str, bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_BYTES {
        return Err(Fault::in_file(path, "the file is over the limit of 1 MB for a pattern"));
    }
    xml::decode(path, bytes)
}
