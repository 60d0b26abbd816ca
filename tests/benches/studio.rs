//! The studio's timeline on the sample games: saves, drafts, playing on, and the memory of an hour.

use std::process::Command;
use std::time::{Duration, Instant};

use volley::internals::assets::Save;
use volley::internals::events::Event;
use volley::internals::input::Controls;
use volley::internals::platform::game::Game;
use volley::internals::platform::watcher::Watching;
use volley::internals::sim::Autopilot;
use volley::internals::studio::store::{CHECKPOINT_CAP, Caps, FRAME_CAP};
use volley::internals::studio::timeline::{SECONDS_AHEAD, Timeline};

use crate::measure::{megabytes, millis, quantile, repository, row};
use crate::saving::copy_of_demo;

const SECOND: u32 = 60;
const MINUTE: u32 = 60 * SECOND;
const SAVES: u32 = 10;
const FRAME: Duration = Duration::from_micros(16_667);
/// Set for the process that plays the hour, so that the other benchmarks' memory is not counted.
const HOUR: &str = "VOLLEY_BENCH_STUDIO_HOUR";

/// A number in a file of a sample game, and a phase in which it matters.
struct Change {
    scene: &'static str,
    phase: &'static str,
    file: &'static str,
    /// It ends with a digit, to which more are added.
    text: &'static str,
}

const DEMO: &str = "scenes/demo.ron";
const CARDS: &str = "scenes/spellcards.ron";
const WAVE: Change =
    Change { scene: DEMO, phase: "armada", file: "scripts/demo/stage.lua", text: "5, 0.6" };
const FLOWER: Change = Change {
    scene: CARDS,
    phase: "flower",
    file: "scripts/spellcards/cards/flower.lua",
    text: "0.17",
};
const LAST_CARD: Change =
    Change { scene: CARDS, phase: "moths", file: "scripts/spellcards/queen.lua", text: "= 1.5" };

/// Invulnerable, with the studio closed.
fn started(game: Game) -> Timeline {
    let mut timeline = Timeline::new(game, Watching::default(), None);
    timeline.is_invulnerable = true;
    timeline
}

/// One frame of live play on autopilot.
fn play(timeline: &mut Timeline) -> Vec<Event> {
    timeline.update(Duration::ZERO);
    let events = timeline.tick(|world| Controls::Shared(Autopilot::input(world, 1))).unwrap();
    timeline.frame(1.0);
    events
}

fn open(timeline: &mut Timeline) {
    timeline.pause();
    timeline.wants.is_open = true;
}

/// Played from its beginning to so many seconds into the phase, and left to settle.
fn paused_in(change: &Change, seconds: u32) -> (tempfile::TempDir, Timeline) {
    let copy = copy_of_demo();
    let mut timeline = started(Game::at(&copy.path().join(change.scene)).unwrap());
    let begins =
        |it: &Event| matches!(it, Event::PhaseStarted { name, .. } if **name == *change.phase);
    assert!((0..10 * MINUTE).any(|_| play(&mut timeline).iter().any(begins)));
    (0..seconds * SECOND).for_each(|_| drop(play(&mut timeline)));
    open(&mut timeline);
    frames_until(&mut timeline, |timeline| !timeline.is_busy());
    (copy, timeline)
}

fn changed(copy: &tempfile::TempDir, change: &Change) -> impl Fn(u32) -> String + use<> {
    let (whole, text) =
        (std::fs::read_to_string(copy.path().join(change.file)).unwrap(), change.text);
    assert!(whole.contains(text));
    move |number| whole.replacen(text, &format!("{text}0{number}1"), 1)
}

/// As the window does on each frame.
fn update(timeline: &mut Timeline) {
    let budget = timeline.budget(FRAME);
    timeline.update(budget);
}

/// A frame at 60 a second. Returns its milliseconds of work.
fn frame(timeline: &mut Timeline, is_last: impl Fn(&Timeline) -> bool) -> (f64, bool) {
    let began = Instant::now();
    let work = millis(|| (update(timeline), timeline.frame(1.0)));
    let is_last = is_last(timeline);
    if !is_last {
        std::thread::sleep(FRAME.saturating_sub(began.elapsed()));
    }
    (work, is_last)
}

/// Returns the longest frame's milliseconds.
fn frames_until(timeline: &mut Timeline, test: impl Fn(&Timeline) -> bool) -> f64 {
    let mut longest = 0_f64;
    loop {
        let (work, is_last) = frame(timeline, &test);
        longest = longest.max(work);
        if is_last {
            return longest;
        }
    }
}

