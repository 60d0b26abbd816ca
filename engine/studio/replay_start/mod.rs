//! How far back a save has to be replayed.
//!
//! It is from the start of the outermost running phase that depends on the file, or from where the
//! file first mattered if that is later. A change to an `init`, or to something that ran only
//! before that phase, is replayed from where it first ran.
//!
//! Any tick gives a true run, with the save entering there. The choice decides only what is seen.

mod parts;
mod usage;

use std::collections::{BTreeMap, BTreeSet};

use legion::IntoQuery;

pub use usage::Usage;

use crate::assets::{Save, script_path, text_of};
use crate::components::{BehaviourComponent, Identity, STAGE, Tick};
use crate::scene::Scene;
use crate::schema::Text;
use crate::sim::Sim;
use parts::{Name, Parts, Role, stem};
use usage::{Phase, Span, script_of};

type Links = BTreeMap<String, BTreeSet<String>>;

/// Where a replay begins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReplayStart {
    /// The first tick that runs with the new files. At 0 the game starts with them.
    pub tick: Tick,
    /// The innermost phase that begins there, if one does.
    pub phase: Option<Text>,
}

/// `sim` is on the tick on screen. This runs Lua, so restore it before it plays on.
pub fn replay_start(sim: &mut Sim, usage: &Usage, saves: &[Save]) -> ReplayStart {
    let (needs, phase_names) = (sim.scripts().needs(), sim.scripts().phase_names());
    let running = usage.running(&sim.world());
    let run = Run { sim, usage, saves, running, needs, phase_names };
    let is_source = |save: &&Save| sim.world().scene().sources.contains(&save.path);
    let (sources, others): (Vec<&Save>, Vec<&Save>) = saves.iter().partition(is_source);
    let of_scene = (!sources.is_empty()).then(|| run.for_scene(&sources)).flatten();
    let of_others = others.into_iter().filter_map(|save| run.for_script(&save.path));
    let tick = of_others.chain(of_scene).fold(sim.tick(), Tick::min);
    let running = run.running.iter().rev().map(|phase| (&phase.name, phase.began));
    let earlier = usage.phases.iter().map(|((_, name), began)| (name, *began));
    let phase = running.chain(earlier).find(|(_, began)| *began == tick);
    ReplayStart { tick, phase: phase.map(|(name, _)| name.clone()) }
}

/// Each method that gives a tick gives `None` for a change that has not mattered yet.
struct Run<'a> {
    sim: &'a Sim,
    usage: &'a Usage,
    saves: &'a [Save],
    running: Vec<Phase>,
    /// The files that each file has required, or played.
    needs: Links,
    phase_names: BTreeMap<String, Vec<String>>,
}

/// A file and all that it leads to, nearest first.
fn reached_from<'a>(path: &'a str, links: impl Fn(&str) -> Vec<&'a str>) -> Vec<&'a str> {
    let (mut found, mut next) = (vec![path], 0);
    while let Some(path) = found.get(next) {
        let new: Vec<_> = links(path).into_iter().filter(|it| !found.contains(it)).collect();
        found.extend(new);
        next += 1;
    }
    found
}

fn is_script(name: &str, path: &str) -> bool {
    script_path(name).is_ok_and(|it| it == path)
}

