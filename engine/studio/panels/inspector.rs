//! The selected entity: where it came from, its script's state and its components.

use eframe::egui::{CollapsingHeader, Label, RichText, ScrollArea, Ui};
use legion::{IntoQuery, component};

use super::{BAD, MUTED, fields};
use crate::components::{COMPONENTS, ComponentType, EntityId, Identity, STAGE, STAGE_COMPONENTS};
use crate::input::Edit;
use crate::schema::{Access, Kind, Map};
use crate::script::ScriptView;
use crate::sim::Sim;
use crate::studio::editor;
use crate::studio::timeline::Timeline;
use crate::world::{Flight, World};

const MAX_LISTED: usize = 200;
/// The components that are unfolded at first.
const UNFOLDED: [&str; 5] = ["transform", "health", "missile", "player", "game"];

#[derive(Default)]
pub struct Inspector {
    pub selected: Option<EntityId>,
    /// It stays up, greyed, while the simulation catches up.
    selection: Option<Selection>,
    is_listing: bool,
    /// Why the editor did not open.
    problem: Option<String>,
}

struct Selection {
    id: EntityId,
    title: String,
    /// `None` if it does not exist on this tick.
    details: Option<Details>,
}

struct Details {
    is_missile: bool,
    site: Option<CallSite>,
    script: Option<ScriptView>,
    components: Vec<(&'static ComponentType, Map)>,
}

struct CallSite {
    file: String,
    line: u32,
    text: String,
}

/// A line, with the next few if its brackets are left open.
fn call_at(source: &str, line: u32) -> String {
    let mut call = String::new();
    for text in source.lines().skip(line.saturating_sub(1) as usize).take(8) {
        call.extend(text.trim().chars().take(200).chain([' ']));
        if call.matches('(').count() <= call.matches(')').count() {
            break;
        }
    }
    call
}

impl Selection {
    fn of(sim: &mut Sim, id: EntityId) -> Self {
        let (script, world) = (sim.script_view(id), sim.world());
        let details = world.get::<Identity>(id).map(|identity| {
            let site = world.call_sites().place(identity.call_site).map(|(file, line)| {
                let content = sim.files().known().get(&**file).and_then(|it| it.clone().ok());
                let source = String::from_utf8_lossy(content.as_deref().unwrap_or_default());
                CallSite { file: file.to_string(), line: *line, text: call_at(&source, *line) }
            });
            let all = COMPONENTS.iter().chain(STAGE_COMPONENTS);
            let components = all.filter_map(|each| Some((each, world.read(id, each)?))).collect();
            Details { is_missile: world.get::<Flight>(id).is_some(), site, script, components }
        });
        Self { id, title: world.describe(id), details }
    }
}

impl Inspector {
    pub fn needs_sim(&self) -> bool {
        self.selected.is_some() || self.is_listing
    }

    /// Whether the selection may have been made before lines were noted.
    pub fn lacks_call_site(&self) -> bool {
        let selection = self.selection.as_ref().filter(|selection| selection.id != STAGE);
        selection
            .and_then(|selection| selection.details.as_ref())
            .is_some_and(|it| it.site.is_none())
    }

