//! The public face of a running game.

use std::path::Path;

use crate::components::{MissileComponent, TransformComponent, VelocityComponent};
use crate::diagnostics::Fault;
use crate::input::PlayerInput;
use crate::platform::game::Game;
use crate::script::CheckpointError;
use crate::sim::{Checkpoint, Sim};

/// A scene, run headless one tick at a time.
///
/// ```
/// use volley::{PlayerInput, Simulation};
///
/// let mut game = Simulation::open("scenes/demo.ron").expect("the demo has no faults");
/// for _ in 0..60 {
///     game.step(&PlayerInput::default().moving(1.0, 0.0).holding("fire"));
/// }
/// assert_eq!(game.tick(), 60);
/// assert!(game.errors().is_empty());
/// ```
pub struct Simulation(Sim);

impl Simulation {
    /// Loads a scene file. `Err` holds the faults that kept it from starting.
    pub fn open(scene: impl AsRef<Path>) -> Result<Self, Vec<Fault>> {
        crate::script::Scripts::set_backstop(crate::platform::clock::CLOCKS);
        let game = Game::at(scene.as_ref()).map_err(|fault| vec![fault])?;
        Sim::start(game.source, &game.start).map(Self).map_err(|stalled| stalled.faults)
    }

    /// Runs one tick.
    pub fn step(&mut self, input: &PlayerInput) {
        self.0.step(&input.clone().into());
    }

    /// Saves the whole game as it is now.
    ///
    /// ```
    /// # use volley::{PlayerInput, Simulation};
    /// let mut game = Simulation::open("scenes/demo.ron").expect("the demo has no faults");
    /// let (start, hash) = (game.checkpoint()?, game.hash());
    /// game.step(&PlayerInput::default().moving(1.0, 0.0));
    /// game.restore(&start)?;
    /// assert_eq!((game.tick(), game.hash()), (0, hash));
    /// # Ok::<(), volley::CheckpointError>(())
    /// ```
    pub fn checkpoint(&self) -> Result<Checkpoint, CheckpointError> {
        self.0.checkpoint()
    }

    /// Goes back or forward to one of this game's checkpoints, which may be used any number of times.
    pub fn restore(&mut self, checkpoint: &Checkpoint) -> Result<(), CheckpointError> {
        self.0.restore(checkpoint)
    }

    /// The last tick run; 0 before the first.
    pub fn tick(&self) -> u64 {
        self.0.tick().into()
    }

    /// The world's hash, which the same files, seed and input always give.
    pub fn hash(&self) -> u64 {
        self.0.world().hash()
    }

    /// The errors that stand.
    pub fn errors(&self) -> Vec<Fault> {
        self.0.faults().iter().filter(|fault| fault.is_error()).cloned().collect()
    }

    /// The id of the living entity with this name.
    pub fn find(&self, name: &str) -> Option<u64> {
        self.0.world().names().find(name).next()
    }

    /// Where an entity is, if it is alive.
    pub fn transform(&self, id: u64) -> Option<TransformComponent> {
        self.0.world().get(id).cloned()
    }

    /// An entity's velocity, if it is alive.
    pub fn velocity(&self, id: u64) -> Option<VelocityComponent> {
        self.0.world().get(id).copied()
    }

    /// An entity's missile, if it is alive and has one.
    pub fn missile(&self, id: u64) -> Option<MissileComponent> {
        self.0.world().get(id).copied()
    }

    /// The whole state, as `volley sim --json` prints it.
    pub fn to_json(&self) -> String {
        self.0.to_json(true).to_string()
    }
}
