//! A game is the same with kernels as without.

mod maths;
mod random_scripts;
mod scenarios;
mod spawned;
mod writer;

use std::collections::BTreeMap;

use volley::internals::script::{KernelUse, NO_KERNELS};

use crate::support::Game;

/// One game with kernels and one without, which are compared after every tick.
struct Twins {
    with: Game,
    without: Game,
    used: BTreeMap<String, KernelUse>,
}

impl Twins {
    #[track_caller]
    fn new(scene: &str, files: &[(&str, &str)]) -> Self {
        NO_KERNELS.set(true);
        let without = Game::new(scene, files);
        NO_KERNELS.set(false);
        Self { with: Game::new(scene, files), without, used: BTreeMap::new() }
    }

    fn both(&mut self, mut act: impl FnMut(&mut Game)) -> &mut Self {
        act(&mut self.with);
        act(&mut self.without);
        self
    }

    fn difference(&self) -> Option<String> {
        let (printed, expected) = (self.with.printed(), self.without.printed());
        let (faults, standing) = (self.with.faults(), self.without.faults());
        if printed != expected {
            let at = printed.iter().zip(&expected).take_while(|(a, b)| a == b).count();
            Some(format!("printed {:?}\nand not {:?}", printed.get(at), expected.get(at)))
        } else if faults != standing {
            let at = faults.iter().zip(&standing).take_while(|(a, b)| a == b).count();
            Some(format!("the fault {:?}\nand not {:?}", faults.get(at), standing.get(at)))
        } else if self.with.hash() != self.without.hash() {
            let [found, expected] =
                [&self.with, &self.without].map(|it| it.json()["entities"].take());
            let mut pairs = found.as_array().unwrap().iter().zip(expected.as_array().unwrap());
            Some(
                pairs
                    .find(|(a, b)| a != b)
                    .map_or("the hash".into(), |(a, b)| format!("{a}\nand not {b}")),
            )
        } else {
            None
        }
    }

    fn try_step(&mut self, ticks: u32) -> Result<(), String> {
        for _ in 0..ticks {
            self.both(|game| _ = game.step(1));
            for (path, used) in self.with.sim.take_profile().kernels {
                self.used.entry(path).or_default().add(&used);
            }
            if let Some(difference) = self.difference() {
                return Err(format!("on tick {}, kernels gave {difference}", self.with.sim.tick()));
            }
        }
        assert!(self.without.sim.take_profile().kernels.is_empty());
        Ok(())
    }

    #[track_caller]
    fn step(&mut self, ticks: u32) -> &mut Self {
        if let Err(difference) = self.try_step(ticks) {
            panic!("{difference}");
        }
        self
    }

    /// The calls of a script's `update` that a kernel stood for, and those that Luau ran.
    #[track_caller]
    fn calls(&self, script: &str) -> (u64, u64) {
        let used = &self.used[&format!("scripts/{script}")];
        (used.calls, used.calls_in_luau())
    }

    fn verdict(&self, script: &str) -> String {
        self.used[&format!("scripts/{script}")].verdict()
    }
}
