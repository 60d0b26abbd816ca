//! Pixels to look through, from the CPU renderer, a file or a screen.

use image::RgbaImage;
use volley::internals::draw::{DrawList, rasterize};

pub type Rgb = [u8; 3];

#[derive(PartialEq)]
pub struct Picture(pub RgbaImage);

impl Picture {
    pub fn of(list: &DrawList) -> Self {
        let (width, height) = (list.size.x as u32, list.size.y as u32);
        let pixels = rasterize(list, width, height).unwrap().take();
        Self(RgbaImage::from_raw(width, height, pixels).unwrap())
    }

    pub fn open(path: impl AsRef<std::path::Path>) -> Self {
        Self(image::open(path).unwrap().into_rgba8())
    }

    pub fn at(&self, x: u32, y: u32) -> Rgb {
        let [red, green, blue, _] = self.0.get_pixel(x, y).0;
        [red, green, blue]
    }

    /// The left, top, right and bottom of the pixels that pass a test.
    pub fn bounds_of(&self, test: impl Fn(Rgb) -> bool) -> Option<[u32; 4]> {
        let found = self.0.enumerate_pixels().filter(|(x, y, _)| test(self.at(*x, *y)));
        found
            .map(|(x, y, _)| [x, y, x + 1, y + 1])
            .reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])])
    }

    /// The bounds of all that is clearly not black.
    pub fn bounds(&self) -> Option<[u32; 4]> {
        self.bounds_of(|color| color.iter().any(|part| *part > 70))
    }

    /// Each colour, summed over the picture.
    pub fn light(&self) -> [u32; 3] {
        [0, 1, 2].map(|part| self.0.pixels().map(|pixel| u32::from(pixel[part])).sum())
    }
}
