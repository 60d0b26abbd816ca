//! The tiles and images that a map really uses, each worked out once.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use tiled::Tileset;

use super::art::{Frame, area_at};
use super::survey::Survey;
use super::{Problem, TileMap};
use crate::assets::{Files, MAX_IMAGE_SIDE};
use crate::math::Vec2;
use crate::scene::reader::Place;

const MAX_PIXELS: u64 = MAX_IMAGE_SIDE as u64 * MAX_IMAGE_SIDE as u64;

/// A file, and the colour that is to be clear in it.
type ImageKey = (PathBuf, Option<[u8; 3]>);

pub struct Catalog<'a> {
    pub map: TileMap,
    survey: &'a Survey,
    files: &'a mut Files,
    images: BTreeMap<ImageKey, Result<usize, Problem>>,
    tiles: FxHashMap<(*const Tileset, u32), u32>,
}

impl<'a> Catalog<'a> {
    pub fn new(survey: &'a Survey, files: &'a mut Files) -> Self {
        let (images, tiles) = Default::default();
        Self { map: TileMap::default(), survey, files, images, tiles }
    }

    /// Where a tile is described, if its tileset says anything of it.
    pub fn place_of(&self, set: &Tileset, id: u32) -> Option<Place> {
        self.survey.tiles.get(&(set.source.clone(), set.name.clone(), id)).cloned()
    }

    /// A tile's index in `TileMap::tiles`.
    pub fn tile(&mut self, set: &Tileset, id: u32) -> Result<u32, Problem> {
        let key = (std::ptr::from_ref(set), id);
        if let Some(index) = self.tiles.get(&key) {
            return Ok(*index);
        }
        let frames = match &known(set, id)?.animation {
            Some(frames) if !frames.is_empty() => {
                let frames = frames.iter().map(|each| self.frame(set, each.tile_id, each.duration));
                let frames: Result<_, _> = frames.collect();
                frames.map_err(|problem| problem.or_at(self.place_of(set, id)))?
            }
            _ => vec![self.frame(set, id, 0)?],
        };
        let index = self.add(frames);
        self.tiles.insert(key, index);
        Ok(index)
    }

    /// A whole image as a tile.
    pub fn picture(&mut self, image: &tiled::Image) -> Result<u32, Problem> {
        let image = self.image(image)?;
        let source = area_at(Vec2::ZERO, self.size_of_image(image));
        Ok(self.add(vec![Frame { image, source, milliseconds: 0 }]))
    }

    pub fn size_of(&self, tile: u32) -> Vec2 {
        self.map.frame(tile, 0.0).source.size()
    }

    fn add(&mut self, frames: Vec<Frame>) -> u32 {
        self.map.tiles.push(frames);
        self.map.tiles.len() as u32 - 1
    }

    fn size_of_image(&self, index: usize) -> Vec2 {
        Vec2::new(self.map.images[index].width as f32, self.map.images[index].height as f32)
    }

    fn frame(&mut self, set: &Tileset, id: u32, milliseconds: u32) -> Result<Frame, Problem> {
        let tile = known(set, id)?;
        let (file, corner, size) = match (&tile.image, tile.image_rect, &set.image) {
            (Some(file), Some(part), _) => {
                let corner = Vec2::new(part.x as f32, part.y as f32);
                (file, corner, Vec2::new(part.width as f32, part.height as f32))
            }
            (_, _, Some(file)) if set.columns > 0 => {
                let size = Vec2::new(set.tile_width as f32, set.tile_height as f32);
                let cell = Vec2::new((id % set.columns) as f32, (id / set.columns) as f32);
                (file, cell * (size + set.spacing as f32) + set.margin as f32, size)
            }
            _ => return Err(format!("tile {id} of tileset `{}` has no image", set.name).into()),
        };
        let image = self.image(file)?;
        let (source, whole) = (area_at(corner, size), self.size_of_image(image));
        if source.min.min_element() < 0.0 || source.max.cmpgt(whole).any() {
            let message =
                format!("tile {id} lies outside this image, which is {} × {}", whole.x, whole.y);
            let place = self.survey.images.get(&file.source).map(|(_, place)| place.clone());
            return Err(Problem { place, message });
        }
        Ok(Frame { image, source, milliseconds })
    }

    fn image(&mut self, file: &tiled::Image) -> Result<usize, Problem> {
        let clear = file.transparent_colour.map(|clear| [clear.red, clear.green, clear.blue]);
        let key = (file.source.clone(), clear);
        if let Some(known) = self.images.get(&key) {
            return known.clone();
        }
        let (path, place) = self.survey.images.get(&file.source).ok_or("the image is unknown")?;
        let index = self.decode(path, clear).map_err(|cause| Problem {
            place: Some(place.clone()),
            message: format!("`{path}`: {cause}"),
        });
        self.images.insert(key, index.clone());
        index
    }

    fn decode(&mut self, path: &str, clear: Option<[u8; 3]>) -> Result<usize, String> {
        let pixels = self.map.images.iter().map(|image| u64::from(image.width * image.height));
        if pixels.sum::<u64>() >= MAX_PIXELS {
            return Err(format!("the map's images are at their limit of {MAX_PIXELS} pixels"));
        }
        let mut image = self.files.read_image(path)?;
        if let Some(clear) = clear {
            let pixels = Arc::make_mut(&mut image.rgba).chunks_mut(4);
            pixels.filter(|pixel| pixel[..3] == clear).for_each(|pixel| pixel[3] = 0);
        }
        self.map.images.push(image);
        Ok(self.map.images.len() - 1)
    }
}

pub fn known(set: &Tileset, id: u32) -> Result<tiled::Tile<'_>, Problem> {
    set.get_tile(id).ok_or_else(|| format!("tileset `{}` has no tile {id}", set.name).into())
}
