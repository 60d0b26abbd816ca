//! Sprite sheets: an image cut into frames, with named animations.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::assets::{Image, MAX_IMAGE_SIDE};
use crate::math::Vec2;
use crate::schema::{Kind, Text, record};

record! {
    /// Frames of a sheet, shown in turn.
    pub struct Animation as "animation" {
        /// The frames, counted from 0 along the sheet's rows.
        [Required] frames: Arc<[u32]> = Arc::default() => Kind::List(&Kind::COUNT),
        /// Frames per second.
        fps: f32 = 10.0 => Kind::POSITIVE,
        /// Whether it starts over. Otherwise it stays on its last frame.
        looping: bool = true => Kind::Flag,
    }
}

record! {
    /// An image, cut into frames of one size.
    pub struct Sheet as "sheet" {
        /// A PNG, JPEG, GIF, BMP or WebP file.
        [Required] image: Text = Text::default() => Kind::File,
        /// A frame's width and height in pixels; the whole image when left out.
        frame_size: Option<Vec2> = None => Kind::Optional(&Kind::Pair(&Kind::Whole(1.0, MAX_IMAGE_SIDE as f64))),
        /// Blends its pixels when it is enlarged. Leave it off for pixel art.
        smooth: bool = false => Kind::Flag,
        /// Animations by name.
        animations: Arc<BTreeMap<Text, Animation>> = Arc::default() => Kind::Table(&Kind::Record(Animation::SCHEMA)),
    }
}

impl Animation {
    /// The frame on show this long after it began.
    pub fn frame_at(&self, seconds: f64) -> u32 {
        // The nudge keeps a frame that is due on a tick from being one tick late.
        let step = (seconds * f64::from(self.fps) + 1e-6) as usize;
        let count = self.frames.len().max(1);
        let index = if self.looping { step % count } else { step.min(count - 1) };
        self.frames.get(index).copied().unwrap_or(0)
    }
}

impl Sheet {
    fn frame_pixels(&self, image: &Image) -> (u32, u32) {
        let (width, height) = self
            .frame_size
            .map_or((image.width, image.height), |size| (size.x as u32, size.y as u32));
        (width.max(1), height.max(1))
    }

    fn frame_count(&self, image: &Image) -> u32 {
        let (width, height) = self.frame_pixels(image);
        (image.width / width) * (image.height / height)
    }

    /// A frame's left, top, width and height in pixels, if the image has it.
    pub fn frame(&self, image: &Image, frame: u32) -> Option<[u16; 4]> {
        let (width, height) = self.frame_pixels(image);
        let columns = image.width / width;
        (frame < self.frame_count(image)).then(|| {
            [frame % columns * width, frame / columns * height, width, height].map(|n| n as u16)
        })
    }

    pub(super) fn check_frame(&self, name: &str, image: &Image, frame: u32) -> Result<(), String> {
        match self.frame_count(image) {
            count if frame < count => Ok(()),
            0 => Err(format!(
                "the `frame_size` of sheet `{name}` is larger than its image, which is {} × {}",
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
