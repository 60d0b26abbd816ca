//! A Tiled file as a tree that knows its lines, whether it was saved as XML or as JSON.

use std::rc::Rc;
use std::str::FromStr;

use roxmltree::Node;

use super::report::Problem;
use crate::assets::xml;
use crate::math::Vec2;
use crate::scene::reader::Place;
use crate::schema::{Color, Kind};

/// The furthest from the origin that anything in a map may be.
const REACH: f64 = 1e7;
pub const POSITION: Kind = Kind::Real(-REACH, REACH);
pub const LENGTH: Kind = Kind::Real(0.0, REACH);
pub const CELL: Kind = Kind::Whole(-REACH, REACH);
pub const ID: Kind = Kind::Whole(0.0, u32::MAX as f64);

/// Names are those of the XML format.
#[derive(Clone)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Rc<Element>>,
    pub text: String,
    pub place: Place,
}

impl Element {
    pub fn new(name: &str, place: Place) -> Self {
        let (attributes, children, text) = Default::default();
        Self { name: name.to_owned(), attributes, children, text, place }
    }

    pub fn from_xml(node: Node, file: &Place) -> Self {
        // Another tool's attribute is not ours for having the same name in its own namespace.
        let attributes = node.attributes().filter(|each| each.namespace().is_none());
        Self {
            name: node.tag_name().name().to_owned(),
            attributes: attributes.map(|each| (each.name().into(), each.value().into())).collect(),
            children: xml::elements(node).map(|each| Rc::new(Self::from_xml(each, file))).collect(),
            text: node.children().filter(Node::is_text).filter_map(|each| each.text()).collect(),
            place: file.part(node.range()),
        }
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| &**value)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Rc<Self>> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Rc<Self>> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem::At(self.place.clone(), message.into())
    }

    pub fn number<T: FromStr>(&self, attribute: &str, kind: Kind) -> Result<Option<T>, Problem> {
        let read = |text| number(attribute, text, kind).map_err(|message| self.problem(message));
        self.get(attribute).map(read).transpose()
    }

    pub fn required<T: FromStr>(&self, attribute: &str, kind: Kind) -> Result<T, Problem> {
        let missing = || self.problem(format!("`<{}>` needs `{attribute}`", self.name));
        self.number(attribute, kind)?.ok_or_else(missing)
    }

    /// Two attributes, each of which falls back on its part of `usual`.
    pub fn pair(&self, [x, y]: [&str; 2], kind: Kind, usual: Vec2) -> Result<Vec2, Problem> {
        let (x, y) = (self.number(x, kind)?, self.number(y, kind)?);
        Ok(Vec2::new(x.unwrap_or(usual.x), y.unwrap_or(usual.y)))
    }

    pub fn flag(&self, attribute: &str) -> Result<Option<bool>, Problem> {
        let refuse = |text| self.problem(Kind::Flag.refusal(attribute, format!("`{text}`")));
        self.get(attribute).map(|text| flag(text).ok_or_else(|| refuse(text))).transpose()
    }

    pub fn color(&self, attribute: &str) -> Result<Option<Color>, Problem> {
        let refuse = |text| self.problem(Kind::Color.refusal(attribute, format!("`{text}`")));
        let text = self.get(attribute).filter(|text| !text.is_empty());
        text.map(|text| color(text).ok_or_else(|| refuse(text))).transpose()
    }
}

/// `Err` is the message for a number that is not of its kind.
pub fn number<T: FromStr>(label: &str, text: &str, kind: Kind) -> Result<T, String> {
    let within =
        |number: &f64| kind.bounds().is_some_and(|(min, max)| (min..=max).contains(number));
    let exact = text.trim().parse().ok().filter(within);
    // Other tools write a whole number as `16.0`.
    let parsed =
        exact.and_then(|exact| text.trim().parse().or_else(|_| exact.to_string().parse()).ok());
    parsed.ok_or_else(|| kind.refusal(label, format!("`{text:.40}`")))
}

pub fn flag(text: &str) -> Option<bool> {
    match text.trim().to_ascii_lowercase().as_str() {
        "1" | "true" => Some(true),
        "0" | "false" => Some(false),
        _ => None,
    }
}

/// Tiled writes `#rrggbb` or `#aarrggbb`, and sometimes no `#`.
pub fn color(text: &str) -> Option<Color> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let [alpha, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    match digits.len() {
        6 => Some(Color([red, green, blue, u8::MAX])),
        8 => Some(Color([red, green, blue, alpha])),
        _ => None,
    }
}
