//! The numbers written in a pattern, with their places, so that they can be rewritten.

use roxmltree::Node;

use super::Expression;
use crate::assets::xml;
use crate::diagnostics::SourceText;
use crate::scene::literals::Literal;
use crate::schema::Kind;

/// Each with whether it is in a `fire` that begins on `line`. `None` unless the file is valid XML.
pub fn literals(source: SourceText, line: Option<u32>) -> Option<Vec<(bool, Literal)>> {
    let document = xml::parse(source).ok()?;
    let asked = line.and_then(|line| source.text.split('\n').nth(line.checked_sub(1)? as usize));
    let asked = asked.map(|text| source.span_of(text)).unwrap_or_default();
    let is_fire = |node: &Node| node.has_tag_name("fire");
    let mut found = Vec::new();
    for text in document.descendants().filter(Node::is_text) {
        let (Some(element), start) = (text.parent_element(), text.range().start) else { continue };
        let label = element.tag_name().name();
        let kind = match label {
            "times" | "wait" | "term" => Kind::COUNT,
            "param" => Kind::Any,
            _ => Kind::REAL,
        };
        let is_on_line =
            element.ancestors().find(is_fire).is_some_and(|it| asked.contains(&it.range().start));
        let written = &source.text[text.range()];
        for span in Expression::literals(written) {
            // Within a sum, a count may have any part.
            let is_part = written.trim().len() > span.len() && matches!(kind, Kind::Whole(..));
            let (span, kind) =
                (start + span.start..start + span.end, if is_part { Kind::Any } else { kind });
            found.push((is_on_line, Literal { span, label: label.to_owned(), kind }));
        }
    }
    Some(found)
}
