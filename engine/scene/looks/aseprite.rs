//! Fills in a sheet from the JSON that Aseprite has exported with its image.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::value::RawValue;

use super::animation::Animation;
use super::aseprite_json::{self as json, Direction, Document, parse};
use super::sheet::{Frame, Sheet};
use crate::assets::{Files, Image, resolve};
use crate::diagnostics::{Fault, SourceText, unknown};
use crate::math::Vec2;
use crate::scene::reader::Place;
use crate::schema::Text;

/// Aseprite's own limit, for frames and for a tag's repeats.
const MAX_FRAMES: usize = 65_535;
/// In all of a scene's exports, their tags and their sheets' animations, which may overlap.
pub const MAX_SCENE_FRAMES: usize = 1_000_000;
const MAX_WARNINGS: usize = 10;

/// A file that has been read, with what is left to check once its image is open.
pub struct Export {
    frames: Arc<[Frame]>,
    places: Vec<Place>,
    milliseconds: Vec<u32>,
    tags: BTreeMap<Text, Animation>,
    image: Option<(String, Place)>,
    size: Option<(json::Size, Place)>,
    warnings: Vec<Fault>,
}

impl Export {
    pub fn read(path: &str, files: &mut Files, frames_left: &mut usize) -> Result<Self, Fault> {
        // A sprite's own file has this number after its length.
        if files.read(path).is_ok_and(|bytes| bytes.get(4..6) == Some(&[0xe0, 0xa5])) {
            let advice = "this is Aseprite's own file; name the JSON that File > Export > \
                Export Sprite Sheet writes with JSON Data ticked";
            return Err(Fault::in_file(path, advice));
        }
        let text = files.read_text(path)?;
        let (source, whole) = (SourceText { file: path, text: &text }, Place::whole(path, &text));
        let place = |part: &RawValue| whole.part(source.span_of(part.get()));
        let Document { frames: parts, meta } = parse(source, &text)?;
        if !(1..=MAX_FRAMES).contains(&parts.len()) {
            let count = parts.len();
            return Err(whole.fault(format!("a sheet has 1 to {MAX_FRAMES} frames, not {count}")));
        }
        spend(frames_left, parts.len()).map_err(|why| whole.fault(why))?;
        let (mut frames, mut milliseconds) = (Vec::new(), Vec::new());
        for (number, part) in parts.iter().enumerate() {
            let written: json::Frame = parse(source, part.get())?;
            let refuse = |why| place(part).fault(format!("frame {number} {why}"));
            frames.push(frame_of(&written).map_err(refuse)?);
            milliseconds.push(written.duration);
        }
        set_pivots(&mut frames, &meta.slices);
        let mut export = Self {
            frames: frames.into(),
            places: parts.into_iter().map(place).collect(),
            milliseconds,
            tags: BTreeMap::new(),
            image: None,
            size: None,
            warnings: Vec::new(),
        };
        if let Some(part) = meta.image {
            export.image = Some((parse(source, part.get())?, place(part)));
        }
        if let Some(part) = meta.size {
            export.size = Some((parse(source, part.get())?, place(part)));
        }
        for part in meta.frame_tags {
            let tag: json::Tag = parse(source, part.get())?;
            let fault = |why: &str| place(part).fault(format!("tag `{}` {why}", tag.name));
            let animation = animation_of(&tag, export.frames.len()).map_err(|why| fault(&why))?;
            spend(frames_left, animation.frames.len()).map_err(|why| place(part).fault(why))?;
            if !export.tags.contains_key(&*tag.name) {
                export.tags.insert(tag.name.as_str().into(), animation);
            } else if export.warnings.len() < MAX_WARNINGS {
                export
                    .warnings
                    .push(fault("is left out: an earlier tag has its name").into_warning());
            }
        }
        Ok(export)
    }

    /// The path of the image that it names, which exists. `None` if it names none.
    pub fn image(&self, files: &mut Files) -> Option<Result<Text, Fault>> {
        let (written, place) = self.image.as_ref()?;
        // Older versions wrote the whole path on the artist's machine.
        let is_absolute = written.starts_with(['/', '\\']) || written.contains(':');
        let name = written.rsplit(['/', '\\']).next().filter(|_| is_absolute).unwrap_or(written);
        let found = resolve(place.file(), name)
            .and_then(|path| files.read_named("image", &path).map(|_| path.into()));
        Some(found.map_err(|message| place.fault(message)))
    }

    /// Gives a sheet the frames and the tags. What its own animations leave out comes from here too.
    pub fn fill(&self, sheet: &mut Sheet, frames_left: &mut usize) -> Result<(), String> {
        spend(frames_left, self.tags.values().map(|tag| tag.frames.len()).sum())?;
        let mut animations = self.tags.clone();
        for (name, own) in sheet.animations.iter() {
            let merged = match self.tags.get(name) {
                _ if !own.frames.is_empty() => own.clone(),
                Some(tag) => {
                    Animation { fps: own.fps, looping: own.looping.or(tag.looping), ..tag.clone() }
                }
                None if self.tags.is_empty() => {
                    Animation { frames: (0..self.frames.len() as u32).collect(), ..own.clone() }
                }
                None => {
                    let why = unknown("tag", name, self.tags.keys());
                    return Err(format!("animation `{name}` has no `frames`: {why}"));
                }
            };
            spend(frames_left, merged.frames.len())?;
            animations.insert(name.clone(), merged);
        }
        for animation in animations.values_mut().filter(|it| it.fps.is_none()) {
            // A frame that the sheet lacks is reported when the sheet is checked.
            let times = animation.frames.iter().map(|it| self.milliseconds.get(*it as usize));
            let mut end = 0.0;
            let add = |time: Option<&u32>| {
                end += f64::from(*time?);
                Some(end)
            };
            animation.ends = times.map(add).collect();
        }
        (sheet.animations, sheet.exported) = (animations.into(), Some(self.frames.clone()));
        Ok(())
    }

