//! How a game restyles the pause and options screen.

use std::sync::Arc;

use crate::schema::{Color, Kind, Named, Text, choice, record};

choice! {
    /// A line of the pause screen that a game can leave out.
    pub enum PauseItem { Music, Effects, Fullscreen, Scaling, Controls, Reset, Restart, Quit }
}

record! {
    /// The look of the pause and options screen.
    pub struct PauseMenu as "pause_menu" {
        /// One of the scene's `fonts`.
        font: Option<Text> = None => Kind::Optional(&Kind::Name(Named::Font)),
        /// The colour of its texts.
        tint: Color = Color([226, 230, 242, 255]) => Kind::Color,
        /// The colour of the chosen line, of sliders and of switches.
        accent: Color = Color([88, 196, 255, 255]) => Kind::Color,
        /// The colour of the panel.
        background: Color = Color([18, 21, 36, 246]) => Kind::Color,
        /// The colour that is laid over the game.
        dim: Color = Color([2, 3, 10, 150]) => Kind::Color,
        /// The radius of the panel's corners. With 0, everything on it is square.
        corner: f32 = 14.0 => Kind::Real(0.0, 30.0),
        /// The lines to leave out.
        hide: Arc<[PauseItem]> = Arc::default() => Kind::List(&PauseItem::KIND),
        /// The actions that can be rebound, in order. If it is left out, all of them can.
        actions: Option<Arc<[ActionLabel]>> = None => Kind::Optional(&Kind::List(&Kind::Record(ActionLabel::SCHEMA))),
        /// Its words, for another tone or language.
        labels: PauseLabels = PauseLabels::default() => Kind::Record(PauseLabels::SCHEMA),
    }
}

record! {
    /// A line of the pause screen's controls.
    pub struct ActionLabel as "action" {
        /// A direction or a button.
        [Required] name: Text = Text::default() => Kind::Name(Named::Action),
        /// What to call it.
        label: Option<Text> = None => Kind::Optional(&Kind::Text),
    }
}

record! {
    /// The words of the pause screen.
    pub struct PauseLabels as "labels" {
        /// The title after a pause key.
        paused: Text = "Paused".into() => Kind::Text,
        /// The title when a script has opened it, or in co-op.
        options: Text = "Options".into() => Kind::Text,
        /// The line that ends a pause.
        resume: Text = "Resume".into() => Kind::Text,
        /// The line that leaves any other page.
        back: Text = "Back".into() => Kind::Text,
        /// The music's slider.
        music: Text = "Music".into() => Kind::Text,
        /// The sound effects' slider.
        effects: Text = "Effects".into() => Kind::Text,
        /// The switch for full screen.
        fullscreen: Text = "Full screen".into() => Kind::Text,
        /// The choice of scaling.
        scaling: Text = "Scaling".into() => Kind::Text,
        /// The scaling `Auto`.
        auto: Text = "Automatic".into() => Kind::Text,
        /// The scaling `Fit`.
        fit: Text = "Fit window".into() => Kind::Text,
        /// The scaling `Whole`.
        whole: Text = "Whole pixels".into() => Kind::Text,
        /// The page of keys, and the line that opens it.
        controls: Text = "Controls".into() => Kind::Text,
        /// The heading over the keys.
        keyboard: Text = "Keyboard".into() => Kind::Text,
        /// The heading over the pad's buttons.
        gamepad: Text = "Gamepad".into() => Kind::Text,
        /// The line that chooses whose keys are shown.
        seat: Text = "Keys for".into() => Kind::Text,
        /// Before a seat's number.
        player: Text = "Player".into() => Kind::Text,
        /// While it waits for a key.
        press_key: Text = "Press a key".into() => Kind::Text,
        /// While it waits for a pad's button.
        press_button: Text = "Press a button".into() => Kind::Text,
        /// The line that puts the keys back.
        reset_keys: Text = "Reset controls".into() => Kind::Text,
        /// The line that puts everything back.
        reset: Text = "Reset all options".into() => Kind::Text,
        /// In place of either, until it is chosen a second time.
        confirm: Text = "Press again to reset".into() => Kind::Text,
        /// The line that starts the game again.
        restart: Text = "Restart".into() => Kind::Text,
        /// The line that closes the window.
        quit: Text = "Quit".into() => Kind::Text,
    }
}
