//! A bundle for the web: the runtime's page, with the game beside it, as a folder or a zip.

use std::fs::{self, File};
use std::io::{self, Cursor, Write};
use std::path::Path;

use image::{DynamicImage, ImageFormat, RgbaImage};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::runtime::Runtime;
use crate::platform::disk::{read_file, write_whole};
use crate::platform::exit::{self, CommandResult, Failure};
use crate::player::bundle::Bundle;
use crate::scene::Scene;

const GAME: &str = "game.bin";
/// The runtime's files that are copied as they are, apart from its player.
const COPIED: [&str; 7] =
    ["volley.js", "page.css", "start.js", "page.js", "input.js", "touch.js", "sound.js"];
/// A page holds the whole game in memory, and twice over as it starts.
const MAX_GAME_BYTES: usize = 256 << 20;
const LARGEST_ICON: u32 = 256;

type Files = Vec<(&'static str, Vec<u8>)>;

pub fn write(runtime: &Runtime, bundle: &Bundle, scene: &Scene, output: &Path) -> CommandResult {
    let files = files_of(runtime, bundle, scene).map_err(Failure::Message)?;
    let written = match output.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
        true => write_whole(output, |file| write_zip(&files, file)),
        false => write_folder(&files, output),
    };
    written.map_err(|why| match exit::interrupted() {
        true => Failure::Interrupted,
        false => Failure::Message(format!("cannot write {}: {why}", output.display())),
    })
}

/// The game is first, so that a folder which is half written is known as a bundle's.
fn files_of(runtime: &Runtime, bundle: &Bundle, scene: &Scene) -> Result<Files, String> {
    let read = |name: &str| {
        let path = runtime.path.with_file_name(name);
        read_file(&path).map_err(|why| format!("the runtime lacks {}: {why}", path.display()))
    };
    let game = bundle.encode();
    if game.len() > MAX_GAME_BYTES {
        let limit = MAX_GAME_BYTES >> 20;
        return Err(format!("the game's files are over the web target's limit of {limit} MB"));
    }
    let page = String::from_utf8_lossy(&read("index.html")?)
        .replace("{{bytes}}", &(game.len() + runtime.bytes.len()).to_string())
        .replace("{{title}}", &escaped(scene.settings.title.as_deref().unwrap_or(&bundle.name)));
    let mut files = vec![(GAME, game), ("volley.wasm", runtime.bytes.clone())];
    for name in COPIED {
        files.push((name, read(name)?.to_vec()));
    }
    files.extend([("icon.png", icon_of(scene)?), ("index.html", page.into_bytes())]);
    Ok(files)
}

/// For an element's text, or an attribute in double quotes.
fn escaped(text: &str) -> String {
    let text = text.replace(char::is_control, " ").replace('&', "&amp;");
    text.replace('<', "&lt;").replace('"', "&quot;")
}

/// A scene with no icon gets a clear one, since a browser would otherwise ask the host for its own.
fn icon_of(scene: &Scene) -> Result<Vec<u8>, String> {
    let icon = scene.settings.icon.as_ref().and_then(|path| scene.media.images.get(path));
    let pixels = icon.and_then(|it| RgbaImage::from_raw(it.width, it.height, it.rgba.to_vec()));
    let mut picture = DynamicImage::from(pixels.unwrap_or_else(|| RgbaImage::new(1, 1)));
    if picture.width().max(picture.height()) > LARGEST_ICON {
        picture = picture.thumbnail(LARGEST_ICON, LARGEST_ICON);
    }
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, ImageFormat::Png).map_err(|why| format!("the icon: {why}"))?;
    Ok(png.into_inner())
}

fn write_zip(files: &Files, mut file: &File) -> io::Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default())?;
        zip.write_all(bytes)?;
    }
    file.write_all(zip.finish()?.get_ref())?;
    if exit::interrupted() { Err(io::ErrorKind::Interrupted.into()) } else { Ok(()) }
}

fn write_folder(files: &Files, folder: &Path) -> io::Result<()> {
    let in_the_way = files.iter().rfind(|(name, _)| folder.join(name).exists());
    if let Some((name, _)) = in_the_way.filter(|_| !folder.join(GAME).exists()) {
        let why = format!("it holds no bundle, and its {name} would be replaced");
        return Err(io::Error::other(why));
    }
    if folder.is_file() {
        return Err(io::Error::other("it is a file; name a folder, or a .zip"));
    }
    fs::create_dir_all(folder)?;
    let write = |(name, bytes): &(_, Vec<u8>)| {
        write_whole(&folder.join(name), |mut file| file.write_all(bytes))
    };
    files.iter().try_for_each(write)
}
