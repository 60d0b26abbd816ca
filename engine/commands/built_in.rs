//! Folders that are embedded in the binary.

use include_dir::{Dir, DirEntry};

use crate::assets::MemorySource;

/// The folders that are embedded in the binary, with their names.
pub type BuiltIn<'a> = &'a [(&'a str, &'a Dir<'static>)];

pub fn built_in_files(built_in: BuiltIn) -> MemorySource {
    let mut files = Vec::new();
    for (top, folder) in built_in {
        let mut entries: Vec<&DirEntry> = folder.entries().iter().collect();
        while let Some(entry) = entries.pop() {
            entries.extend(entry.children());
            let path = format!("{top}/{}", entry.path().display()).replace('\\', "/");
            files.extend(entry.as_file().map(|file| (path, file.contents())));
        }
    }
    files.into_iter().collect()
}
