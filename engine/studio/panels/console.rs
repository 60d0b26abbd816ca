//! What scripts have printed up to the tick on screen, and a line of Lua to run there.

use eframe::egui::{Frame, Key, Label, Panel, RichText, ScrollArea, TextEdit, TextStyle, Ui};

use super::{BAD, MUTED, NEW, TEXT};
use crate::components::{EntityId, STAGE};
use crate::input::Edit;
use crate::studio::timeline::Timeline;

const SHOWN_LINES: usize = 100;
const MAX_TYPED_CHARS: usize = 16_000;

#[derive(Default)]
pub struct Console {
    typed: String,
    earlier: Vec<String>,
    /// How far back in `earlier` the Up key has gone.
    recalled: usize,
}

impl Console {
    pub fn show(&mut self, ui: &mut Ui, timeline: &mut Timeline, selected: Option<EntityId>) {
        let label = ui.colored_label(MUTED, "Console");
        let prompt = Panel::bottom("prompt").frame(Frame::NONE).show_separator_line(false);
        prompt.show(ui, |ui| {
            let line = TextEdit::singleline(&mut self.typed).font(TextStyle::Monospace);
            let line = line.char_limit(MAX_TYPED_CHARS).desired_width(f32::INFINITY);
            let line = ui.add(line.hint_text("Lua; self is the selection")).labelled_by(label.id);
            if line.has_focus() {
                self.recall(ui);
            } else if line.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
                line.request_focus();
                self.run(timeline, selected.unwrap_or(STAGE));
            }
        });
        let lines: Vec<String> = {
            let cache = &timeline.frames().cache;
            let so_far = cache.printed.range(..=timeline.cursor()).flat_map(|(_, lines)| lines);
            so_far.rev().take(SHOWN_LINES).cloned().collect()
        };
        ScrollArea::vertical().stick_to_bottom(true).auto_shrink(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            for line in lines.into_iter().rev() {
                let color = match &line {
                    typed if typed.starts_with("> ") => NEW,
                    said if said.starts_with("error: ") || said.starts_with("edit refused: ") => {
                        BAD
                    }
                    _ => TEXT,
                };
                ui.add(Label::new(RichText::new(line).monospace().color(color)).wrap());
            }
        });
    }

    fn run(&mut self, timeline: &mut Timeline, entity: EntityId) {
        let code = std::mem::take(&mut self.typed);
        self.recalled = 0;
        if !code.trim().is_empty() {
            self.earlier.retain(|earlier| *earlier != code);
            self.earlier.push(code.clone());
            timeline.edit(Edit::Lua { entity, code });
        }
    }

    fn recall(&mut self, ui: &Ui) {
        let pressed = |key| usize::from(ui.input(|input| input.key_pressed(key)));
        let back = (self.recalled + pressed(Key::ArrowUp)).saturating_sub(pressed(Key::ArrowDown));
        if back != self.recalled && back <= self.earlier.len() {
            self.recalled = back;
            self.typed = self.earlier.get(self.earlier.len() - back).cloned().unwrap_or_default();
        }
    }
}
