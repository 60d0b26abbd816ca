//! A VM that can be saved whole, and put back.
#![allow(unsafe_code)]

use std::rc::Rc;

use mlua::{Lua, LuaOptions, StdLib};

use super::CheckpointError;
use super::allocator::{Allocator, Memory};
use super::owned::{Holdings, Owned};
use super::references::{References, Slots};

pub struct Heap {
    allocator: Rc<Allocator>,
    owned: Rc<Owned>,
    /// Last, since it keeps the VM open for the others.
    references: References,
}

/// A VM at one moment.
pub struct Image {
    memory: Memory,
    holdings: Holdings,
    slots: Slots,
    /// Last, since it keeps the VM open for the others.
    heap: Rc<Heap>,
}

impl Heap {
    /// Makes a VM with only the base library, less `require`, and with its collector stopped. It has
    /// a `Heap` if its memory is laid out as expected.
    pub fn new_vm() -> mlua::Result<(Lua, Option<Rc<Self>>)> {
        let first = Lua::new_with(StdLib::NONE, LuaOptions::new())?;
        // mlua's `require` keeps a value that changes.
        first.globals().raw_set("require", false)?;
        let references =
            crate::script::raw::is_usable().then(|| References::find(&first)).flatten();
        // The first handle collects garbage when it is dropped, which must not be left to chance.
        let lua = first.clone();
        drop(first);
        lua.gc_stop();
        let heap = references.and_then(|references| {
            // SAFETY: the VM is idle, and the order of the fields here and in `Image` keeps it open.
            let (allocator, owned) = unsafe {
                (Allocator::install(&lua, references.main)?, Owned::install(references.main))
            };
            Some(Rc::new(Self { allocator, owned, references }))
        });
        Ok((lua, heap))
    }

    /// It allocates nothing in Lua, so a VM that is saved runs as one that is not.
    pub fn save(self: &Rc<Self>) -> Result<Image, CheckpointError> {
        let holdings = self.owned.adopt(&self.references)?;
        let slots = self.references.slots()?;
        Ok(Image { memory: self.allocator.save(), holdings, slots, heap: self.clone() })
    }
}

impl Image {
    pub fn size(&self) -> usize {
        self.memory.size()
    }

    /// Makes its VM as it was. After an `Err` the VM is still in the present, and may go on.
    ///
    /// # Safety
    /// No pointer into the VM that was taken since the save is used again. No `RegistryKey` has been
    /// made or dropped since, and no type of userdata registered.
    pub unsafe fn restore(&self) -> Result<(), CheckpointError> {
        let Heap { allocator, owned, references } = &*self.heap;
        if references.slots()?.has_handle_newer_than(&self.slots) {
            return Err(CheckpointError::Unsupported("Rust holds a Lua value that is newer"));
        }
        allocator.without_limit(|| references.match_ready_errors(&self.slots))?;
        // A payload may drop handles as it goes, so the present's are kept until the stack is fit.
        let _outgoing = owned.adopt(references)?;
        let present = references.slots()?;
        // SAFETY: no Lua is running. Outside the blocks there are the caller's pointers, mlua's notes
        // on its stack, and what objects own; and each is dealt with before any Lua can run.
        unsafe {
            allocator.restore(&self.memory);
            allocator.without_limit(|| references.refit(&self.slots, &present));
            owned.restore(&self.holdings);
        }
        Ok(())
    }
}
