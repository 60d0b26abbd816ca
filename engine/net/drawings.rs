//! Drawings on the wire: only the words that differ from what the guest has, so a menu that does
//! not change costs nothing.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Refusal;
use crate::state::{Detail, Drawing, Drawings, MAX_DRAWINGS, MAX_DRAWN_WEIGHT, Numbers};

type Words = [u32; Numbers::WORDS];

/// The longest name of a sheet, an animation or a font that a guest takes.
const MAX_NAME_BYTES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum DrawingChange {
    /// There are now only so many.
    Truncate(u32),
    /// Changes one, or with the index after the last adds one like the last.
    Set {
        index: u32,
        /// A bit for each word of its `Numbers` that is given.
        changed: u32,
        words: Vec<[u8; 4]>,
        detail: Option<Option<Arc<Detail>>>,
    },
}

/// What a change to the drawing at `index` starts from.
fn base(shown: &Drawings, index: usize) -> (Words, Option<&Arc<Detail>>) {
    match shown.items().get(index).or(shown.items().last()) {
        Some(drawing) => (bytemuck::cast(drawing.numbers), drawing.detail.as_ref()),
        None => (bytemuck::cast(Numbers::DEFAULT), None),
    }
}

impl DrawingChange {
    /// `None` if the guest has it already.
    pub fn to(wanted: &Drawing, shown: &Drawings, index: usize) -> Option<Self> {
        let ((old, detail), new) = (base(shown, index), bytemuck::cast::<_, Words>(wanted.numbers));
        let detail = (detail != wanted.detail.as_ref()).then(|| wanted.detail.clone());
        (old != new || detail.is_some() || index >= shown.items().len()).then(|| {
            let differing = (0..Numbers::WORDS).filter(|at| old[*at] != new[*at]);
            let changed = differing.clone().map(|at| 1 << at).sum();
            let words = differing.map(|at| new[at].to_le_bytes()).collect();
            Self::Set { index: index as u32, changed, words, detail }
        })
    }

    pub fn apply(&self, shown: &mut Drawings) -> Result<(), Refusal> {
        let (index, changed, words, detail) = match self {
            Self::Truncate(count) => {
                shown.truncate(*count as usize);
                return Ok(());
            }
            Self::Set { index, changed, words, detail } => {
                (*index as usize, changed, words, detail)
            }
        };
        let (mut numbers, old_detail) = base(shown, index);
        let places = (0..Numbers::WORDS).filter(|at| changed >> at & 1 == 1);
        places.zip(words).for_each(|(at, word)| numbers[at] = u32::from_le_bytes(*word));
        let detail = detail.clone().unwrap_or_else(|| old_detail.cloned());
        let drawing = Drawing { numbers: bytemuck::cast(numbers), detail, drawn_by: 0 };
        if !drawing.numbers.is_sound() || !drawing.detail.as_deref().is_none_or(is_sound) {
            return Err("a broken drawing".into());
        }
        // On the way from one tick's to the next, there may be the heaviest of both.
        let is_heavy = shown.weight() + drawing.weight() > 2 * MAX_DRAWN_WEIGHT
            && drawing.weight() > shown.items().get(index).map_or(0, Drawing::weight);
        if index > shown.items().len() || index >= MAX_DRAWINGS || is_heavy {
            return Err("drawings that are over their limits".into());
        }
        shown.set(index, drawing);
        Ok(())
    }
}

fn is_sound(detail: &Detail) -> bool {
    let names = match detail {
        Detail::Points(_) => [None, None],
        Detail::Picture(picture) => [Some(&picture.name), picture.animation.as_ref()],
        Detail::Text { font, .. } => [font.as_ref(), None],
    };
    detail.check().is_ok() && names.iter().flatten().all(|name| name.len() <= MAX_NAME_BYTES)
}
