//! Saved files entering a tick.

use std::sync::Arc;

use super::Sim;
use crate::assets::Save;
use crate::events::Event;
use crate::schema::Value;
use crate::script::is_lua;
use crate::state::apply_scene;

/// Scene faults are filed under one key, since one load finds them all.
pub(super) const SCENE_FAULTS: &str = "the scene";

impl Sim {
    pub(super) fn apply_saves(&mut self, saves: &[Save]) {
        let is_news = |save: &&Save| self.host.borrow_mut().files.apply(save);
        let changed: Vec<String> =
            saves.iter().filter(is_news).map(|save| save.path.clone()).collect();
        if changed.is_empty() {
            return;
        }
        let is_source = |path: &&String| self.world().scene().sources.contains(*path);
        let (sources, others): (Vec<&String>, Vec<&String>) = changed.iter().partition(is_source);
        // The scene goes first, so that a script saved with it finds its new prefabs.
        let scene_changed = (!sources.is_empty() || self.host.borrow().scene_is_broken)
            && self.reload_scene(&sources);
        if scene_changed {
            self.scripts.learn_scene();
        }
        let (lua, patterns): (Vec<_>, Vec<_>) =
            others.into_iter().cloned().partition(|path| is_lua(path));
        patterns.into_iter().for_each(|path| self.scripts.reload_pattern(path));
        self.scripts.reload(lua);
        if scene_changed {
            self.scripts.start(Value::None);
        }
        self.retry_next_scene();
    }

    pub(super) fn report_scene_warnings(&self) {
        let state = &mut self.host.borrow_mut().state;
        state.faults.replace(SCENE_FAULTS, state.world.scene().warnings.clone());
    }

    /// Says whether it loaded.
    fn reload_scene(&mut self, saved: &[&String]) -> bool {
        let state = &mut self.host.borrow_mut().state;
        let loaded = crate::scene::load(&state.world.scene().path, &mut state.files);
        state.scene_is_broken = loaded.is_err();
        match loaded {
            Ok(scene) => {
                state.faults.replace(SCENE_FAULTS, scene.warnings.clone());
                apply_scene(&mut state.world, Arc::new(scene));
                state
                    .world
                    .outbox_mut()
                    .events
                    .extend(saved.iter().map(|path| Event::Reloaded((*path).clone())));
            }
            Err(faults) => state.faults.replace(SCENE_FAULTS, faults),
        }
        !state.scene_is_broken
    }

    fn retry_next_scene(&mut self) {
        let state = &mut self.host.borrow_mut().state;
        let Some((path, arrival)) = state.broken_next_scene.take() else { return };
        match crate::scene::load(&path, &mut state.files) {
            Ok(scene) => {
                state.faults.clear(&path);
                state.next_scene = Some((Arc::new(scene), arrival));
            }
            Err(faults) => {
                state.faults.replace(&path, faults);
                state.broken_next_scene = Some((path, arrival));
            }
        }
    }
}
