use crate::schema::{Kind, Map, Named, Names, Record, Text, record};

record! {
    /// The `params` of a behaviour whose script is a BulletML pattern.
    pub struct PatternParams as "params" {
        /// The missile prefab that it fires, but for bullets whose label names another.
        bullet: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Missile)),
        /// `$rank`: how hard it is, by custom from 0 to 1.
        rank: f64 = 0.5 => Kind::REAL,
        /// Fixes `$rand`.
        rand: Option<f64> = None => Kind::Optional(&Kind::REAL),
        /// The pattern neither moves nor removes its emitter.
        pinned: bool = false => Kind::Flag,
    }
}

impl PatternParams {
    pub fn check(params: &Map, names: &dyn Names) -> Result<Self, String> {
        Self::SCHEMA.check_fields(params.clone(), names).map(|fields| Self::from_map(&fields))
    }
}

/// Whether a behaviour's script is a pattern.
pub fn is_pattern(script: &str) -> bool {
    script.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("xml"))
}
