//! How `bundle` finds a runtime, and what it makes of Windows's. `.ci/windows` tries a real one.

use std::fs;
use std::process::Command;

use volley::internals::player::bundle::Bundle;

use crate::support::{Folder, Ran, assert_contains, volley};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const PE: usize = 0x40;
const CERTIFICATE_ENTRY: usize = PE + 24 + 144;

fn put(file: &mut [u8], at: usize, number: usize) {
    file[at..at + 4].copy_from_slice(&(number as u32).to_le_bytes());
}

/// A 64-bit console program with one section, which holds only a stamp.
fn windows_runtime(stamp: &str) -> Vec<u8> {
    let (mut file, optional) = (vec![0; 0x600], PE + 24);
    let section = optional + 240;
    #[rustfmt::skip]
    let numbers = [
        (0, 0x5a4d), (0x3c, PE), (PE, 0x4550), (PE + 4, 0x1_8664), (PE + 20, 240), (optional, 0x20b),
        (optional + 32, 0x1000), (optional + 36, 0x200), (optional + 68, 3), (optional + 108, 16),
        (section + 8, 0x200), (section + 12, 0x1000), (section + 16, 0x200), (section + 20, 0x400),
    ];
    numbers.into_iter().for_each(|(at, number)| put(&mut file, at, number));
    let stamp = format!("~volley runtime {stamp}~");
    file[0x400..][..stamp.len()].copy_from_slice(stamp.as_bytes());
    file
}

/// As a signer does.
fn signed(mut file: Vec<u8>) -> Vec<u8> {
    let start = file.len().next_multiple_of(8);
    put(&mut file, CERTIFICATE_ENTRY, start);
    put(&mut file, CERTIFICATE_ENTRY + 4, 64);
    file.resize(start, 0);
    file.extend([7; 64]);
    file
}

fn game() -> Folder {
    Folder::with(&[("scenes/a.ron", "Scene()")])
}

fn bundle_with(mut volley: Command, game: &Folder, flags: &str) -> Ran {
    volley.current_dir(game.root()).env("XDG_DATA_HOME", game.path("data"));
    Ran::of(volley.args(["bundle", "scenes/a.ron", "-o", "out.exe"]).args(flags.split_whitespace()))
}

fn bundle(game: &Folder, flags: &str) -> Ran {
    bundle_with(volley(), game, flags)
}

#[test]
fn a_runtime_is_looked_for_beside_the_program_and_then_in_the_data_folder() {
    let game = game();
    // `cp` writes it, since a file that this process has had open may still be busy.
    Ran::of(Command::new("cp").arg(env!("CARGO_BIN_EXE_volley")).arg(game.path("volley"))).ok();
    let run = || bundle_with(Command::new(game.path("volley")), &game, "--target windows");
    let is_from = |kind: &str| {
        run().ok();
        String::from_utf8_lossy(&fs::read(game.path("out.exe")).unwrap()).contains(kind)
    };
    for target in ["windows", "web"] {
        let ran =
            bundle_with(Command::new(game.path("volley")), &game, &format!("--target {target}"));
        assert_eq!((ran.status, game.path("out.exe").exists()), (1, false));
        assert!(ran.stderr.ends_with(&format!("\n  .ci/runtime {target}\n")), "{}", ran.stderr);
    }
    game.write("runtimes/windows/volley.exe", windows_runtime("0.0.9 studio"));
    assert_contains(&run().stderr, &format!("is Volley 0.0.9, and not {VERSION}"));
    game.write(
        "data/volley/runtimes/windows/volley.exe",
        windows_runtime(&format!("{VERSION} player")),
    );
    assert!(is_from(" player~"));
    game.write("runtimes/windows/volley.exe", windows_runtime(&format!("{VERSION} studio")));
    assert!(is_from(" studio~"));
}

