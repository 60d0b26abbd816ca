//! The tilesets, tiles and images that a map really uses, each worked out once.

use std::rc::Rc;
use std::sync::Arc;

use super::Builder;
use super::art::{Frame, area_at};
use super::cells::unpack;
use super::element::{Element, ID, LENGTH, POSITION};
use super::outline::Collision;
use super::properties::{self, Properties};
use super::report::Problem;
use super::sources::Limit;
use super::tileset::{Numbering, Tileset};
use crate::assets::{Image, MAX_FILE_BYTES, resolve};
use crate::math::{Aabb, Vec2};
use crate::schema::Text;

/// How the names of the tilesets that are part of Tiled begin. They serve its automapping.
const BUILT_INTO_TILED: [&str; 2] = [":/", "qrc:"];

pub struct Tile {
    pub set: Rc<Tileset>,
    /// An index into `TileMap::tiles`; `None` if its picture cannot be had.
    pub art: Option<u32>,
    pub size: Vec2,
    pub class: Option<Text>,
    pub properties: Properties,
    pub collision: Collision,
}

impl Tile {
    /// Where its picture lies when it is drawn in a box, whose scale its tileset's offset takes too.
    pub fn drawn_in(&self, area: Aabb) -> Aabb {
        let scale = area.size() / self.size;
        if self.set.keeps_aspect {
            let scale = scale.min_element();
            let centre = area.min.midpoint(area.max) + self.set.offset * scale;
            return Aabb::around(centre, self.size * scale / 2.0);
        }
        super::art::moved(area, self.set.offset * scale)
    }
}

