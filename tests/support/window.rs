//! The real binary, in a window on a `Desktop`.

use std::fs::File;
use std::rc::Rc;

use super::desktop::{Process, wait_until};
use super::{Desktop, Folder, Picture, Rgb, volley};

/// Dropping it ends the game.
pub struct Window {
    game: Process,
    /// The X server's number for it.
    id: String,
    pub desktop: Rc<Desktop>,
    pub folder: Folder,
}

impl Window {
    /// On a desktop of its own, of 400 by 200. `None`, after a `skip`, without the tools.
    pub fn open(folder: Folder, arguments: &str) -> Option<Self> {
        Some(Desktop::start([400, 200])?.open(folder, arguments, &[]))
    }

    pub(super) fn on(
        desktop: Rc<Desktop>,
        folder: Folder,
        arguments: &str,
        environment: &[(&str, &str)],
    ) -> Self {
        let mut command = volley();
        desktop.admit(command.current_dir(folder.root()).args(arguments.split_whitespace()));
        command.envs(environment.iter().copied());
        command.stdout(File::create(folder.path("stdout.txt")).unwrap());
        let game = Process::start(command.stderr(File::create(folder.path("stderr.txt")).unwrap()));
        let search = format!("xdotool search --all --onlyvisible --pid {} --name .", game.0.id());
        let mut window = Self { game, id: String::new(), desktop, folder };
        window.until("the window opens", |it| it.desktop.run(&search).is_some());
        window.id = window.desktop.run(&search).unwrap();
        window.raise();
        window
    }

    /// Brings it to the front, and gives it the keyboard.
    pub fn raise(&self) {
        self.until("the window has the keyboard", |it| {
            it.xdotool(&format!("windowactivate {}", it.id))
                && it.desktop.run("xdotool getwindowfocus").as_ref() == Some(&it.id)
        });
    }

    pub fn minimise(&self) {
        assert!(self.xdotool(&format!("windowminimize --sync {}", self.id)));
    }

    /// Closes it as its button would. The game must end with status 0.
    #[track_caller]
    pub fn close(mut self) {
        self.desktop.run(&format!("wmctrl -i -c {}", self.id)).unwrap();
        let has_ended = wait_until(|| self.game.0.try_wait().unwrap().is_some());
        assert!(has_ended && self.game.0.wait().unwrap().success(), "{}", self.stderr());
    }

    /// Says whether it succeeded.
    pub fn xdotool(&self, arguments: &str) -> bool {
        self.desktop.run(&format!("xdotool {arguments}")).is_some()
    }

    pub fn stderr(&self) -> String {
        std::fs::read_to_string(self.folder.path("stderr.txt")).unwrap()
    }

    pub fn screenshot(&self) -> Picture {
        self.desktop.screenshot()
    }

    #[track_caller]
    pub fn until(&self, what: &str, test: impl Fn(&Self) -> bool) {
        assert!(wait_until(|| test(self)), "it never came that {what}\n{}", self.stderr());
    }

    #[track_caller]
    pub fn until_said(&self, words: &str) {
        self.until(&format!("it said {words:?}"), |it| it.stderr().contains(words));
    }

    pub fn find(&self, color: Rgb) -> Option<[u32; 4]> {
        self.find_any(|found| found == color)
    }

    pub fn find_any(&self, test: impl Fn(Rgb) -> bool) -> Option<[u32; 4]> {
        self.screenshot().bounds_of(test)
    }
}
