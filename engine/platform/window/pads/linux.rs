//! Pads on Linux, read from the kernel's event devices, so that building needs no libudev.

use std::collections::BTreeSet;
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Weak};
use std::time::Duration;

use evdev::Device;

use super::layout::Layout;
use super::{PadEvent, PadId};

const LOOK_EVERY: Duration = Duration::from_millis(500);

/// The default one has none.
#[derive(Default)]
pub struct Gamepads {
    events: Option<Receiver<(PadId, PadEvent)>>,
    /// The search for new pads goes on for as long as this is kept.
    is_open: Arc<()>,
}

impl Gamepads {
    /// Opening a device can take many frames' time, so threads do the work.
    pub fn open() -> Self {
        let (sender, events) = mpsc::channel();
        let pads = Self::fed_by(events);
        let is_open = Arc::downgrade(&pads.is_open);
        std::thread::spawn(move || search(&sender, &is_open));
        pads
    }

    pub fn fed_by(events: Receiver<(PadId, PadEvent)>) -> Self {
        Self { events: Some(events), is_open: Arc::default() }
    }

    /// What has happened since the last call.
    pub fn poll(&mut self) -> Vec<(PadId, PadEvent)> {
        self.events.iter().flat_map(Receiver::try_iter).collect()
    }
}

/// Each event device, with its inode: a path is used again for whatever is plugged in next.
fn devices() -> BTreeSet<(PathBuf, u64)> {
    let entries = std::fs::read_dir("/dev/input").into_iter().flatten().flatten();
    entries
        .filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"event"))
        .filter_map(|entry| Some((entry.path(), entry.metadata().ok()?.ino())))
        .collect()
}

fn search(sender: &Sender<(PadId, PadEvent)>, is_open: &Weak<()>) {
    let (mut opened, mut id) = (BTreeSet::new(), 0);
    while is_open.strong_count() > 0 {
        let present = devices();
        opened.retain(|device| present.contains(device));
        for found in &present - &opened {
            // One that refuses is tried again, since a new pad gets its permissions a moment later.
            let Ok(device) = Device::open(&found.0) else { continue };
            opened.insert(found);
            if let Some(layout) = layout_of(&device) {
                id += 1;
                let sender = sender.clone();
                std::thread::spawn(move || {
                    read(device, layout, |it| sender.send((id, it)).is_ok())
                });
            }
        }
        std::thread::sleep(LOOK_EVERY);
    }
}

fn layout_of(device: &Device) -> Option<Layout> {
    let keys: Vec<_> = device.supported_keys()?.iter().collect();
    let axes = device.get_absinfo().ok()?.map(|(axis, it)| (axis, it.minimum()..=it.maximum()));
    Layout::new(device.input_id().vendor(), &keys, axes.collect())
}

/// Returns when the pad is unplugged, or `send` says that nobody listens.
fn read(mut device: Device, mut layout: Layout, send: impl Fn(PadEvent) -> bool) {
    let mut is_heard = send(PadEvent::Plugged(device.name().unwrap_or("Gamepad").into()));
    while is_heard {
        match device.fetch_events() {
            Ok(events) => is_heard = events.flat_map(|event| layout.translate(event)).all(&send),
            Err(error) if error.kind() == std::io::ErrorKind::Interrupted => {}
            Err(_) => break,
        }
    }
    send(PadEvent::Unplugged);
}
