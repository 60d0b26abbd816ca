//! The real binary: on a bare pattern, and against the reference library's results.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value as Json;

use super::*;
use crate::support::{Folder, assert_contains, shared};

#[test]
fn a_bare_pattern_runs_and_reloads_with_no_scene() {
    let folder = Folder::with(&[
        ("[花]'s.xml", &top(&fire(""), "")),
        ("bad.xml", "<bulletml>\n<top/></bulletml>"),
    ]);
    let state = folder.run("sim [花]'s.xml --ticks 11 --json").ok().json();
    assert_eq!(state["entities"][2]["transform"]["y"], 290);

    let mut live = folder.start("sim [花]'s.xml --watch --json --every 1 --ticks 100000");
    live.until(|state| state["counts"]["fired"] == 1);
    folder.write("[花]'s.xml", top(&fire("").repeat(2), ""));
    live.until(|state| state["counts"]["fired"] == 3);

    for (name, words) in [("bad.xml", "bad.xml:2"), ("none.xml", "does not exist")] {
        let refused = folder.run(&format!("sim {name} --ticks 1"));
        assert_eq!(refused.status, 1);
        assert_contains(&refused.stderr, words);
    }
}

/// The first way in which a pattern differs from the reference, if any.
fn disagreement(pattern: &Path, expected: &Json) -> Option<String> {
    let scene =
        SCENE.replace("(x: 200)", "(y: 200)").replace(r#""pinned""#, r#""rand": 0.5, "pinned""#);
    // A published pattern's label must not find a prefab of ours.
    let folder = Folder::with(&[("scenes/main.ron", &scene.replace(r#""big""#, r#""unused""#))]);
    folder.write(PATTERN, std::fs::read(pattern).unwrap());
    let states = folder.run("sim scenes/main.ron --ticks 300 --every 60 --json").ok().json_lines();
    [60, 180, 300].into_iter().find_map(|tick| {
        let (state, frame) = (
            states.iter().find(|state| state["tick"] == tick).unwrap(),
            &expected["frames"][tick.to_string()],
        );
        let is_listed = |entity: &&Json| (3..203).contains(&entity["id"].as_u64().unwrap());
        let found: Vec<_> =
            state["entities"].as_array().unwrap().iter().filter(is_listed).collect();
        let wanted = frame["pos"].as_array().unwrap();
        let is_near = |(entity, place): (&&Json, &Json)| {
            let off = |axis: &str, index: usize| {
                entity["transform"][axis].as_f64().unwrap() - place[index].as_f64().unwrap()
            };
            libm::hypot(off("x", 0), off("y", 1)) <= 0.5
        };
        let agrees = state["counts"]["fired"] == frame["fired"]
            && state["counts"]["missiles"] == frame["live"]
            && found.len() == wanted.len()
            && found.iter().zip(wanted).all(is_near);
        (!agrees).then(|| format!("{} at frame {tick}", expected["file"]))
    })
}

#[test]
fn every_published_pattern_agrees_with_the_reference() {
    let Some(root) = shared("bulletml") else { return };
    let (mut folders, mut results) = (vec![root.join("expected")], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() { folders.push(path) } else { results.push(path) }
        }
    }
    let check = |path: &std::path::PathBuf| {
        let expected: Json = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        disagreement(&root.join("patterns").join(expected["file"].as_str().unwrap()), &expected)
    };
    let wrong: Vec<String> = results.par_iter().filter_map(check).collect();
    assert_eq!((results.len(), wrong), (353, vec![]));
}
