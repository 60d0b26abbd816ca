//! PNG files as pixels.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use image::codecs::png::PngDecoder;
use image::{DynamicImage, ImageDecoder, ImageError};

/// The most pixels along either side of an image.
pub const MAX_IMAGE_SIDE: u32 = 8192;

/// A decoded image. A clone shares the pixels.
#[derive(Clone, PartialEq)]
pub struct Image {
    pub width: u32,
    pub height: u32,
    /// Rows from the top, four bytes a pixel, in sRGB and not premultiplied.
    pub rgba: Arc<[u8]>,
}

impl Image {
    /// `Err` is a message to follow the file's name. The size is checked before any pixel is read.
    pub fn decode(png: &[u8]) -> Result<Self, String> {
        let broken = |error: ImageError| format!("the file is not a whole PNG image ({error})");
        let limits = image::Limits::default();
        let decoder = PngDecoder::with_limits(Cursor::new(png), limits).map_err(broken)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(format!(
                "the image is {width} × {height} pixels, over the limit of {MAX_IMAGE_SIDE} a side"
            ));
        }
        let pixels = DynamicImage::from_decoder(decoder).map_err(broken)?.into_rgba8();
        Ok(Self { width, height, rgba: pixels.into_raw().into() })
    }
}

impl fmt::Debug for Image {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Image({} × {})", self.width, self.height)
    }
}
