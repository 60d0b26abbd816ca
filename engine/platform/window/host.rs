//! What a player asks of the window that it is in, on a desktop or in a web page.

pub trait Window {
    /// In seconds, as this frame began.
    fn now(&self) -> f64;

    fn pixels_per_point(&self) -> f32;

    /// `None` until it is known.
    fn is_fullscreen(&self) -> Option<bool>;

    fn set_fullscreen(&self, is_fullscreen: bool);

    fn close(&self);
}
