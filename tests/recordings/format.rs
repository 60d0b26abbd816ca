//! The bytes.

use volley::internals::input::{Cause, Stop, Stops};
use volley::internals::replay::{Difference, MAGIC, Unreadable, Verifier, decode};

use super::*;
use crate::support::{assert_near, repository};

fn difference(recording: &Recording) -> Option<Difference> {
    let mut verifier = Verifier::new(recording).unwrap();
    loop {
        match verifier.step() {
            Ok(Some(_)) => {}
            other => return other.err(),
        }
    }
}

#[test]
fn the_first_version_always_opens_and_plays() {
    let recording =
        decode(&std::fs::read(repository().join("tests/recordings/version-1.rec")).unwrap())
            .unwrap();
    let mut start = start();
    start.has_system_maths = true;
    assert_eq!((&recording.start, recording.ticks()), (&start, TICKS));
    assert_eq!((&*recording.made_by.version, recording.is_finished), ("0.1.0", true));
    assert!(matches!(recording.check(59), Some(Check::Digest(_))));
    assert!(matches!(recording.check(60), Some(Check::Hash(_))));
    let mut sim = Sim::start(Arc::new(recording.files.clone()), &recording.start).ok().unwrap();
    for tick in 1..=TICKS {
        assert_eq!(recording.input(tick), input(tick));
        sim.step(&recording.input(tick));
    }
    let state = sim.to_json(true);
    let number = |at: &str| state.pointer(at).unwrap().as_f64().unwrap();
    assert_near(number("/entities/0/transform/x"), 160.0, 0.05);
    assert_near(number("/entities/1/transform/x"), 740.0, 0.05);
    assert_near(number("/entities/1/transform/y"), 160.0, 0.05);
    assert_eq!((number("/entities/1/health/current"), number("/score")), (7.0, 2.0));
}

#[test]
fn the_first_version_verifies() {
    let file = std::fs::read(repository().join("tests/recordings/version-1.rec")).unwrap();
    assert_eq!(file[MAGIC.len()..][..2], [1, 0]);
    let recording = decode(&file).unwrap();
    assert_eq!((difference(&recording), recording.last_checked()), (None, Some(TICKS)));
}

#[test]
fn records_of_the_second_version_come_back_and_are_damage_in_the_first() {
    let stop = Stop { tick: 1, script: 300, steps: 1 << 40, cause: Cause::Runaway };
    let params = Value::Map(Map::from([("level".into(), Value::Number(2.0))]));
    for (stops, params) in [(vec![stop], Value::None), (Vec::new(), params)] {
        let mut recording = Recording::new(Start { params, ..start() });
        recording.push(TickInput::default());
        recording.add_stops(1, stops.clone());
        let mut file = Encoder::new(&recording).unwrap().finish().unwrap();
        let read = decode(&file).unwrap();
        assert_eq!((read.stops(1), &read.start), (Stops::Decided(stops), &recording.start));
        assert_eq!(std::mem::replace(&mut file[MAGIC.len()], 1), 2);
        assert_eq!(decode(&file).unwrap_err(), Unreadable::Damaged(0));
    }
}

#[test]
fn what_is_written_is_read_back_and_verifies() {
    let recording = decode(&sample()).unwrap();
    (1..=TICKS).for_each(|tick| assert_eq!(recording.input(tick), input(tick)));
    assert_eq!((difference(&recording), recording.last_checked()), (None, Some(TICKS)));
    let again = decode(&Encoder::new(&recording).unwrap().finish().unwrap()).unwrap();
    assert_eq!(format!("{again:?}"), format!("{recording:?}"));
}

#[test]
fn the_very_tick_that_differs_is_named() {
    for odd_one in [1, 47, 120, TICKS] {
        let push = PlayerInput::default().moving(0.0, 1.0);
        let file = recorded(|tick, run| {
            if tick == odd_one {
                run.controls = Controls::Shared(push.clone());
            }
        });
        let expected = Difference { tick: odd_one, last_match: Some(odd_one - 1) };
        assert_eq!(difference(&decode(&file).unwrap()), Some(expected));
    }
}

#[test]
fn a_file_cut_anywhere_plays_up_to_its_last_whole_second() {
    let file = sample();
    let mut lengths: Vec<Option<u32>> = (MAGIC.len()..file.len())
        .map(|length| match decode(&file[..length]) {
            Ok(recording) if !recording.is_finished => Some(recording.ticks()),
            Err(Unreadable::Unbegun) => None,
            other => panic!("{length} bytes gave {other:?}"),
        })
        .collect();
    lengths.dedup();
    assert_eq!(lengths, [None, Some(0), Some(60), Some(120)]);
}

#[test]
fn any_flipped_bit_is_noticed() {
    let file = sample();
    for at in 0..file.len() {
        let mut damaged = file.clone();
        damaged[at] ^= 1 << (at % 8);
        assert!(decode(&damaged).is_err(), "byte {at}");
    }
    assert_eq!(decode(&[&file[..], b"more"].concat()).unwrap_err(), Unreadable::Damaged(TICKS));
}

#[test]
fn a_file_of_several_blocks_comes_back_whole() {
    let art: Vec<u8> = (0..2_500_000_u32).map(|at| (at / 1000) as u8).collect();
    let mut recording = Recording::new(start());
    recording.files = MemorySource::from_iter([("a.png", &art), ("b.png", &art)]);
    recording.push(TickInput::default());
    let read = decode(&Encoder::new(&recording).unwrap().finish().unwrap()).unwrap();
    assert!(read.files.0 == recording.files.0);
}
