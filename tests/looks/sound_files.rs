//! Sound files as tools save them.

#![allow(clippy::disallowed_methods, reason = "a sound enters no hash")]

use std::process::Command;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use volley::internals::assets::sound::{Decoder, Stereo, check};

use super::*;
use crate::support::{Folder, Ran, assert_contains, has_tools};

/// Not a whole number of any codec's blocks.
const LENGTH: usize = 9001;

fn sine() -> Vec<i16> {
    (0..LENGTH).map(|at| ((at as f64 / 5.0).sin() * 16384.0) as i16).collect()
}

#[track_caller]
pub fn decode(file: &[u8]) -> Vec<Stereo> {
    let (mut decoder, mut frames) = (Decoder::open(&file.into()).unwrap(), Vec::new());
    while decoder.read(&mut frames) {}
    frames
}

#[track_caller]
fn expect_sine(file: &[u8], what: &str) {
    let frames = decode(file);
    assert_eq!(frames.len(), LENGTH, "{what}");
    let error = |(frame, sample): (&Stereo, i16)| (frame[0] - f32::from(sample) / 32768.0).abs();
    let mean = frames.iter().zip(sine()).map(error).sum::<f32>() / LENGTH as f32;
    assert!(mean < 0.025, "{what} is out by {mean}");
}

/// A folder with the sine as `in.wav`, and a picture.
pub fn sources() -> Option<Folder> {
    let folder = has_tools(&["ffmpeg"]).then(|| Folder::with(&[]))?;
    folder.write("in.wav", wav_of(&sine()));
    folder.write("cover.png", png(&[RED], 1, 32));
    Some(folder)
}

/// The last argument names the file that is made.
pub fn ffmpeg(folder: &Folder, arguments: &str) -> Vec<u8> {
    let mut command = Command::new("ffmpeg");
    command.current_dir(folder.root()).args(["-nostdin", "-y"]).args(arguments.split(' '));
    Ran::of(&mut command).ok();
    std::fs::read(folder.path(arguments.rsplit(' ').next().unwrap())).unwrap()
}

