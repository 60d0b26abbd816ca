//! The parts of Tiled's format that a map may use. Anything else is named in a fault.

use roxmltree::Node;

use crate::schema::Kind;

/// The furthest from the origin that anything in a map may be.
const REACH: f64 = 1e7;
pub const MAX_TILES: usize = 262_144;

/// Lists of names, apart by spaces.
pub struct Rule {
    pub required: &'static str,
    pub optional: &'static str,
    pub children: &'static str,
}

/// Elements that only help with editing, and so mean nothing in a game.
pub const FOR_THE_EDITOR: [&str; 5] =
    ["editorsettings", "wangsets", "terraintypes", "transformations", "grid"];

/// What every kind of layer may have.
pub const LAYER_ATTRIBUTES: &str =
    "id name class type opacity visible locked tintcolor offsetx offsety parallaxx parallaxy mode";

pub fn is_layer(node: &Node) -> bool {
    matches!(node.tag_name().name(), "layer" | "objectgroup" | "imagelayer" | "group")
}

pub fn rule(node: Node) -> Rule {
    let is_inside = |name| node.ancestors().any(|outer| outer.has_tag_name(name));
    let (required, optional, children) = match node.tag_name().name() {
        "map" => (
            "version orientation width height tilewidth tileheight",
            "tiledversion class type renderorder compressionlevel infinite backgroundcolor \
             parallaxoriginx parallaxoriginy nextlayerid nextobjectid",
            "tileset layer objectgroup imagelayer group properties",
        ),
        "template" => ("", "", "tileset object"),
        "tileset" if node.parent_element().is_some() && node.has_attribute("source") => {
            ("firstgid source", "", "")
        }
        "tileset" => (
            match node.parent_element() {
                Some(_) => "firstgid tilewidth tileheight tilecount columns",
                None => "tilewidth tileheight tilecount columns",
            },
            "version tiledversion name class type spacing margin objectalignment tilerendersize \
             fillmode backgroundcolor",
            "image tileoffset tile properties",
        ),
        "tileoffset" => ("x y", "", ""),
        "tile" => (
            "id",
            "class type probability terrain x y width height",
            "image animation objectgroup properties",
        ),
        "image" => ("source width height", "trans", ""),
        "animation" => ("", "", "frame"),
        "frame" => ("tileid duration", "", ""),
        "group" => ("", "", "layer objectgroup imagelayer group properties"),
        "layer" => ("width height", "", "data properties"),
        "data" => ("", "encoding compression", "chunk"),
        "chunk" => ("x y width height", "", ""),
        "imagelayer" => ("", "repeatx repeaty", "image properties"),
        "objectgroup" => ("", "color draworder", "object properties"),
        "object" => (
            "",
            if is_inside("tileset") {
                "id name class type x y width height rotation visible"
            } else if is_inside("template") {
                "name class type gid width height rotation visible opacity"
            } else {
                "id name class type gid x y width height rotation visible opacity template"
            },
            "point ellipse polyline polygon properties",
        ),
        "polyline" | "polygon" => ("points", "", ""),
        "properties" => ("", "", "property"),
        "property" => ("name", "type value propertytype", "properties item"),
        "item" => ("", "type value propertytype", "properties item"),
        _ => ("", "", ""),
    };
    Rule { required, optional, children }
}

pub const POSITION: Kind = Kind::Real(-REACH, REACH);

/// What an attribute may hold. Colours are in Tiled's notation.
pub fn kind(node: Node, attribute: &str) -> Kind {
    match (node.tag_name().name(), attribute) {
        ("object", "width" | "height") => Kind::Real(0.0, REACH),
        ("object", "x" | "y" | "rotation") => POSITION,
        (_, "offsetx" | "offsety" | "parallaxoriginx" | "parallaxoriginy") => POSITION,
        (_, "parallaxx" | "parallaxy" | "probability") => POSITION,
        (_, "x" | "y") => Kind::Whole(-REACH, REACH),
        ("map", "tilewidth" | "tileheight") => Kind::Whole(1.0, 8192.0),
        (_, "tilewidth" | "tileheight" | "spacing" | "margin") => Kind::Whole(0.0, 8192.0),
        (_, "width" | "height") => Kind::Whole(1.0, 65_536.0),
        (_, "tilecount" | "columns") => Kind::Whole(0.0, MAX_TILES as f64),
        (_, "id" | "gid" | "firstgid" | "tileid" | "duration") => Kind::Whole(0.0, u32::MAX as f64),
        (_, "opacity") => Kind::SHARE,
        (_, "visible" | "infinite" | "repeatx" | "repeaty") => Kind::Choice(&["0", "1"]),
        (_, "backgroundcolor" | "tintcolor" | "color" | "trans") => Kind::Color,
        (_, "orientation") => Kind::Choice(&["orthogonal"]),
        (_, "renderorder") => Kind::Choice(&["right-down", "right-up", "left-down", "left-up"]),
        (_, "encoding") => Kind::Choice(&["csv", "base64"]),
        (_, "compression") => Kind::Choice(&["zlib", "gzip"]),
        (_, "mode") => Kind::Choice(&["normal", "add"]),
        (_, "draworder") => Kind::Choice(&["topdown", "index"]),
        (_, "tilerendersize") => Kind::Choice(&["tile", "grid"]),
        (_, "fillmode") => Kind::Choice(&["stretch"]),
        (_, "objectalignment") => Kind::Choice(&[
            "unspecified",
            "topleft",
            "top",
            "topright",
            "left",
            "center",
            "right",
            "bottomleft",
            "bottom",
            "bottomright",
        ]),
        ("property" | "item", "type") => Kind::Choice(&[
            "string", "int", "float", "bool", "color", "file", "object", "class", "list",
        ]),
        ("property" | "item", "value") => match node.attribute("type") {
            Some("int") => Kind::Whole(i32::MIN as f64, i32::MAX as f64),
            Some("object") => Kind::COUNT,
            Some("float") => Kind::REAL,
            Some("bool") => Kind::Choice(&["true", "false"]),
            Some("color") => Kind::Color,
            _ => Kind::Text,
        },
        _ => Kind::Text,
    }
}

/// `Err` is the message for a value that breaks its kind's rule.
pub fn check(kind: Kind, attribute: &str, value: &str) -> Result<(), String> {
    let within =
        |number: f64| kind.bounds().is_some_and(|(min, max)| (min..=max).contains(&number));
    let fits = match kind {
        Kind::Whole(..) => value.parse::<i64>().is_ok_and(|number| within(number as f64)),
        Kind::Real(..) => value.parse().is_ok_and(within),
        Kind::Color => value.parse::<tiled::Color>().is_ok(),
        Kind::Choice(choices) if !choices.contains(&value) => {
            let choices = choices.join(" or ");
            return Err(format!("the {attribute} `{value}` is not supported; use {choices}"));
        }
        _ => true,
    };
    if fits { Ok(()) } else { Err(kind.refusal(attribute, format!("`{value}`"))) }
}
