//! Makes the Windows runtime, which is a console program, look like the game.

use std::error::Error;
use std::io::Cursor;

use editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI;
use image::imageops::{self, FilterType};
use image::{ImageFormat, RgbaImage};

use crate::assets::Image;
use crate::scene::Scene;

/// Those that Explorer and the taskbar ask for.
const ICON_SIDES: [u32; 6] = [256, 64, 48, 32, 24, 16];

/// The runtime with the scene's icon, and opening no console.
pub fn as_game(runtime: &[u8], scene: &Scene) -> Result<Vec<u8>, Box<dyn Error>> {
    let mut executable = editpe::Image::parse(runtime)?;
    executable.set_subsystem(IMAGE_SUBSYSTEM_WINDOWS_GUI);
    if let Some(icon) = scene.settings.icon.as_ref().and_then(|path| scene.media.images.get(path)) {
        let mut resources = executable.resource_directory().cloned().unwrap_or_default();
        resources.set_main_icon(ico_file(icon)?)?;
        executable.set_resource_directory(resources)?;
    }
    Ok(executable.data().to_vec())
}

fn ico_file(icon: &Image) -> Result<Vec<u8>, Box<dyn Error>> {
    let pixels = RgbaImage::from_raw(icon.width, icon.height, icon.rgba.to_vec());
    let pixels = pixels.ok_or("the icon has no pixels")?;
    let (mut file, mut pictures) = (vec![0, 0, 1, 0, ICON_SIDES.len() as u8, 0], Vec::new());
    for side in ICON_SIDES {
        let mut png = Vec::new();
        fitted(&pixels, side).write_to(&mut Cursor::new(&mut png), ImageFormat::Png)?;
        let start = 6 + 16 * ICON_SIDES.len() + pictures.len();
        // A side of 256 is written as 0. There is one plane, of 32 bits.
        file.extend([side as u8, side as u8, 0, 0, 1, 0, 32, 0]);
        file.extend([png.len(), start].map(|it| (it as u32).to_le_bytes()).as_flattened());
        pictures.append(&mut png);
    }
    Ok([file, pictures].concat())
}

/// In the middle of a square. Enlarging keeps pixels sharp.
fn fitted(pixels: &RgbaImage, side: u32) -> RgbaImage {
    let longest = pixels.width().max(pixels.height());
    let [width, height] = [pixels.width(), pixels.height()].map(|it| (it * side / longest).max(1));
    let scaled = match longest <= side {
        true => imageops::resize(pixels, width, height, FilterType::Nearest),
        false => imageops::thumbnail(pixels, width, height),
    };
    let mut square = RgbaImage::new(side, side);
    let [left, top] = [width, height].map(|it| i64::from(side - it) / 2);
    imageops::replace(&mut square, &scaled, left, top);
    square
}
