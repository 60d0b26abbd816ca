//! A texture's pixels as the GPU takes them.

use image::RgbaImage;
use image::imageops::thumbnail;

use crate::draw::Texture;

/// Each level of a texture, premultiplied. A side over `max_side` is halved until it fits.
pub fn levels_to_upload(texture: &Texture, max_side: u32) -> impl Iterator<Item = RgbaImage> {
    let [across, down] = halvings(texture, max_side);
    texture.levels().filter_map(move |image| {
        let mut pixels = RgbaImage::from_raw(image.width, image.height, image.rgba.to_vec())?;
        if !texture.is_ink() {
            for [color @ .., alpha] in pixels.as_chunks_mut::<4>().0 {
                *color = color.map(|part| (u16::from(part) * u16::from(*alpha) / 255) as u8);
            }
        }
        Some(match [across, down] {
            [0, 0] => pixels,
            _ => thumbnail(&pixels, (image.width >> across).max(1), (image.height >> down).max(1)),
        })
    })
}

/// How many times its width and its height are halved.
pub fn halvings(texture: &Texture, max_side: u32) -> [u32; 2] {
    [texture.image.width, texture.image.height]
        .map(|side| (0..u32::BITS).take_while(|times| side >> times > max_side).count() as u32)
}
