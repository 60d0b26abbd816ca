//! The broad phase for queries: boxes that come, go and move between searches.
//!
//! It is a k-d tree whose leaves split only when something reaches them, so one search of a large
//! crowd costs little more than a scan, and many cost what a whole tree would.

use std::cmp::Ordering;

use rustc_hash::FxHashMap;

use super::{Aabb, DVec2};

const LEAF_SIZE: usize = 12;
/// Testing this many boxes takes about as long as going to a node.
const BOXES_PER_WORK: usize = 4;

/// Where something comes in a search: by its measure, such as a distance, and then by its id.
pub type Rank = (f64, u64);

#[derive(Clone, Copy)]
struct Entry {
    id: u64,
    bounds: Aabb,
}

impl Entry {
    #[inline]
    fn centre(&self, axis: usize) -> f32 {
        self.bounds.min[axis] * 0.5 + self.bounds.max[axis] * 0.5
    }

    /// The id lets a heap on one point split too.
    #[inline]
    fn order(&self, other: &Self, axis: usize) -> Ordering {
        self.centre(axis).total_cmp(&other.centre(axis)).then(self.id.cmp(&other.id))
    }
}

struct Node {
    bounds: Aabb,
    count: usize,
    least_id: u64,
    content: Content,
}

enum Content {
    Leaf(Vec<Entry>),
    /// What comes before `pivot` along the axis is in the first child.
    Split {
        axis: usize,
        pivot: Entry,
        children: Box<[Node; 2]>,
    },
}

/// Bounds must be finite. Neither results nor work depend on the order in which it was given them.
pub struct BoxTree {
    root: Node,
    /// Made for the first change.
    by_id: Option<FxHashMap<u64, Aabb>>,
}

impl FromIterator<(u64, Aabb)> for BoxTree {
    fn from_iter<I: IntoIterator<Item = (u64, Aabb)>>(boxes: I) -> Self {
        let entries = boxes.into_iter().map(|(id, bounds)| Entry { id, bounds });
        Self { root: Node::leaf(entries.collect()), by_id: None }
    }
}

impl BoxTree {
    pub fn count(&self) -> usize {
        self.root.count
    }

    /// Adds a box, moves it, or with `None` removes it.
    pub fn set(&mut self, id: u64, bounds: Option<Aabb>) {
        let by_id = self.by_id.get_or_insert_with(|| {
            let mut entries = Vec::with_capacity(self.root.count);
            self.root.list(&mut entries);
            entries.into_iter().map(|entry| (entry.id, entry.bounds)).collect()
        });
        let old = match bounds {
            Some(bounds) => by_id.insert(id, bounds),
            None => by_id.remove(&id),
        };
        if old != bounds {
            old.into_iter().for_each(|bounds| self.root.remove(Entry { id, bounds }));
            bounds.into_iter().for_each(|bounds| self.root.insert(Entry { id, bounds }));
        }
    }

    /// Visits the boxes that rank no later than `last`, roughly the best first. `measure` gives no
    /// more for a box than for any inside it, or `None` to pass it by. The visitor may bring `last`
    /// forward. Returns the work.
    #[inline]
    pub fn search(
        &mut self,
        mut last: Rank,
        measure: impl Fn(&Aabb) -> Option<f64>,
        mut visit: impl FnMut(Rank, &mut Rank),
    ) -> usize {
        let is_wanted = self.root.rank(&measure) <= last;
        if is_wanted { self.root.search(&mut last, &measure, &mut visit) } else { 0 }
    }

    /// Visits every box that meets an area. Returns the work.
    pub fn for_each(&mut self, area: &Aabb, mut visit: impl FnMut(u64)) -> usize {
        let meets = |bounds: &Aabb| bounds.meets(area).then_some(0.0);
        self.search((0.0, u64::MAX), meets, |(_, id), _| visit(id))
    }
}

impl Node {
    fn leaf(entries: Vec<Entry>) -> Self {
        let mut leaf =
            Self { bounds: Aabb::EMPTY, count: 0, least_id: 0, content: Content::Leaf(entries) };
        leaf.refit();
        leaf
    }

    fn refit(&mut self) {
        (self.bounds, self.count, self.least_id) = match &self.content {
            Content::Leaf(entries) => (
                entries.iter().fold(Aabb::EMPTY, |all, entry| all.union(entry.bounds)),
                entries.len(),
                entries.iter().map(|entry| entry.id).min().unwrap_or(u64::MAX),
            ),
            Content::Split { children, .. } => {
                let [a, b] = &**children;
                (a.bounds.union(b.bounds), a.count + b.count, a.least_id.min(b.least_id))
            }
        };
    }

