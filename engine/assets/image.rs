//! Image files as pixels.

use std::fmt;
use std::io::Cursor;
use std::sync::Arc;

use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};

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
    pub fn decode(bytes: &[u8]) -> Result<Self, String> {
        let format = image::guess_format(bytes).ok().filter(|format| format.reading_enabled());
        let format = format
            .ok_or("the file is not a whole PNG, JPEG, GIF, BMP or WebP image; save it as a PNG")?;
        let name = format!("{format:?}").to_uppercase();
        let broken = |error: ImageError| format!("the file is not a whole {name} image ({error})");
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(broken)?;
        let (width, height) = decoder.dimensions();
        if width.max(height) > MAX_IMAGE_SIDE {
            return Err(format!(
                "the image is {width} × {height} pixels, over the limit of {MAX_IMAGE_SIDE} a side"
            ));
        }
        if width.min(height) == 0 {
            return Err("the image has no pixels".into());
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
