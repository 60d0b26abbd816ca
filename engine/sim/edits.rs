//! Changes made from outside the game, such as the inspector's.

use super::Sim;
use crate::components::ComponentType;
use crate::events::Event;
use crate::input::Edit;

impl Sim {
    pub(super) fn apply_edits(&mut self, edits: &[Edit]) {
        for edit in edits {
            if let Err(problem) = self.apply_edit(edit) {
                self.host
                    .borrow_mut()
                    .world
                    .events
                    .push(Event::Printed(format!("edit refused: {problem}")));
            }
        }
    }

    fn apply_edit(&mut self, edit: &Edit) -> Result<(), String> {
        let world = &mut self.host.borrow_mut().world;
        match edit {
            Edit::Field { entity, component, field, value } => {
                world.set_field(*entity, ComponentType::named(component)?, field, value.clone())?;
            }
            Edit::Invulnerable(shielded) => world.players_shielded = *shielded,
        }
        Ok(())
    }
}
