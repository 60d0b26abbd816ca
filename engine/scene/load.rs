//! Loads a scene file with its includes, and checks everything that they name.

use std::collections::{BTreeMap, BTreeSet};

use super::definition::{Definition, read_component};
use super::looks::{Exports, check_loops};
use super::node::Node;
use super::reader::{Entry, Findings, Place, Reader, Target};
use super::size_limit::{self, MAX_PLACED, MAX_PREFABS};
use super::{Media, Scene, Settings, map, pattern_preview, prefabs};
use crate::assets::Files;
use crate::components::{
    ComponentType, MAX_SEATS, ParentComponent, STAGE_COMPONENTS, Spec, is_pattern,
};
use crate::diagnostics::{Fault, unknown};
use crate::schema::{Kind, Map, Names, Record, Text, Value};

const MAX_FILES: usize = 1000;
const MAX_INCLUDE_DEPTH: usize = 32;

/// `Err` holds every fault found, in file order.
pub fn load(path: &str, files: &mut Files) -> Result<Scene, Vec<Fault>> {
    let mut loader = Loader::default();
    loader.read_file(path, files);
    loader.finish(path, files)
}

/// The settings of a scene, whether or not the rest of it is sound. None of its media is opened.
pub fn settings_of(path: &str, files: &mut Files) -> Settings {
    let mut loader = Loader::default();
    loader.read_file(path, files);
    Settings::from_map(&loader.parts.settings)
}

/// The same for its buttons.
pub fn buttons_of(path: &str, files: &mut Files) -> Vec<String> {
    let scene = Scene { settings: settings_of(path, files), ..Scene::default() };
    scene.buttons().into_iter().map(str::to_owned).collect()
}

#[derive(Default)]
struct Loader {
    findings: Findings,
    /// The files being read, outermost first.
    open: Vec<String>,
    sources: BTreeSet<String>,
    parts: Parts,
}

#[derive(Default)]
struct Parts {
    settings: Map,
    stage: Spec,
    prefabs: BTreeMap<Text, Definition>,
    entities: Vec<Definition>,
}

impl Loader {
    fn read_file(&mut self, path: &str, files: &mut Files) {
        let is_bare_pattern = self.open.is_empty() && is_pattern(path) && files.read(path).is_ok();
        let text = if is_bare_pattern {
            Ok(pattern_preview::scene_for(path))
        } else {
            self.sources.insert(path.to_owned());
            files.read_text(path)
        };
        let text = match text {
            Ok(text) => text,
            Err(fault) => return self.findings.faults.push(fault),
        };
        let mut reader = Reader { file: path.into(), text: &text, findings: &mut self.findings };
        let includes = self.parts.read_scene(&mut reader, self.open.is_empty());
        self.open.push(path.to_owned());
        for (included, place) in includes {
            if self.open.iter().any(|open| **open == *included) {
                let message =
                    format!("files include each other: {} -> {included}", self.open.join(" -> "));
                self.findings.fault(&place, message);
            } else if self.open.len() > MAX_INCLUDE_DEPTH || self.sources.len() >= MAX_FILES {
                let message =
                    format!("a scene may include {MAX_FILES} files, {MAX_INCLUDE_DEPTH} deep");
                self.findings.fault(&place, message);
            } else if !self.sources.contains(&*included) && files.read(&included).is_ok() {
                self.read_file(&included, files);
            }
        }
        self.open.pop();
    }

    fn finish(self, path: &str, files: &mut Files) -> Result<Scene, Vec<Fault>> {
        let Self { mut findings, mut parts, sources, .. } = self;
        if !size_limit::fits(&parts.prefabs, &parts.entities, &mut findings) {
            return Err(findings.faults);
        }
        let places =
            parts.prefabs.iter().map(|(name, prefab)| (name.clone(), prefab.place.clone()));
        let mut settings = Settings::from_map(&parts.settings);
        let exports = Exports::read(&mut settings.sheets, files, &mut findings);
        // A value that could not be read would cause more faults below, all of them its echo.
        let read_cleanly = findings.faults.is_empty();
        let mut scene = Scene {
            path: path.to_owned(),
            settings,
            stage: parts.stage,
            prefabs: prefabs::resolve(&parts.prefabs, &mut findings),
            prefab_places: places.collect(),
            sources,
            ..Scene::default()
        };
        scene.media = Media::load(&scene.settings, files, &mut findings);
        check_loops(&scene.settings.sounds, &scene.media.sounds, &mut findings);
        let listed = parts.entities.len();
        if read_cleanly {
            let placed = map::read(&mut scene, &parts.settings, files, &mut findings);
            parts.entities.extend(placed.unwrap_or_default());
        }
        scene.warnings.extend(exports.check(&scene.media.images, &mut findings));
        check_references(&mut scene, files, &mut findings, read_cleanly);
        if findings.faults.is_empty() {
            for (name, definition) in &parts.prefabs {
                definition.check_whole(&scene, &scene.prefabs[name], &mut findings);
            }
        }
        check_entities(&scene, &parts.entities, listed, &mut findings);
        if !findings.faults.is_empty() {
            findings
                .faults
                .sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
            return Err(findings.faults);
        }
        scene.entities = parts.entities.into_iter().map(|entity| entity.placed).collect();
        Ok(scene)
    }
}

