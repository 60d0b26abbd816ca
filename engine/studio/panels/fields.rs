//! A widget for any value, chosen by its field's kind where it has one.

use eframe::egui::{
    Button, CollapsingHeader, ComboBox, DragValue, Key, Label, Response, RichText, TextEdit, Ui,
};

use super::MUTED;
use crate::schema::{Color, Kind, Value};

const LABEL_WIDTH: f32 = 112.0;

/// A new value for something that may be deep in a list or a table.
pub struct Change {
    /// The keys that lead to it. A list's count from 1.
    pub path: Vec<String>,
    pub value: Value,
}

impl Change {
    /// `whole`, changed.
    pub fn applied_to(self, mut whole: Value) -> Value {
        let part = self.path.iter().try_fold(&mut whole, |holder, key| match holder {
            Value::List(items) => items.get_mut(key.parse::<usize>().ok()? - 1),
            Value::Map(map) => map.get_mut(&**key),
            _ => None,
        });
        if let Some(part) = part {
            *part = self.value;
        }
        whole
    }
}

/// A named row, or a fold of rows for a list or a table.
pub fn show(ui: &mut Ui, name: &str, doc: &str, kind: Kind, value: &Value) -> Option<Change> {
    let parts: Vec<(String, &Value)> = match value {
        Value::List(items) => (1..).map(|place: usize| place.to_string()).zip(items).collect(),
        Value::Map(map) => map.iter().map(|(key, item)| (key.to_string(), item)).collect(),
        _ => {
            let row =
                ui.push_id(name, |ui| ui.horizontal(|ui| show_row(ui, name, doc, kind, value)));
            return row.inner.inner.map(|value| Change { path: Vec::new(), value });
        }
    };
    if parts.is_empty() {
        return None;
    }
    let mut change = None;
    CollapsingHeader::new(name).default_open(name == "params").show(ui, |ui| {
        for (key, item) in parts {
            if let Some(mut inner) = show(ui, &key, "", kind.within(&key), item) {
                inner.path.insert(0, key);
                change = Some(inner);
            }
        }
    });
    change
}

fn show_row(ui: &mut Ui, name: &str, doc: &str, kind: Kind, value: &Value) -> Option<Value> {
    let label = ui.scope(|ui| {
        ui.set_width(LABEL_WIDTH);
        ui.add(Label::new(RichText::new(name).color(MUTED)).truncate())
    });
    let label = if doc.is_empty() { label.inner } else { label.inner.on_hover_text(doc.trim()) };
    let (kind, is_optional) = match kind {
        Kind::Optional(kind) => (*kind, true),
        kind => (kind, false),
    };
    let (response, new) = show_plain(ui, kind, value);
    response.labelled_by(label.id);
    if is_optional && *value != Value::None && ui.small_button("clear").clicked() {
        return Some(Value::None);
    }
    new.filter(|new| new != value)
}

fn show_plain(ui: &mut Ui, kind: Kind, value: &Value) -> (Response, Option<Value>) {
    let text = value.as_text().map_or("", |text| text);
    match (kind, value) {
        (_, &Value::Flag(mut flag)) => (ui.checkbox(&mut flag, ""), Some(Value::Flag(flag))),
        (_, Value::Number(number)) => show_number(ui, kind, *number),
        (Kind::Choice(choices), _) => {
            let mut chosen = text;
            let shown = ComboBox::from_id_salt("choice").selected_text(text).show_ui(ui, |ui| {
                choices.iter().for_each(|it| drop(ui.selectable_value(&mut chosen, it, *it)));
            });
            (shown.response, (chosen != text).then(|| Value::text(chosen)))
        }
        (Kind::Color, _) => {
            let Color(mut channels) = Color::parse(text).unwrap_or(Color([u8::MAX; 4]));
            let response = ui.color_edit_button_srgba_unmultiplied(&mut channels);
            let new = response.changed().then(|| Value::text(&Color(channels).to_string()));
            (response, new)
        }
        (Kind::Text | Kind::Name(_) | Kind::Script | Kind::File, _) | (_, Value::Text(_)) => {
            show_text(ui, text)
        }
        _ => {
            let first = match kind {
                Kind::Flag => Some(Value::Flag(true)),
                kind => kind.bounds().map(|(min, max)| Value::Number(1_f64.clamp(min, max))),
            };
            let response = ui.add_enabled(first.is_some(), Button::new("none").small());
            let new = first.filter(|_| response.clicked());
            (response, new)
        }
    }
}

fn show_number(ui: &mut Ui, kind: Kind, mut number: f64) -> (Response, Option<Value>) {
    let (min, max) = kind.bounds().unwrap_or((f32::MIN.into(), f32::MAX.into()));
    let is_whole = matches!(kind, Kind::Whole(..) | Kind::Entity);
    let speed = (number.abs() / 200.0).max(if is_whole { 0.2 } else { 0.01 });
    let field = DragValue::new(&mut number).range(min..=max).clamp_existing_to_range(false);
    let field = field.speed(speed).max_decimals(if is_whole { 0 } else { 3 });
    let response = ui.add(field.update_while_editing(false));
    let new = response.changed().then_some(Value::Number(number));
    (response, new)
}

/// Text changes when Enter is pressed, since half a name would be refused.
fn show_text(ui: &mut Ui, text: &str) -> (Response, Option<Value>) {
    let id = ui.scope_id().with("text");
    let mut typed = ui.data_mut(|data| data.remove_temp(id)).unwrap_or_else(|| text.to_owned());
    let width = (ui.available_width() - 48.0).max(40.0);
    let response = ui.add(TextEdit::singleline(&mut typed).desired_width(width).char_limit(1000));
    let is_entered = response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    let new = is_entered.then(|| Value::text(&typed));
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, typed));
    }
    (response, new)
}