    fn list(&self, all: &mut Vec<Entry>) {
        match &self.content {
            Content::Leaf(entries) => all.extend(entries),
            Content::Split { children, .. } => children.iter().for_each(|child| child.list(all)),
        }
    }

    #[inline]
    fn split_if_large(&mut self) {
        if let Content::Leaf(entries) = &mut self.content
            && entries.len() > LEAF_SIZE
        {
            self.content = split(std::mem::take(entries));
        }
    }

    fn remove(&mut self, entry: Entry) {
        self.split_if_large();
        match &mut self.content {
            Content::Leaf(entries) => entries.retain(|other| other.id != entry.id),
            Content::Split { axis, pivot, children } => {
                children[usize::from(entry.order(pivot, *axis).is_ge())].remove(entry);
            }
        }
        self.refit();
    }

    fn insert(&mut self, entry: Entry) {
        self.bounds = self.bounds.union(entry.bounds);
        (self.count, self.least_id) = (self.count + 1, self.least_id.min(entry.id));
        match &mut self.content {
            Content::Leaf(entries) => entries.push(entry),
            Content::Split { axis, pivot, children } => {
                let child = &mut children[usize::from(entry.order(pivot, *axis).is_ge())];
                child.insert(entry);
                // Boxes that come in a line would otherwise make a list of the tree.
                if child.count > self.count * 3 / 4 + LEAF_SIZE {
                    let mut entries = Vec::with_capacity(self.count);
                    self.list(&mut entries);
                    self.content = Content::Leaf(entries);
                }
            }
        }
    }

    /// Nothing in it ranks earlier. No rank is before or after that of one to be passed by.
    #[inline]
    fn rank(&self, measure: &impl Fn(&Aabb) -> Option<f64>) -> Rank {
        let measured = if self.count == 0 { None } else { measure(&self.bounds) };
        (measured.unwrap_or(f64::NAN), self.least_id)
    }

    fn search(
        &mut self,
        last: &mut Rank,
        measure: &impl Fn(&Aabb) -> Option<f64>,
        visit: &mut impl FnMut(Rank, &mut Rank),
    ) -> usize {
        self.split_if_large();
        match &mut self.content {
            Content::Leaf(entries) => {
                for entry in entries.iter() {
                    let rank = (measure(&entry.bounds).unwrap_or(f64::NAN), entry.id);
                    if rank <= *last {
                        visit(rank, last);
                    }
                }
                1 + entries.len() / BOXES_PER_WORK
            }
            Content::Split { children, .. } => {
                let ranks = [children[0].rank(measure), children[1].rank(measure)];
                let (first, mut work) = (usize::from(ranks[1] < ranks[0]), 1);
                for side in [first, 1 - first] {
                    if ranks[side] <= *last {
                        work += children[side].search(last, measure, visit);
                    }
                }
                work
            }
        }
    }
}

#[inline(never)]
fn split(mut entries: Vec<Entry>) -> Content {
    let centres = entries.iter().fold(Aabb::EMPTY, |all, entry| {
        let centre = entry.bounds.min * 0.5 + entry.bounds.max * 0.5;
        all.union(Aabb { min: centre, max: centre })
    });
    let (axis, middle) = (usize::from(centres.size().y > centres.size().x), entries.len() / 2);
    let pivot = *match axis {
        0 => entries.select_nth_unstable_by(middle, |a, b| a.order(b, 0)).1,
        _ => entries.select_nth_unstable_by(middle, |a, b| a.order(b, 1)).1,
    };
    let after = entries.split_off(middle);
    Content::Split { axis, pivot, children: Box::new([entries, after].map(Node::leaf)) }
}

impl Aabb {
    /// A finite box that holds as much of the given one as `f32` can reach.
    pub fn enclosing(min: DVec2, max: DVec2) -> Self {
        let finite = super::finite;
        Self {
            min: min.as_vec2().map(|at| finite(at.next_down())),
            max: max.as_vec2().map(|at| finite(at.next_up())),
        }
    }

    /// The square of the distance to its nearest point.
    #[inline]
    pub fn distance_squared(&self, to: DVec2) -> f64 {
        (to.max(self.min.as_dvec2()).min(self.max.as_dvec2()) - to).length_squared()
    }
}