fn saves(what: &str, change: &Change) {
    let (copy, mut timeline) = paused_in(change, 10);
    let (version, end) = (changed(&copy, change), timeline.end());
    let (mut delays, mut with_paths) = (Vec::new(), Vec::new());
    for save in 1..=SAVES {
        let saved = Instant::now();
        std::fs::write(copy.path().join(change.file), version(save)).unwrap();
        frames_until(&mut timeline, |it| it.replays() == save);
        delays.push(saved.elapsed().as_secs_f64() * 1000.0);
        frames_until(&mut timeline, |it| {
            it.frames().cache.has(end + SECONDS_AHEAD * SECOND, false)
        });
        with_paths.push(saved.elapsed().as_secs_f64() * 1000.0);
        frames_until(&mut timeline, |timeline| !timeline.is_busy());
        assert_eq!(timeline.replayed_from().unwrap().phase.as_deref(), Some(change.phase));
    }
    let (median, slowest) = (quantile(&delays, 0.5), quantile(&delays, 1.0));
    let figure = format!(
        "{median:.0} ms; slowest {slowest:.0}; with paths {:.0}",
        quantile(&with_paths, 1.0)
    );
    row(
        &format!("save to preview, {what}, {} s in", end / SECOND),
        figure,
        "100 ms",
        slowest <= 100.0,
    );
}

fn drafts(what: &str, change: &Change) {
    let (copy, mut timeline) = paused_in(change, 3);
    let (version, mut number) = (changed(&copy, change), 0);
    timeline.wants.sim = true;
    let mut drag = |previews: u32| {
        let last = timeline.replays() + previews;
        while timeline.replays() < last {
            number += 1;
            let content = Ok(version(number).as_bytes().into());
            timeline.show_draft(Save { path: change.file.into(), content });
            frame(&mut timeline, |_| false);
        }
        megabytes("VmRSS")
    };
    let (warm, mut last) = (drag(20), 0.0);
    let rate = 100.0 * 1000.0 / millis(|| last = drag(100));
    let figure = format!("{rate:.1} a second; memory {:+.1} MB in 100", last - warm);
    row(&format!("previews while dragging, {what}"), figure, "20 a second", rate >= 20.0);
}

/// From a seek, with no pause in which to prepare, to the simulation being ready for a live tick.
fn playing_on(what: &str, scene: &str) {
    let mut timeline = started(Game::at(&repository().join(scene)).unwrap());
    (0..10 * MINUTE).for_each(|_| drop(play(&mut timeline)));
    let mut wait_at = |tick: u32| {
        timeline.seek(tick);
        timeline.play_on();
        millis(|| {
            while timeline.sim().is_none() {
                update(&mut timeline);
            }
        })
    };
    let waits: Vec<f64> = (1..=200).map(|step| wait_at(step * 22_247 % (10 * MINUTE))).collect();
    let (median, slowest) = (quantile(&waits, 0.5), quantile(&waits, 1.0));
    let figure =
        format!("{median:.0} ms; slowest {slowest:.0}; in {} MB", timeline.stored_bytes().1 >> 20);
    row(&format!("playing on within ten minutes of {what}"), figure, "50 ms", slowest <= 50.0);
}

/// Two games in step, so that whatever else the machine does slows both alike.
fn live_play() {
    let mut both = [0; 2].map(|_| started(Game::at(&repository().join(DEMO)).unwrap()));
    both[0].set_caps(Caps { checkpoints: 0, ..Caps::default() });
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..3 * 60 {
        for (timeline, times) in both.iter_mut().zip(&mut times) {
            times.extend((0..SECOND).map(|_| millis(|| play(timeline))));
        }
    }
    let [without, with] = times.each_ref().map(|times| times.iter().sum::<f64>());
    let (share, longest) = ((with / without - 1.0) * 100.0, quantile(&times[1], 1.0));
    row("what checkpoints add to the demo's live play", format!("{share:.1}%"), "5%", share <= 5.0);
    row("  its longest frame", format!("{longest:.1} ms"), "16.67 ms", longest < 16.67);
}

/// Each drag's milliseconds up to a draw list, and how many ticks off the furthest one was.
fn drag(timeline: &mut Timeline) -> (Vec<f64>, u32) {
    let (end, mut furthest) = (timeline.end(), 0);
    timeline.wants.is_dragging = true;
    let mut show = |tick: u32| {
        timeline.seek(tick);
        update(timeline);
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
    saves("a wave", &WAVE);
    saves("first card", &FLOWER);
    saves("last card", &LAST_CARD);
    drafts("first card", &FLOWER);
    drafts("last card", &LAST_CARD);
    playing_on("the demo", DEMO);
    playing_on("the cards", CARDS);
    live_play();

    let mut child = Command::new(std::env::current_exe().unwrap());
    let output = child.arg("studio").env(HOUR, "1").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let rows = String::from_utf8_lossy(&output.stdout);
    rows.lines().filter(|line| line.starts_with(' ')).for_each(|line| println!("{line}"));
}

fn hour() {
    let mut timeline = started(Game::at(&repository().join(DEMO)).unwrap());
    (0..60 * MINUTE).for_each(|_| drop(play(&mut timeline)));
    open(&mut timeline);
    let ((frames, checkpoints), cap) =
        (timeline.stored_bytes(), (FRAME_CAP + CHECKPOINT_CAP) >> 20);
    let (peak, target) = (megabytes("VmHWM"), format!("{cap} MB"));
    let figure =
        format!("{peak:.0} MB: frames {}, checkpoints {}", frames >> 20, checkpoints >> 20);
    row("the whole process in an hour of play", figure, &target, peak < cap as f64);
    drag_row("a drag across the hour", drag(&mut timeline));
}
