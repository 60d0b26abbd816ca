//! The `--input` file: a list of what is pressed from which tick on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::node::Node;
use super::reader::{Findings, Reader};
use crate::components::Tick;
use crate::diagnostics::{Fault, unknown};
use crate::input::PlayerInput;
use crate::schema::{Kind, Value};

const NOT_BUTTONS: [&str; 3] = ["tick", "move_x", "move_y"];

/// Each entry holds until the next.
#[derive(Clone, Debug, Default)]
pub struct TimedInput(Vec<(Tick, PlayerInput)>);

impl TimedInput {
    /// Every button that a file names, however wrong the rest of it is.
    pub fn buttons_in(text: &Arc<str>) -> BTreeSet<String> {
        let mut findings = Findings::default();
        let mut reader = Reader { file: "".into(), text, findings: &mut findings };
        let items = reader.root().and_then(|root| reader.items(root, "")).unwrap_or_default();
        let entries = items.into_iter().filter_map(|item| reader.entries(item, "", ""));
        entries
            .flatten()
            .map(|entry| entry.name)
            .filter(|name| !NOT_BUTTONS.contains(&&**name))
            .collect()
    }

    pub fn parse(file: &str, text: &Arc<str>, buttons: &[&str]) -> Result<Self, Vec<Fault>> {
        let mut findings = Findings::default();
        let mut reader = Reader { file: file.into(), text, findings: &mut findings };
        let mut entries: Vec<(Tick, PlayerInput)> = Vec::new();
        for node in reader.root().and_then(|root| reader.items(root, "input")).unwrap_or_default() {
            match (read_entry(&mut reader, node, buttons), entries.last()) {
                (Some((tick, _)), Some((last, _))) if tick <= *last => {
                    reader.fault::<()>(
                        node.text,
                        format!("ticks must rise, but {tick} follows {last}"),
                    );
                }
                (entry, _) => entries.extend(entry),
            }
        }
        if findings.faults.is_empty() { Ok(Self(entries)) } else { Err(findings.faults) }
    }

    pub fn at(&self, tick: Tick) -> PlayerInput {
        let begun = self.0.partition_point(|(from, _)| *from <= tick);
        self.0[..begun].last().map(|(_, input)| input.clone()).unwrap_or_default()
    }
}

fn read_entry<'a>(
    reader: &mut Reader<'a>,
    node: Node<'a>,
    buttons: &[&str],
) -> Option<(Tick, PlayerInput)> {
    const AXIS: Kind = Kind::Real(-1.0, 1.0);
    let (mut tick, mut move_x, mut move_y, mut input) = (None, 0.0, 0.0, PlayerInput::default());
    for entry in reader.entries(node, "input", "(tick: 1, move_x: 1, fire: true)")? {
        let mut read = |kind: Kind| reader.value(entry.node, &kind, &entry.name);
        match &*entry.name {
            "tick" => tick = read(Kind::Whole(0.0, Tick::MAX.into()))?.as_number(),
            "move_x" => move_x = read(AXIS)?.as_number()?,
            "move_y" => move_y = read(AXIS)?.as_number()?,
            button if buttons.contains(&button) => {
                if read(Kind::Flag)? == Value::Flag(true) {
                    input = input.holding(button);
                }
            }
            other => {
                let valid = NOT_BUTTONS.iter().chain(buttons);
                return reader.fault(entry.key, unknown("input field", other, valid));
            }
        }
    }
    let tick = tick.or_else(|| reader.fault(node.text, "an input entry needs `tick`"))?;
    Some((tick as Tick, input.moving(move_x as f32, move_y as f32)))
}
