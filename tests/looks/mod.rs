//! What is seen and heard.

mod animations;
mod aseprite;
mod audio;
mod controls;
mod drawing;
mod effects;
mod fonts;
mod hud;
mod list;
mod music;
mod render;
mod scenery;
mod screen;
mod sheets;
pub mod shortcuts;
mod sound_files;
mod speakers;
mod sprites;
mod time;
mod window;

use std::io::Cursor;

use image::{Rgba, RgbaImage};
use volley::Fault;
use volley::internals::draw::{Artist, DrawList, rasterize};
use volley::internals::sim::Start;

use crate::support::{Game, Picture, Rgb};

const BLACK: Rgb = [0, 0, 0];
const RED: Rgb = [255, 0, 0];
const GREEN: Rgb = [0, 255, 0];
const BLUE: Rgb = [0, 0, 255];
const WHITE: Rgb = [255, 255, 255];
const TONE: &[u8] = include_bytes!("tone.ogg");

/// Squares of `side` pixels in these colours, in rows of `columns`.
fn png(colors: &[Rgb], columns: u32, side: u32) -> Vec<u8> {
    let rows = colors.len() as u32 / columns;
    let image = RgbaImage::from_fn(columns * side, rows * side, |x, y| {
        let [red, green, blue] = colors[(y / side * columns + x / side) as usize];
        Rgba([red, green, blue, 255])
    });
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// One level, held for so many samples at 8 kHz.
fn wav(level: f32, samples: usize) -> Vec<u8> {
    wav_of(&vec![(level * 32767.0) as i16; samples])
}

/// One channel at 8 kHz.
fn wav_of(samples: &[i16]) -> Vec<u8> {
    let words =
        |words: &[u32]| words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>();
    let format = words(&[16, 1 | 1 << 16, 8000, 16000, 2 | 16 << 16]);
    let data: Vec<u8> = samples.iter().flat_map(|sample| sample.to_le_bytes()).collect();
    let (whole, part) = (words(&[36 + data.len() as u32]), words(&[data.len() as u32]));
    [b"RIFF", &whole[..], b"WAVEfmt ", &format, b"data", &part, &data].concat()
}

/// A black screen of 100 by 100, with these settings.
fn scene(settings: &str) -> String {
    format!("Scene(size: (100, 100), background: \"#000\",\n{settings})")
}

fn start(scene: &str, files: &[(&str, &[u8])]) -> Result<Game, Vec<Fault>> {
    Game::start(scene, files, Start::scene("scenes/main.ron"))
}

/// The code blocks of one language on a page of the manual.
fn blocks(page: &'static str, language: &str) -> Vec<&'static str> {
    page.split("```").filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n')).collect()
}

/// A game with an artist watching it.
struct Watched {
    game: Game,
    artist: Artist,
}

impl Watched {
    #[track_caller]
    fn new(settings: &str, files: &[(&str, &[u8])]) -> Self {
        let game = start(&scene(settings), files).unwrap_or_else(|faults| panic!("{}", faults[0]));
        let mut artist = Artist::default();
        artist.keeps_ids = true;
        artist.observe(&game.sim.world(), &game.events);
        Self { game, artist }
    }

    /// With a stage script.
    #[track_caller]
    fn scripted(settings: &str, script: &str) -> Self {
        Self::new(&format!("script: \"a.lua\", {settings}"), &[("a.lua", script.as_bytes())])
    }

    /// Runs ticks, faults or no faults.
    fn step(&mut self, ticks: u32) -> &mut Self {
        for _ in 0..ticks {
            let seen = self.game.events.len();
            self.game.step(1);
            self.artist.observe(&self.game.sim.world(), &self.game.events[seen..]);
        }
        self
    }

    #[track_caller]
    fn run(&mut self, ticks: u32) -> &mut Self {
        self.step(ticks).game.run(0);
        self
    }

    fn save(&mut self, path: &str, content: impl AsRef<[u8]>) -> &mut Self {
        self.game.save(path, content);
        self
    }

    fn list(&mut self) -> DrawList {
        self.artist.picture(&self.game.sim.world())
    }

    fn picture(&mut self) -> Picture {
        Picture::of(&self.list())
    }

    fn at(&mut self, x: u32, y: u32) -> Rgb {
        self.picture().at(x, y)
    }
}
