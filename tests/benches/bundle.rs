//! From starting a bundle of `spellcards` to its title on a real display.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::measure::{millis, quantile, repository, row};

const STARTS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(30);

/// What an X tool prints, if it succeeds.
fn ask(line: &str) -> Option<String> {
    let mut words = line.split(' ');
    let output = Command::new(words.next()?).args(words).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// A window is one colour until the game has drawn in it.
fn has_drawn(process: u32) -> Option<()> {
    let windows = ask(&format!("xdotool search --onlyvisible --pid {process}"))?;
    let window = windows.lines().next()?;
    let colours = ask(&format!("import -silent -window {window} -format %k info:"))?;
    (colours.parse::<u32>().ok()? > 1).then_some(())
}

pub fn run() {
    if ask("xdotool getmouselocation").and(ask("import -version")).is_none() {
        return println!("  SKIPPED: it needs an X display, xdotool and ImageMagick");
    }
    let folder = tempfile::tempdir().unwrap();
    let bundle = folder.path().join("game");
    let mut pack = Command::new(env!("CARGO_BIN_EXE_volley"));
    pack.arg("bundle").arg(repository().join("scenes/spellcards/title.ron")).arg("-o").arg(&bundle);
    assert!(pack.stdout(Stdio::null()).status().unwrap().success());
    let start = |_| {
        let (mut game, began) = (Command::new(&bundle), Instant::now());
        let mut game = game.env("XDG_DATA_HOME", folder.path()).spawn().unwrap();
        while has_drawn(game.id()).is_none() && began.elapsed() < PATIENCE {
            std::thread::sleep(Duration::from_millis(10));
        }
        let taken = began.elapsed().as_secs_f64() * 1000.0;
        let looking = millis(|| has_drawn(game.id()));
        game.kill().and_then(|()| game.wait()).unwrap();
        (taken, looking)
    };
    let (times, looks): (Vec<f64>, Vec<f64>) = (0..STARTS).map(start).unzip();
    let (median, slowest) = (quantile(&times, 0.5), quantile(&times, 1.0));
    let figure =
        format!("{median:.0} ms, slowest {slowest:.0}; a look takes {:.0}", quantile(&looks, 0.5));
    row("from starting a bundle to its title", figure, "1000 ms", slowest < 1000.0);
}
