//! Input, saves, edits and rewinds in any order, against a model that only keeps a list of inputs.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

#[derive(Clone, Debug)]
enum Act {
    Play(u32),
    Seek(u32),
    /// A speed of 0 is a file that does not load.
    SaveLive(u32),
    /// With whether it replays from the beginning.
    SavePaused(u32, bool),
    /// A draft that is shown, and then dropped.
    Draft(u32),
    Edit(Edit),
    /// Lets the work on other ticks get somewhere, or not.
    Linger(u64),
}

fn act() -> impl Strategy<Value = Act> {
    let speed = || (0..5_u32).prop_map(|step| step * 60);
    let x = |x: u32| Edit::Field {
        entity: BOSS,
        component: "transform".into(),
        field: "x".into(),
        value: Value::Number(x.into()),
    };
    let ring =
        Edit::Lua { entity: BOSS, code: "self:fire('shot', { angle = math.random() })".into() };
    prop_oneof![
        3 => (1..90_u32).prop_map(Act::Play),
        3 => (0..=100_u32).prop_map(Act::Seek),
        1 => speed().prop_map(Act::SaveLive),
        3 => (speed(), prop::bool::weighted(0.3)).prop_map(|(speed, all)| Act::SavePaused(speed, all)),
        1 => speed().prop_map(Act::Draft),
        1 => (100..300_u32).prop_map(x).prop_map(Act::Edit),
        1 => (1..4_u32).prop_map(|times| Act::Edit(haste(times.into()))),
        1 => Just(Act::Edit(ring)),
        2 => (0..15_u64).prop_map(Act::Linger),
    ]
}

fn script(speed: u32) -> String {
    if speed == 0 { "return {".into() } else { boss(speed) }
}

struct Model {
    first: String,
    newest: String,
    /// One more than the ticks: the last has only the edits made on the last tick.
    inputs: Vec<TickInput>,
    cursor: usize,
}

impl Model {
    fn play(&mut self, ticks: u32) {
        self.inputs.truncate(self.cursor + 1);
        let mut saves = self.inputs[..self.cursor].iter().flat_map(|input| &input.saves);
        let running = saves.next_back().cloned().unwrap_or(saved(&self.first).remove(0));
        let next = &mut self.inputs[self.cursor];
        next.saves = saved(&self.newest).into_iter().filter(|new| *new != running).collect();
        next.edits.push(Edit::Invulnerable(false));
        for _ in 0..ticks {
            self.inputs[self.cursor].controls = keys(self.cursor as u32 + 1);
            self.inputs.push(TickInput::default());
            self.cursor += 1;
        }
    }

    fn replay_from(&mut self, tick: usize) {
        if tick == 0 {
            return self.replay();
        }
        self.inputs[tick - 1].saves = saved(&self.newest);
        self.inputs[tick - 1].edits.extend([Edit::Invulnerable(true), Edit::KeepRunning]);
        for input in &mut self.inputs[tick..] {
            input.saves.clear();
            input.edits.retain(|edit| !matches!(edit, Edit::Invulnerable(_)));
        }
    }

    fn replay(&mut self) {
        self.first = self.newest.clone();
        for input in &mut self.inputs {
            input.saves.clear();
            input.edits.retain(|edit| !matches!(edit, Edit::Invulnerable(_) | Edit::KeepRunning));
        }
        self.inputs[0].edits.insert(0, Edit::Invulnerable(true));
    }

    fn on_screen(&self) -> Sim {
        let mut sim = unbroken(&self.first, self.inputs[..self.cursor].iter().cloned());
        sim.apply_edits(&self.inputs[self.cursor].edits);
        sim
    }
}

proptest! {
    #![proptest_config(Config {
        cases: 8,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn the_timeline_is_always_a_plain_run_of_its_inputs(acts in prop::collection::vec(act(), 10..22)) {
        let mut timeline = timeline(&boss(90));
        let inputs = vec![TickInput::default()];
        let mut model = Model { first: boss(90), newest: boss(90), inputs, cursor: 0 };
        for act in [Act::Play(30)].into_iter().chain(acts) {
            match act {
                Act::Play(ticks) => {
                    model.play(ticks);
                    let hash = timeline.play_for(ticks).pop();
                    prop_assert_eq!(hash, Some(model.on_screen().world().hash()));
                }
                Act::Seek(percent) => {
                    model.cursor = (model.inputs.len() - 1) * percent as usize / 100;
                    timeline.seek(model.cursor as u32);
                }
                Act::SaveLive(speed) => {
                    model.newest = script(speed);
                    timeline.play_on();
                    timeline.save(saved(&model.newest));
                }
                Act::SavePaused(speed, from_beginning) => {
                    timeline.pause();
                    for is_switch in [true, false] {
                        let replays = timeline.replays();
                        if is_switch {
                            timeline.set_replays_from_beginning(from_beginning);
                        } else {
                            model.newest = script(speed);
                            timeline.save(saved(&model.newest));
                        }
                        timeline.until(|timeline| !timeline.is_replaying());
                        if timeline.replays() > replays {
                            prop_assert_ne!(&model.newest, &script(0));
                            model.replay_from(timeline.replayed_from().unwrap().tick as usize);
                        }
                    }
                    prop_assert_eq!(timeline.hash(), model.on_screen().world().hash());
                }
                Act::Draft(speed) => {
                    timeline.pause();
                    timeline.show_draft(saved(&script(speed)).remove(0));
                    timeline.until(|timeline| !timeline.is_replaying());
                    timeline.drop_draft();
                }
                Act::Edit(edit) => {
                    model.inputs[model.cursor].edits.push(edit.clone());
                    timeline.edit(edit);
                    timeline.hash();
                }
                Act::Linger(millis) => {
                    (0..millis).for_each(|_| timeline.update(Duration::from_millis(1)));
                }
            }
        }
        // Whatever has been stored along the way must be of the timeline as it is now.
        let (end, mut sim) = (model.inputs.len() - 1, unbroken(&model.first, []));
        timeline.seek(end as u32);
        timeline.rest();
        for (tick, input) in (0..).zip(&model.inputs) {
            sim.apply_edits(&input.edits);
            let stored = timeline.frames().cache.nearest(tick).cloned().unwrap();
            prop_assert_eq!((stored.list.tick, places(&stored.list)), (tick, places_in(&sim)));
            sim.step(&TickInput { edits: Vec::new(), ..input.clone() });
        }
        model.cursor = end;
        prop_assert_eq!(timeline.hash(), model.on_screen().world().hash());
    }
}
