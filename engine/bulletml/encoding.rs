//! A pattern's bytes as text, in the encoding that its mark or its declaration names.

use encoding_rs::{Encoding, UTF_8};

use crate::diagnostics::{Fault, SourceText};

const MAX_BYTES: usize = 1 << 20;

pub fn decode(path: &str, bytes: &[u8]) -> Result<String, Fault> {
    if bytes.len() > MAX_BYTES {
        return Err(Fault::in_file(path, "the file is over the limit of 1 MB for a pattern"));
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(200)]);
    let encoding = match declared(&start) {
        // A declaration that reads as ASCII is not in UTF-16, whatever it says.
        Some(label) => Encoding::for_label(label.as_bytes())
            .map(Encoding::output_encoding)
            .ok_or_else(|| {
                let source = SourceText { file: path, text: &start };
                source.fault_at(source.span_of(label), format!("unknown encoding `{label}`"))
            })?,
        None => UTF_8,
    };
    let (text, used, is_malformed) = encoding.decode(bytes);
    if is_malformed {
        let at = text.find('\u{fffd}').unwrap_or(0);
        let message = format!(
            "the file is not {}; name its encoding, as in <?xml version=\"1.0\" \
             encoding=\"Shift_JIS\"?>, or save it as UTF-8",
            used.name()
        );
        return Err(SourceText { file: path, text: &text }.fault_at(at..at + 3, message));
    }
    if text.trim().is_empty() {
        return Err(Fault::in_file(path, "the file is empty"));
    }
    Ok(text.into_owned())
}

fn declared(start: &str) -> Option<&str> {
    let declaration = start.strip_prefix("<?xml")?.split("?>").next()?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}