    pub fn show(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        self.selection.take_if(|selection| Some(selection.id) != self.selected);
        if let (Some(id), Some(sim)) = (self.selected, timeline.sim_mut()) {
            self.selection = Some(Selection::of(sim, id));
        }
        ScrollArea::vertical().id_salt("inspector").auto_shrink(false).show(ui, |ui| {
            let list = CollapsingHeader::new("Entities").show(ui, |ui| match timeline.sim() {
                Some(sim) => show_list(ui, &sim.world(), &mut self.selected),
                None => drop(ui.spinner()),
            });
            self.is_listing = list.body_returned.is_some();
            ui.separator();
            let Some(selection) = &self.selection else {
                let hint = "Click anything in the game to inspect it.\n\nSave a file while paused \
                    to see what would have happened.";
                ui.colored_label(MUTED, if self.selected.is_some() { "Catching up" } else { hint });
                return;
            };
            ui.label(RichText::new(&selection.title).size(15.0).strong());
            let Some(details) = &selection.details else {
                ui.colored_label(MUTED, "It does not exist on this tick.");
                return;
            };
            if let Some((file, line)) = show_origin(ui, details, timeline.knows_all_call_sites()) {
                self.problem = match &timeline.session().game().folder {
                    Some(folder) => editor::open(&folder.join(file), line).err(),
                    None => Some("This game's files are not on disk.".to_owned()),
                };
            }
            self.problem.iter().for_each(|problem| drop(ui.colored_label(BAD, problem)));
            let shown = ui.add_enabled_ui(timeline.sim().is_some(), |ui| {
                [show_state(ui, selection.id, details), show_components(ui, selection.id, details)]
            });
            shown.inner.into_iter().flatten().for_each(|edit| timeline.edit(edit));
        });
    }
}

/// All but missiles, since an emitter or a trigger has no picture to click.
fn show_list(ui: &mut Ui, world: &World, selected: &mut Option<EntityId>) {
    let mut query = <&Identity>::query().filter(!component::<Flight>());
    let mut ids: Vec<EntityId> = query.iter(world.ecs()).map(|identity| identity.id).collect();
    ids.sort_unstable();
    ScrollArea::vertical().id_salt("entities").max_height(140.0).show(ui, |ui| {
        for id in ids.iter().take(MAX_LISTED) {
            ui.selectable_value(selected, Some(*id), world.describe(*id));
        }
        if ids.len() > MAX_LISTED {
            ui.colored_label(MUTED, format!("and {} more", ids.len() - MAX_LISTED));
        }
    });
}

/// Returns the place whose link was clicked.
fn show_origin<'a>(ui: &mut Ui, details: &'a Details, is_traced: bool) -> Option<(&'a str, u32)> {
    let mut clicked = None;
    let mut link = |ui: &mut Ui, verb: &str, title: String, place| {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(MUTED, verb);
            if ui.link(title).on_hover_text("Open it in your editor").clicked() {
                clicked = Some(place);
            }
        });
    };
    if let Some(CallSite { file, line, text }) = &details.site {
        let verb = if details.is_missile { "Fired at" } else { "Spawned at" };
        link(ui, verb, format!("{file}:{line}"), (&**file, *line));
        ui.add(Label::new(RichText::new(text).monospace().size(11.0)).wrap());
    } else if details.is_missile && !is_traced {
        ui.colored_label(MUTED, "Pause to find the line that fired it.");
    }
    if let Some(ScriptView { path: Some(path), has_failed, .. }) = &details.script {
        link(ui, if *has_failed { "Has failed in" } else { "Runs" }, path.clone(), (&**path, 1));
    }
    clicked
}

fn show_state(ui: &mut Ui, entity: EntityId, details: &Details) -> Option<Edit> {
    let script = details.script.as_ref().filter(|script| script.path.is_some())?;
    let mut edit = None;
    CollapsingHeader::new("self").default_open(true).show(ui, |ui| {
        for (name, value) in &script.state {
            if let Some(change) = fields::show(ui, name, "", Kind::Any, value) {
                let path = [vec![name.to_string()], change.path].concat();
                edit = Some(Edit::State { entity, path, value: change.value });
            }
        }
    });
    edit
}

fn show_components(ui: &mut Ui, entity: EntityId, details: &Details) -> Option<Edit> {
    let mut edit = None;
    for (component, values) in &details.components {
        let header = CollapsingHeader::new(component.name());
        header.default_open(UNFOLDED.contains(&component.name())).show(ui, |ui| {
            for field in component.schema.fields {
                let Some(value) = values.get(field.name) else { continue };
                let row = ui.add_enabled_ui(field.access != Access::ReadOnly, |ui| {
                    fields::show(ui, field.name, field.doc, field.kind, value)
                });
                if let Some(change) = row.inner {
                    edit = Some(Edit::Field {
                        entity,
                        component: component.name().to_owned(),
                        field: field.name.to_owned(),
                        value: change.applied_to(value.clone()),
                    });
                }
            }
        });
    }
    edit
}
