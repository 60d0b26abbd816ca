//! What one co-op guest is sent, over a simulated link. It is the same on every machine.

#[path = "../coop/party.rs"]
mod party;
#[path = "../coop/traffic.rs"]
mod traffic;

use party::{CLEAR, STORM};
use traffic::Traffic;

use crate::measure::{repository, row};

pub fn run() {
    for (what, scene, phase, seconds, most) in [
        ("the demo", "scenes/demo.ron", None, 180, 20.0),
        ("the card", "scenes/spellcards.ron", Some("boss/stars"), 20, 100.0),
    ] {
        for (link, weather) in [("a clear link", CLEAR), ("150 ms, 10% loss", STORM)] {
            let traffic = Traffic::of(&repository().join(scene), phase, seconds, weather);
            let (what, target) = (format!("{what}, {link}"), format!("{most} KB/s"));
            row(&what, traffic.to_string(), &target, traffic.mean < most);
        }
    }
}
