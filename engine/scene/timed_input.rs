//! The `--input` file: a list of what each seat presses from which tick on.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::node::Node;
use super::reader::{Findings, Reader};
use crate::components::{MAX_SEATS, Tick};
use crate::diagnostics::{Fault, unknown};
use crate::input::{Controls, DIRECTIONS, INPUT_FIELDS, MAX_TYPED, MOUSE_BUTTONS, PlayerInput};
use crate::schema::{Kind, Map, Value};

/// Each seat's entries. One holds until that seat's next.
#[derive(Clone, Debug, Default)]
pub struct TimedInput([Vec<(Tick, PlayerInput)>; MAX_SEATS]);

/// A game may have a button with the name of a field, and then a flag is the button.
fn field_of(name: &str, value: Node) -> Option<Kind> {
    let is_flag = matches!(value.text, "true" | "false") && !name.starts_with("move_");
    INPUT_FIELDS.iter().find(|field| field.0 == name && !is_flag).map(|field| field.1)
}

fn is_in_every_game(button: &str) -> bool {
    DIRECTIONS.contains(&button) || MOUSE_BUTTONS.contains(&button)
}

impl TimedInput {
    /// Every button of a scene that a file names, however wrong the rest of it is.
    pub fn buttons_in(text: &Arc<str>) -> BTreeSet<String> {
        let mut findings = Findings::default();
        let mut reader = Reader { file: "".into(), text, findings: &mut findings };
        let items = reader.root().and_then(|root| reader.items(root, "")).unwrap_or_default();
        let entries = items.into_iter().filter_map(|item| reader.entries(item, "", ""));
        entries
            .flatten()
            .filter(|entry| field_of(&entry.name, entry.node).is_none())
            .map(|entry| entry.name)
            .filter(|name| name != "tick" && !is_in_every_game(name))
            .collect()
    }

    pub fn parse(file: &str, text: &Arc<str>, buttons: &[&str]) -> Result<Self, Vec<Fault>> {
        let mut findings = Findings::default();
        let mut reader = Reader { file: file.into(), text, findings: &mut findings };
        let mut seats = Self::default();
        for node in reader.root().and_then(|root| reader.items(root, "input")).unwrap_or_default() {
            let Some((seat, tick, input)) = read_entry(&mut reader, node, buttons) else {
                continue;
            };
            match seats.0[seat - 1].last() {
                Some((last, _)) if tick <= *last => {
                    let whose = if seat == 1 { String::new() } else { format!(" in seat {seat}") };
                    let message = format!("ticks must rise, but {tick} follows {last}{whose}");
                    reader.fault::<()>(node.text, message);
                }
                _ => seats.0[seat - 1].push((tick, input)),
            }
        }
        if findings.faults.is_empty() { Ok(seats) } else { Err(findings.faults) }
    }

    fn is_for_one(&self) -> bool {
        self.0[1..].iter().all(Vec::is_empty)
    }

    /// `None` before the seat's first entry.
    fn of_seat(&self, index: usize, tick: Tick) -> Option<PlayerInput> {
        let entries = self.0.get(index)?;
        let (from, input) = entries[..entries.partition_point(|(from, _)| *from <= tick)].last()?;
        // Letters are typed once. Tick 1 is the first that takes input.
        Some(if (*from).max(1) == tick { input.clone() } else { input.clone().typing("") })
    }

    /// What one guest presses: its own seat's entries, or all of a file that is for one player.
    pub fn at(&self, tick: Tick, seat: u8) -> PlayerInput {
        let index = if self.is_for_one() { 0 } else { usize::from(seat).wrapping_sub(1) };
        self.of_seat(index, tick).unwrap_or_default()
    }

    pub fn controls(&self, tick: Tick) -> Controls {
        match self.is_for_one() {
            true => Controls::Shared(self.at(tick, 1)),
            false => Controls::Seats(Box::new(std::array::from_fn(|it| self.of_seat(it, tick)))),
        }
    }
}

fn read_entry<'a>(
    reader: &mut Reader<'a>,
    node: Node<'a>,
    buttons: &[&str],
) -> Option<(usize, Tick, PlayerInput)> {
    let mut fields = Map::new();
    for entry in reader.entries(node, "input", "(tick: 1, move_x: 1, fire: true)")? {
        let name = &*entry.name;
        let any_field = || INPUT_FIELDS.iter().find(|field| field.0 == name).map(|field| field.1);
        let is_button = buttons.contains(&name) || is_in_every_game(name);
        let kind = match name {
            "tick" => Some(Kind::Whole(0.0, Tick::MAX.into())),
            _ => field_of(name, entry.node).or(is_button.then_some(Kind::Flag)).or_else(any_field),
        };
        let Some(kind) = kind else {
            let fields = ["tick"].into_iter().chain(INPUT_FIELDS.map(|field| field.0));
            let valid =
                fields.chain(buttons.iter().copied()).chain(DIRECTIONS).chain(MOUSE_BUTTONS);
            return reader.fault(entry.key, unknown("input field", name, valid));
        };
        let value = reader.value(entry.node, &kind, name)?;
        if value.as_text().is_some_and(|letters| letters.chars().count() > MAX_TYPED) {
            let message = format!("`typed` holds at most {MAX_TYPED} letters");
            return reader.fault(entry.node.text, message);
        }
        fields.insert(name.into(), value);
    }
    let number = |name: &str| fields.get(name).and_then(Value::as_number);
    let gives = |names: [&str; 2]| names.into_iter().any(|name| number(name).is_some());
    if gives(["pointer_x", "pointer_y"]) && gives(["screen_x", "screen_y"]) {
        let message = "give `pointer_x` and `pointer_y`, or `screen_x` and `screen_y`, not both";
        return reader.fault(node.text, message);
    }
    let tick = number("tick").or_else(|| reader.fault(node.text, "an input entry needs `tick`"))?;
    Some((number("seat").unwrap_or(1.0) as usize, tick as Tick, PlayerInput::of_fields(&fields)))
}
