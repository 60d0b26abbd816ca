//! The engine's modules depend on each other in one direction.

mod modules;

use std::collections::{BTreeMap, BTreeSet};

use modules::{Modules, Path};

use crate::support::{assert_contains, repository};

/// Each uses only those before it.
const LAYERS: &str = "diagnostics math schema components assets input events scene world bulletml \
    systems state script sim dodge draw replay net platform player studio commands";
/// Only `platform` and what stands on it may use these.
const OUTSIDE: &str = "std::fs std::net::UdpSocket std::process std::env::var std::env::args \
    std::time::Instant std::time::SystemTime eframe egui notify gilrs evdev cpal libloading";

fn engine() -> Modules {
    Modules::read(&repository().join("engine/lib.rs"))
}

fn rank(layer: &str) -> Option<usize> {
    LAYERS.split_whitespace().position(|known| known == layer)
}

fn upward_uses(modules: &Modules) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    for (from, used) in modules.uses() {
        let Some(own) = from.get(1).and_then(|layer| rank(layer)) else { continue };
        let is_outside =
            |name: &str| used.starts_with(&name.split("::").map(Into::into).collect::<Path>());
        let is_banned = match &*used[0] {
            "crate" => used.get(1).is_some_and(|layer| rank(layer).is_none_or(|it| it > own)),
            "mlua" => from[1] != "script",
            _ => Some(own) < rank("platform") && OUTSIDE.split_whitespace().any(is_outside),
        };
        found.extend(is_banned.then(|| format!("{} uses {}", from.join("::"), used.join("::"))));
    }
    found
}

/// The uses that close a circle among the modules of one folder. A module may use its own parts,
/// and they it.
fn circles(modules: &Modules) -> BTreeSet<String> {
    let mut uses: BTreeMap<Path, BTreeMap<Path, String>> = BTreeMap::new();
    for (from, used) in modules.uses().filter(|(_, used)| used[0] == "crate") {
        let shared = from.iter().zip(&used).take_while(|(a, b)| a == b).count();
        if shared < from.len().min(used.len()) {
            let example = format!("{} uses {}", from.join("::"), used.join("::"));
            uses.entry(from[..=shared].to_vec())
                .or_default()
                .insert(used[..=shared].to_vec(), example);
        }
    }
    let leads_to = |start: &Path, goal: &Path| {
        let (mut seen, mut unvisited) = (BTreeSet::new(), vec![start]);
        while let Some(module) = unvisited.pop() {
            unvisited.extend(
                uses.get(module).into_iter().flat_map(BTreeMap::keys).filter(|it| seen.insert(*it)),
            );
        }
        seen.contains(goal)
    };
    let all = uses.iter().flat_map(|(from, used)| used.iter().map(move |it| (from, it)));
    all.filter(|(from, (used, _))| leads_to(used, from))
        .map(|(_, (_, example))| example.clone())
        .collect()
}

#[test]
fn each_layer_uses_only_those_before_it() {
    let found = upward_uses(&engine());
    assert!(found.is_empty(), "{found:#?}");
    for entry in std::fs::read_dir(repository().join("engine")).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        assert!(
            !entry.path().is_dir() || name == "bin" || rank(&name).is_some(),
            "{name} is not a layer"
        );
    }
}

#[test]
fn no_modules_use_each_other() {
    let found = circles(&engine());
    assert!(found.is_empty(), "{found:#?}");
}

#[test]
fn paths_are_followed_through_groups_parents_macros_and_other_names() {
    let folder = tempfile::tempdir().unwrap();
    let source = "
        mod math {
            pub use self::a::A as Other;
            mod a { use crate::{world::{self}}; pub struct A(super::super::math::b::B); }
            mod b { use std::{fs as disk}; fn f() { m!(super::Other::new()); } }
        }
        mod world { pub(in crate::sim) fn f() { use crate::{sim::Sim}; } }
        mod sim {}";
    std::fs::write(folder.path().join("lib.rs"), source).unwrap();
    let modules = Modules::read(&folder.path().join("lib.rs"));
    let upward = Vec::from_iter(upward_uses(&modules)).join("; ");
    assert_eq!(
        upward,
        "crate::math::a uses crate::world; crate::math::b uses std::fs; crate::world uses crate::sim"
    );
    assert_contains(
        &Vec::from_iter(circles(&modules)).join("; "),
        "crate::math::b uses crate::math::a",
    );
}