impl Builder<'_> {
    /// The tilesets of a map or a template.
    pub fn tilesets(&mut self, root: &Element) -> Result<Numbering, Problem> {
        let mut numbering = Numbering::default();
        for named in root.all("tileset") {
            let first = named.number("firstgid", ID)?.unwrap_or(1);
            let set = self.tileset(named).map_err(|problem| problem.or_at(&named.place))?;
            numbering.0.push((first, set));
        }
        Ok(numbering)
    }

    /// The inner problem is that of a file which the map may be able to do without.
    fn tileset(&mut self, named: &Element) -> Result<Result<Rc<Tileset>, Problem>, Problem> {
        let Some(name) = named.get("source") else {
            self.sources.spend(Limit::TILESETS, 1)?;
            return Ok(Ok(Rc::new(Tileset::read(named, &mut self.report)?)));
        };
        if BUILT_INTO_TILED.iter().any(|start| name.starts_with(start)) {
            return Ok(Ok(Rc::new(Tileset { name: name.to_owned(), ..Tileset::default() })));
        }
        let path = resolve(named.place.file(), name)?;
        if !self.tilesets.contains_key(&path) {
            self.sources.spend(Limit::TILESETS, 1)?;
            let root = self.sources.open("tileset", &path, &mut self.report);
            let set = root.and_then(|root| Tileset::read(&root, &mut self.report));
            let set = set.map(Rc::new).map_err(|problem| problem.or_at(&named.place));
            self.tilesets.insert(path.clone(), set);
        }
        Ok(self.tilesets[&path].clone())
    }

    pub fn tile(
        &mut self,
        numbering: &Numbering,
        number: u32,
        user: &Element,
    ) -> Result<Rc<Tile>, Problem> {
        let (set, id) = numbering.find(number)?;
        let key = (Rc::as_ptr(set), id);
        if let Some(known) = self.tiles.get(&key) {
            return Ok(known.clone());
        }
        self.sources.spend(Limit::TILES, 1)?;
        let written = set.tiles.get(&id);
        let mut frames = Vec::new();
        if let Some(animation) = written.and_then(|tile| tile.child("animation")) {
            for frame in animation.all("frame") {
                let milliseconds = frame.number("duration", ID)?.unwrap_or(0);
                let shown = self.frame(set, frame.required("tileid", ID)?, frame)?;
                frames.extend(shown.map(|shown| Frame { milliseconds, ..shown }));
            }
        }
        if frames.is_empty() {
            frames.extend(self.frame(set, id, user)?);
        }
        let size = match (frames.first(), written.and_then(|tile| tile.child("image"))) {
            (Some(first), _) => first.source.size(),
            (None, Some(image)) => image.pair(["width", "height"], LENGTH, set.tile_size)?,
            (None, None) => set.tile_size,
        };
        let size = size.max(Vec2::ONE);
        let shapes = written.and_then(|tile| tile.child("objectgroup"));
        let collision = shapes.map(|it| Collision::read(it, set, size, &mut self.report));
        let tile = Rc::new(Tile {
            set: set.clone(),
            art: (!frames.is_empty()).then(|| self.art.add_tile(frames)),
            size,
            class: written.and_then(|tile| class_of(tile)),
            properties: written.map(|tile| properties::of(tile)).unwrap_or_default(),
            collision: collision.transpose()?.unwrap_or_default(),
        });
        self.tiles.insert(key, tile.clone());
        Ok(tile)
    }

    /// A whole image as a tile, with its size.
    pub fn picture(&mut self, image: &Rc<Element>) -> Result<Option<(u32, Vec2)>, Problem> {
        Ok(self.image(image)?.map(|(image, size)| {
            let frame = Frame { image, source: area_at(Vec2::ZERO, size), milliseconds: 0 };
            (self.art.add_tile(vec![frame]), size)
        }))
    }

    /// `None`, with a warning, for a tile that has no picture.
    fn frame(&mut self, set: &Tileset, id: u32, user: &Element) -> Result<Option<Frame>, Problem> {
        let own = set.tiles.get(&id).and_then(|tile| Some((tile, tile.child("image")?)));
        if let Some(file) = own.map(|(_, file)| file).or(set.image.as_ref()) {
            let Some((image, whole)) = self.image(file)? else { return Ok(None) };
            let source = match own {
                Some((tile, _)) => area_at(
                    tile.pair(["x", "y"], POSITION, Vec2::ZERO)?,
                    tile.pair(["width", "height"], LENGTH, whole)?,
                ),
                None => {
                    let step = set.tile_size + set.spacing;
                    let fitting = ((whole.x - set.margin + set.spacing) / step.x) as u32;
                    let columns = set.columns.unwrap_or(fitting).max(1);
                    let cell = Vec2::new((id % columns) as f32, (id / columns) as f32);
                    area_at(cell * step + set.margin, set.tile_size)
                }
            };
            let is_inside = source.min.min_element() >= 0.0 && source.max.cmple(whole).all();
            if is_inside && source.size().min_element() > 0.0 {
                return Ok(Some(Frame { image, source, milliseconds: 0 }));
            }
        }
        self.report.warn_of(&format!("missing tiles of {}", set.name), &user.place, || {
            format!("tileset `{}` has no picture for tile {id}; such tiles are not drawn", set.name)
        });
        Ok(None)
    }

    /// An image's index and size; or `None`, with a warning, if it cannot be shown.
    fn image(&mut self, file: &Rc<Element>) -> Result<Option<(usize, Vec2)>, Problem> {
        let clear = self.report.or_usual(&file.place, file.color("trans"));
        let clear = clear.map(|clear| [clear.0[0], clear.0[1], clear.0[2]]);
        let name = file.get("source").filter(|name| !name.is_empty());
        let path = name.map(|name| resolve(file.place.file(), name)).transpose();
        let source = match (path.map_err(|message| file.problem(message))?, file.child("data")) {
            (Some(path), _) => ImageSource::File(path),
            (None, Some(data)) => ImageSource::Embedded(Rc::as_ptr(data)),
            // An image layer that has not been given its image.
            (None, None) => return Ok(None),
        };
        let key = (source, clear);
        if let Some(known) = self.images.get(&key) {
            return Ok(*known);
        }
        let decoded = match (&key.0, file.child("data")) {
            (ImageSource::File(path), _) => {
                self.sources.note(path)?;
                let files = &mut *self.sources.files;
                let found = files.read_named("image", path);
                found.and_then(|_| {
                    files.read_image(path).map_err(|cause| format!("`{path}`: {cause}"))
                })
            }
            (_, data) => {
                Image::decode(&data.map_or(Ok(Vec::new()), |it| unpack(it, it, MAX_FILE_BYTES))?)
            }
        };
        let known = match decoded {
            Ok(image) => Some(self.add_image(image, clear)?),
            Err(cause) => {
                self.report.forgive(&file.place, cause.into(), "an image is not drawn");
                None
            }
        };
        self.images.insert(key, known);
        Ok(known)
    }

    fn add_image(
        &mut self,
        mut image: Image,
        clear: Option<[u8; 3]>,
    ) -> Result<(usize, Vec2), Problem> {
        self.sources.spend(Limit::PIXELS, image.rgba.len() / 4)?;
        if let Some(clear) = clear {
            let pixels = Arc::make_mut(&mut image.rgba).chunks_mut(4);
            pixels.filter(|pixel| pixel[..3] == clear).for_each(|pixel| pixel[3] = 0);
        }
        let size = Vec2::new(image.width as f32, image.height as f32);
        self.art.images.push(image);
        Ok((self.art.images.len() - 1, size))
    }
}

/// Each image's index and size, by its source and the colour that is clear in it.
pub type Images = rustc_hash::FxHashMap<(ImageSource, Option<[u8; 3]>), Option<(usize, Vec2)>>;

#[derive(PartialEq, Eq, Hash)]
pub enum ImageSource {
    File(String),
    Embedded(*const Element),
}

/// Tiled 1.9 called it `class`, and the releases before and after call it `type`.
pub fn class_of(element: &Element) -> Option<Text> {
    let mut names = ["class", "type"].into_iter().filter_map(|attribute| element.get(attribute));
    names.find(|class| !class.is_empty()).map(Text::from)
}
