//! The menu of phases: those on the timeline, and those that the game can start over at.

use std::sync::Arc;
use std::thread::JoinHandle;

use eframe::egui::{ScrollArea, Ui};

use super::{MUTED, clock};
use crate::sim::Start;
use crate::studio::frame_cache::MarkKind;
use crate::studio::phases::{Group, groups, route_to};
use crate::studio::timeline::Timeline;

const MAX_LISTED: usize = 200;
const TALLEST: f32 = 420.0;

/// Both searches start a game of their own, so each has a thread.
#[derive(Default)]
pub struct PhaseMenu {
    /// `None` while the menu is closed, since a save may change them.
    names: Option<Names>,
    naming: Option<JoinHandle<Names>>,
    routing: Option<JoinHandle<Start>>,
}

/// A scene, and its phases.
type Names = (Arc<Start>, Vec<Group>);

fn take_if_done<T>(search: &mut Option<JoinHandle<T>>) -> Option<T> {
    search.take_if(|search| search.is_finished())?.join().ok()
}

impl PhaseMenu {
    pub fn is_busy(&self) -> bool {
        self.naming.is_some() || self.routing.is_some()
    }

    pub fn follow(&mut self, timeline: &mut Timeline) {
        if let Some(names) = take_if_done(&mut self.naming) {
            self.names = Some(names);
        }
        if let Some(route) = take_if_done(&mut self.routing) {
            timeline.restart_at(Some(route));
        }
    }

    pub fn show(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        let menu = ui.menu_button("Phases", |ui| {
            // The names come after the menu has opened, and it must grow for them.
            let list = ScrollArea::vertical().min_scrolled_height(TALLEST).max_height(TALLEST);
            list.show(ui, |ui| self.show_menu(ui, timeline));
        });
        if menu.inner.is_none() {
            self.names = None;
        }
        if self.routing.is_some() {
            ui.spinner();
        }
    }

    fn show_menu(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        let played: Vec<_> = {
            let cache = &timeline.frames().cache;
            let marks =
                cache.marks.iter().flat_map(|(at, all)| all.iter().map(move |it| (*at, it)));
            let phases = marks.filter(|(_, mark)| mark.kind == MarkKind::Phase).take(MAX_LISTED);
            phases.map(|(tick, mark)| (tick, mark.label.clone())).collect()
        };
        if !played.is_empty() {
            ui.colored_label(MUTED, "Go back to");
        }
        for (tick, name) in played {
            if ui.button(format!("{}  {name}", clock(tick, timeline.tick_rate()))).clicked() {
                timeline.seek(tick);
            }
        }
        ui.colored_label(MUTED, "Start over, with an empty timeline, at");
        if ui.button("the beginning").clicked() {
            timeline.restart_at(None);
        }
        self.show_phases(ui, timeline);
    }

    fn show_phases(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        // Play may move on to another scene while the menu is open.
        let start = timeline.scene_start();
        self.names.take_if(|(scene, _)| *scene != start);
        if self.names.is_none() && self.naming.is_none() {
            let (source, start) = (timeline.session().newest_files(), start.clone());
            self.naming = Some(std::thread::spawn(move || (start.clone(), groups(source, &start))));
        }
        for Group { script, names, .. } in self.names.iter().flat_map(|(_, groups)| groups) {
            ui.colored_label(MUTED, script.strip_prefix("scripts/").unwrap_or(script));
            for name in names.iter().take(MAX_LISTED) {
                if ui.button(name).clicked() {
                    let (source, start) = (timeline.session().newest_files(), Start::clone(&start));
                    let (script, name) = (script.clone(), name.clone());
                    self.routing = Some(std::thread::spawn(move || Start {
                        phase: Some(route_to(source, &start, &script, &name)),
                        ..start
                    }));
                }
            }
        }
    }
}