#[test]
fn this_machine_needs_no_runtime_and_the_program_is_one() {
    let game = game();
    game.write("data/volley/runtimes/linux/volley", "\x7fELF~volley runtime 0.0.9 studio~");
    assert_contains(&bundle(&game, "--target linux").ok().stderr, "is Volley 0.0.9");
    fs::rename(game.path("out.exe"), game.path("first")).unwrap();
    std::os::unix::fs::symlink(env!("CARGO_BIN_EXE_volley"), game.path("given")).unwrap();
    assert_eq!(bundle(&game, "--runtime given --studio").ok().stderr, "");
    Ran::of(Command::new(game.path("out.exe")).args(["--ticks", "1"])).ok();
    assert_contains(&bundle(&game, "--runtime first").stderr, "this is a bundle");
}

#[test]
fn a_wrong_runtime_is_refused_and_nothing_is_written() {
    let (game, right) = (game(), windows_runtime(&format!("{VERSION} player")));
    let headless = [b"MZ", &right[0x400..]].concat();
    for (file, flags, words) in [
        (&windows_runtime("9.0.0 studio")[..], "--target windows", "is Volley 9.0.0"),
        (&right, "--target linux", "for another target than linux"),
        (&right, "--target windows --studio", "has no studio"),
        (&right[..0x300], "--target windows", "is not a runtime"),
        (&[], "--target windows", "is not a runtime"),
        (&headless, "--target windows", "is damaged"),
    ] {
        game.write("given", file);
        let ran = bundle(&game, &format!("--runtime given {flags}"));
        assert_eq!((ran.status, game.path("out.exe").exists()), (1, false));
        assert_contains(&ran.stderr, words);
    }
    assert_contains(&bundle(&game, "--runtime gone").stderr, "gone: it does not exist");
    assert_eq!(bundle(&game, "--target web --studio").status, 2);
    game.write("out.exe", &right);
    assert_eq!(bundle(&game, "--target windows --runtime out.exe").status, 2);
}

#[test]
fn a_windows_bundle_has_the_icon_and_no_console_and_keeps_its_game_when_signed() {
    let game = game();
    game.write("given/volley.exe", signed(windows_runtime(&format!("{VERSION} studio"))));
    let red = image::Rgba([255, 0, 0, 255]);
    image::RgbaImage::from_pixel(8, 4, red).save(game.path("scenes/i.png")).unwrap();
    // A game of each length that a signer would pad differently.
    for spaces in 0..8 {
        let scene = format!("Scene(icon: \"i.png\"){}", " ".repeat(spaces));
        game.write("scenes/a.ron", &scene);
        bundle(&game, "--target windows --runtime given").ok();
        game.write("signed.exe", signed(fs::read(game.path("out.exe")).unwrap()));
        for name in ["out.exe", "signed.exe"] {
            let files = Bundle::read(&game.path(name)).unwrap().unwrap().files;
            assert_eq!(&*files["scenes/a.ron"], scene.as_bytes());
        }
    }
    let written = editpe::Image::parse_file(game.path("out.exe")).unwrap();
    assert_eq!(written.subsystem(), editpe::constants::IMAGE_SUBSYSTEM_WINDOWS_GUI);
    let icon = written.resource_directory().unwrap().get_main_icon().unwrap().unwrap();
    let icon = image::load_from_memory(icon).unwrap().into_rgba8();
    assert_eq!((icon.dimensions(), icon[(0, 64)], icon[(0, 63)][3]), ((256, 256), red, 0));
}

#[test]
fn a_damaged_game_is_never_played() {
    let files = [("a.ron".to_owned(), b"Scene()"[..].into())].into();
    let whole =
        Bundle { name: "a".into(), scene: "a.ron".into(), has_studio: false, files }.encode();
    assert_eq!(Bundle::decode(&whole).unwrap().scene, "a.ron");
    for at in 0..whole.len() - 24 {
        let mut changed = whole.clone();
        changed[at] ^= 1;
        assert!(Bundle::decode(&changed).is_err() && Bundle::decode(&whole[..at]).is_err());
    }
}
