//! Tiled's own example maps, read where they lie.

use volley::internals::assets::FileSource;
use volley::internals::platform::disk::Folder;

use super::*;
use crate::support::shared;

#[test]
fn tileds_examples_load_with_all_their_art() {
    let Some(root) = shared("tiled") else { return };
    let folder = Folder { root };
    let files = folder.list("").into_iter().map(|path| (path.clone(), folder.read(&path)));
    let mut source = MemorySource(files.collect());
    let maps = Vec::from_iter(source.0.keys().filter(|path| path.ends_with(".tmx")).cloned());
    assert_eq!(maps.len(), 7);
    for map in maps {
        source.0.insert("a.ron".into(), Ok(format!("Scene(map: {map:?})").as_bytes().into()));
        let scene = scene::load("a.ron", &mut Files::new(Arc::new(source.clone()))).unwrap();
        assert!(!stamps(&scene).is_empty(), "{map}");
        for warning in &scene.warnings {
            assert!(
                !["not drawn", "not known"].iter().any(|it| warning.message.contains(it)),
                "{warning}"
            );
        }
    }
}
