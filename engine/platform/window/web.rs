//! A window in a web page: its canvas, and what the page tells of each frame.

use std::sync::Arc;

use emath::{GuiRounding, Pos2, Rect, vec2};
use serde::Deserialize;

use super::pads::PadState;
use super::{Canvas, Window, gl};
use crate::draw::DrawList;
use crate::input::key_names;
use crate::platform::browser;

/// What `page.js` tells of a frame. Places are in the canvas's pixels.
#[derive(Deserialize)]
pub struct Frame {
    now: f64,
    size: [i32; 2],
    is_fullscreen: bool,
    /// How many frames of sound it wants, and their rate.
    pub sound: Option<(usize, u32)>,
    pub pads: Vec<PadState>,
    pub events: Vec<PageEvent>,
}

#[derive(Deserialize, PartialEq)]
pub enum PageEvent {
    /// With the key's `KeyboardEvent.code`, and whether it is down.
    Key(String, bool),
    Letters(String),
    Pointer(f32, f32),
    /// With the button's place in `MOUSE_BUTTONS`.
    Click(usize, f32, f32, bool),
    /// Whether it is turned downward.
    Wheel(bool),
    TouchStick(f32, f32),
    /// With the name of the key that the button stands for.
    TouchButton(String, bool),
    /// Another window gets the releases.
    Blurred,
    /// No frame follows until the page is shown again, which may be never.
    Hidden,
    Pause,
    SaveRecording,
    /// The browser had taken WebGL away, and all that was made with it.
    GraphicsRestored,
}

/// The name that `keys` has for a `KeyboardEvent.code`.
pub fn key_of(code: &str) -> Option<&'static str> {
    let name = match code {
        "Equal" => "Equals",
        "Backquote" => "Backtick",
        "BracketLeft" => "OpenBracket",
        "BracketRight" => "CloseBracket",
        "NumpadSubtract" => "Minus",
        "NumpadDivide" => "Slash",
        _ => ["Key", "Digit", "Arrow", "Numpad"]
            .iter()
            .find_map(|it| code.strip_prefix(it))
            .unwrap_or(code),
    };
    key_names().find(|known| *known == name)
}

impl Frame {
    pub fn take() -> Result<Self, String> {
        let json = browser::call(c"frame", "", &[])?.unwrap_or_default();
        serde_json::from_slice(&json).map_err(|error| error.to_string())
    }
}

impl Window for Frame {
    fn now(&self) -> f64 {
        self.now
    }

    fn pixels_per_point(&self) -> f32 {
        1.0
    }

    fn is_fullscreen(&self) -> Option<bool> {
        Some(self.is_fullscreen)
    }

    fn set_fullscreen(&self, is_fullscreen: bool) {
        browser::tell(c"fullscreen", is_fullscreen);
    }

    fn close(&self) {
        browser::tell(c"close", ());
    }
}

/// The page's canvas.
pub struct Painter {
    gl: glow::Context,
    height: i32,
}

impl Painter {
    pub fn open() -> Result<Self, String> {
        let gl = browser::open_webgl().ok_or("the browser gives this page no WebGL 2")?;
        Ok(Self { gl, height: 0 })
    }

    pub fn new_canvas(&self) -> Result<Canvas, String> {
        Canvas::new(&self.gl)
    }

    /// Blacks it out, and returns its area.
    pub fn begin(&mut self, frame: &Frame) -> Rect {
        let [width, height] = frame.size;
        self.height = height;
        gl::begin_viewport(&self.gl, [0, 0, width, height], Some([0, 0, 0, u8::MAX]));
        Rect::from_min_size(Pos2::ZERO, vec2(width as f32, height as f32))
    }
}

impl Canvas {
    /// A list that has a background hides what was there.
    pub fn show(&self, painter: &Painter, area: Rect, list: &Arc<DrawList>) {
        let rect = self.place(area, list, 1.0).rect.round_to_pixels(1.0);
        let bottom = painter.height as f32 - rect.bottom();
        let viewport = [rect.left(), bottom, rect.width(), rect.height()].map(|it| it as i32);
        if let Some(Ok(mut instances)) = self.painter.as_ref().map(|shared| shared.lock()) {
            let background = Some(list.background.0).filter(|[.., alpha]| *alpha > 0);
            gl::begin_viewport(&painter.gl, viewport, background);
            instances.paint(&painter.gl, list, viewport);
        }
    }
}
