//! The numbers in the game's files that shape an entity, for dragging. It knows no window.

mod notation;
mod number;
mod writing;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use number::{File, Number};

use crate::assets::FileSource;
use crate::bulletml;
use crate::components::{EntityId, Identity, MissileComponent, Spec, is_pattern};
use crate::diagnostics::SourceText;
use crate::scene::Scene;
use crate::scene::literals::{Literal, Written, in_effect};
use crate::schema::{Record, Text, Value};
use crate::script::literals::{Place, Script, of_scripts};
use crate::sim::Sim;
use crate::state::placed_index;

/// Where an entity is written. It outlasts the entity, which a new value may do away with.
#[derive(Clone)]
pub struct Subject {
    /// The file and line that made it.
    pub site: Option<(Text, u32)>,
    /// How many lines that file then had. With more or fewer, the line is another.
    line_count: Option<usize>,
    script: Option<String>,
    scene: Arc<Scene>,
    prefab: Option<String>,
    /// Its place among the scene's `entities`.
    placed: Option<usize>,
    fired_with: u32,
}

impl PartialEq for Subject {
    fn eq(&self, other: &Self) -> bool {
        (&self.site, self.line_count, &self.script)
            == (&other.site, other.line_count, &other.script)
            && (&self.prefab, self.placed) == (&other.prefab, other.placed)
            && (self.fired_with, &self.scene.path) == (other.fired_with, &other.scene.path)
    }
}

/// Numbers that are shown together.
pub struct Group {
    pub title: String,
    pub numbers: Vec<Number>,
    /// It is less likely to be wanted.
    pub is_minor: bool,
}

#[derive(Default)]
pub struct Listing {
    pub groups: Vec<Group>,
    /// The scripts that have a syntax error, are too long to parse or are not UTF-8.
    pub unread: Vec<String>,
    files: BTreeMap<String, Option<Arc<File>>>,
}

impl Subject {
    pub fn of(sim: &mut Sim, id: EntityId) -> Option<Self> {
        let script = sim.script_view(id).and_then(|view| view.path);
        let world = sim.world();
        let identity = world.get::<Identity>(id)?;
        let site = world.call_sites().place(identity.call_site).cloned();
        let line_count = site.as_ref().and_then(|(path, _)| {
            Some(File::of(path, sim.files().known().get(&**path)?)?.line_count())
        });
        Some(Self {
            site,
            line_count,
            script,
            scene: world.scene().clone(),
            prefab: world.prefab_name(id).map(str::to_owned),
            placed: placed_index(&world, id),
            fired_with: identity.fired_with,
        })
    }
}

fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

impl Listing {
    pub fn of(subject: &Subject, source: &dyn FileSource) -> Self {
        let mut listing = Self::default();
        let (line, scripts) = listing.read_scripts(subject, source);
        let own = |script: &Script| {
            subject.site.as_ref().is_some_and(|(path, _)| **path == script.path)
                || subject.script.as_ref() == Some(&script.path)
        };
        for (line, script) in scripts.iter().filter_map(|script| Some((line?, script))) {
            listing.add_script(format!("Line {line}"), script, Place::Line, false);
        }
        for script in &scripts {
            let title = format!("Constants in {}", file_name(&script.path));
            listing.add_script(
                title,
                script,
                Place::Constant,
                !own(script) && !script.is_used_on_line,
            );
        }
        listing.add_prefabs(subject, source);
        for script in scripts.iter().filter(|script| own(script)) {
            let title = format!("The rest of {}", file_name(&script.path));
            listing.add_script(title, script, Place::Elsewhere, true);
        }
        let unread = scripts.into_iter().filter(|script| script.literals.is_none());
        listing.unread = unread.map(|script| script.path).collect();
        listing
    }

    /// Whether every file that it was made from is still as it was.
    pub fn is_current(&self, source: &dyn FileSource) -> bool {
        self.files.iter().all(|(path, file)| match file {
            Some(file) => source.read(path).is_ok_and(|bytes| bytes == file.bytes),
            None => File::of(path, &source.read(path)).is_none(),
        })
    }

    fn file(&mut self, path: &str, source: &dyn FileSource) -> Option<Arc<File>> {
        let read = || File::of(path, &source.read(path));
        self.files.entry(path.to_owned()).or_insert_with(read).clone()
    }

