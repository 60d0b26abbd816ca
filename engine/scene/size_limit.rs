//! How large a scene may be once every prefab has been copied into what extends it.

use std::collections::BTreeMap;

use super::definition::Definition;
use super::reader::Findings;
use crate::schema::{Text, weight_of};

pub const MAX_PREFABS: usize = 10_000;
pub const MAX_PLACED: usize = 1_000_000;
const MAX_BYTES: usize = 512 << 20;
/// Longer chains and circles are refused when prefabs are resolved.
const LINKS_FOLLOWED: usize = 65;

/// Says whether it fits, and if not notes a fault where it stops fitting.
pub fn fits(
    prefabs: &BTreeMap<Text, Definition>,
    entities: &[Definition],
    findings: &mut Findings,
) -> bool {
    let own = |definition: &Definition| -> usize {
        definition.placed.own.iter().filter_map(|(_, fields)| fields).map(weight_of).sum()
    };
    let links: BTreeMap<&Text, _> = prefabs
        .iter()
        .map(|(name, definition)| (name, (own(definition), definition.placed.prefab.as_ref())))
        .collect();
    let whole = |name: &Text| -> usize {
        let chain = std::iter::successors(links.get(name), |(_, base)| links.get((*base)?));
        chain.take(LINKS_FOLLOWED).map(|(bytes, _)| bytes).sum()
    };
    let wholes: BTreeMap<&Text, usize> = prefabs.keys().map(|name| (name, whole(name))).collect();
    let mut total = 0;
    let over = prefabs.values().chain(entities).find(|definition| {
        let base = definition.placed.prefab.as_ref().and_then(|name| wholes.get(name));
        total += own(definition) + base.unwrap_or(&0);
        total > MAX_BYTES
    });
    if let Some(definition) = over {
        let message = format!(
            "with each prefab copied into all that use it, the scene is over the limit of {} MB",
            MAX_BYTES >> 20
        );
        findings.fault(&definition.place, message);
    }
    over.is_none()
}
