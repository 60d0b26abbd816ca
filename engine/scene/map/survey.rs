//! A first pass over a map's files.
//!
//! `tiled` skips what it does not know, trusts every size and keeps no line numbers. So this pass
//! names what is unsupported, enforces the limits and notes where things are, and `tiled` then
//! reads only files that have passed it.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use roxmltree::Node;

use super::grammar::{self, FOR_THE_EDITOR, LAYER_ATTRIBUTES, MAX_TILES, POSITION};
use super::{MAX_CELLS, MAX_MAP_ENTITIES, cells};
use crate::assets::{Bytes, Files, resolve, text_of, xml};
use crate::diagnostics::SourceText;
use crate::scene::reader::{Findings, Place};

const MAX_FILES: usize = 1000;
const MAX_LAYERS: usize = 1000;
const MAX_TILESETS: usize = 256;
/// Of all the XML, with a template counted for each object that copies it.
const MAX_BYTES: usize = 64 << 20;
/// `tiled` keeps an infinite map's cells in squares of this side.
const CHUNK: i64 = 16;

/// Paths are as `tiled` makes them: joined, and not made plain.
#[derive(Default)]
pub struct Survey {
    /// Each file as `tiled` is to see it.
    texts: BTreeMap<PathBuf, Bytes>,
    /// The root element that each file was named for.
    kinds: BTreeMap<PathBuf, String>,
    /// Each image's path in the game, and where it is named.
    pub images: BTreeMap<PathBuf, (String, Place)>,
    /// By tileset file, tileset name and id.
    pub tiles: BTreeMap<(PathBuf, String, u32), Place>,
    /// Every file that the map names.
    pub sources: BTreeSet<String>,
    /// How much of each limited thing has been met.
    spent: BTreeMap<&'static str, usize>,
}

impl Survey {
    /// Returns the map's text if it can be read. Faults go to `findings`.
    pub fn run(
        &mut self,
        path: &str,
        files: &mut Files,
        findings: &mut Findings,
    ) -> Option<Arc<str>> {
        self.kinds.insert(path.into(), "map".into());
        self.file("map", Path::new(path), path, files, findings)
    }

    pub fn parse(&self, path: &str) -> tiled::Result<tiled::Map> {
        let read = |path: &Path| {
            self.texts
                .get(path)
                .cloned()
                .map(Cursor::new)
                .ok_or(io::Error::from(io::ErrorKind::NotFound))
        };
        tiled::Loader::with_reader(read).load_tmx_map(path)
    }

    fn file(
        &mut self,
        root: &str,
        key: &Path,
        path: &str,
        files: &mut Files,
        findings: &mut Findings,
    ) -> Option<Arc<str>> {
        self.texts.insert(key.to_owned(), Bytes::default());
        let text =
            text_of(path, &files.read(path)).map_err(|fault| findings.faults.push(fault)).ok()?;
        let source = SourceText { file: path, text: &text };
        if text.starts_with('{') {
            let message = "Tiled's JSON formats are not supported; save it as .tmx, .tsx or .tx";
            findings.faults.push(source.fault_on_line(1, message));
            return None;
        }
        let document = xml::parse(source).map_err(|fault| findings.faults.push(fault)).ok()?;
        let whole = Place::whole(path, &text);
        let mut walk = Walk {
            survey: self,
            files,
            findings,
            key,
            whole,
            first_gid: u32::MAX,
            edits: Vec::new(),
        };
        match document.root_element() {
            node if node.has_tag_name(root) => walk.element(node),
            node => walk.fault(node.range(), format!("a Tiled {root} starts with `<{root}>`")),
        }
        let (mut edited, mut copied) = (String::new(), 0);
        for (range, replacement) in walk.edits {
            edited.extend([text.get(copied..range.start).unwrap_or_default(), replacement]);
            copied = range.end;
        }
        edited += &text[copied..];
        // XML reads any line ending as one newline, which `tiled` leaves undone.
        self.texts.insert(key.to_owned(), edited.replace("\r\n", "\n").as_bytes().into());
        Some(text.clone())
    }

