//! XML, for maps and patterns, with the limits that roxmltree leaves to its caller.

use encoding_rs::{Encoding, UTF_8};
use roxmltree::{Document, Node, ParsingOptions};

use crate::diagnostics::{Fault, SourceText};

/// The parser recurses, so depth is measured before it runs.
const MAX_DEPTH: usize = 64;
const MAX_NODES: u32 = 1_000_000;
/// The parser compares each attribute with the others of its element.
const MAX_ATTRIBUTES: usize = 64;
const MAX_ENTITIES: usize = 256;
const MAX_EXPANDED_BYTES: usize = 4 << 20;
/// roxmltree's own limit on the references that one reference leads to.
const NESTED_REFERENCES: usize = 256;

/// A file's text, in the encoding that its mark or its declaration names.
pub fn decode(path: &str, bytes: &[u8]) -> Result<String, Fault> {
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

/// A DOCTYPE is accepted, and nothing that it names is ever fetched.
pub fn parse<'a>(source: SourceText<'a>) -> Result<Document<'a>, Fault> {
    check_limits(source)?;
    let options = ParsingOptions { allow_dtd: true, nodes_limit: MAX_NODES, ..Default::default() };
    Document::parse_with_options(source.text, options).map_err(|error| {
        use roxmltree::Error::{NodesLimitReached, UnclosedRootNode, UnexpectedEndOfStream};
        let line = match error {
            UnclosedRootNode | UnexpectedEndOfStream => {
                source.text.trim_end().lines().count() as u32
            }
            _ => error.pos().row,
        };
        let cause = match error {
            NodesLimitReached => format!("it has over {MAX_NODES} parts"),
            _ => error.to_string().replace(&format!(" at {}", error.pos()), ""),
        };
        source.fault_on_line(line, format!("not valid XML: {cause}"))
    })
}

pub fn elements<'a, 'text>(parent: Node<'a, 'text>) -> impl Iterator<Item = Node<'a, 'text>> {
    parent.children().filter(Node::is_element)
}

fn check_limits(source: SourceText) -> Result<(), Fault> {
    let (mut rest, mut depth) = (source.text, 0_usize);
    let (mut entities, mut longest_entity, mut nesting) = (0, 0, 1);
    let references = source.text.matches('&').count();
    while let Some(start) = rest.find('<') {
        let (markup, quoted) = markup_at(&rest[start..]);
        rest = &rest[start + markup.len()..];
        let refuse = |message: String| Err(source.fault_at(source.span_of(markup), message));
        if markup.starts_with("<!ENTITY") {
            entities += 1;
            longest_entity = markup.len().max(longest_entity);
            nesting = if markup.contains('&') { NESTED_REFERENCES } else { nesting };
            if entities > MAX_ENTITIES
                || markup.matches('<').count() > MAX_DEPTH
                || references.saturating_mul(longest_entity * nesting) > MAX_EXPANDED_BYTES
            {
                return refuse(format!(
                    "entities are over their limit: {MAX_ENTITIES} of them, with {MAX_DEPTH} tags \
                     each, that could expand to {} MB",
                    MAX_EXPANDED_BYTES >> 20
                ));
            }
        } else if markup.starts_with("</") {
            depth = depth.saturating_sub(1);
        } else if !markup.starts_with("<!") && !markup.starts_with("<?") {
            depth += usize::from(!markup.ends_with("/>"));
            if depth > MAX_DEPTH {
                return refuse(format!("elements nest over {MAX_DEPTH} deep"));
            } else if quoted > MAX_ATTRIBUTES {
                return refuse(format!("an element has over {MAX_ATTRIBUTES} attributes"));
            }
        }
    }
    Ok(())
}

/// The tag, comment or declaration that `text` starts with, and how many quoted values it holds.
fn markup_at(text: &str) -> (&str, usize) {
    let unquoted = [
        ("<!--", "-->"),
        ("<![CDATA[", "]]>"),
        ("<?", "?>"),
        ("<!EL", ">"),
        ("<!AT", ">"),
        ("<!NO", ">"),
    ];
    if let Some((open, close)) = unquoted.into_iter().find(|(open, _)| text.starts_with(open)) {
        let end = text[open.len()..].find(close).map(|at| open.len() + at + close.len());
        return (&text[..end.unwrap_or(text.len())], 0);
    }
    let (mut quote, mut quoted) = (None, 0);
    for (at, byte) in text.bytes().enumerate() {
        match (quote, byte) {
            (None, b'"' | b'\'') => (quote, quoted) = (Some(byte), quoted + 1),
            (None, b'>' | b'[') => return (&text[..=at], quoted),
            _ if quote == Some(byte) => quote = None,
            _ => {}
        }
    }
    (text, quoted)
}
