//! A player's own keys: `{"fire": ["Space"], ...}`, in place of the scene's.

use std::sync::Arc;

use super::reader::{Findings, Reader};
use crate::diagnostics::{Fault, unknown};
use crate::input::{DIRECTIONS, KeyTable, check_key};
use crate::schema::Kind;

/// A button that this scene lacks is only a warning, since another of the game's may have it.
pub fn parse_keys(file: &str, text: &Arc<str>, buttons: &[&str]) -> (KeyTable, Vec<Fault>) {
    let mut findings = Findings::default();
    let mut reader = Reader { file: file.into(), text, findings: &mut findings };
    let actions = || DIRECTIONS.iter().chain(buttons);
    let entries =
        reader.root().and_then(|root| reader.entries(root, "keys", "{\"fire\": [\"Z\"]}"));
    let mut table = KeyTable::new();
    for entry in entries.unwrap_or_default() {
        if !actions().any(|action| *action == entry.name) {
            reader.fault::<()>(entry.key, unknown("button", &entry.name, actions()));
            let faults = &mut reader.findings.faults;
            faults.pop().into_iter().for_each(|fault| faults.push(fault.into_warning()));
            continue;
        }
        let nodes = reader.items(entry.node, &entry.name).unwrap_or_default();
        let keys = nodes.into_iter().filter_map(|node| {
            let key = reader.value(node, &Kind::Text, &entry.name)?.as_text()?.clone();
            check_key(&key).map_or_else(|message| reader.fault(node.text, message), |()| Some(key))
        });
        table.insert(entry.name.as_str().into(), keys.collect());
    }
    (table, findings.faults)
}