impl Parts {
    /// Takes in one file, and returns the files that it includes. An included file gives only
    /// its named things and `Settings::INHERITED`, so that it can also be a scene of its own.
    fn read_scene(&mut self, reader: &mut Reader, is_main: bool) -> Vec<(Text, Place)> {
        let mut includes = Vec::new();
        let Some(root) = reader.root() else { return includes };
        let title =
            root.text.split(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
        if !["", "Scene"].contains(&title) {
            reader.fault::<()>(title, unknown("kind of file", title, ["Scene"]));
        }
        for entry in reader.entries(root, "Scene", "Scene(entities: [...])").unwrap_or_default() {
            let stage = STAGE_COMPONENTS.iter().find(|component| component.name() == entry.name);
            match (&*entry.name, stage) {
                ("prefabs", _) => self.read_prefabs(reader, entry.node),
                ("include", _) => {
                    for node in reader.items(entry.node, "include").unwrap_or_default() {
                        if let Some(Value::Text(path)) = reader.value(node, &Kind::File, "include")
                        {
                            includes.push((path, reader.place(node.text)));
                        }
                    }
                }
                ("entities", _) | (_, Some(_)) if !is_main => {}
                ("entities", _) => {
                    for node in reader.items(entry.node, "entities").unwrap_or_default() {
                        if self.entities.len() == MAX_PLACED {
                            let message = format!("a scene may place {MAX_PLACED} entities");
                            reader.fault::<()>(node.text, message);
                            break;
                        }
                        self.entities.push(Definition::read(
                            reader,
                            node,
                            "entity",
                            &["name", "prefab"],
                        ));
                    }
                }
                (_, Some(component)) => {
                    self.stage
                        .insert(component, read_component(reader, entry.node, component).flatten());
                }
                (_, None) => drop(self.read_setting(reader, &entry, is_main)),
            }
        }
        includes
    }

    fn read_setting<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        entry: &Entry<'a>,
        is_main: bool,
    ) -> Option<()> {
        let Ok(field) = Settings::SCHEMA.field(&entry.name) else {
            let settings = Settings::SCHEMA.fields.iter().map(|field| field.name);
            let stage = STAGE_COMPONENTS.iter().map(ComponentType::name);
            let valid = settings.chain(stage).chain(["prefabs", "entities"]);
            return reader.fault(entry.key, unknown("scene field", &entry.name, valid));
        };
        let is_inherited =
            Settings::INHERITED.contains(&field.name) && !self.settings.contains_key(field.name);
        if !is_main && !matches!(field.kind, Kind::Table(_)) && !is_inherited {
            return Some(());
        }
        match (
            reader.value(entry.node, &field.kind, field.name)?,
            self.settings.get_mut(field.name),
        ) {
            (Value::Map(more), Some(Value::Map(named))) => {
                if let Some(name) = more.keys().find(|name| named.contains_key(*name)) {
                    let message =
                        format!("`{name}` is given twice in `{}`: in two files", field.name);
                    return reader.fault(entry.key, message);
                }
                named.extend(more);
            }
            (Value::Text(id), _) if field.name == "id" => match Settings::check_id(&id) {
                Ok(()) => drop(self.settings.insert(field.name.into(), Value::Text(id))),
                Err(message) => return reader.fault(entry.node.text, message),
            },
            (Value::List(seats), _) if field.name == "seats" && seats.len() > MAX_SEATS => {
                return reader.fault(entry.key, format!("`seats` lists at most {MAX_SEATS}"));
            }
            (value, _) => drop(self.settings.insert(field.name.into(), value)),
        }
        Some(())
    }

    fn read_prefabs<'a>(&mut self, reader: &mut Reader<'a>, node: Node<'a>) {
        for entry in reader.entries(node, "prefabs", "{\"name\": (...)}").unwrap_or_default() {
            if self.prefabs.len() == MAX_PREFABS {
                reader.fault::<()>(entry.key, format!("a scene may have {MAX_PREFABS} prefabs"));
                break;
            }
            let definition = Definition::read(reader, entry.node, &entry.name, &["prefab"]);
            if let Some(other) = self.prefabs.insert(entry.name.as_str().into(), definition) {
                let message = format!(
                    "prefab `{}` is given twice: also in {}",
                    entry.name,
                    other.place.file()
                );
                reader.fault::<()>(entry.key, message);
            }
        }
    }
}

fn check_references(
    scene: &mut Scene,
    files: &mut Files,
    findings: &mut Findings,
    check_names: bool,
) {
    for reference in std::mem::take(&mut findings.references) {
        if findings.is_full() {
            return;
        }
        let name = &*reference.name;
        let checked = match reference.target {
            Target::Name(what) if check_names => scene.check_name(what, name),
            Target::Name(_) => Ok(()),
            Target::Script => {
                scene.scripts.insert(name.to_owned());
                files.read_named("script", name).map(drop)
            }
            Target::File => {
                scene.sources.insert(name.to_owned());
                files.read_named("file", name).map(drop)
            }
        };
        if let Err(message) = checked {
            findings.fault(&reference.place, message);
        }
    }
}

/// The first `listed` are the scene's own. The rest are its map's, whose names may repeat.
fn check_entities(scene: &Scene, entities: &[Definition], listed: usize, findings: &mut Findings) {
    let prefabs_are_sound = findings.faults.is_empty();
    let mut names = BTreeSet::new();
    for (index, entity) in entities.iter().enumerate() {
        if let Some(name) = &entity.placed.name
            && !names.insert(name)
            && index < listed
        {
            findings.fault(&entity.place, format!("the name `{name}` is given twice"));
        }
    }
    for entity in entities.iter().filter(|_| prefabs_are_sound) {
        let spec = scene.spec_of(&entity.placed);
        entity.check_whole(scene, &spec, findings);
        if let Some(Value::Text(parent)) = spec.field::<ParentComponent>("name")
            && !names.contains(parent)
            && !findings.is_full()
        {
            let place = entity.places.get("parent").unwrap_or(&entity.place);
            findings.fault(place, unknown("entity", parent, &names));
        }
    }
}