    /// With the line that made the entity, if its file still has it.
    fn read_scripts(
        &mut self,
        subject: &Subject,
        source: &dyn FileSource,
    ) -> (Option<u32>, Vec<Script>) {
        let site = subject.site.as_ref();
        let line = site.and_then(|(path, line)| {
            (Some(self.file(path, source)?.line_count()) == subject.line_count).then_some(*line)
        });
        let mut paths: Vec<&str> = site.map(|(path, _)| &**path).into_iter().collect();
        paths.extend(subject.script.as_deref().filter(|script| !paths.contains(script)));
        let line_in = |path: &str| line.filter(|_| path == paths[0]);
        let (patterns, lua): (Vec<&str>, Vec<&str>) = paths.iter().partition(|it| is_pattern(it));
        let mut text_of = |path: &str| Some(self.file(path, source)?.text.clone());
        let mut scripts = of_scripts(&lua, lua.first().and_then(|it| line_in(it)), &mut text_of);
        for path in patterns {
            let literals = text_of(path).and_then(|text| {
                let found =
                    bulletml::literals(SourceText { file: path, text: &text }, line_in(path))?;
                let place = |is_on_line| if is_on_line { Place::Line } else { Place::Elsewhere };
                Some(found.into_iter().map(|(is_on_line, it)| (place(is_on_line), it)).collect())
            });
            scripts.push(Script { path: path.to_owned(), literals, is_used_on_line: false });
        }
        (line, scripts)
    }

    fn add_script(&mut self, title: String, script: &Script, place: Place, is_minor: bool) {
        let literals = script.literals.iter().flatten().filter(|(each, _)| *each == place);
        if let Some(file) = self.files.get(&script.path).cloned().flatten() {
            self.add(title, &file, literals.map(|(_, it)| it.clone()), is_minor);
        }
    }

    /// The entity's own entry in the scene, its prefab, and those that the prefab extends.
    fn add_prefabs(&mut self, subject: &Subject, source: &dyn FileSource) {
        let scene = &subject.scene;
        let mut links: Vec<(Option<String>, Arc<File>)> = Vec::new();
        links.extend(
            subject.placed.and_then(|_| self.file(&scene.path, source)).map(|it| (None, it)),
        );
        let mut next = subject.prefab.clone();
        while let Some(name) = next.take()
            && links.iter().all(|(known, _)| known.as_ref() != Some(&name))
            && let Some(place) = scene.prefab_places.get(&*name)
            && let Some(file) = self.file(place.file(), source)
        {
            next = Written::prefab(text_in(&file), &name).and_then(|written| written.base());
            links.push((Some(name), file));
        }
        let (titles, chain): (Vec<_>, Vec<_>) = (links.iter())
            .filter_map(|(name, file)| match name {
                Some(name) => Some((
                    (format!("Prefab \"{name}\""), file),
                    Written::prefab(text_in(file), name)?,
                )),
                None => {
                    let title = format!("Placed in {}", file_name(&file.path));
                    Some(((title, file), Written::entity(text_in(file), subject.placed?)?))
                }
            })
            .unzip();
        let mut fired = Spec::default();
        for (bit, field) in MissileComponent::SCHEMA.fields.iter().enumerate() {
            if subject.fired_with >> bit & 1 == 1 {
                fired.set::<MissileComponent>(field.name, Value::None);
            }
        }
        for ((title, file), literals) in titles.into_iter().zip(in_effect(&chain, &fired)) {
            self.add(title, file, literals.into_iter(), false);
        }
    }

    fn add(
        &mut self,
        title: String,
        file: &Arc<File>,
        literals: impl Iterator<Item = Literal>,
        is_minor: bool,
    ) {
        let mut numbers: Vec<Number> = literals.filter_map(|it| Number::new(file, it)).collect();
        let mut seen = BTreeMap::new();
        for number in &mut numbers {
            let times = seen.entry((number.line, number.label.clone())).or_insert(0);
            *times += 1;
            if *times > 1 {
                number.label = format!("{} ({times})", number.label);
            }
        }
        if !numbers.is_empty() {
            self.groups.push(Group { title, numbers, is_minor });
        }
    }
}

fn text_in(file: &File) -> SourceText<'_> {
    SourceText { file: &file.path, text: &file.text }
}
