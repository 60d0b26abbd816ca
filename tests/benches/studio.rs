//! The studio's timeline on the demo: replay on save, dragging, and the memory of an hour.

use std::process::Command;
use std::time::{Duration, Instant};

use volley::internals::input::Controls;
use volley::internals::platform::game::Game;
use volley::internals::platform::watcher::Watching;
use volley::internals::sim::Autopilot;
use volley::internals::studio::paths::paths_ahead;
use volley::internals::studio::timeline::{FRAME_CAP, SECONDS_AHEAD, Timeline};

use crate::measure::{megabytes, millis, quantile, repository, row};
use crate::saving::copy_of_demo;

const MINUTE: u32 = 3600;
const SAVES: usize = 10;
const FRAME: Duration = Duration::from_micros(16_667);
/// Set for the process that plays the hour, so that the other benchmarks' memory is not counted.
const HOUR: &str = "VOLLEY_BENCH_STUDIO_HOUR";

/// On autopilot and invulnerable, with the studio closed.
fn played(game: Game, ticks: u32) -> Timeline {
    let mut timeline = Timeline::new(game, Watching::default(), None);
    timeline.is_invulnerable = true;
    for _ in 0..ticks {
        timeline.update(Duration::ZERO);
        timeline.tick(|world| Controls::Shared(Autopilot::input(world, 1))).unwrap();
    }
    timeline.pause();
    timeline.wants.is_open = true;
    timeline
}

/// Updates at 60 frames a second until a test passes. Returns the longest frame's milliseconds.
fn frames_until(timeline: &mut Timeline, test: impl Fn(&Timeline) -> bool) -> f64 {
    let mut longest = 0_f64;
    loop {
        longest = longest.max(millis(|| (timeline.update(FRAME), timeline.frame(1.0))));
        if test(timeline) {
            return longest;
        }
        std::thread::sleep(FRAME);
    }
}

/// Each drag's milliseconds up to a draw list, and how many ticks off the furthest one was.
fn drag(timeline: &mut Timeline) -> (Vec<f64>, u32) {
    let (end, mut furthest) = (timeline.end(), 0);
    timeline.wants.is_dragging = true;
    let mut show = |tick: u32| {
        timeline.seek(tick);
        timeline.update(FRAME);
        let list = timeline.frame(1.0).unwrap().list;
        furthest = furthest.max(list.tick.abs_diff(tick));
    };
    let times = (1..=1000).map(|step| millis(|| show(end - end / 1001 * step))).collect();
    timeline.wants.is_dragging = false;
    (times, furthest)
}

fn drag_row(what: &str, (times, furthest): (Vec<f64>, u32)) {
    let (median, slowest) = (quantile(&times, 0.5), quantile(&times, 1.0));
    let figure = format!("{median:.3} ms; slowest {slowest:.2}; {furthest} ticks off");
    row(what, figure, "16.67 ms", slowest < 16.67);
}

pub fn run() {
    if std::env::var_os(HOUR).is_some() {
        return hour();
    }
    let copy = copy_of_demo();
    let mut timeline = played(Game::at(&copy.path().join("scenes/demo.ron")).unwrap(), 2 * MINUTE);
    let (end, ahead) = (timeline.end(), SECONDS_AHEAD * timeline.tick_rate());
    frames_until(&mut timeline, |timeline| !timeline.is_busy());
    let file = copy.path().join("scripts/demo/monsters/sine.lua");
    let (text, mut delays, mut longest) = (std::fs::read_to_string(&file).unwrap(), vec![], 0_f64);
    for save in 1..=SAVES as u32 {
        let saved = Instant::now();
        std::fs::write(&file, format!("{text}-- {save}\n")).unwrap();
        let is_drawn =
            |it: &Timeline| it.replays() == save && it.frames().cache.has(end + ahead, false);
        longest = longest.max(frames_until(&mut timeline, is_drawn));
        let films = [Some(timeline.frames()), timeline.ghost_frames()];
        std::hint::black_box(films.map(|it| paths_ahead(&it.unwrap().cache, end, ahead, None)));
        delays.push(saved.elapsed().as_secs_f64() * 1000.0);
    }
    let (median, slowest) = (quantile(&delays, 0.5), quantile(&delays, 1.0));
    let figure = format!("{median:.0} ms; slowest {slowest:.0} ms");
    row("save to preview with paths, two minutes in", figure, "1000 ms", slowest < 1000.0);
    row("  the longest frame meanwhile", format!("{longest:.1} ms"), "16.67 ms", longest < 16.67);
    frames_until(&mut timeline, |timeline| !timeline.is_busy());
    drag_row("a drag across the two minutes", drag(&mut timeline));

    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.arg("studio").env(HOUR, "1").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows = String::from_utf8_lossy(&output.stdout);
    rows.lines().filter(|line| line.starts_with(' ')).for_each(|line| println!("{line}"));
}

fn hour() {
    let mut timeline =
        played(Game::at(&repository().join("scenes/demo.ron")).unwrap(), 60 * MINUTE);
    let (stored, cap) = (timeline.stored_bytes() >> 20, FRAME_CAP >> 20);
    let (peak, target) = (megabytes("VmHWM"), format!("{cap} MB"));
    let figure = format!("{peak:.0} MB, of which frames {stored} MB");
    row("the whole process in an hour of play", figure, &target, peak < cap as f64);
    drag_row("a drag across the hour", drag(&mut timeline));
}
