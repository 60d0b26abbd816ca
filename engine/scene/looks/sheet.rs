//! Sprite sheets: an image cut into frames, with named animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::animation::Animation;
use crate::assets::{Image, MAX_IMAGE_SIDE};
use crate::math::Vec2;
use crate::schema::{Kind, Text, record};

const SIDE: f64 = MAX_IMAGE_SIDE as f64;

record! {
    /// An image, cut into frames of one size or as Aseprite's export says.
    pub struct Sheet as "sheet" {
        /// A PNG, JPEG, GIF, BMP or WebP file. It is needed unless `aseprite` names one.
        image: Text = Text::default() => Kind::File,
        /// The JSON file that Aseprite exports with a sheet. It gives the image, frames and animations.
        aseprite: Option<Text> = None => Kind::Optional(&Kind::File),
        /// A frame's width and height in pixels; the whole image when left out.
        frame_size: Option<Vec2> = None => Kind::Optional(&Kind::Pair(&Kind::Whole(1.0, SIDE))),
        /// Pixels between the image's edges and its frames.
        margin: u32 = 0 => Kind::Whole(0.0, SIDE),
        /// Pixels between one frame and the next, across and down.
        spacing: u32 = 0 => Kind::Whole(0.0, SIDE),
        /// The point that is put at the entity's position, in pixels from a frame's top left corner.
        /// The picture turns, mirrors and scales about it. Left out, it is that of an Aseprite slice,
        /// or else the middle.
        pivot: Option<Vec2> = None => Kind::Optional(&Kind::Pair(&Kind::Real(-SIDE, SIDE))),
        /// Blends its pixels when it is enlarged. Leave it off for pixel art.
        smooth: bool = false => Kind::Flag,
        /// Animations by name, besides Aseprite's tags.
        animations: Arc<BTreeMap<Text, Animation>> = Arc::default() => Kind::Table(&Kind::Record(Animation::SCHEMA)),
    }
    state {
        /// The frames of its `aseprite` file.
        exported: Option<Arc<[Frame]>>,
    }
}

/// One picture of a sheet. Its points are in pixels from its top left corner before trimming.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    /// The left, top, width and height in the image of the pixels that trimming has left.
    pub source: [u16; 4],
    /// Before trimming.
    pub size: Vec2,
    /// Where the middle of `source` goes.
    pub centre: Vec2,
    pub pivot: Vec2,
}

impl Frame {
    /// Half the size of `source`.
    pub fn half(&self) -> Vec2 {
        Vec2::new(self.source[2].into(), self.source[3].into()) / 2.0
    }
}

impl Sheet {
    /// Across and down, a frame's size and how many there are. The far edges need no margin.
    fn grid(&self, image: &Image) -> [(u32, u32); 2] {
        [(image.width, 0), (image.height, 1)].map(|(side, axis)| {
            let room = side.saturating_sub(self.margin);
            match self.frame_size.map(|size| (size[axis] as u32).max(1)) {
                Some(size) => (size, (room + self.spacing) / (size + self.spacing)),
                None => (room.saturating_sub(self.margin), (room > self.margin).into()),
            }
        })
    }

    fn frame_count(&self, image: &Image) -> u32 {
        let [(_, columns), (_, rows)] = self.grid(image);
        self.exported.as_ref().map_or(columns * rows, |frames| frames.len() as u32)
    }

    fn cell(&self, image: &Image, frame: u32) -> Option<Frame> {
        let [(width, columns), (height, rows)] = self.grid(image);
        (frame < columns * rows).then(|| {
            let left = self.margin + frame % columns * (width + self.spacing);
            let top = self.margin + frame / columns * (height + self.spacing);
            let source = [left, top, width, height].map(|pixels| pixels as u16);
            let size = Vec2::new(width as f32, height as f32);
            Frame { source, size, centre: size / 2.0, pivot: size / 2.0 }
        })
    }

    /// A frame, if the sheet has it.
    pub fn cut(&self, image: &Image, frame: u32) -> Option<Frame> {
        let found = match &self.exported {
            Some(frames) => *frames.get(frame as usize)?,
            None => self.cell(image, frame)?,
        };
        Some(Frame { pivot: self.pivot.unwrap_or(found.pivot), ..found })
    }

    pub(super) fn check_frame(&self, name: &str, image: &Image, frame: u32) -> Result<(), String> {
        let too_large = match (self.frame_size, self.margin) {
            (None, _) => "the `margin`",
            (_, 0) => "the `frame_size`",
            _ => "the `frame_size` with the `margin`",
        };
        match self.frame_count(image) {
            count if frame < count => Ok(()),
            0 => Err(format!(
                "{too_large} of sheet `{name}` is larger than its image, which is {} × {}",
                image.width, image.height
            )),
            count => Err(format!(
                "sheet `{name}` has no frame {frame}: its frames are 0 to {}",
                count - 1
            )),
        }
    }

    pub(in crate::scene) fn check(&self, name: &str, image: &Image) -> Result<(), String> {
        self.check_frame(name, image, 0)?;
        self.animations.iter().try_for_each(|(title, animation)| {
            let last = animation.frames.iter().max().ok_or("it has no frames".to_owned());
            last.and_then(|last| self.check_frame(name, image, *last))
                .map_err(|message| format!("animation `{title}`: {message}"))
        })
    }
}
