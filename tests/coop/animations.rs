//! Animations and fades on a guest.

use volley::internals::sim::Start;

use super::party::{CLEAR, Party};
use super::*;

const SCENE: &str = r#"Scene(sheets: {"s": (aseprite: "s.json")}, sounds: {"m": (file: "m.ogg")},
    entities: [(player: (), behaviour: (script: "a.lua"), sprite: (sheet: "s", animation: "t"))])"#;
const EXPORT: &str = r#"{"frames": [{"frame": {"x": 0, "y": 0, "w": 1, "h": 1}, "duration": 300},
    {"frame": {"x": 1, "y": 0, "w": 1, "h": 1}, "duration": 500}],
    "meta": {"image": "s.png", "frameTags": [{"name": "t", "from": 0, "to": 1, "repeat": "1"}]}}"#;
const SCRIPT: &str = "return { on_animation_end = function(self)
    play_animation(self)
    fade_music('m', 2)
    self:task(function()
      wait(0.1); self.sprite.speed = 0.5 + math.random()
      wait(0.1); set_animation_frame(self, 1)
    end)
  end }";

#[test]
fn a_guest_who_joins_late_has_every_animation_where_the_server_had_it() {
    let image = tiny_skia::Pixmap::new(2, 1).unwrap().encode_png().unwrap();
    let files = [
        ("s.json", EXPORT.as_bytes()),
        ("s.png", &image),
        ("m.ogg", include_bytes!("../looks/tone.ogg")),
        ("a.lua", SCRIPT.as_bytes()),
    ];
    let mut party =
        Party::new(Game::start(SCENE, &files, Start::scene("scenes/main.ron")).unwrap().sim);
    let played = |world: &World| world.animation(1).unwrap().2;
    let mut history = BTreeMap::new();
    let (mut compared, mut least_in_view) = (0, f64::MAX);
    for tick in 1..300 {
        if tick == 70 {
            party.join(CLEAR);
        }
        party.tick();
        history.insert(party.sim.tick(), played(&party.sim.world()));
        if tick > 130 {
            let guest = &party.guests[0];
            assert_eq!(played(guest.world()), history[&guest.world().clock().tick], "{tick}");
            least_in_view = least_in_view.min(played(guest.view()));
            compared += usize::from(played(guest.world()) < 0.2);
        }
    }
    assert!(compared > 10, "it restarted too seldom to tell");
    assert!(least_in_view < 0.03, "its own ship skipped the first {least_in_view} seconds");
    assert_eq!(party.guests[0].view().music_fade(), Some(2.0));
}
