//! Damaged recordings: each gives a message or plays. `VOLLEY_MUTATIONS` sets how many are tried.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;
use volley::internals::replay::{MAGIC, Unreadable, decode};

use super::*;

const HEAD: usize = MAGIC.len() + 2;

/// The records, by the framing that the manual describes.
fn unpacked(file: &[u8]) -> Vec<u8> {
    let (mut records, mut rest) = (Vec::new(), &file[HEAD..]);
    while let Some(length) = rest.first_chunk().map(|it| u32::from_le_bytes(*it) as usize) {
        DeflateDecoder::new(&rest[12..12 + length]).read_to_end(&mut records).unwrap();
        rest = &rest[12 + length..];
    }
    records
}

/// With good checksums, so that the damage gets as far as the records' reader.
fn packed<'a>(blocks: impl IntoIterator<Item = &'a [u8]>) -> Vec<u8> {
    let (mut file, mut checksum) = ([MAGIC, &[1, 0]].concat(), 0_u32);
    for records in blocks {
        let mut block = Vec::new();
        DeflateEncoder::new(records, Compression::fast()).read_to_end(&mut block).unwrap();
        checksum = xxhash_rust::xxh3::xxh3_64_with_seed(&block, checksum.into()) as u32;
        let length = block.len() as u32;
        file.extend([length, !length, checksum].map(u32::to_le_bytes).as_flattened());
        file.extend(block);
    }
    file
}

fn mutated(bytes: &[u8], random: &mut Pcg64) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..=3) {
        let at = random.random_range(0..bytes.len());
        let to = bytes.len().min(at + random.random_range(1..20));
        match random.random_range(0..6) {
            0 => bytes[at] ^= 1 << random.random_range(0..8),
            1 => bytes[at] = random.random_range(0..10),
            2 => bytes[at] = random.random(),
            3 => drop(bytes.splice(at..=at, [0xff, 0xff, 0xff, 0xff, 0x0f])),
            4 => drop(bytes.splice(at..at, bytes[at..to].to_vec())),
            _ => drop(bytes.drain(at..to)),
        }
    }
    bytes
}

#[test]
fn a_mutated_recording_is_refused_or_plays() {
    let count = std::env::var("VOLLEY_MUTATIONS").map_or(2000, |count| count.parse().unwrap());
    let (file, mut random) = (sample(), Pcg64::seed_from_u64(5));
    let records = unpacked(&file);
    assert_eq!(decode(&packed(records.chunks(7))).unwrap().ticks(), TICKS);
    let mut opened = 0;
    for round in 0..count {
        let damaged = match round % 4 {
            0 => mutated(&file, &mut random),
            _ => packed(mutated(&records, &mut random).chunks(random.random_range(400..2000))),
        };
        let Ok(recording) = decode(&damaged) else { continue };
        opened += 1;
        assert!(recording.ticks() as usize <= records.len() + 60);
        if opened % 20 == 0
            && let Ok(mut sim) = Sim::start(Arc::new(recording.files.clone()), &recording.start)
        {
            (1..=recording.ticks()).for_each(|tick| drop(sim.step(&recording.input(tick))));
        }
    }
    assert!(opened > count / 20 && opened < count * 3 / 4, "{opened} of {count} opened");
}

#[test]
fn a_value_nested_without_end_and_a_block_that_swells_are_refused() {
    let start = [0, 0, 0, 0, 0, 0];
    // An edit of a field, whose value is 30,000 lists of one list.
    let nested = [&start[..], &[3, 0, 1, 0, 0, 0xb0, 0xea, 0x01], &[4, 1].repeat(30_000)].concat();
    assert_eq!(decode(&packed([&nested[..]])).unwrap_err(), Unreadable::Damaged(0));
    let ticks = vec![5; (1 << 20) + 1];
    assert_eq!(decode(&packed([&start, &ticks[1..]])).unwrap().ticks(), 1 << 20);
    assert_eq!(decode(&packed([&start, &ticks[..]])).unwrap_err(), Unreadable::Damaged(0));
}