impl Run<'_> {
    fn old_text(&self, path: &str) -> Option<std::sync::Arc<str>> {
        text_of(path, self.sim.files().known().get(path)?).ok()
    }

    /// For a script, a module, a pattern, or a file that only an earlier scene used.
    fn for_script(&self, path: &str) -> Option<Tick> {
        let dependents = reached_from(path, |needed| {
            let needing = self.needs.iter().filter(|(_, needs)| needs.contains(needed));
            needing.map(|(path, _)| path.as_str()).collect()
        });
        let span_of = |path: &str| {
            self.usage.scripts.iter().find(|(name, _)| is_script(name, path)).map(|(_, it)| *it)
        };
        let used: Vec<(&str, Span)> =
            dependents.iter().filter_map(|path| Some((*path, span_of(path)?))).collect();
        let Some(first_mattered) = used.iter().map(|(_, span)| span.first).min() else {
            let read = *self.usage.first_reads.get(path)?;
            // A scene that a script asks for is parsed at once, though it begins later.
            return (read < self.usage.scene_began || path.ends_with(".ron")).then_some(read);
        };
        let Some(roles) = self.roles_reached(path, &dependents) else {
            return self.for_unparsed(path, &used, first_mattered);
        };
        let ticks = used.iter().filter_map(|(script, span)| {
            self.where_roles_ran(path, script, *span, roles.get(script)?)
        });
        Some(ticks.fold(self.phase_start(&used).unwrap_or(first_mattered), Tick::min))
    }

    /// A pattern is all `run`, and any part of a script that cannot be read may be an `init`.
    fn for_unparsed(&self, path: &str, used: &[(&str, Span)], first: Tick) -> Option<Tick> {
        let new = self.saves.iter().find(|save| save.path == path)?;
        if crate::components::is_pattern(path) {
            let oldest = used.iter().filter_map(|(script, _)| self.oldest_without_phases(script));
            Some(oldest.fold(self.phase_start(used).unwrap_or(first), Tick::min))
        } else if self.old_text(path).is_some_and(|old| Parts::of(&old).is_some())
            && text_of(path, &new.content).ok().is_none_or(|text| Parts::of(&text).is_none())
        {
            // It is most likely broken, which is found out soonest from here.
            self.phase_start(used).or(Some(first))
        } else {
            Some(first)
        }
    }

    /// The start of the outermost running phase that depends on these scripts, or their first use
    /// if that is later. `None` if no such phase is running.
    fn phase_start(&self, used: &[(&str, Span)]) -> Option<Tick> {
        let is_used = |path: &str| used.iter().any(|(script, _)| *script == path);
        if let Some(phase) = self.running.iter().find(|phase| is_used(&phase.script)) {
            return Some(phase.began);
        }
        let world = self.sim.world();
        let runs_one = |name: &Text| script_path(name).is_ok_and(|path| is_used(&path));
        let prefabs = world.prefabs().iter().filter(|(_, prefab)| {
            let script = prefab.spec.field::<BehaviourComponent>("script");
            matches!(script, Some(crate::schema::Value::Text(name)) if runs_one(name))
        });
        let names: Vec<Text> = prefabs.map(|(_, prefab)| prefab.name.clone()).collect();
        let is_alive = script_of(&world, STAGE).is_some_and(runs_one)
            || <&BehaviourComponent>::query().iter(world.ecs()).any(|it| runs_one(&it.script));
        self.start_of_phase_making(&names, used.iter().map(|(_, span)| *span).collect(), is_alive)
    }

    /// The same for entities that a phase does not require, but makes.
    fn start_of_phase_making(
        &self,
        prefabs: &[Text],
        spans: Vec<Span>,
        is_alive: bool,
    ) -> Option<Tick> {
        let names_one = |phase: &&Phase| {
            let needs =
                |path: &str| self.needs.get(path).into_iter().flatten().map(|it| &**it).collect();
            let mut texts =
                reached_from(&phase.script, needs).into_iter().filter_map(|it| self.old_text(it));
            texts.any(|text| {
                let is_quoted =
                    |name| ['"', '\''].map(|it| text.contains(&format!("{it}{name}{it}")));
                prefabs.iter().flat_map(is_quoted).any(|is_there| is_there)
            })
        };
        let phase = self.running.iter().find(names_one).or(self.running.first())?;
        let first = spans.iter().map(|span| span.first).min()?;
        (is_alive || spans.iter().any(|span| span.last >= phase.began))
            .then(|| phase.began.max(first))
    }

    /// By file, what the change to `path` reaches. `None` if either version cannot be parsed.
    fn roles_reached<'p>(
        &self,
        path: &str,
        dependents: &[&'p str],
    ) -> Option<BTreeMap<&'p str, BTreeSet<Role>>> {
        let new = self.saves.iter().find(|save| save.path == path)?;
        let new = Parts::of(&text_of(path, &new.content).ok()?)?;
        let (mut roles, mut changed) = (BTreeMap::new(), BTreeSet::new());
        for file in dependents {
            let Some(old) = self.old_text(file).and_then(|text| Parts::of(&text)) else {
                (*file != path).then_some(())?;
                continue;
            };
            let reach = if *file == path { &new } else { &old }.reach(&old, &changed);
            changed.extend(reach.names.into_iter().filter(|name| matches!(name, Name::Field(_))));
            if reach.roles.contains(&Role::Result) {
                changed.insert(Name::Module(stem(file).to_owned()));
            }
            roles.insert(*file, reach.roles);
        }
        Some(roles)
    }

    /// Where the changed parts of a script first ran, if the running phase would not show them.
    fn where_roles_ran(
        &self,
        saved: &str,
        script: &str,
        span: Span,
        roles: &BTreeSet<Role>,
    ) -> Option<Tick> {
        if roles.contains(&Role::Init) {
            return Some(span.first);
        } else if roles.contains(&Role::Run) || roles.contains(&Role::Result) {
            return self.oldest_without_phases(script);
        }
        let names = self.phase_names.get(script)?;
        let name_of = |role: &Role| match role {
            Role::Phase(index, name) => name.clone().or_else(|| names.get(*index).cloned()),
            _ => None,
        };
        let reached: Vec<String> = match names.iter().find(|name| *name == stem(saved)) {
            // Where a loop makes the list of phases, each is commonly named after its file.
            Some(name) if saved != script && roles.iter().all(|it| *it == Role::Anytime) => {
                vec![name.clone()]
            }
            _ if roles.contains(&Role::Anytime) => return None,
            _ => roles.iter().filter_map(name_of).collect(),
        };
        let is_reached = |name: &str| reached.iter().any(|it| it == name);
        if self.running.iter().any(|phase| phase.script == script && is_reached(&phase.name)) {
            return None;
        }
        let ran =
            self.usage.phases.iter().filter(|((of, name), _)| of == script && is_reached(name));
        ran.map(|(_, began)| *began).min()
    }

    /// When the oldest living entity began whose `run` is this script's. A replay starts no `run`
    /// over, so it has to go back to there.
    fn oldest_without_phases(&self, script: &str) -> Option<Tick> {
        let world = self.sim.world();
        if self.phase_names.contains_key(script) {
            return None;
        } else if script_of(&world, STAGE).is_some_and(|name| is_script(name, script)) {
            return Some(self.usage.scene_began);
        }
        let names: Vec<&Text> =
            self.usage.scripts.keys().filter(|it| is_script(it, script)).collect();
        let mut query = <(&Identity, &BehaviourComponent)>::query();
        let its = query.iter(world.ecs()).filter(|(_, it)| names.contains(&&it.script));
        // One that a handler made first runs on the tick after.
        let born = its.map(|(identity, _)| identity.born.saturating_sub(1)).min()?;
        let first = names.iter().map(|name| self.usage.scripts[*name].first).min()?;
        Some(born.max(first))
    }

    /// For the files that the running scene is made from.
    fn for_scene(&self, saved: &[&Save]) -> Option<Tick> {
        let (world, mut files) = (self.sim.world(), self.sim.files().clone());
        self.saves.iter().for_each(|save| _ = files.apply(save));
        let (old, new) = (world.scene(), crate::scene::load(&world.scene().path, &mut files).ok()?);
        let is_other = |save: &&Save| !save.path.ends_with(".ron") && !is_media(old, &save.path);
        if (&old.settings, &old.stage, &old.entities) != (&new.settings, &new.stage, &new.entities)
            || old.map.is_some() && saved.iter().any(is_other)
        {
            return Some(self.usage.scene_began);
        }
        let changed = (world.prefabs().iter())
            .filter(|(_, prefab)| new.prefabs.get(&prefab.name) != old.prefabs.get(&prefab.name));
        let (indices, names): (Vec<u32>, Vec<Text>) =
            changed.map(|(index, prefab)| (index, prefab.name.clone())).unzip();
        let spans: Vec<Span> =
            indices.iter().filter_map(|index| self.usage.prefabs.get(index).copied()).collect();
        let is_alive =
            <&Identity>::query().iter(world.ecs()).any(|it| indices.contains(&it.prefab));
        let first = spans.iter().map(|span| span.first).min();
        let of_prefabs = self.start_of_phase_making(&names, spans, is_alive).or(first);
        let of_media = (saved.iter().any(|save| !save.path.ends_with(".ron")))
            .then(|| self.running.first().map_or(self.usage.scene_began, |phase| phase.began));
        of_prefabs.into_iter().chain(of_media).min()
    }
}

fn is_media(scene: &Scene, path: &str) -> bool {
    let Scene { media, .. } = scene;
    media.images.keys().chain(media.sounds.keys()).any(|name| path.ends_with(&**name))
}
