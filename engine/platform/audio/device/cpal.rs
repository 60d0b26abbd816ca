//! The default device of Windows or macOS, through cpal. On Linux, cpal needs a `-dev` package.

use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{Error, ErrorKind, OutputCallbackInfo};

use super::{Feed, LOOK_EVERY};

/// `None` if it cannot be opened.
pub fn play(feed: &Arc<Feed>) -> Option<()> {
    let device = cpal::default_host().default_output_device()?;
    let config = device.default_output_config().ok()?.config();
    let (channels, rate) = (usize::from(config.channels), config.sample_rate);
    let (source, mut frames) = (feed.clone(), Vec::new());
    // Both systems mix in floats.
    let fill = move |samples: &mut [f32], _: &OutputCallbackInfo| {
        frames.resize(samples.len() / channels, [0.0; 2]);
        source.fill(&mut frames, rate);
        samples.fill(0.0);
        for (speakers, [left, right]) in samples.chunks_exact_mut(channels).zip(&frames) {
            match speakers {
                [only] => *only = (left + right) / 2.0,
                [first, second, ..] => (*first, *second) = (*left, *right),
                [] => {}
            }
        }
    };
    let (failed, failures) = channel();
    let fail = move |error: Error| {
        use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            // Nobody hears of it only when the stream is being dropped.
            let _ = failed.send(());
        }
    };
    let stream = device.build_output_stream(config, fill, fail, None).ok()?;
    stream.play().ok()?;
    while !feed.is_closed() && failures.recv_timeout(LOOK_EVERY) == Err(RecvTimeoutError::Timeout) {
    }
    Some(())
}
