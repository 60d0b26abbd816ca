use crate::schema::{Kind, Text, record};

record! {
    /// A sound effect or a piece of music.
    pub struct Sound as "sound" {
        /// The WAV or Ogg Vorbis file.
        [Required] file: Text = Text::default() => Kind::File,
        /// Multiplies its loudness.
        volume: f32 = 1.0 => Kind::Real(0.0, 4.0),
        /// The share by which its pitch may be higher or lower each time.
        vary: f32 = 0.0 => Kind::Real(0.0, 0.5),
        /// How many copies of it can sound at once. One more cuts off the oldest.
        voices: u32 = 4 => Kind::Whole(1.0, 32.0),
    }
}
