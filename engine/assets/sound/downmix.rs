//! Any number of channels as two.

use std::f32::consts::FRAC_1_SQRT_2;

use symphonia::core::audio::{Channels, Position};

use super::Stereo;

const LEFT: Position = Position::FRONT_LEFT_CENTER
    .union(Position::SIDE_LEFT)
    .union(Position::REAR_LEFT)
    .union(Position::TOP_FRONT_LEFT)
    .union(Position::TOP_REAR_LEFT);
const RIGHT: Position = Position::FRONT_RIGHT_CENTER
    .union(Position::SIDE_RIGHT)
    .union(Position::REAR_RIGHT)
    .union(Position::TOP_FRONT_RIGHT)
    .union(Position::TOP_REAR_RIGHT);
/// A file of floats can hold anything, and one NaN would silence the whole mix.
const LOUDEST: f32 = 16.0;

/// Adds interleaved `samples` to `frames`.
pub fn to_stereo(samples: &[f32], channels: &Channels, frames: &mut Vec<Stereo>) {
    let sane = |sample: f32| if sample.is_nan() { 0.0 } else { sample.clamp(-LOUDEST, LOUDEST) };
    let gains: Vec<Stereo> = match (channels.count(), channels) {
        (0, _) => return,
        (1, _) => return frames.extend(samples.iter().map(|both| [sane(*both); 2])),
        (2, _) => return frames.extend(samples.as_chunks().0.iter().map(|pair| pair.map(sane))),
        (_, Channels::Positioned(speakers)) => speakers.iter().map(gains_of).collect(),
        (count, _) => vec![[1.0 / count as f32; 2]; count],
    };
    frames.extend(samples.chunks_exact(gains.len()).map(|all| {
        [0, 1].map(|side| all.iter().zip(&gains).map(|(it, gain)| sane(*it) * gain[side]).sum())
    }));
}

fn gains_of(speaker: Position) -> Stereo {
    match speaker {
        Position::FRONT_LEFT => [1.0, 0.0],
        Position::FRONT_RIGHT => [0.0, 1.0],
        _ if LEFT.contains(speaker) => [FRAC_1_SQRT_2, 0.0],
        _ if RIGHT.contains(speaker) => [0.0, FRAC_1_SQRT_2],
        _ => [FRAC_1_SQRT_2; 2],
    }
}
