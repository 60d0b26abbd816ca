//! The scene in which a bare pattern is shown.

use crate::schema::Text;

/// The text of a scene for the pattern at `path`. Its ship has no hitbox, so it takes no bullet
/// out of the picture.
pub fn scene_for(path: &str) -> Text {
    // A script is named from `scripts/`, and this one may be anywhere in the game.
    let script = format!("../{path}");
    let scene = format!(
        r#"Scene(
    size: (640, 640),
    prefabs: {{
        "bullet": (missile: (lifetime: 60), hitbox: (radius: 3), cull: (margin: 320)),
    }},
    entities: [
        (name: "emitter", team: Monster, transform: (x: 320, y: 280), sprite: (shape: Core, size: 28),
         behaviour: (script: {script:?}, params: {{"bullet": "bullet", "pinned": true}})),
        (name: "target", player: (), confine: (), transform: (x: 320, y: 580, rotation: -1.5708),
         sprite: (shape: Ship, size: 28)),
    ],
)"#
    );
    scene.into()
}
