//! Saves the scripts between ticks, and puts them back.
//!
//! Luau's API cannot copy a coroutine, so a checkpoint copies every block of memory that the VM has.
//! A block keeps its address for as long as any checkpoint holds it, and going back is copying the
//! bytes to where they were. Two things lie outside the blocks: what objects own (`owned`), and
//! mlua's notes on its references (`references`).

mod allocator;
mod block;
mod heap;
mod layout;
mod native;
mod owned;
mod payloads;
mod references;

use std::rc::Rc;

pub use heap::{Heap, Image};

use super::host::{Host, VmState};
use super::sources::Saves;
use super::{Scripts, StopLog};

/// Why a game could not be saved or restored. It is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckpointError {
    /// The checkpoint was made by another game.
    #[error("the checkpoint is of another game")]
    AnotherGame,
    /// Lua's memory cannot be copied, for this reason.
    #[error("checkpoints are not available: {0}")]
    Unsupported(&'static str),
}

/// One scene's VM, with all that Rust keeps of it.
pub struct ScriptsCheckpoint {
    scripts: Scripts,
    vm: VmState,
    stops: StopLog,
    saves: Saves,
    image: Image,
}

impl ScriptsCheckpoint {
    pub fn size(&self) -> usize {
        self.image.size()
    }
}

impl Scripts {
    pub fn checkpoint(&self) -> Result<ScriptsCheckpoint, CheckpointError> {
        let unknown =
            CheckpointError::Unsupported("this build lays Luau's memory out in another way");
        let image = self.heap.as_ref().ok_or(unknown)?.save()?;
        let Host { vm, stops, saves, .. } = &*self.host.borrow();
        let (vm, stops, saves) = (vm.clone(), stops.clone(), saves.clone());
        Ok(ScriptsCheckpoint { scripts: self.duplicate(), vm, stops, saves, image })
    }

    /// Profiling goes on as it is set now.
    #[allow(unsafe_code)]
    pub fn restore(&mut self, saved: &ScriptsCheckpoint) -> Result<(), CheckpointError> {
        if !Rc::ptr_eq(&self.host, &saved.scripts.host) {
            return Err(CheckpointError::AnotherGame);
        }
        let shared_host = self.host.clone();
        let mut host = shared_host.borrow_mut();
        // SAFETY: the only pointers into a VM that outlast a visit are in `VmState`, which is replaced
        // next. The engine makes no `RegistryKey` and no userdata.
        unsafe { saved.image.restore()? };
        (host.vm, host.stops, host.saves) =
            (saved.vm.clone(), saved.stops.clone(), saved.saves.clone());
        *self = Self { stopwatch: self.stopwatch, ..saved.scripts.duplicate() };
        Ok(())
    }

    /// Another handle on the same VM. It is not `Clone`, since only one of them may be in use.
    fn duplicate(&self) -> Self {
        Self {
            lua: self.lua.clone(),
            heap: self.heap.clone(),
            main: self.main.clone(),
            records: self.records.clone(),
            host: self.host.clone(),
            collector: self.collector.clone(),
            stopwatch: None,
            times: Vec::new(),
        }
    }
}
