//! `volley dodge`, as the real binary.

use serde_json::json;

use super::Field;
use crate::support::{Folder, Ran, assert_contains, repository, volley};

const DODGE: &str = "dodge scenes/main.ron --seconds 4";

pub fn folder_of(field: &Field) -> Folder {
    let folder = Folder::with(&[]);
    field.files().iter().for_each(|(path, content)| folder.write(path, content));
    folder
}

fn wall(width: u32) -> Folder {
    folder_of(&Field::new(200.0, 300.0, 120.0, &format!("wall(self, 0, 120, 100, {width})")))
}

#[test]
fn the_route_is_an_input_file_that_gets_through_unhit() {
    let folder = wall(20);
    let found = folder.run(&format!("{DODGE} --route way.ron --json")).ok().json();
    assert_eq!((&found["verdict"], &found["blocked_at"]), (&json!("dodgeable"), &json!(null)));
    super::assert_within(found["margin"].as_f64().unwrap(), 7.9, 8.0);
    assert!(found["tightest_tick"].is_u64());
    assert_eq!(found["safe_spots"][0]["x"], 100.0);
    let hits = |input: &str| {
        let ran = folder.run(&format!("sim scenes/main.ron --ticks 240 --json {input}"));
        ran.ok().json()["counts"]["hits"].clone()
    };
    assert_eq!(hits("--input way.ron"), 0);
    assert_ne!(hits(""), 0);
    assert_contains(&folder.run(DODGE).ok().stdout, "1 safe spot: (100, ");
}

#[test]
fn no_route_is_status_1_and_says_how_fine_the_search_was() {
    let folder = wall(0);
    let ran = folder.run(&format!("{DODGE} --json"));
    assert_eq!((ran.status, &ran.json()["verdict"]), (1, &json!("no route found")));
    assert_eq!((&ran.json()["blocked_at"], &ran.json()["safe_spots"]), (&json!(198), &json!([])));
    for text in [ran.stderr, folder.run(DODGE).stdout] {
        assert_contains(&text, "no proof");
        assert_contains(&text, "units apart");
    }
}

#[test]
fn a_phase_is_dodged_until_it_ends_and_without_one_the_seconds_count() {
    let folder = wall(0);
    let phases = "return { phases = {
        { name = 'calm', seconds = 1 },
        { name = 'doom', run = function() wait(0.5) damage(find('ship'), 1) wait(9) end } } }";
    folder.write("scripts/gun.lua", phases);
    let calm = folder.run(&format!("{DODGE} --phase calm --json")).ok().json();
    assert_eq!((&calm["margin"], &calm["tightest_tick"]), (&json!(32.0), &json!(null)));
    super::assert_within(calm["ticks"].as_f64().unwrap(), 60.0, 61.0);
    let blocked =
        |flags: &str| folder.run(&format!("{DODGE} --json {flags}")).json()["blocked_at"].as_f64();
    super::assert_within(blocked("").unwrap(), 90.0, 92.0);
    super::assert_within(blocked("--phase doom").unwrap(), 30.0, 31.0);
    assert_contains(&folder.run(&format!("{DODGE} --phase dooom")).stderr, "did you mean `doom`");
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let run = "while true do self:fire('shot', { angle = self:aim(), count = 15, spread = 3 }) wait(0.2) end";
    let folder = folder_of(&Field::new(200.0, 300.0, 120.0, run));
    let [one, three] = ["1", "3"].map(|threads| {
        let mut command = volley();
        command.current_dir(folder.root()).env("RAYON_NUM_THREADS", threads);
        let ran = Ran::of(command.args(DODGE.split(' ')).args(["--json", "--route", "way.ron"]));
        (ran.ok().stdout, std::fs::read_to_string(folder.path("way.ron")).unwrap())
    });
    assert_eq!(one, three);
}

