//! The frame of a game in a web page.

use std::time::Instant;

use emath::pos2;

use super::App;
use crate::input::MOUSE_BUTTONS;
use crate::math::Vec2;
use crate::platform::audio::Speaker;
use crate::platform::exit::{CommandResult, Failure};
use crate::platform::game::Game;
use crate::platform::window::Window;
use crate::platform::window::web::{Frame, PageEvent, Painter, key_of};
use crate::platform::{browser, data_file};
use crate::player::pilot::Pilot;
use crate::player::session::{self, Session};
use crate::player::window::touch::{QuotedWords, TouchButton};
use crate::player::window::{Frontend, Plain, PlayerFiles};

struct Page {
    app: App<Plain<'static>>,
    painter: Painter,
    speaker: Speaker,
    words: QuotedWords,
    /// What the page was last given to show.
    buttons: Vec<TouchButton>,
    notices: Vec<String>,
}

/// Starts the game, which plays on after this has returned.
pub fn play_in_page(mut game: Game, pilot: Pilot) -> CommandResult {
    let painter = Painter::open().map_err(Failure::Message)?;
    let canvas = painter.new_canvas().map_err(Failure::Message)?;
    let mut files = PlayerFiles::of(&mut game, None);
    // A browser goes to full screen only on a press.
    files.change(|setup| setup.options.fullscreen = false);
    game.start.setup = files.setup().clone();
    let words = QuotedWords::of(&*game.source);
    let session = Box::leak(Box::new(Session::new(game, session::Options::default())));
    if session.is_waiting() {
        return Err(Failure::Faults(session.faults()));
    }
    let app = App::new(Plain::new(session), pilot, files, canvas);
    let speaker = Speaker::new(app.shell.audio.mixer());
    let mut page = Page { app, painter, speaker, words, buttons: Vec::new(), notices: Vec::new() };
    browser::take_turns(move || {
        if let Err(why) = Frame::take().and_then(|frame| page.turn(&frame)) {
            browser::tell(c"fail", why);
        }
    });
    Ok(())
}

impl Page {
    fn turn(&mut self, frame: &Frame) -> Result<(), String> {
        frame.events.iter().try_for_each(|event| self.hear(event))?;
        let app = &mut self.app;
        if frame.pads.iter().any(|pad| pad.buttons.contains(&true)) {
            app.shell.input.seats.put_touch_pad_away();
        }
        app.shell.input.gamepads.observe(&frame.pads);
        let seconds = app.last_frame.elapsed().as_secs_f32();
        // The time that it was hidden is not made up for.
        if std::mem::replace(&mut app.is_hidden, frame.events.contains(&PageEvent::Hidden)) {
            app.last_frame = Instant::now();
        }
        if !app.is_hidden {
            app.read_input(frame);
            app.play(frame);
            self.speaker.feed(frame.sound);
            self.show(frame, seconds);
        }
        data_file::write_waiting(self.app.is_hidden || self.app.is_closing);
        Ok(())
    }

    fn hear(&mut self, event: &PageEvent) -> Result<(), String> {
        let App { frontend, shell, toast, .. } = &mut self.app;
        let seats = &mut shell.input.seats;
        match *event {
            PageEvent::Key(ref code, true) if code == "F1" => {
                toast.say("a web page has no studio; open the game with `volley run`".into());
            }
            PageEvent::Key(ref code, is_down) => {
                key_of(code).into_iter().for_each(|key| seats.keyboard.set(key, is_down));
            }
            PageEvent::Letters(ref letters) => seats.keyboard.add_letters(letters),
            PageEvent::Pointer(x, y) => seats.keyboard.pointer = Some(pos2(x, y)),
            PageEvent::Click(button, x, y, is_down) => {
                MOUSE_BUTTONS
                    .get(button)
                    .inspect(|it| seats.keyboard.click(it, pos2(x, y), is_down));
            }
            PageEvent::Wheel(is_downward) => seats.keyboard.turn_wheel(is_downward),
            PageEvent::TouchStick(x, y) => seats.touch_pad().set_stick(Vec2::new(x, y)),
            PageEvent::TouchButton(ref key, is_down) => seats.touch(key, is_down),
            PageEvent::Blurred => seats.keyboard.release_all(),
            PageEvent::Hidden => {
                // The pause screen gives a player who comes back time to get ready.
                let has_pause = !frontend.session().scene().settings.pause_keys.is_empty();
                if has_pause && !frontend.is_paused() {
                    frontend.toggle_pause();
                }
            }
            PageEvent::Pause => frontend.toggle_pause(),
            PageEvent::SaveRecording => {
                let name = format!("{}.rec", frontend.session().game().name);
                let saved = (frontend.session().encoded_recording())
                    .and_then(|bytes| browser::call(c"download", &name, &bytes));
                if let Err(why) = saved {
                    toast.say(format!("there is no recording: {why}"));
                }
            }
            PageEvent::GraphicsRestored => shell.canvas = self.painter.new_canvas()?,
        }
        Ok(())
    }

    fn show(&mut self, frame: &Frame, seconds: f32) {
        let (app, area) = (&mut self.app, self.painter.begin(frame));
        let faults =
            app.frontend.paint(&self.painter, area, &app.shell.canvas, app.timer.between());
        app.shell.show(&self.painter, area, "");

        let faults = app.faults_to_show(&faults, seconds);
        let mut notices: Vec<String> = faults.iter().map(|fault| fault.message.clone()).collect();
        notices.extend(app.toast.showing(frame.now()).map(|(text, _)| text.to_owned()));
        if notices != self.notices {
            browser::tell(c"notices", &notices);
            self.notices = notices;
        }
        let bindings = app.shell.bindings();
        let buttons = self.words.buttons(app.frontend.session().scene(), &bindings[0]);
        if buttons != self.buttons {
            browser::tell(c"buttons", &buttons);
            self.buttons = buttons;
        }
    }
}
