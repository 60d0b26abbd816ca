use super::Component;
use crate::schema::{Kind, Named, Text, record};

const EFFECT: Kind = Kind::Optional(&Kind::Name(Named::Effect));

record! {
    /// Effects or sounds that play by themselves, with no Lua. An entity without this component has
    /// its defaults, and `None` turns one off. It never changes the hash.
    pub struct EffectsComponent as "effects" {
        /// When it dies; scaled to its hitbox.
        on_death: Option<Text> = Some("explosion".into()) => EFFECT,
        /// When it is hurt.
        on_hit: Option<Text> = None => EFFECT,
        /// When this missile is fired; once for a whole ring or fan.
        on_fire: Option<Text> = None => EFFECT,
        /// When this missile is used up by a hit or a solid.
        on_impact: Option<Text> = Some("spark".into()) => EFFECT,
        /// When this pick-up is collected.
        on_collect: Option<Text> = Some("sparkle".into()) => EFFECT,
        /// On every tick, pointing away from where it faces. Only its particles are used.
        trail: Option<Text> = None => EFFECT,
    }
}

impl Component for EffectsComponent {
    const HASHED: bool = false;
}
