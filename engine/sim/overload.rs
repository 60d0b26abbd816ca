//! The limits that systems have met, as faults in the scene.

use super::Sim;
use super::reload::SCENE_FAULTS;
use crate::diagnostics::Fault;

impl Sim {
    pub(super) fn report_overloads(&mut self) {
        let state = &mut self.host.borrow_mut().state;
        for overload in std::mem::take(&mut state.world.outbox_mut().overloads) {
            if state.faults.iter().any(|known| known.message == overload.message) {
                continue;
            }
            let (scene, message) = (state.world.scene(), &overload.message);
            let placed = overload.prefab.and_then(|name| scene.prefab_places.get(&name));
            let fault = placed
                .map_or_else(|| Fault::in_file(&scene.path, message), |place| place.fault(message));
            state.faults.report(SCENE_FAULTS, fault);
        }
    }
}
