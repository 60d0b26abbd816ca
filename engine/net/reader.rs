//! A guest's side of the server's messages: its seat, the scene's files and the replica.

use std::sync::Arc;

use super::Refusal;
use super::protocol::Message;
use super::replica::Replica;
use super::scene_files::SceneFiles;
use crate::components::MAX_SEATS;
use crate::scene::Scene;
use crate::world::World;

#[derive(Default)]
pub struct Reader {
    /// From 1; 0 until the server has given one.
    pub seat: u8,
    /// A script is reading what is typed.
    pub takes_letters: bool,
    /// A script has opened the options screen, and the window has yet to show it.
    pub opens_options: bool,
    pub(super) replica: Option<Replica>,
    files: SceneFiles,
    scene: Option<Arc<Scene>>,
}

impl Reader {
    /// The world as the server's last message left it.
    pub fn world(&self) -> Option<&World> {
        self.replica.as_ref().map(|replica| &replica.world)
    }

    /// The files that the server has sent.
    #[cfg(feature = "internals")]
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.paths()
    }

    pub fn read(&mut self, message: &Message) -> Result<(), Refusal> {
        match *message {
            Message::Seat(seat) if (1..=MAX_SEATS).contains(&seat.into()) => self.seat = seat,
            Message::Seat(_) => return Err("an unknown seat".into()),
            Message::File { path, bytes } => self.files.insert(path, bytes)?,
            Message::Forget { path } => self.files.forget(path),
            Message::Scene { path } => {
                let scene = Arc::new(self.files.load(path)?);
                if let Some(replica) = &mut self.replica {
                    replica.adopt_scene(scene.clone());
                }
                self.scene = Some(scene);
            }
            Message::Restart(tick) => {
                self.replica = Some(Replica::new(self.scene.clone().ok_or("no scene")?, tick));
            }
            Message::Tick(ops) | Message::Last(ops @ [_, ..]) => {
                let replica = self.replica.as_mut().ok_or("a tick of no world")?;
                replica.cues.clear();
                if matches!(message, Message::Tick(_)) {
                    replica.begin_tick();
                }
                replica.read(ops)?;
            }
            Message::Letters(takes_letters) => self.takes_letters = takes_letters,
            Message::OpenOptions => self.opens_options = true,
            Message::Last(_) | Message::Timing { .. } => {}
        }
        Ok(())
    }
}
