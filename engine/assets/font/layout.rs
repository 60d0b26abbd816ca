//! Text broken into lines by Unicode's rules, with each glyph in its place.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use unicode_bidi::ParagraphBidiInfo;
use unicode_linebreak::{BreakOpportunity, linebreaks};
use unicode_segmentation::UnicodeSegmentation;

use super::family::{Family, Source};
use super::shaping::shape;
use crate::math::Vec2;
use crate::schema::Text;

/// From a line's middle down to its baseline, in any font, so that fonts mix on one line.
const BASELINE: f32 = 0.33;
/// A line may be this much too long, so that a text fits the width that it was measured at.
const SLACK: f32 = 1e-3;
/// About the most memory that one family's layouts keep.
const MAX_KEPT_BYTES: usize = 8 << 20;

#[derive(Clone, Copy, Debug)]
pub struct Glyph {
    pub source: Source,
    pub id: u32,
    /// How many of the text's characters come before it.
    pub after: u32,
    /// On its baseline, from its line's left end and the text's top.
    pub place: Vec2,
    pub line_width: f32,
}

/// Lengths are shares of the text's size.
#[derive(Debug, Default)]
pub struct Layout {
    pub glyphs: Vec<Glyph>,
    pub size: Vec2,
    pub lines: u32,
}

impl Layout {
    fn new(family: &Family, text: &str, width: Option<f32>) -> Self {
        let (mut layout, mut before) = (Self::default(), 0);
        for whole in paragraphs(text) {
            let paragraph = whole.trim_end_matches(ends_paragraph);
            let starts: Vec<usize> = paragraph.char_indices().map(|(at, _)| at).collect();
            let after = |byte| (before + starts.partition_point(|start| *start < byte)) as u32;
            let bidi = ParagraphBidiInfo::new(paragraph, None);
            match width.filter(|_| !paragraph.is_empty()) {
                Some(width) => (wrap(family, &bidi, width).into_iter())
                    .for_each(|line| layout.add_line(family, &bidi, line, after)),
                None => layout.add_line(family, &bidi, 0..paragraph.len(), after),
            }
            before += whole.chars().count();
        }
        layout.size.y = layout.lines as f32 * family.line_height;
        layout
    }

    fn add_line(
        &mut self,
        family: &Family,
        bidi: &ParagraphBidiInfo,
        bytes: Range<usize>,
        after: impl Fn(usize) -> u32,
    ) {
        let baseline = (self.lines as f32 + 0.5) * family.line_height + BASELINE;
        let (first, mut pen) = (self.glyphs.len(), Vec2::new(0.0, baseline));
        let runs = match bidi.has_rtl() && !bytes.is_empty() {
            true => {
                let (levels, runs) = bidi.visual_runs(bytes);
                runs.into_iter().map(|run| (levels[run.start].is_rtl(), run)).collect()
            }
            false => vec![(false, bytes)],
        };
        for shaped in
            runs.into_iter().flat_map(|(is_rtl, run)| shape(family, bidi.text, run, is_rtl))
        {
            let (source, after, place) = (shaped.source, after(shaped.at), pen + shaped.offset);
            self.glyphs.extend(shaped.glyph.map(|id| Glyph {
                source,
                id,
                after,
                place,
                line_width: 0.0,
            }));
            pen.x += shaped.advance;
        }
        self.glyphs[first..].iter_mut().for_each(|glyph| glyph.line_width = pen.x);
        self.size.x = self.size.x.max(pen.x);
        self.lines += 1;
    }
}

fn ends_paragraph(letter: char) -> bool {
    matches!(letter, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

/// Each with its line ending.
fn paragraphs(text: &str) -> impl Iterator<Item = &str> {
    let ends = linebreaks(text).filter(|(_, kind)| *kind == BreakOpportunity::Mandatory);
    ends.scan(0, |start, (end, _)| Some(&text[std::mem::replace(start, end)..end]))
}

/// Each line's bytes, without the spaces at its end.
fn wrap(family: &Family, bidi: &ParagraphBidiInfo, width: f32) -> Vec<Range<usize>> {
    let text = bidi.text;
    // How far the pen has gone at each byte.
    let (mut pen, mut start) = (vec![0.0; text.len() + 1], 0);
    for run in bidi.levels.chunk_by(|a, b| a.is_rtl() == b.is_rtl()) {
        for shaped in shape(family, text, start..start + run.len(), run[0].is_rtl()) {
            pen[shaped.at + 1] += f64::from(shaped.advance);
        }
        start += run.len();
    }
    (1..pen.len()).for_each(|at| pen[at] += pen[at - 1]);
    let trimmed = |start: usize, end: usize| start..start + text[start..end].trim_end().len();
    let fits = |line: Range<usize>| pen[line.end] - pen[line.start] <= f64::from(width + SLACK);

    let (mut lines, mut start, mut word) = (Vec::new(), 0, 0);
    for (end, _) in linebreaks(text) {
        if !fits(trimmed(start, end)) && word > start {
            lines.push(trimmed(std::mem::replace(&mut start, word), word));
        }
        // A word that is wider than a line is cut between letters.
        if !fits(trimmed(start, end)) {
            for (at, grapheme) in text[trimmed(word, end)].grapheme_indices(true) {
                if word + at > start && !fits(start..word + at + grapheme.len()) {
                    lines.push(std::mem::replace(&mut start, word + at)..word + at);
                }
            }
        }
        word = end;
    }
    lines.push(trimmed(start, text.len()));
    lines
}

/// A family, with the texts that have lately been laid out in it.
#[derive(Debug)]
pub struct Layouts {
    pub family: Family,
    kept: Mutex<Kept>,
}

#[derive(Debug, Default)]
struct Kept {
    layouts: FxHashMap<(Text, Option<u32>), Arc<Layout>>,
    bytes: usize,
}

impl Layouts {
    pub fn new(family: Family) -> Self {
        Self { family, kept: Mutex::default() }
    }

    /// `width`, at which it wraps, is a share of the text's size.
    pub fn of(&self, text: &Text, width: Option<f32>) -> Arc<Layout> {
        let mut kept = self.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (text.clone(), width.map(f32::to_bits));
        if let Some(layout) = kept.layouts.get(&key) {
            return layout.clone();
        }
        if kept.bytes > MAX_KEPT_BYTES {
            *kept = Kept::default();
        }
        let layout = Arc::new(Layout::new(&self.family, text, width));
        kept.bytes += 128 + text.len() + layout.glyphs.capacity() * size_of::<Glyph>();
        kept.layouts.insert(key, layout.clone());
        layout
    }
}
