//! Every phase of the two shooters can be dodged, and no boss can be beaten by standing still.

use volley::internals::dodge::{self, DEFAULT_SECONDS, Goal, Wanted};
use volley::internals::schema::{Map, Value};
use volley::internals::studio::phases::{groups, route_to};

use super::*;

/// The least room that a phase has to leave.
const MARGIN: f32 = 1.0;

/// The phases are read from the game, so that a new one is checked too.
fn assert_fair(files: Arc<MemorySource>, start: &Start, phases: usize) {
    let (mut failures, mut checked) = (Vec::new(), 0);
    for group in groups(files.clone(), start) {
        for name in &group.names {
            let phase = route_to(files.clone(), start, &group.script, name);
            let start = Start { phase: Some(phase.clone()), ..start.clone() };
            let mut sim = Sim::start(files.clone(), &start).ok().unwrap();
            let goal = Goal::at_start(&mut sim, Some(&phase), DEFAULT_SECONDS).0;
            let wanted = Wanted { margin: Some(MARGIN), spots: (!group.is_stage).into() };
            let found = dodge::search(&mut sim, goal, wanted, &mut |_| true).unwrap();
            if found.played.margin() < MARGIN {
                failures.push(format!("{phase}: {}", found.played.verdict(60)));
            }
            failures.extend(found.spots.found.iter().map(|at| format!("{phase} is safe at {at}")));
            checked += 1;
        }
    }
    assert_eq!((failures, checked), (Vec::new(), phases));
}

/// Each round that is won adds a quarter to the difficulty.
fn demo(difficulty: f32) {
    let (mut files, scene) =
        (MemorySource::clone(&Played::start("demo", None).files), "scenes/demo.ron");
    let text = String::from_utf8(files.read(scene).unwrap().to_vec()).unwrap();
    let harder = text.replace("game: (", &format!("game: (difficulty: {difficulty}, "));
    assert_ne!(harder, text);
    files.0.insert(scene.into(), Ok(harder.as_bytes().into()));
    assert_fair(Arc::new(files), &Start::scene(scene), 13);
}

fn spellcards(difficulty: &str) {
    let params = Value::Map(Map::from([("difficulty".into(), Value::text(difficulty))]));
    let start = Start { params, ..Start::scene("scenes/spellcards.ron") };
    assert_fair(Played::start("spellcards", None).files, &start, 8);
}

macro_rules! tests {
    ($($name:ident: $check:expr,)*) => {$(
        #[test]
        fn $name() {
            $check;
        }
    )*};
}

tests! {
    the_demos_first_round: demo(1.0),
    the_demos_second_round: demo(1.25),
    the_demos_third_round: demo(1.5),
    the_cards_on_easy: spellcards("Easy"),
    the_cards_on_normal: spellcards("Normal"),
    the_cards_on_hard: spellcards("Hard"),
    the_cards_on_lunatic: spellcards("Lunatic"),
}
