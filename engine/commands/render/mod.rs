//! `volley render`: a scene as a PNG, a GIF or a long exposure, with no display.

mod animated_gif;

use std::error::Error;
use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::PathBuf;

use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use tiny_skia::Pixmap;

use super::flags::Play;
use crate::components::Tick;
use crate::draw::{Artist, DrawList, Exposure, rasterize};
use crate::events::Event;
use crate::platform::disk::write_whole;
use crate::platform::exit::{self, CommandResult, Failure};
use crate::platform::terminal::say_events;
use crate::player::pilot::Pilot;
use crate::sim::Sim;
use animated_gif::AnimatedGif;

const MAX_SIDE: u32 = 8192;
const GIF_WIDTH: f32 = 640.0;
/// The widest that a PNG is unless it is asked to be wider.
const PNG_WIDTH: f32 = 1920.0;
const GIF_FPS: u32 = 25;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    play: Play,
    /// The tick that a PNG shows, or on which a GIF ends
    #[arg(long, value_name = "N")]
    ticks: Tick,
    /// The file to write: a .png or a .gif
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// The tick on which a GIF or an exposure begins [default: 0]
    #[arg(long, value_name = "N")]
    from: Option<Tick>,
    /// Show in a PNG the path that everything has taken
    #[arg(long)]
    exposure: bool,
    /// The picture's width [default: a pixel to a unit, up to 1920 for a PNG and 640 for a GIF]
    #[arg(long, value_name = "PIXELS", value_parser = clap::value_parser!(u32).range(1..=i64::from(MAX_SIDE)))]
    width: Option<u32>,
    /// A GIF's frames per second [default: 25]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=50))]
    fps: Option<u32>,
}

type Written = Result<(), Box<dyn Error>>;

/// What becomes of the ticks from `--from` on.
enum Output<'a> {
    Still,
    Exposure(Exposure),
    Gif { gif: AnimatedGif<BufWriter<&'a File>>, frames: u32 },
}

struct Renderer<'a> {
    options: &'a Options,
    sim: Sim,
    artist: Artist,
    list: DrawList,
    width: u32,
    height: u32,
}

pub fn run(options: &Options) -> CommandResult {
    let is_gif = options.check()?;
    let game = options.play.game()?;
    let sim =
        Sim::start(game.source.clone(), &game.start).map_err(|it| Failure::Faults(it.faults))?;
    let pilot = options.play.pilot(&game, sim.world().scene())?;
    let size = sim.world().screen_size();
    let usual = size.x.min(if is_gif { GIF_WIDTH } else { PNG_WIDTH }).round().max(1.0);
    let width = options.width.unwrap_or(usual as u32);
    let height = (width as f32 * size.y / size.x).round().max(1.0) as u32;
    if height > MAX_SIDE {
        return Err(Failure::Usage(format!(
            "the picture would be {height} pixels high, over the limit of {MAX_SIDE}; lower --width"
        )));
    }
    let mut renderer = Renderer {
        options,
        sim,
        artist: Artist::default(),
        list: DrawList::default(),
        width,
        height,
    };
    exit::catch_interrupts();
    let written = write_whole(&options.output, |file| renderer.run(&pilot, is_gif, file));
    match written {
        _ if exit::interrupted() => Err(Failure::Interrupted),
        Err(why) => {
            Err(Failure::Message(format!("cannot write {}: {why}", options.output.display())))
        }
        Ok(()) if renderer.sim.faults().has_errors() => Err(Failure::Faults(Vec::new())),
        Ok(()) => Ok(()),
    }
}

impl Options {
    /// Says whether the output is a GIF.
    fn check(&self) -> Result<bool, Failure> {
        let extension = self.output.extension().unwrap_or_default().to_ascii_lowercase();
        let is_gif = extension == "gif";
        let problem = match self.from {
            _ if !is_gif && extension != "png" => "the output's name must end in .png or .gif",
            _ if is_gif && self.exposure => "an --exposure is one picture: name a .png",
            _ if !is_gif && self.fps.is_some() => "--fps is for a .gif",
            Some(_) if !is_gif && !self.exposure => "--from is for a .gif or an --exposure",
            Some(from) if from > self.ticks => "--from must not be later than --ticks",
            _ => return Ok(is_gif),
        };
        Err(Failure::Usage(problem.into()))
    }
}

impl Renderer<'_> {
    fn run(&mut self, pilot: &Pilot, is_gif: bool, mut file: &File) -> Written {
        let mut output = if is_gif {
            let gif =
                AnimatedGif::new(BufWriter::new(file), self.width as u16, self.height as u16)?;
            Output::Gif { gif, frames: 0 }
        } else if self.options.exposure {
            self.artist.keeps_ids = true;
            Output::Exposure(Exposure::new(self.width, self.height))
        } else {
            Output::Still
        };
        let style = ProgressStyle::with_template("{wide_bar} tick {pos}/{len}, {eta} left")?;
        let progress = ProgressBar::new(self.options.ticks.into()).with_style(style);
        let mut events = self.sim.take_events();
        loop {
            if events
                .iter()
                .any(|event| matches!(event, Event::Printed(_) | Event::Fault(_) | Event::Quit))
            {
                progress.suspend(|| say_events(&events));
            }
            self.artist.observe(&self.sim.world(), &events);
            if self.sim.tick() >= self.options.from.unwrap_or(0) {
                self.add_tick(&mut output)?;
            } else if self.sim.has_quit() {
                return Err(
                    format!("the game quit on tick {}, before --from", self.sim.tick()).into()
                );
            }
            if exit::interrupted() {
                return Err("interrupted".into());
            } else if self.sim.tick() >= self.options.ticks || self.sim.has_quit() {
                break;
            }
            let input = pilot.controls(&self.sim.world()).into();
            events = self.sim.step(&input);
            progress.inc(1);
        }
        progress.finish_and_clear();
        let picture = match output {
            Output::Gif { gif, .. } => return Ok(gif.finish()?.flush()?),
            Output::Exposure(exposure) => exposure.develop(&self.list),
            Output::Still => Some(self.picture(1.0)?),
        };
        Ok(file.write_all(&picture.ok_or("the picture is too large")?.encode_png()?)?)
    }

    fn add_tick(&mut self, output: &mut Output) -> Written {
        match output {
            Output::Still => {}
            Output::Exposure(exposure) => {
                self.artist.draw(&self.sim.world(), 1.0, &mut self.list);
                exposure.add(&self.list);
            }
            // Frames are drawn between ticks, so that motion is even at any frame rate.
            Output::Gif { gif, frames } => loop {
                let fps = f64::from(self.options.fps.unwrap_or(GIF_FPS));
                let hundredths = |frame: u32| (f64::from(frame) * 100.0 / fps).round();
                let due = hundredths(*frames) * f64::from(self.sim.world().clock().rate) / 100.0;
                let late = f64::from(self.sim.tick() - self.options.from.unwrap_or(0)) - due;
                if late < 0.0 {
                    break;
                }
                let picture = self.picture((1.0 - late).max(0.0) as f32)?;
                let ([red, green, blue, _], delay) =
                    (self.list.background.0, hundredths(*frames + 1) - hundredths(*frames));
                gif.add(picture.data(), [red, green, blue], delay as u16)?;
                *frames += 1;
            },
        }
        Ok(())
    }

    fn picture(&mut self, between: f32) -> Result<Pixmap, &'static str> {
        self.artist.draw(&self.sim.world(), between, &mut self.list);
        rasterize(&self.list, self.width, self.height).ok_or("the picture is too large")
    }
}
