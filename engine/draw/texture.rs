//! Images as the renderers sample them.

use std::sync::Arc;

use crate::assets::Image;

/// How many times an ink image is halved. Its cells are aligned so that none of them mix.
const HALVINGS: usize = 5;
pub const CELL_ALIGNMENT: u32 = 1 << HALVINGS;

/// A clone shares the pixels.
#[derive(Clone, Debug)]
pub struct Texture {
    pub image: Image,
    /// An ink image at half size, a quarter and so on. Art has none.
    pub smaller: Option<Arc<[Image]>>,
    /// Whether pixels blend when it is enlarged.
    pub smooth: bool,
}

impl Texture {
    /// A designer's image, whose colours a tint multiplies.
    pub fn art(image: &Image, smooth: bool) -> Self {
        Self { image: image.clone(), smaller: None, smooth }
    }

    /// A built-in image. Its red says how much of the tint a pixel gives, its green how much white,
    /// and its alpha how much it hides: so one picture has a white core, a dark rim and a halo in
    /// any colour.
    pub(super) fn ink(width: u32, height: u32, pixels: Vec<u8>) -> Self {
        let image = Image { width, height, rgba: pixels.into() };
        let halves = std::iter::successors(Some(halve(&image)), |last| Some(halve(last)));
        Self { smaller: Some(halves.take(HALVINGS).collect()), image, smooth: true }
    }

    pub fn is_ink(&self) -> bool {
        self.smaller.is_some()
    }

    /// The image, then each smaller one.
    pub fn levels(&self) -> impl Iterator<Item = &Image> {
        std::iter::once(&self.image).chain(self.smaller.iter().flat_map(|images| images.iter()))
    }

    /// Whether both are the very same pixels, sampled alike.
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.image.rgba, &other.image.rgba) && self.smooth == other.smooth
    }
}

fn halve(image: &Image) -> Image {
    let (width, height) = (image.width / 2, image.height / 2);
    let rows = image.rgba.as_chunks::<4>().0.chunks_exact(2 * image.width as usize);
    let mut pixels = Vec::with_capacity((width * height) as usize);
    for (upper, lower) in rows.map(|both| both.split_at(image.width as usize)) {
        for ([a, b], [c, d]) in upper.as_chunks().0.iter().zip(lower.as_chunks().0) {
            let sum = |at: usize| [a, b, c, d].map(|pixel| u16::from(pixel[at])).iter().sum();
            pixels.push([0, 1, 2, 3].map(sum).map(|sum: u16| ((sum + 2) / 4) as u8));
        }
    }
    Image { width, height, rgba: pixels.as_flattened().into() }
}
