//! The code that lets a guest in. It is never sent: both ends make the transport's key from it.

use std::fmt;
use std::str::FromStr;

use renet_netcode::{NETCODE_KEY_BYTES, generate_random_bytes};

/// 32 letters and digits, of which none is taken for another.
const ALPHABET: &[u8; 32] = b"abcdefghjkmnpqrstvwxyz0123456789";
/// Four groups of five make 100 bits.
const GROUP: usize = 5;
const LENGTH: usize = 20;

#[derive(Clone, Debug)]
pub struct JoinCode(String);

impl JoinCode {
    pub fn random() -> Self {
        let letter = |byte: &u8| char::from(ALPHABET[usize::from(*byte) % ALPHABET.len()]);
        let bytes = generate_random_bytes::<LENGTH>();
        let groups: Vec<String> =
            bytes.chunks(GROUP).map(|group| group.iter().map(letter).collect()).collect();
        Self(groups.join("-"))
    }

    /// A longer one may be weak too, if it is made of words.
    pub fn is_short(&self) -> bool {
        self.0.chars().count() < LENGTH
    }

    pub fn key(&self) -> [u8; NETCODE_KEY_BYTES] {
        blake3::derive_key("Volley co-op connect key", self.0.as_bytes())
    }
}

impl FromStr for JoinCode {
    type Err = &'static str;

    /// Spaces around it come from pasting.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim() {
            "" => Err("a code cannot be empty"),
            code => Ok(Self(code.to_owned())),
        }
    }
}

impl fmt::Display for JoinCode {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}