#[test]
fn the_picture_has_the_route_the_safe_spots_and_the_strip() {
    let folder = wall(20);
    folder.run(&format!("{DODGE} --picture a.png")).ok();
    let picture = image::open(folder.path("a.png")).unwrap().to_rgb8();
    assert_eq!(picture.dimensions(), (960, 1110));
    let columns_of = |color: [u8; 3], rows: std::ops::Range<u32>| -> Vec<u32> {
        let pixels =
            picture.enumerate_pixels().filter(|(_, y, it)| rows.contains(y) && it.0 == color);
        pixels.map(|(x, ..)| x).collect()
    };
    // At 2.4 pixels to a unit, the ship starts at 480 and the gap is at 240.
    let route = columns_of([96, 220, 255], 0..960);
    assert!(route.contains(&240) && route.iter().any(|x| *x > 400));
    let spot = columns_of([120, 230, 160], 0..960);
    assert!(!spot.is_empty() && spot.iter().all(|x| x.abs_diff(240) < 14));
    // The strip is green at its full height, apart from where the wall passes.
    let roomy = columns_of([80, 190, 130], 1008..1009).len();
    assert!((600..880).contains(&roomy), "{roomy}");
}

#[test]
fn a_time_limit_gives_the_best_so_far_and_says_so() {
    let ran = wall(20).run(&format!("{DODGE} --time-limit 0.000001 --json"));
    assert_eq!((ran.status, &ran.json()["cut_short"]), (1, &json!(true)));
    assert_contains(&ran.stderr, "--time-limit cut the search short");
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_gives_the_best_so_far_and_its_route() {
    let run = "while true do self:fire('shot', { angle = self:aim(), count = 41, spread = 6 }) wait(0.1) end";
    let folder = folder_of(&Field::new(200.0, 300.0, 120.0, run));
    let mut live = folder.start("dodge scenes/main.ron --seconds 600 --route way.ron --json");
    // Until it has a handler, which comes with a thread of this name, the signal would kill it.
    let threads = format!("/proc/{}/task", live.child.id());
    let is_listening = crate::support::wait_until(|| {
        let mut threads = std::fs::read_dir(&threads).unwrap().flatten();
        threads
            .any(|it| std::fs::read(it.path().join("comm")).is_ok_and(|name| name == b"ctrl-c\n"))
    });
    assert!(is_listening);
    let pid = live.child.id().to_string();
    Ran::of(std::process::Command::new("kill").args(["-INT", &pid])).ok();
    assert_eq!(live.until(|_| true)["cut_short"], true);
    assert_eq!(live.child.wait().unwrap().code(), Some(130));
    assert_contains(&live.stderr(), "Ctrl-C cut the search short");
    assert!(folder.path("way.ron").is_file());
}

#[test]
fn a_platformer_and_wrong_flags_are_refused_before_any_search() {
    let cavern = Ran::of(volley().current_dir(repository()).args(["dodge", "scenes/cavern.ron"]));
    assert_eq!((cavern.status, &*cavern.stdout), (1, ""));
    assert_contains(&cavern.stderr, "gravity");
    let folder = wall(20);
    for (flags, status, message) in [
        ("--seconds 0", 2, "above 0"),
        ("--seconds 601", 2, "at most 600"),
        ("--time-limit nan", 2, "above 0"),
        ("--picture a.gif", 2, ".png"),
        ("--route nowhere/a.ron", 1, "cannot write nowhere/a.ron"),
        ("--route scenes/main.ron", 1, "it is the scene"),
    ] {
        let ran = folder.run(&format!("dodge scenes/main.ron {flags}"));
        assert_eq!((ran.status, &*ran.stdout), (status, ""), "{flags}");
        assert_contains(&ran.stderr, message);
    }
}

#[test]
fn a_bare_bulletml_pattern_is_dodged_with_a_small_hitbox() {
    let pattern = r#"<bulletml><action label="top"><repeat><times>99</times><action>
        <fire><speed>4</speed><bullet/></fire><wait>20</wait></action></repeat></action></bulletml>"#;
    let found =
        Folder::with(&[("a.xml", pattern)]).run("dodge a.xml --seconds 4 --json").ok().json();
    assert_eq!((&found["reacts"], &found["safe_spots"]), (&json!(true), &json!([])));
}
