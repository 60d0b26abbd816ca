//! Showing the game as if a file had other content.

use volley::internals::assets::FileSource;

use super::*;

fn draft(speed: u32) -> Save {
    saved(&boss(speed)).remove(0)
}

fn in_the_storm() -> Timeline {
    let mut timeline = timeline(&boss(90));
    timeline.play_for(180);
    timeline.pause();
    timeline
}

type Places = Vec<(u64, [f32; 2])>;

/// The picture and the ghost's.
fn pictures(timeline: &mut Timeline) -> [Option<Places>; 2] {
    timeline.rest();
    let ghost = timeline.ghost_frames().map(|it| places(&it.cache.nearest(180).unwrap().list));
    [Some(places(&timeline.frame(1.0).unwrap().list)), ghost]
}

fn after_saving(speed: u32) -> Timeline {
    let mut timeline = in_the_storm();
    timeline.save(vec![draft(speed)]);
    timeline.rest();
    timeline
}

#[test]
fn the_latest_draft_is_shown_over_the_game_as_it_was_and_can_be_dropped() {
    let expected = pictures(&mut after_saving(150))[0].clone();
    for from_beginning in [false, true] {
        let mut timeline = after_saving(100);
        let (before, hash) = (pictures(&mut timeline), timeline.hash());
        timeline.set_replays_from_beginning(from_beginning);
        let before = if from_beginning { pictures(&mut timeline) } else { before };
        let hash = if from_beginning { timeline.hash() } else { hash };
        timeline.take_events();
        for speed in 140..=150 {
            timeline.show_draft(draft(speed));
            timeline.update(Duration::ZERO);
        }
        let [shown, ghost] = pictures(&mut timeline);
        assert!(from_beginning || shown == expected);
        assert!(shown != before[0] && ghost == before[0]);
        assert!(timeline.frames().cache.has(300, false), "it comes with its paths");
        assert_eq!(timeline.session().newest_files().read(SCRIPT), draft(100).content);
        assert_eq!(timeline.take_events(), []);
        timeline.drop_draft();
        assert_eq!((pictures(&mut timeline), timeline.hash()), (before, hash));
    }
}

#[test]
fn a_kept_draft_is_a_save_whether_or_not_it_had_reached_the_screen() {
    let mut saving = after_saving(150);
    let expected = (pictures(&mut saving), saving.play_for(5));
    for shown in [&[][..], &[120], &[120, 150]] {
        let mut timeline = in_the_storm();
        for speed in shown {
            timeline.show_draft(draft(*speed));
            timeline.rest();
        }
        timeline.show_draft(draft(150));
        timeline.keep_draft();
        // The watcher's report of the same write.
        timeline.save(vec![draft(150)]);
        assert_eq!((pictures(&mut timeline), timeline.play_for(5)), expected);
        assert!(timeline.frames().cache.has(10, false));
    }
}

#[test]
fn a_draft_that_does_not_load_leaves_the_last_one_and_a_save_ends_the_drag() {
    let mut timeline = in_the_storm();
    timeline.show_draft(draft(120));
    let good = pictures(&mut timeline);
    timeline.show_draft(saved("return {").remove(0));
    assert_eq!(pictures(&mut timeline), good);
    assert_eq!(timeline.start_errors()[0].file, SCRIPT);
    timeline.save(vec![draft(150)]);
    timeline.drop_draft();
    assert_eq!(pictures(&mut timeline), pictures(&mut after_saving(150)));
    assert_eq!(timeline.start_errors(), []);
}
