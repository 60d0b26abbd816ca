//! The file in which a player's options are remembered.

use std::sync::Arc;

use super::reader::{Findings, Reader};
use crate::diagnostics::Fault;
use crate::input::{Options, check_key};
use crate::schema::{FieldValue, Record};

pub fn parse_options(file: &str, text: &Arc<str>) -> Result<Options, Fault> {
    let mut findings = Findings::default();
    let mut reader = Reader { file: file.into(), text, findings: &mut findings };
    let fields = reader.root().and_then(|root| reader.fields(root, Options::SCHEMA));
    let of_keys = findings.references.iter();
    let of_keys = of_keys.filter_map(|key| Some(key.place.fault(check_key(&key.name).err()?)));
    match findings.faults.iter().cloned().chain(of_keys).next() {
        Some(fault) => Err(fault),
        None => Ok(Options::from_map(&fields.unwrap_or_default())),
    }
}

pub fn write_options(options: &Options) -> String {
    let Options { music_volume, effects_volume, fullscreen, scaling, keys } = options;
    let of_action = |(action, keys): (&Arc<str>, &Arc<[Arc<str>]>)| {
        format!("{action:?}: {}", keys.to_value().to_json())
    };
    let seats = keys.iter().map(|table| Vec::from_iter(table.iter().map(of_action)).join(", "));
    let seats: String = seats.map(|table| format!("        {{{table}}},\n")).collect();
    format!(
        "(\n    music_volume: {music_volume:?},\n    effects_volume: {effects_volume:?},\n    \
         fullscreen: {fullscreen},\n    scaling: {scaling:?},\n    keys: [\n{seats}    ],\n)\n"
    )
}
