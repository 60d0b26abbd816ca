//! Where files come from: a folder, the binary, a recording or a test.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::composed;

pub const MAX_FILE_BYTES: u64 = 64 << 20;

pub type Bytes = Arc<[u8]>;
/// What reading a file gave.
pub type Content = Result<Bytes, ReadError>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum ReadError {
    #[error("the file does not exist")]
    Missing,
    #[error("the file is outside the game's folder")]
    Outside,
    #[error("the file is over the limit of {} MB", MAX_FILE_BYTES >> 20)]
    TooLarge,
    #[error("the file cannot be read: {0}")]
    Unreadable(String),
}

/// A file with its new content.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Save {
    pub path: String,
    pub content: Content,
}

pub trait FileSource: Send + Sync {
    fn read(&self, path: &str) -> Content;

    /// The files under a folder, at any depth; `""` is the game's folder.
    fn list(&self, folder: &str) -> Vec<String>;
}

#[derive(Clone, Debug, Default)]
pub struct MemorySource(pub BTreeMap<String, Content>);

impl<P: Into<String>, B: AsRef<[u8]>> FromIterator<(P, B)> for MemorySource {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self(
            files
                .into_iter()
                .map(|(path, bytes)| (path.into(), Ok(bytes.as_ref().into())))
                .collect(),
        )
    }
}

impl FileSource for MemorySource {
    fn read(&self, path: &str) -> Content {
        let spelt_otherwise = || {
            let wanted = (!path.is_ascii()).then(|| composed(path))?;
            let is_it = |name: &str| !name.is_ascii() && composed(name) == wanted;
            self.0.iter().find(|(name, _)| is_it(name)).map(|(_, content)| content)
        };
        self.0.get(path).or_else(spelt_otherwise).cloned().unwrap_or(Err(ReadError::Missing))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let inside = |path: &str| std::path::Path::new(path).starts_with(folder);
        let present = self.0.iter().filter(|(path, content)| content.is_ok() && inside(path));
        present.map(|(path, _)| path.clone()).collect()
    }
}
