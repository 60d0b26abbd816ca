//! The parts of Tiled's formats that are known. Anything else is left out, with a warning.

use super::element::Element;
use super::report::Report;

/// Elements that only help with editing, and so mean nothing in a game.
const FOR_THE_EDITOR: &str =
    "editorsettings wangsets terraintypes terrains terrain transformations grid";
/// What every kind of layer may have.
const LAYER_ATTRIBUTES: &str = "id name class type opacity visible locked tintcolor offsetx \
    offsety parallaxx parallaxy mode x y width height startx starty";

pub fn is_layer(element: &Element) -> bool {
    matches!(&*element.name, "layer" | "objectgroup" | "imagelayer" | "group")
}

/// An element's attributes and children, apart by spaces; `None` if it is not looked into.
fn rule(element: &Element) -> Option<(&'static str, &'static str)> {
    Some(match &*element.name {
        "map" => (
            "version tiledversion class type orientation width height tilewidth tileheight \
             renderorder compressionlevel infinite backgroundcolor parallaxoriginx parallaxoriginy \
             nextlayerid nextobjectid hexsidelength staggeraxis staggerindex skewx skewy",
            "tileset layer objectgroup imagelayer group properties",
        ),
        "template" => ("type version tiledversion", "tileset object"),
        "tileset" => (
            "firstgid source version tiledversion name class type tilewidth tileheight tilecount \
             columns spacing margin objectalignment tilerendersize fillmode backgroundcolor",
            "image tileoffset tile properties",
        ),
        "tile" => (
            "id class type probability terrain x y width height",
            "image animation objectgroup properties",
        ),
        "image" => ("source width height trans format id", "data"),
        "animation" => ("", "frame"),
        "frame" => ("tileid duration", ""),
        "group" => ("", "layer objectgroup imagelayer group properties"),
        "layer" => ("encoding compression", "data properties"),
        "imagelayer" => ("repeatx repeaty", "image properties"),
        "objectgroup" => ("color draworder", "object properties"),
        "object" => (
            "id name class type gid x y width height rotation visible opacity template",
            "point ellipse capsule text polyline polygon properties",
        ),
        _ => return None,
    })
}

/// Warns of what this element, and those in it, have that is not known.
pub fn check(element: &Element, report: &mut Report) {
    let Some((attributes, children)) = rule(element) else { return };
    let is_among = |lists: [&str; 2], name: &str| {
        lists.into_iter().flat_map(str::split_whitespace).any(|each| each == name)
    };
    let (outer, shared) = (&element.name, if is_layer(element) { LAYER_ATTRIBUTES } else { "" });
    for (name, _) in &element.attributes {
        if !is_among([attributes, shared], name) {
            let message = format!("`{name}` on `<{outer}>` is not known, and is left out");
            report.warn(&element.place, message);
        }
    }
    for child in &element.children {
        if is_among([children, FOR_THE_EDITOR], &child.name) {
            check(child, report);
        } else {
            let message =
                format!("`<{}>` in `<{outer}>` is not known, and is left out", child.name);
            report.warn(&child.place, message);
        }
    }
}
