//! Adds pictures and figures to a list so that, within a layer, later ones are in front.

use rustc_hash::FxHashMap;

use super::figure::Figure;
use super::shapes::ATLAS;
use super::{DrawList, Instance, Part, Style, Texture};
use crate::math::Vec2;

/// Where something stands on the screen, and which way its right side points.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    pub position: Vec2,
    pub heading: Vec2,
}

impl Pose {
    pub fn upright(position: Vec2) -> Self {
        Self { position, heading: Vec2::X }
    }

    /// Moved along its own axes.
    #[inline]
    pub fn shifted(self, offset: Vec2) -> Self {
        Self { position: self.position + self.heading.rotate(offset), ..self }
    }
}

pub struct Painter<'a> {
    pub list: &'a mut DrawList,
    depth: (i32, Part),
    /// The last batch at that depth, and at each of the others.
    batch: Option<usize>,
    others: FxHashMap<(i32, Part), Option<usize>>,
}

impl<'a> Painter<'a> {
    pub fn new(list: &'a mut DrawList) -> Self {
        Self { list, depth: (0, Part::Overlay), batch: None, others: FxHashMap::default() }
    }

    /// Chooses where what follows goes.
    #[inline]
    pub fn at(&mut self, layer: i32, part: Part) -> &mut Self {
        if self.depth != (layer, part) {
            self.others.insert(self.depth, self.batch);
            self.depth = (layer, part);
            self.batch = self.others.get(&self.depth).copied().flatten();
        }
        self
    }

    /// A figure needs no texture, so it can join any batch.
    #[inline]
    fn push(&mut self, texture: Option<&Texture>, instance: Instance) {
        let fits = |at: &usize| texture.is_none_or(|it| self.list.batches[*at].texture.is(it));
        let batch = self.batch.filter(fits).unwrap_or_else(|| {
            self.list.new_batch(self.depth.0, self.depth.1, texture.unwrap_or(&ATLAS.texture))
        });
        self.batch = Some(batch);
        self.list.batches[batch].instances.push(instance);
    }

    #[inline]
    pub fn picture(&mut self, texture: &Texture, pose: Pose, style: Style) {
        if let Some(instance) = self.list.place(pose.position, pose.heading, style) {
            self.push(Some(texture), instance);
        }
    }

    #[inline]
    pub fn figure(&mut self, pose: Pose, figure: Figure) {
        if let Some(instance) = self.list.place_figure(pose.position, pose.heading, figure) {
            self.push(None, instance);
        }
    }
}
