//! Changes made from outside the game, such as the inspector's, and the inspector's view of scripts.

use super::Sim;
use crate::components::{ComponentType, EntityId};
use crate::events::Event;
use crate::input::Edit;
use crate::script::ScriptView;

impl Sim {
    /// A tick begins with this, so calling it early and leaving the edits out of the tick's input
    /// comes to the same. That is how a paused game shows an edit at once.
    pub fn apply_edits(&mut self, edits: &[Edit]) {
        for edit in edits {
            if let Err(problem) = self.apply_edit(edit) {
                let refusal = Event::Printed(format!("edit refused: {problem}"));
                self.host.borrow_mut().world.emit(refusal);
            }
        }
    }

    fn apply_edit(&mut self, edit: &Edit) -> Result<(), String> {
        match edit {
            Edit::Field { entity, component, field, value } => {
                let (world, component) =
                    (&mut self.host.borrow_mut().world, ComponentType::named(component)?);
                world.set_field(*entity, component, field, value.clone())?;
            }
            Edit::Invulnerable(shielded) => {
                self.host.borrow_mut().world.shield_players(*shielded);
            }
            Edit::KeepRunning => self.scripts.keep_running(),
            Edit::State { entity, path, value } => self.scripts.set_state(*entity, path, value)?,
            Edit::Lua { entity, code } => self.scripts.run_console(*entity, code),
        }
        Ok(())
    }

    /// What an entity's script holds, or the stage's. Looking changes no later hash.
    pub fn script_view(&mut self, entity: EntityId) -> Option<ScriptView> {
        self.scripts.view(entity)
    }
}
