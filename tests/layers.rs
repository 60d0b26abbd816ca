//! The engine's folders depend on each other in one direction.

use volley::internals::app::disk::Folder;
use volley::internals::assets::FileSource;

use crate::support::repository;

const LAYERS: [&str; 17] = [
    "diagnostics",
    "math",
    "schema",
    "components",
    "assets",
    "input",
    "events",
    "scene",
    "world",
    "bulletml",
    "systems",
    "script",
    "sim",
    "draw",
    "replay",
    "net",
    "app",
];
const OUTSIDE: [&str; 7] = [
    "std::fs",
    "std::net::UdpSocket",
    "std::process",
    "std::env",
    "time::Instant",
    "Instant::now",
    "SystemTime",
];
/// These differ between platforms; `math::trig` and the `libm` crate do not.
const PLATFORM_MATHS: [&str; 7] =
    [".sin()", ".cos()", ".sin_cos()", ".atan2(", ".powf(", ".exp()", "from_angle("];

#[test]
fn each_layer_uses_only_those_before_it() {
    let engine = Folder { root: repository().join("engine").canonicalize().unwrap() };
    let mut checked = 0;
    for path in engine.list("").iter().filter(|path| path.ends_with(".rs")) {
        let Some((layer, _)) = path.split_once('/') else { continue };
        let rank = LAYERS
            .iter()
            .position(|known| *known == layer)
            .unwrap_or_else(|| panic!("{layer} is not a layer"));
        let mut banned: Vec<String> =
            LAYERS[rank + 1..].iter().map(|later| format!("crate::{later}::")).collect();
        banned.extend(OUTSIDE.iter().filter(|_| layer != "app").map(|name| name.to_string()));
        banned.extend((layer != "script").then(|| "mlua".to_owned()));
        let is_simulated = LAYERS[rank..].contains(&"sim");
        banned.extend(PLATFORM_MATHS.iter().filter(|_| is_simulated).map(|name| name.to_string()));
        let text = String::from_utf8(engine.read(path).unwrap().to_vec()).unwrap();
        // These are fixed when the engine is built, and ask nothing of the outside.
        let text = text.replace("std::env::consts::", "");
        for name in banned {
            assert!(!text.contains(&name), "engine/{path} uses {name}");
        }
        checked += 1;
    }
    assert!(checked > LAYERS.len());
}