    /// Checks it against its image, and gives its warnings.
    pub fn check(&self, path: &str, image: &Image) -> Result<Vec<Fault>, Fault> {
        let actual = format!("`{path}`, which is {} × {}", image.width, image.height);
        let is_outside = |frame: &Frame| {
            let [x, y, width, height] = frame.source.map(u32::from);
            x + width > image.width || y + height > image.height
        };
        if let Some(number) = self.frames.iter().position(is_outside) {
            let message =
                format!("frame {number} reaches outside {actual}; export both files again");
            return Err(self.places[number].fault(message));
        }
        let mut warnings = self.warnings.clone();
        if let Some((json::Size { w, h }, place)) = &self.size
            && [*w, *h].map(u32::from) != [image.width, image.height]
        {
            let message = format!("this was exported for an image of {w} × {h}, not for {actual}");
            warnings.push(place.fault(message).into_warning());
        }
        Ok(warnings)
    }
}

/// Going over the limit leaves nothing, so that whatever follows is refused quickly.
fn spend(frames_left: &mut usize, count: usize) -> Result<(), String> {
    let left = frames_left.checked_sub(count);
    *frames_left = left.unwrap_or(0);
    left.map(drop).ok_or_else(|| {
        format!("the scene's Aseprite files, tags and animations are over the limit of {MAX_SCENE_FRAMES} frames")
    })
}

/// `Err` follows the frame's number.
fn frame_of(written: &json::Frame) -> Result<Frame, &'static str> {
    let json::Rect { x, y, w, h } = written.frame;
    let kept = written.sprite_source_size.unwrap_or(json::Rect { x: 0, y: 0, w, h });
    let canvas = written.source_size.unwrap_or(json::Size { w: kept.w, h: kept.h });
    if written.rotated {
        return Err("is rotated, which Aseprite never does; pack the sheet with no rotation");
    } else if written.duration == 0 {
        return Err("has a `duration` of 0; it must be 1 millisecond or more");
    } else if canvas.w == 0 || canvas.h == 0 {
        return Err("has no width or no height");
    }
    // Inner padding is in `frame` and not in `spriteSourceSize`, and is the same on every side.
    let unpadded = |start: u16, padded: u16, length: u16| {
        [start.saturating_add(padded.saturating_sub(length) / 2), length.min(padded)]
    };
    let ([left, width], [top, height]) = (unpadded(x, w, kept.w), unpadded(y, h, kept.h));
    let size = Vec2::new(canvas.w.into(), canvas.h.into());
    let centre =
        Vec2::new(kept.x.into(), kept.y.into()) + Vec2::new(width.into(), height.into()) / 2.0;
    Ok(Frame { source: [left, top, width, height], size, centre, pivot: size / 2.0 })
}

/// From the first slice that has a pivot, unless one that has is named `pivot`.
fn set_pivots(frames: &mut [Frame], slices: &[json::Slice]) {
    let has_pivot = |slice: &&json::Slice| slice.keys.iter().any(|key| key.pivot.is_some());
    let with_pivots = slices.iter().filter(has_pivot);
    let Some(slice) = with_pivots.min_by_key(|it| !it.name.eq_ignore_ascii_case("pivot")) else {
        return;
    };
    let point = |json::Point { x, y }| Vec2::new(x as f32, y as f32);
    let pivot = |key: &json::SliceKey| Some((key.frame, point(key.bounds) + point(key.pivot?)));
    let keys: BTreeMap<usize, Vec2> = slice.keys.iter().filter_map(pivot).collect();
    for (number, frame) in frames.iter_mut().enumerate() {
        // A slice begins on the frame on which it was drawn, and the picture must not jump there.
        if let Some((_, pivot)) = keys.range(..=number).next_back().or(keys.first_key_value()) {
            frame.pivot = *pivot;
        }
    }
}

/// `Err` follows the tag's name.
fn animation_of(tag: &json::Tag, frame_count: usize) -> Result<Animation, String> {
    let json::Tag { from, to, .. } = *tag;
    if from > to {
        return Err(format!("goes from frame {from} to {to}; `from` may not be after `to`"));
    } else if to as usize >= frame_count {
        return Err(format!(
            "goes to frame {to}, but the frames are 0 to {}; export all the frames, with Ignore \
            Empty and Split Tags off",
            frame_count - 1
        ));
    }
    let repeat = tag.repeat.as_ref().map_or("0".into(), ToString::to_string);
    let Ok(repeat) = repeat.trim_matches('"').parse::<u16>().map(u64::from) else {
        return Err(format!(
            "has a `repeat` of {repeat}, not a whole number from 0 to {MAX_FRAMES}"
        ));
    };
    let mut frames: Vec<u32> = (from..=to).collect();
    if matches!(tag.direction, Direction::Reverse | Direction::PingpongReverse) {
        frames.reverse();
    }
    let count = frames.len();
    let turns = matches!(tag.direction, Direction::Pingpong | Direction::PingpongReverse);
    let steps = if turns && count > 1 {
        frames.extend_from_within(1..count - 1);
        frames[count..].reverse();
        // Each way is one repeat, and the frame at a turn is shown once.
        1 + (count as u64 - 1) * if repeat == 0 { 2 } else { repeat }
    } else {
        count as u64 * repeat.max(1)
    };
    let (frames, looping) = (frames.into(), Some(repeat == 0));
    Ok(Animation { frames, looping, tag_steps: Some(steps), ..Animation::default() })
}
