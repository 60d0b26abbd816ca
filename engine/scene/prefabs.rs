//! Prefabs that extend other prefabs.

use std::collections::BTreeMap;

use super::definition::Definition;
use super::reader::Findings;
use crate::components::Spec;
use crate::schema::Text;

const MAX_CHAIN: usize = 64;

/// Each prefab's components, with those of the prefabs that it extends.
pub fn resolve(
    definitions: &BTreeMap<Text, Definition>,
    findings: &mut Findings,
) -> BTreeMap<Text, Spec> {
    let mut resolved = BTreeMap::new();
    for (name, definition) in definitions {
        let mut chain = vec![(name, definition)];
        let mut last = definition;
        while let Some((base_name, base)) =
            last.placed.prefab.as_ref().and_then(|base| definitions.get_key_value(base))
        {
            let repeats = chain.iter().any(|(seen, _)| *seen == base_name);
            chain.push((base_name, base));
            last = base;
            if base_name == name {
                let names: Vec<&str> = chain.iter().map(|(name, _)| &***name).collect();
                let message = format!("prefab `{name}` extends itself: {}", names.join(" -> "));
                findings.fault(&definition.places["prefab"], message);
            } else if chain.len() > MAX_CHAIN {
                let message =
                    format!("prefab `{name}` extends a chain of over {MAX_CHAIN} prefabs");
                findings.fault(&definition.places["prefab"], message);
            }
            if repeats || chain.len() > MAX_CHAIN {
                break;
            }
        }
        let overrides = chain.iter().rev().map(|(_, link)| &link.placed.own);
        resolved.insert(
            name.clone(),
            overrides.fold(Spec::default(), |base, over| base.overridden_by(over)),
        );
    }
    resolved
}