#[test]
fn what_ffmpeg_makes_of_an_mp3_with_a_cover_plays() {
    let Some(folder) = sources() else { return };
    let mp3 = ffmpeg(&folder, "-i in.wav -i cover.png -map 0 -map 1 -c:v copy -b:a 64k a.mp3");
    expect_sine(&mp3, "the MP3");
    let ogg = ffmpeg(&folder, "-i a.mp3 a.ogg");
    assert!(ogg.windows(6).any(|word| word == b"theora"));
    let plain = decode(&ffmpeg(&folder, "-i a.mp3 -vn b.ogg"));
    assert!(plain.len() >= LENGTH && decode(&ogg) == plain);
    assert!(start(&scene(r#"sounds: {"s": (file: "a.ogg")}"#), &[("a.ogg", &ogg)]).is_ok());
}

#[test]
fn every_format_that_is_played_keeps_its_samples_and_its_length() {
    let Some(folder) = sources() else { return };
    let codecs = "pcm_u8 pcm_s24le pcm_s32le pcm_s64le pcm_f32le pcm_f64le pcm_alaw pcm_mulaw";
    let others = [
        "-rf64 always a.wav",
        "-c:a pcm_f64le a.w64",
        "a.aiff",
        "a.flac",
        "a.ogg",
        "-c:a flac a.oga",
    ];
    let codecs = codecs.split(' ').map(|codec| format!("-c:a {codec} a.wav"));
    for how in codecs.chain(others.map(String::from)) {
        expect_sine(&ffmpeg(&folder, &format!("-i in.wav {how}")), &how);
    }
    for how in ["-c:a libmp3lame a.wav", "-ar 32000 -b:a 64k a.mp2"] {
        let frames = decode(&ffmpeg(&folder, &format!("-i in.wav {how}")));
        assert!(frames.len() >= LENGTH && frames.iter().any(|frame| frame[0] > 0.4), "{how}");
    }
    for codec in ["adpcm_ms", "adpcm_ima_wav"] {
        let mut file = ffmpeg(&folder, &format!("-i in.wav -c:a {codec} a.wav"));
        // ffmpeg counts the last block's padding as samples, where other encoders do not.
        let count = file.windows(4).position(|name| name == b"fact").unwrap() + 8;
        file[count..count + 4].copy_from_slice(&(LENGTH as u32).to_le_bytes());
        expect_sine(&file, codec);
    }
}

#[test]
fn each_channel_is_heard_on_its_side() {
    let Some(folder) = sources() else { return };
    for (channels, expected) in [
        ("stereo|FR=c0 a.wav", [false, true]),
        ("5.1|BL=c0 a.ogg", [true, false]),
        ("5.1|FC=c0 a.ogg", [true, true]),
        ("5.1|BR=c0 a.wav", [false, true]),
    ] {
        let frames = decode(&ffmpeg(&folder, &format!("-i in.wav -af pan={channels}")));
        let is_heard = [0, 1].map(|side| frames.iter().any(|frame| frame[side] > 0.2));
        assert_eq!(is_heard, expected, "{channels}");
    }
}

#[test]
fn a_wav_with_a_careless_header_plays() {
    let good = wav_of(&sine());
    let with = |at: usize, bytes: &[u8]| [&good[..at], bytes, &good[at + bytes.len()..]].concat();
    let with_chunk = |chunk: &[u8]| [&good[..36], chunk, &good[36..]].concat();
    let mut big_endian = with(0, b"RIFX");
    let fields = [4..8, 16..20, 20..22, 22..24, 24..28, 28..32, 32..34, 34..36, 40..44];
    fields.into_iter().for_each(|field| big_endian[field].reverse());
    big_endian[44..].chunks_mut(2).for_each(<[u8]>::reverse);
    let long_format = [&with(16, &[20])[..36], &[2, 0, 0, 0], &good[36..]].concat();
    for (what, file) in [
        ("no file length", with(4, &[0; 4])),
        ("a short file length", with(4, &[36, 0, 0, 0])),
        ("samples of unknown length", with(40, &[0xff; 4])),
        ("samples that are cut short", with(40, &[0, 0, 0, 1])),
        ("a wrong block size", with(32, &[4])),
        ("12 bits", with(34, &[12])),
        ("a chunk of odd length", with_chunk(b"note\x01\0\0\0a\0")),
        ("broken tags", with_chunk(b"LIST\x0c\0\0\0INFOINAM\xff\0\0\0")),
        ("a tag at the end", [&good[..], b"id3 \x02\0\0\0ab"].concat()),
        ("a long format", long_format),
        ("big-endian numbers", big_endian),
    ] {
        expect_sine(&file, what);
    }
}

#[test]
fn an_ogg_that_is_cut_short_tagged_or_joined_to_another_plays() {
    let Some(folder) = sources() else { return };
    let ogg = ffmpeg(&folder, "-i in.wav -page_duration 200000 a.ogg");
    expect_sine(&[&ogg[..], b"TAG", &[b' '; 125]].concat(), "a tag at the end");
    assert!((LENGTH / 2..LENGTH).contains(&decode(&ogg[..ogg.len() - 20]).len()));
    let mut retagged = ogg.clone();
    retagged[ogg.windows(7).position(|word| word == b"encoder").unwrap()] = b'E';
    expect_sine(&retagged, "a tag that was changed without its checksum");
    assert!(!decode(&TONE[..TONE.len() - 20]).is_empty());
    assert_eq!(decode(&[&ogg[..], TONE].concat()).len(), LENGTH + decode(TONE).len());
}

#[test]
fn a_format_that_is_not_played_is_named_with_what_to_do() {
    let Some(folder) = sources() else { return };
    let made = [
        ("-c:a libopus a.ogg", "Ogg Opus"),
        ("-i cover.png -c:a libopus a.ogg", "Ogg Opus"),
        ("-i cover.png -map 1 a.ogg", "Ogg Theora video"),
        ("a.m4a", "MP4 or M4A"),
        ("-write_id3v2 1 a.aac", "AAC"),
        ("a.webm", "WebM or Matroska"),
        ("a.wma", "WMA"),
        ("-c:a libgsm_ms a.wav", "GSM in a WAV"),
    ];
    let made = made.map(|(how, name)| (ffmpeg(&folder, &format!("-i in.wav {how}")), name));
    for (file, name) in made.into_iter().chain([(b"MThd\0\0\0\x06".to_vec(), "MIDI")]) {
        let settings = scene(r#"sounds: {"s": (file: "s.ogg")}"#);
        let message = &start(&settings, &[("s.ogg", &file)]).err().unwrap()[0].message;
        assert_contains(message, &format!("`scenes/s.ogg`: the file is {name}, which Volley does"));
        assert_contains(message, "convert it to Ogg Vorbis");
    }
}

#[test]
fn a_damaged_file_is_refused_or_gives_finite_samples() {
    let mut random = Pcg32::seed_from_u64(12);
    let (mut played, mut refused) = (0, 0);
    for round in 0..2000 {
        let mut file = if round % 3 == 0 { TONE.to_vec() } else { wav_of(&sine()[..300]) };
        if round % 3 != 0 {
            (file[20], file[34]) = [(1, 16), (2, 4), (3, 32), (0x11, 4)][random.random_range(0..4)];
        }
        for _ in 0..2 {
            let span = [48, file.len()][random.random_range(0..2)];
            file[random.random_range(0..span)] =
                [0, 0xff, random.random()][random.random_range(0..3)];
        }
        match check(&file[..].into()) {
            Ok(()) => {
                assert!(decode(&file).as_flattened().iter().all(|sample| sample.is_finite()));
                played += 1;
            }
            Err(message) => {
                assert!(message.starts_with("the "), "{message}");
                refused += 1;
            }
        }
    }
    assert!(played > 200 && refused > 200, "{played} {refused}");
}