    fn spend(&mut self, what: &'static str, amount: usize, limit: usize) -> Result<(), String> {
        let spent = self.spent.entry(what).or_default();
        *spent = spent.saturating_add(amount);
        if *spent > limit {
            Err(format!("the map is over its limit of {limit} {what}"))
        } else {
            Ok(())
        }
    }
}

/// The pass over one file.
struct Walk<'a> {
    survey: &'a mut Survey,
    files: &'a mut Files,
    findings: &'a mut Findings,
    key: &'a Path,
    whole: Place,
    /// The lowest number of any tileset so far.
    first_gid: u32,
    /// What to take out, or write another way, for `tiled`.
    edits: Vec<(Range<usize>, &'static str)>,
}

impl Walk<'_> {
    fn fault(&mut self, span: Range<usize>, message: String) {
        self.findings.fault(&self.whole.part(span), message);
    }

    fn element(&mut self, node: Node) {
        let name = node.tag_name().name();
        let is_unset_colour =
            node.attribute("type") == Some("color") && node.attribute("value") == Some("");
        if FOR_THE_EDITOR.contains(&name) || is_unset_colour {
            return self.edits.push((node.range(), ""));
        }
        let faults = self.findings.faults.len();
        let rule = grammar::rule(node);
        self.attributes(node, &rule);
        if self.findings.faults.len() > faults {
            return;
        }
        if let Err(message) = self.content(node) {
            return self.fault(node.range(), message);
        }
        for child in xml::elements(node) {
            let inner = child.tag_name().name();
            if self.findings.is_full() {
                return;
            } else if rule.children.split(' ').chain(FOR_THE_EDITOR).any(|each| each == inner) {
                self.element(child);
            } else {
                self.fault(child.range(), format!("`<{inner}>` in `<{name}>` is not supported"));
            }
        }
    }

    fn attributes(&mut self, node: Node, rule: &grammar::Rule) {
        let element = node.tag_name().name();
        let shared = if grammar::is_layer(&node) { LAYER_ATTRIBUTES } else { "" };
        if node.namespaces().len() > 0 {
            self.fault(node.range(), "XML namespaces are not supported in a map".into());
        }
        for attribute in node.attributes() {
            let name = attribute.name();
            let mut known =
                [rule.required, rule.optional, shared].into_iter().flat_map(str::split_whitespace);
            let checked = match known.any(|each| each == name) && attribute.namespace().is_none() {
                true => grammar::check(grammar::kind(node, name), name, attribute.value()),
                false => Err(format!("`{name}` on this `<{element}>` is not supported")),
            };
            if let Err(message) = checked {
                self.fault(attribute.range(), message);
            }
        }
        for missing in rule.required.split_whitespace().filter(|name| !node.has_attribute(*name)) {
            self.fault(node.range(), format!("`<{element}>` needs `{missing}`"));
        }
    }

    /// What an element's attributes cannot show one at a time.
    fn content(&mut self, node: Node) -> Result<(), String> {
        let place = self.whole.part(node.range());
        match node.tag_name().name() {
            "tileset" => self.tileset(node)?,
            "tile" => {
                let set = node.parent().and_then(|set| set.attribute("name")).unwrap_or_default();
                self.survey.spend("bytes of XML", set.len(), MAX_BYTES)?;
                let key = (self.key.to_owned(), set.to_owned(), whole(node, "id") as u32);
                self.survey.tiles.insert(key, place);
            }
            "image" => {
                let (key, path) = self.named(node, "source", "image")?;
                self.survey.images.insert(key, (path, place));
            }
            "object" => {
                self.survey.spend("objects", 1, MAX_MAP_ENTITIES)?;
                cells::check_gid(whole(node, "gid") as u32, self.first_gid)?;
                if node.has_attribute("template") {
                    self.follow(node, "template", "template")?;
                }
            }
            "polyline" | "polygon" => {
                let numbers = node.attribute("points").unwrap_or_default().split(' ');
                for (x, y) in numbers.map(|point| point.split_once(',').unwrap_or((point, ""))) {
                    grammar::check(POSITION, "points", x)?;
                    grammar::check(POSITION, "points", y)?;
                }
            }
            "data" | "chunk" => self.cells(node)?,
            _ if grammar::is_layer(&node)
                && !node.ancestors().any(|up| up.has_tag_name("tile")) =>
            {
                self.survey.spend("layers", 1, MAX_LAYERS)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn tileset(&mut self, node: Node) -> Result<(), String> {
        if node.parent_element().is_some() {
            self.first_gid = self.first_gid.min(whole(node, "firstgid") as u32);
        }
        if node.parent_element().is_some_and(|outer| outer.has_tag_name("map")) {
            self.survey.spend("tilesets", 1, MAX_TILESETS)?;
        }
        if !node.has_attribute("source") {
            return self.survey.spend(
                "different tiles",
                whole(node, "tilecount") as usize,
                MAX_TILES,
            );
        }
        // `tiled` would take the closing tag of `<tileset source="..."></tileset>` for the map's.
        let after_attributes = node.attributes().map(|each| each.range().end).max();
        self.edits.extend(after_attributes.map(|start| (start..node.range().end, "/>")));
        self.follow(node, "source", "tileset")
    }

    /// The file that an attribute names, as `tiled` will spell it and as the game does.
    fn named(
        &mut self,
        node: Node,
        attribute: &str,
        what: &str,
    ) -> Result<(PathBuf, String), String> {
        let name = node.attribute(attribute).unwrap_or_default();
        let path = resolve(self.whole.file(), name)?;
        let key = self.key.parent().unwrap_or(self.key).join(name);
        if !self.survey.texts.contains_key(&key) && !self.survey.images.contains_key(&key) {
            self.survey.spend("files", 1, MAX_FILES)?;
        }
        self.survey.sources.insert(path.clone());
        self.files.read_named(what, &path)?;
        Ok((key, path))
    }

    /// Surveys a tileset's or template's file. Neither may name its own kind, so this ends.
    fn follow(&mut self, node: Node, attribute: &str, root: &str) -> Result<(), String> {
        let (key, path) = self.named(node, attribute, root)?;
        let is_new = !self.survey.texts.contains_key(&key);
        let bytes = self.files.read(&path).map_or(0, |bytes| bytes.len());
        if is_new || root == "template" {
            self.survey.spend("bytes of XML", bytes, MAX_BYTES)?;
        }
        let kind = self.survey.kinds.entry(key.clone()).or_insert_with(|| root.to_owned());
        if kind != root {
            return Err(format!("`{path}` is a {kind}, and cannot also be a {root}"));
        }
        if is_new {
            self.survey.file(root, &key, &path, self.files, self.findings);
        }
        Ok(())
    }

    fn cells(&mut self, node: Node) -> Result<(), String> {
        let is_infinite = node.document().root_element().attribute("infinite") == Some("1");
        let outer = node.parent().unwrap_or(node);
        let (data, sized) = if node.has_tag_name("chunk") { (outer, node) } else { (node, outer) };
        if is_infinite && node == data {
            let has_cells = node.text().is_some_and(|text| !text.trim().is_empty());
            return if has_cells {
                Err("an infinite map keeps its cells in chunks".into())
            } else {
                Ok(())
            };
        }
        let stored = |start: &str, length: &str| {
            let (start, length) = (whole(sized, start), whole(sized, length));
            let squares = (start + length - 1).div_euclid(CHUNK) - start.div_euclid(CHUNK) + 1;
            (if is_infinite { squares * CHUNK } else { length }) as usize
        };
        self.survey.spend("cells", stored("x", "width") * stored("y", "height"), MAX_CELLS)?;
        let count = whole(sized, "width") * whole(sized, "height");
        cells::check(data, node, count as usize, self.first_gid)
    }
}

/// An attribute that has passed its check, or 0 if it is left out.
pub fn whole(node: Node, attribute: &str) -> i64 {
    node.attribute(attribute).and_then(|value| value.parse().ok()).unwrap_or(0)
}
