//! The numbers in the files that shape the selected entity. Dragging one shows the game as it would
//! be, and letting go writes it to its file.

use eframe::egui::text::LayoutJob;
use eframe::egui::{
    CollapsingHeader, Context, DragValue, FontId, Id, Key, Label, Response, RichText, TextFormat,
    Ui, UiBuilder,
};

use super::{MUTED, NEW, OLD, TEXT};
use crate::studio::numbers::{Group, Listing, Number, Subject};
use crate::studio::timeline::Timeline;

const LABEL_WIDTH: f32 = 124.0;
/// For each group.
const MAX_LISTED: usize = 200;
/// How much of a line a hint shows on each side of its number.
const HINT_CHARS: usize = 60;

#[derive(Default)]
pub struct Numbers {
    /// It stays as it is during a drag.
    listed: Option<(Subject, Listing)>,
    drag: Option<Drag>,
    /// Why the last value was not written.
    pub problem: Option<String>,
}

struct Drag {
    widget: Id,
    number: Number,
    value: f64,
}

impl Numbers {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    /// Ends a drag that Escape or anything else but letting go has broken off.
    pub fn notice_cancel(&mut self, ctx: &Context, timeline: &mut Timeline, is_open: bool) {
        let goes_on = |drag: &mut Drag| {
            let is_held = ctx.is_being_dragged(drag.widget);
            let is_let_go = ctx.drag_stopped_id() == Some(drag.widget);
            is_open && (is_held || is_let_go) && !ctx.input(|input| input.key_pressed(Key::Escape))
        };
        if self.drag.take_if(|drag| !goes_on(drag)).is_some() {
            ctx.stop_dragging();
            timeline.drop_draft();
        }
    }

    pub fn show(&mut self, ui: &mut Ui, timeline: &mut Timeline, subject: &Subject) {
        if self.drag.is_none() {
            let files = timeline.session().newest_files();
            self.listed.take_if(|(old, listing)| old != subject || !listing.is_current(&*files));
            self.listed.get_or_insert_with(|| (subject.clone(), Listing::of(subject, &*files)));
        }
        let Some((subject, listing)) = self.listed.take() else { return };
        if !listing.groups.is_empty() {
            ui.separator();
            ui.colored_label(MUTED, "In the files: drag, and let go to save");
        }
        for group in &listing.groups {
            // Its widgets keep their ids, and so their drag, whatever comes and goes above them.
            let id = Id::unique(("numbers", &group.title, &group.numbers[0].file.path));
            ui.scope_builder(UiBuilder::new().scope_id(id), |ui| {
                let header = CollapsingHeader::new(&group.title).default_open(!group.is_minor);
                header.show(ui, |ui| self.show_group(ui, timeline, group));
            });
        }
        for path in &listing.unread {
            ui.colored_label(
                MUTED,
                format!("{path} is not listed: it has an error, is too long or is not UTF-8."),
            );
        }
        self.listed = Some((subject, listing));
    }

    fn show_group(&mut self, ui: &mut Ui, timeline: &mut Timeline, group: &Group) {
        for (index, number) in group.numbers.iter().take(MAX_LISTED).enumerate() {
            ui.push_id(index, |ui| ui.horizontal(|ui| self.show_row(ui, timeline, number)));
        }
        if group.numbers.len() > MAX_LISTED {
            ui.colored_label(MUTED, format!("and {} more", group.numbers.len() - MAX_LISTED));
        }
    }

    fn show_row(&mut self, ui: &mut Ui, timeline: &mut Timeline, number: &Number) {
        let is_it = |drag: &&Drag| {
            (&drag.number.file.path, &drag.number.span) == (&number.file.path, &number.span)
        };
        let dragged = self.drag.as_ref().filter(is_it).map(|drag| drag.value);
        let shown = dragged.unwrap_or(number.value);
        let color = if dragged.is_some() { NEW } else { MUTED };
        ui.scope(|ui| {
            ui.set_width(LABEL_WIDTH);
            let label = Label::new(RichText::new(&number.label).color(color)).truncate();
            ui.add(label.show_tooltip_when_elided(false)).on_hover_ui(|ui| show_hint(ui, number));
        });
        let (response, value) = show_field(ui, number, shown);
        if dragged.is_some() {
            ui.colored_label(OLD, format!("was {}", number.in_line()[1]));
        }
        if response.drag_started() {
            timeline.pause();
            self.drag = Some(Drag { widget: response.id, number: number.clone(), value: shown });
        }
        let drag = self.drag.as_mut().filter(|drag| drag.widget == response.id);
        let is_typed = drag.is_none() && value != shown && !response.dragged();
        if value != shown && (drag.is_some() || is_typed) {
            drag.into_iter().for_each(|drag| drag.value = value);
            timeline.pause();
            timeline.show_draft(number.with(value));
        }
        let is_let_go = self.drag.take_if(|it| it.widget == response.id && response.drag_stopped());
        if is_typed || is_let_go.is_some() {
            self.finish(timeline, number, value);
        }
    }

    fn finish(&mut self, timeline: &mut Timeline, number: &Number, value: f64) {
        if value == number.value {
            return timeline.drop_draft();
        }
        self.problem = number.write(value, timeline.session().game().folder.as_deref()).err();
        if self.problem.is_some() { timeline.drop_draft() } else { timeline.keep_draft() }
    }
}

/// Returns the value that it now has.
fn show_field(ui: &mut Ui, number: &Number, mut value: f64) -> (Response, f64) {
    let is_fine = ui.input(|input| input.modifiers.shift) && !number.is_whole();
    let field = DragValue::new(&mut value)
        .range(number.range())
        .clamp_existing_to_range(false)
        .speed(number.speed())
        .fixed_decimals(number.decimals() + usize::from(is_fine))
        .custom_formatter(|value, _| number.written(value))
        .custom_parser(Number::parse)
        .update_while_editing(false);
    let response = ui.add(field);
    ui.ctx().accesskit_node_builder(response.id, |node| {
        node.set_label(format!("{} at {}:{}", number.label, number.file.path, number.line));
    });
    (response, number.allowed(value))
}

/// The number within its line.
fn show_hint(ui: &mut Ui, number: &Number) {
    ui.colored_label(MUTED, format!("{} at {}:{}", number.label, number.file.path, number.line));
    let [before, literal, after] = number.in_line();
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(HINT_CHARS))..];
    let after = &after[..after.floor_char_boundary(HINT_CHARS)];
    let mut line = LayoutJob::default();
    for (text, color) in [(before.trim_start(), TEXT), (literal, NEW), (after, TEXT)] {
        line.append(text, 0.0, TextFormat::simple(FontId::monospace(11.0), color));
    }
    ui.label(line);
}
