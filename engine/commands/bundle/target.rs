//! What a bundle is played on.

use std::fmt;

use clap::ValueEnum;

use crate::assets::MAX_IMAGE_SIDE;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Target {
    Linux,
    Windows,
    Web,
    /// This machine's, where it is none of those.
    #[value(skip)]
    Other,
}

impl Target {
    pub const THIS: Self = if cfg!(target_os = "linux") {
        Self::Linux
    } else if cfg!(windows) {
        Self::Windows
    } else {
        Self::Other
    };

    /// The file in a runtime's folder that holds the player, and the bytes that it begins with.
    pub fn player(self) -> (&'static str, &'static [u8]) {
        match self {
            Self::Linux => ("volley", b"\x7fELF"),
            Self::Windows => ("volley.exe", b"MZ"),
            Self::Web => ("volley.wasm", b"\0asm"),
            Self::Other => ("volley", b""),
        }
    }

    /// Many phones take no larger a texture than the web's.
    pub fn max_image_side(self) -> u32 {
        if self == Self::Web { 4096 } else { MAX_IMAGE_SIDE }
    }
}

impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.to_possible_value();
        out.write_str(value.as_ref().map_or(std::env::consts::OS, |it| it.get_name()))
    }
}
