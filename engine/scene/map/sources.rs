//! Opens a map's files, and holds the map to its limits.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;

use flate2::read::GzDecoder;

use super::element::Element;
use super::report::{Problem, Report};
use super::{grammar, json};
use crate::assets::{Bytes, Files, MAX_FILE_BYTES, text_of, xml};
use crate::diagnostics::{Fault, SourceText};
use crate::scene::reader::Place;

const GZIP_MARK: &[u8] = &[0x1f, 0x8b];

/// What is limited, and to how many over the whole map.
#[derive(Clone, Copy)]
pub struct Limit(&'static str, usize);

impl Limit {
    pub const CELLS: Self = Self("cells", 4_194_304);
    pub const ENTITIES: Self = Self("entities", 50_000);
    pub const LAYERS: Self = Self("layers", 1000);
    pub const PIXELS: Self = Self("pixels of images", 128 << 20);
    pub const SHAPES: Self = Self("solid shapes", 4_194_304);
    pub const TILES: Self = Self("different tiles", 262_144);
    pub const TILESETS: Self = Self("tilesets", 256);
    /// Objects copy the properties of their tiles and templates, and the paths that they refer to.
    pub const VALUES: Self = Self("values", 4_000_000);
    const FILES: Self = Self("files", 10_000);
    const TEXT: Self = Self("bytes of text", 64 << 20);
}

pub struct Sources<'a> {
    pub files: &'a mut Files,
    /// Every file that the map has asked for, missing ones included.
    pub paths: BTreeSet<String>,
    spent: BTreeMap<&'static str, usize>,
    is_over: bool,
}

impl<'a> Sources<'a> {
    pub fn new(files: &'a mut Files) -> Self {
        Self { files, paths: BTreeSet::new(), spent: BTreeMap::new(), is_over: false }
    }

    pub fn spend(&mut self, Limit(what, limit): Limit, amount: usize) -> Result<(), Problem> {
        let spent = self.spent.entry(what).or_default();
        *spent = spent.saturating_add(amount);
        if *spent <= limit {
            return Ok(());
        }
        self.is_over = true;
        Err(format!("the map is over its limit of {limit} {what}").into())
    }

    /// Whether a limit has been passed, after which nothing more is worth reading.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Notes a file as one whose saving loads the map again.
    pub fn note(&mut self, path: &str) -> Result<(), Problem> {
        let is_new = self.paths.insert(path.to_owned());
        self.spend(Limit::FILES, is_new.into())
    }

    /// The root of a map, a tileset or a template.
    pub fn open(
        &mut self,
        kind: &str,
        path: &str,
        report: &mut Report,
    ) -> Result<Element, Problem> {
        self.note(path)?;
        let bytes = unzipped(path, self.files.read_named(kind, path)?)?;
        self.spend(Limit::TEXT, bytes.len())?;
        let text = text_of(path, &Ok(xml::decode(path, &bytes)?.as_bytes().into()))?;
        let (source, file) = (SourceText { file: path, text: &text }, Place::whole(path, &text));
        let root = match text.trim_start().starts_with('{') {
            true => json::parse(kind, source, &file)?,
            false => Element::from_xml(xml::parse(source)?.root_element(), &file),
        };
        if root.name != kind {
            return Err(format!("`{path}` is a {}, and not a Tiled {kind}", root.name).into());
        }
        grammar::check(&root, report);
        Ok(root)
    }
}

/// Early releases of Tiled saved `.tmx.gz`.
fn unzipped(path: &str, bytes: Bytes) -> Result<Bytes, Fault> {
    if !bytes.starts_with(GZIP_MARK) {
        return Ok(bytes);
    }
    let mut whole = Vec::new();
    let unpacked = GzDecoder::new(&bytes[..]).take(MAX_FILE_BYTES).read_to_end(&mut whole);
    unpacked.map_err(|error| Fault::in_file(path, format!("it cannot be unpacked: {error}")))?;
    Ok(whole.into())
}
