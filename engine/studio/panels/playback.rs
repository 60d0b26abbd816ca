//! The rows above and below the bar: playing, and the switches.

use eframe::egui::{Button, ComboBox, Context, Event, Key, Label, RichText, Ui};

use super::{GOOD, MUTED, Panels, clock};
use crate::studio::frame_cache::MarkKind;
use crate::studio::timeline::{OnSave, PlayState, Timeline};

const SPEEDS: [f64; 6] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0];
const SAVE_MODES: [(OnSave, &str); 3] = [
    (OnSave::ReplayWhilePaused, "replays while paused"),
    (OnSave::Replay, "always replays"),
    (OnSave::Reload, "only reloads"),
];

/// In live play these keys are the game's.
pub fn take_keys(ctx: &Context, timeline: &mut Timeline) {
    if timeline.play_state() == PlayState::Live {
        return;
    }
    for event in ctx.input(|input| input.events.clone()) {
        let Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
        let stride = if modifiers.shift { timeline.tick_rate() as i32 } else { 1 };
        match key {
            Key::ArrowLeft => timeline.step(-stride),
            Key::ArrowRight if timeline.cursor() < timeline.end() || !repeat => {
                timeline.step(stride)
            }
            Key::Home => timeline.seek(0),
            Key::End => timeline.seek(timeline.end()),
            // It may still be held from firing.
            _ if repeat => {}
            Key::Space if timeline.play_state() == PlayState::Paused => timeline.play(),
            Key::Space => timeline.pause(),
            Key::Enter => timeline.play_on(),
            _ => {}
        }
    }
}

/// Loops the phase that is on screen.
fn loop_phase(timeline: &mut Timeline) {
    let (cursor, end) = (timeline.cursor().min(timeline.end().saturating_sub(1)), timeline.end());
    let marked = timeline.frames().cache.marks.iter();
    let phases = marked.filter(|(_, marks)| marks.iter().any(|it| it.kind == MarkKind::Phase));
    let (begun, to_come): (Vec<_>, Vec<_>) =
        phases.map(|(tick, _)| *tick).partition(|tick| *tick <= cursor);
    timeline.looped = Some(*begun.last().unwrap_or(&0)..=to_come.first().map_or(end, |it| it - 1));
    timeline.play();
}

impl Panels {
    pub(super) fn show_playback(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        let play_state = timeline.play_state();
        let play = Button::new(if play_state == PlayState::Paused { "Play" } else { "Pause" });
        if ui.add(play.min_size([54.0, 0.0].into())).on_hover_text("Space, or P").clicked() {
            self.toggle_pause(timeline);
        }
        for (title, ticks, key) in [("Back", -1, "Left"), ("Forward", 1, "Right")] {
            let hint = format!("One tick: {key}. One second: Shift and {key}");
            if ui.button(title).on_hover_text(hint).clicked() {
                timeline.step(ticks);
            }
        }
        let play_on =
            ui.add_enabled(play_state != PlayState::Live, Button::new("Play on from here"));
        if play_on.on_hover_text("Enter. You take over, and what came after is forgotten").clicked()
        {
            timeline.play_on();
        }
        ui.separator();
        for speed in SPEEDS {
            ui.selectable_value(&mut self.speed, speed, format!("{speed}x"));
        }
        ui.separator();
        let looping = ui.selectable_label(timeline.looped.is_some(), "Loop");
        if looping.on_hover_text("This phase. For a range, drag the bar with Shift").clicked()
            && timeline.looped.take().is_none()
        {
            loop_phase(timeline);
        }
        self.phase_menu.show(ui, timeline);
        ui.separator();
        let (cursor, end) = (timeline.cursor(), timeline.end());
        // As wide at the start as at the end, so that a drag never rewraps the row over the bar.
        let (rate, digits) = (timeline.tick_rate(), end.to_string().len());
        let time = format!("{:>1$}", clock(cursor, rate), clock(end, rate).len());
        ui.add(Label::new(RichText::new(time).monospace()).extend());
        let ticks = RichText::new(format!("tick {cursor:digits$} of {end}")).monospace();
        ui.add(Label::new(ticks.color(MUTED)).extend());
    }

    pub(super) fn show_switches(&mut self, ui: &mut Ui, timeline: &mut Timeline) {
        ui.checkbox(&mut timeline.is_invulnerable, "Invulnerable");
        ui.checkbox(&mut self.has_autopilot, "Autopilot");
        ui.separator();
        self.viewport.show_switches(ui);
        ui.checkbox(&mut self.shows_times, "Times");
        ui.checkbox(&mut self.shows_routes, "Dodge")
            .on_hover_text("Looks for a way through each phase with no hit, after each save");
        ui.separator();
        let label = ui.colored_label(MUTED, "A save");
        let mode = SAVE_MODES.into_iter().find(|(mode, _)| *mode == timeline.on_save);
        let choice = ComboBox::from_id_salt("on save").selected_text(mode.unwrap_or_default().1);
        let shown = choice.show_ui(ui, |ui| {
            for (mode, title) in SAVE_MODES {
                ui.selectable_value(&mut timeline.on_save, mode, title);
            }
        });
        shown.response.labelled_by(label.id);
        let mut from_beginning = timeline.replays_from_beginning();
        let switch = ui.checkbox(&mut from_beginning, "From the beginning");
        if switch.on_hover_text("A save replays the whole run, and not just its phase").changed() {
            timeline.set_replays_from_beginning(from_beginning);
        }
        match timeline.play_state() {
            PlayState::Live => drop(ui.colored_label(GOOD, "live")),
            PlayState::Reviewing => drop(ui.colored_label(MUTED, "recorded input")),
            PlayState::Paused => {}
        }
    }
}
