//! The selected entity: where it came from, the numbers that shape it, its script's state and its components.

use eframe::egui::{CollapsingHeader, Label, RichText, ScrollArea, Ui};
use legion::{IntoQuery, component};

use super::numbers::Numbers;
use super::selection::Selection;
use super::{BAD, MUTED, fields};
use crate::assets::text_of;
use crate::components::{COMPONENTS, ComponentType, EntityId, Identity, STAGE_COMPONENTS};
use crate::draw::DrawList;
use crate::input::Edit;
use crate::schema::{Access, Kind, Map};
use crate::script::ScriptView;
use crate::sim::Sim;
use crate::studio::editor;
use crate::studio::numbers::Subject;
use crate::studio::timeline::Timeline;
use crate::world::{Flight, World};

const MAX_LISTED: usize = 200;
/// The components that are unfolded at first.
const UNFOLDED: [&str; 5] = ["transform", "health", "missile", "player", "game"];

#[derive(Default)]
pub struct Inspector {
    pub selection: Selection,
    pub numbers: Numbers,
    /// Which of the selection's choices the rest is about.
    choice: u32,
    /// It stays up when the entity has gone, so that a change that did away with it can be undone.
    origin: Option<Origin>,
    /// They stay up, greyed, while the simulation catches up.
    details: Option<Details>,
    is_absent: bool,
    is_listing: bool,
    /// The list keeps its room while the simulation catches up.
    list_height: f32,
    /// Why the editor did not open.
    problem: Option<String>,
}

struct Origin {
    title: String,
    is_missile: bool,
    site: Option<CallSite>,
    /// With whether it has failed.
    script: Option<(String, bool)>,
    subject: Subject,
}

struct Details {
    id: EntityId,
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

/// `None` if it does not exist on this tick.
fn inspect(sim: &mut Sim, id: EntityId) -> Option<(Origin, Details)> {
    let (subject, script, world) = (Subject::of(sim, id)?, sim.script_view(id), sim.world());
    let site = subject.site.as_ref().map(|(file, line)| {
        let source = sim.files().known().get(&**file).and_then(|content| {
            let lossy = || Some(String::from_utf8_lossy(content.as_ref().ok()?).into());
            text_of(file, content).ok().or_else(lossy)
        });
        let text = call_at(&source.unwrap_or_default(), *line);
        CallSite { file: file.to_string(), line: *line, text }
    });
    let origin = Origin {
        title: world.describe(id),
        is_missile: world.get::<Flight>(id).is_some(),
        site,
        script: script.as_ref().and_then(|it| Some((it.path.clone()?, it.has_failed))),
        subject,
    };
    let all = COMPONENTS.iter().chain(STAGE_COMPONENTS);
    let components = all.filter_map(|each| Some((each, world.read(id, each)?))).collect();
    Some((origin, Details { id, script, components }))
}

impl Inspector {
    pub fn needs_sim(&self) -> bool {
        (self.selection.is_some() || self.is_listing) && !self.numbers.is_dragging()
    }

    /// Nothing changes during a drag, so that the number stays under the pointer.
    fn refresh(&mut self, timeline: &mut Timeline) {
        if self.numbers.is_dragging() {
            return;
        }
        if std::mem::replace(&mut self.choice, self.selection.choices()) != self.choice {
            (self.origin, self.details, self.is_absent) = (None, None, false);
            self.numbers = Numbers::default();
        }
        if let Some(sim) = timeline.sim_mut() {
            let (origin, details) = self.selection.id().and_then(|id| inspect(sim, id)).unzip();
            self.is_absent = details.is_none() && self.selection.is_some();
            (self.origin, self.details) = (origin.or(self.origin.take()), details);
        }
    }

    /// `list` is the frame on screen.
    pub fn show(&mut self, ui: &mut Ui, timeline: &mut Timeline, list: &DrawList) {
        self.refresh(timeline);
        for problem in self.problem.iter().chain(&self.numbers.problem) {
            ui.colored_label(BAD, problem);
        }
        ScrollArea::vertical().id_salt("inspector").auto_shrink(false).show(ui, |ui| {
            let entities = CollapsingHeader::new("Entities").show(ui, |ui| {
                let mut chosen = self.selection.id();
                let shown = ui.scope(|ui| match timeline.sim() {
                    Some(sim) if !self.numbers.is_dragging() => {
                        show_list(ui, &sim.world(), &mut chosen)
                    }
                    _ => {
                        ui.set_min_height(self.list_height);
                        ui.spinner();
                    }
                });
                self.list_height = shown.response.rect.height();
                if chosen != self.selection.id() {
                    self.selection.choose(chosen, list);
                }
            });
            self.is_listing = entities.body_returned.is_some();
            ui.separator();
            self.show_selected(ui, timeline);
        });
    }

    fn show_selected(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        if let Some(origin) = &self.origin {
            ui.label(RichText::new(&origin.title).size(15.0).strong());
        }
        if self.is_absent {
            ui.colored_label(MUTED, "It does not exist on this tick.");
        } else if self.origin.is_none() {
            let hint = "Click anything in the game to inspect it, and to drag the numbers that \
                shape it.\n\nSave a file while paused to see what would have happened.";
            ui.colored_label(MUTED, if self.selection.is_some() { "Catching up" } else { hint });
        }
        let Some(origin) = &self.origin else { return };
        if let Some((file, line)) = show_origin(ui, origin) {
            self.problem = match &timeline.session().game().folder {
                Some(folder) => editor::open(&folder.join(file), line).err(),
                None => Some("This game's files are not on disk.".to_owned()),
            };
        }
        self.numbers.show(ui, timeline, &origin.subject);
        let Some(details) = &self.details else { return };
        ui.separator();
        ui.colored_label(MUTED, "On this tick");
        let is_current = timeline.sim().is_some() && !self.numbers.is_dragging();
        let shown = ui.add_enabled_ui(is_current, |ui| {
            [show_state(ui, details), show_components(ui, details)]
        });
        shown.inner.into_iter().flatten().for_each(|edit| timeline.edit(edit));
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
fn show_origin<'a>(ui: &mut Ui, origin: &'a Origin) -> Option<(&'a str, u32)> {
    let mut clicked = None;
    let mut link = |ui: &mut Ui, verb: &str, title: String, place| {
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(MUTED, verb);
            if ui.link(title).on_hover_text("Open it in your editor").clicked() {
                clicked = Some(place);
            }
        });
    };
    if let Some(CallSite { file, line, text }) = &origin.site {
        let verb = if origin.is_missile { "Fired at" } else { "Spawned at" };
        link(ui, verb, format!("{file}:{line}"), (&**file, *line));
        ui.add(Label::new(RichText::new(text).monospace().size(11.0)).wrap());
    }
    if let Some((path, has_failed)) = &origin.script {
        link(ui, if *has_failed { "Has failed in" } else { "Runs" }, path.clone(), (&**path, 1));
    }
    clicked
}

fn show_state(ui: &mut Ui, details: &Details) -> Option<Edit> {
    let script = details.script.as_ref().filter(|script| script.path.is_some())?;
    let mut edit = None;
    CollapsingHeader::new("self").default_open(true).show(ui, |ui| {
        for (name, value) in &script.state {
            if let Some(change) = fields::show(ui, name, "", Kind::Any, value) {
                let path = [vec![name.to_string()], change.path].concat();
                edit = Some(Edit::State { entity: details.id, path, value: change.value });
            }
        }
    });
    edit
}

fn show_components(ui: &mut Ui, details: &Details) -> Option<Edit> {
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
                        entity: details.id,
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
