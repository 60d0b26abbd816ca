//! Cues, the HUD, the music and the totals.

use super::DeltaEncoder;
use crate::events::{Cue, Event};
use crate::net::fields::Fields;
use crate::net::op::Op;
use crate::schema::{Record, Text};
use crate::state::HudOptions;
use crate::world::{Totals, World};

/// Effects in a tick beyond these are not worth their bytes. Sounds and shakes are always sent.
const MAX_EFFECTS: usize = 48;

impl DeltaEncoder {
    pub(super) fn pass_on_cues(&mut self, events: &[Event]) {
        let mut effects = 0;
        for event in events {
            let Event::Cue(cue) = event else { continue };
            let mut cue = cue.clone();
            if let Cue::Effect { position, angle, .. } = &mut cue {
                // Round numbers compress.
                (*position, *angle) = (position.round(), (*angle * 32.0).round() / 32.0);
                effects += 1;
                if effects > MAX_EFFECTS {
                    continue;
                }
            }
            self.write(&Op::Cue(cue));
        }
    }

    pub(super) fn correct_presentation(&mut self, world: &World) {
        let items = &world.hud().items;
        let shown = self.replica.world.hud().items.keys();
        for key in shown.filter(|key| !items.contains_key(*key)).cloned().collect::<Vec<Text>>() {
            self.write(&Op::Hud(key, None));
        }
        for (key, item) in items {
            if self.replica.world.hud().items.get(key) != Some(item) {
                let usual = HudOptions::default();
                let differs =
                    |name: &str| Some(item.options.get(name)).filter(|own| *own != usual.get(name));
                let options = Fields::of(HudOptions::SCHEMA, differs);
                self.write(&Op::Hud(
                    key.clone(),
                    Some((item.content.clone(), options, item.gone_on)),
                ));
            }
        }
        if self.replica.world.presentation().music != world.presentation().music {
            self.write(&Op::Music(world.presentation().music.clone()));
        }
        let counts = |Totals { fired, hits, kills }| [fired, hits, kills].map(|total| total as i64);
        let (real, copy) = (counts(world.totals()), counts(self.replica.world.totals()));
        if real != copy {
            self.write(&Op::Totals([0, 1, 2].map(|index| real[index] - copy[index])));
        }
    }
}
