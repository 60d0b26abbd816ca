//! One frame: everything that a renderer needs, and nothing that ties it to the world.

use bytemuck::{Pod, Zeroable};

use super::{Births, Figure, Geometry, Texture};
use crate::components::{EntityId, Tick};
use crate::math::{Aabb, Vec2};
use crate::schema::Color;

const UNIT: f32 = i16::MAX as f32;

/// What instances that look alike have in common.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    /// Half the picture's width and height in units. A negative one mirrors it.
    pub half: Vec2,
    /// Its left, top, width and height in the texture's pixels.
    pub source: [u16; 4],
    pub tint: Color,
    /// How far it is turned white, of 255.
    pub flash: u8,
    /// It adds light and hides nothing.
    pub glow: bool,
}

/// What an instance shows.
#[derive(Clone, Copy, Debug)]
pub enum Look<'a> {
    Picture(&'a Style),
    Figure(&'a Figure),
}

/// One picture on the screen, in 16 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Instance {
    /// Its centre, in units from the screen's top left corner.
    pub position: [f32; 2],
    /// The unit vector along which its right side points, scaled to fit.
    pub heading: [i16; 2],
    /// Its place in the list's `styles`; or, with `FIGURE` added, in its `figures`.
    pub style: u32,
}

impl Instance {
    /// The window's vertex shader has this too.
    const FIGURE: u32 = 1 << 31;

    #[inline]
    pub fn new(position: Vec2, heading: Vec2, style: u32) -> Self {
        // A sum this large has its whole part in its low bits, which is cheaper than a cast.
        const ROUNDING: f32 = (3 << 22) as f32;
        let pack = |share: f32| (share * UNIT + ROUNDING).to_bits() as i16;
        let heading = [pack(heading.x), pack(heading.y)];
        Self { position: position.into(), heading, style }
    }

    pub fn position(&self) -> Vec2 {
        self.position.into()
    }

    pub fn heading(&self) -> Vec2 {
        Vec2::new(self.heading[0].into(), self.heading[1].into()) / UNIT
    }
}

/// What a batch shows. Within a layer they are drawn in this order, and the HUD is over all layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Part {
    /// The scene's parallax layer at this index.
    Parallax(u32),
    /// The map's layer at this index.
    Map(u32),
    Entities,
    Missiles,
    Particles,
    /// What scripts draw in the world.
    Drawings,
    /// What they draw on the screen. The HUD begins here.
    Overlay,
    Images,
    Bars,
    Text,
}

impl Part {
    pub fn is_entities(self) -> bool {
        matches!(self, Self::Entities | Self::Missiles)
    }

    fn is_hud(self) -> bool {
        self >= Self::Overlay
    }

    /// Whether its batches are painted in the order that they were added.
    fn is_in_order(self) -> bool {
        self >= Self::Drawings
    }
}

/// Instances that one draw call paints, in order.
#[derive(Clone, Debug)]
pub struct Batch {
    pub layer: i32,
    pub part: Part,
    pub texture: Texture,
    pub instances: Vec<Instance>,
    /// The low half of each instance's entity id, if these are entities and the artist keeps ids.
    pub(super) ids: Vec<u32>,
}

/// A clone holds no spare capacity, so it is the one to store.
#[derive(Clone, Debug, Default)]
pub struct DrawList {
    pub tick: Tick,
    /// The screen's width and height in units.
    pub size: Vec2,
    /// The point of the world at the screen's top left corner, shake included.
    pub corner: Vec2,
    pub background: Color,
    /// It is painted at one pixel to a unit, and that picture is enlarged.
    pub pixel_art: bool,
    pub styles: Vec<Style>,
    pub figures: Vec<Figure>,
    /// Furthest first.
    pub batches: Vec<Batch>,
    /// Empty unless the artist keeps ids.
    pub births: Births,
    /// No entity in the frame has an id this high.
    pub(super) next_id: EntityId,
}

impl DrawList {
    #[inline]
    pub fn look(&self, instance: &Instance) -> Look<'_> {
        match instance.style.checked_sub(Instance::FIGURE) {
            Some(figure) => Look::Figure(&self.figures[figure as usize]),
            None => Look::Picture(&self.styles[instance.style as usize]),
        }
    }

    /// The part of the world that the screen covers.
    pub fn view(&self) -> Aabb {
        Aabb { min: self.corner, max: self.corner + self.size }
    }

    #[cfg(feature = "internals")]
    pub fn instance_count(&self) -> usize {
        self.batches.iter().map(|batch| batch.instances.len()).sum()
    }

    /// The memory that a clone takes, apart from the textures and births that it shares.
    pub fn bytes(&self) -> usize {
        let of_batch = |batch: &Batch| {
            size_of::<Batch>() + size_of_val(&batch.instances[..]) + size_of_val(&batch.ids[..])
        };
        size_of::<Self>()
            + size_of_val(&self.styles[..])
            + size_of_val(&self.figures[..])
            + self.batches.iter().map(of_batch).sum::<usize>()
    }

    /// Each entity's pictures, furthest first, with a figure as the box round it. There are none unless the artist keeps ids.
    pub fn entities(&self) -> impl Iterator<Item = (EntityId, &Instance, Style)> {
        let pairs = self.batches.iter().flat_map(|batch| batch.ids.iter().zip(&batch.instances));
        pairs.map(|(low, instance)| {
            let id = self.next_id - EntityId::from((self.next_id as u32).wrapping_sub(*low));
            let style = match self.look(instance) {
                Look::Picture(style) => *style,
                Look::Figure(&Figure { geometry, tint, glow }) => {
                    let half = geometry
                        .hull(Vec2::X)
                        .into_iter()
                        .map(Vec2::abs)
                        .fold(Vec2::ZERO, Vec2::max);
                    Style { half, source: [0; 4], tint, flash: 0, glow }
                }
            };
            (id, instance, style)
        })
    }

    /// The entity at a point of the world, or within `slack` units of it. Of several, it is the one
    /// whose centre is nearest for its size, so that a bullet over a boss can be picked.
    pub fn pick(&self, point: Vec2, slack: f32) -> Option<EntityId> {
        let hits = self.entities().filter_map(|(id, instance, style)| {
            let (offset, heading) = (point - self.corner - instance.position(), instance.heading());
            let local = Vec2::new(offset.dot(heading), heading.perp_dot(offset));
            let half = style.half.abs() + slack;
            let rank = ((local / half).length() + 0.1) * half.min_element();
            local.abs().cmple(half).all().then_some((rank, id))
        });
        hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// Only the entities, faded and with no background, to be painted over another frame.
    pub fn ghost(&self, opacity: f32) -> Self {
        let fade = |style: &Style| Style { tint: faded(style.tint, opacity), ..*style };
        let dim = |figure: &Figure| Figure { tint: faded(figure.tint, opacity), ..*figure };
        Self {
            styles: self.styles.iter().map(fade).collect(),
            figures: self.figures.iter().map(dim).collect(),
            ..self.only(Part::is_entities)
        }
    }

    /// All that is under the HUD, and the HUD with no background, so that more can go between them.
    pub fn split_hud(&self) -> [Self; 2] {
        let under = Self { background: self.background, ..self.only(|part| !part.is_hud()) };
        [under, self.only(Part::is_hud)]
    }

    /// With no background.
    fn only(&self, test: impl Fn(Part) -> bool) -> Self {
        Self {
            background: Color::default(),
            styles: self.styles.clone(),
            figures: self.figures.clone(),
            batches: self.batches.iter().filter(|each| test(each.part)).cloned().collect(),
            births: self.births.clone(),
            ..*self
        }
    }

    /// Empties it for a new frame, keeping its memory.
    pub(super) fn clear(&mut self) {
        self.styles.clear();
        self.figures.clear();
        self.batches.retain(|batch| !batch.part.is_in_order());
        for batch in &mut self.batches {
            batch.instances.clear();
            batch.ids.clear();
        }
    }

    /// Puts the batches in the order of painting.
    pub(super) fn finish(&mut self) {
        self.batches.retain(|batch| !batch.instances.is_empty());
        // Textures within a layer go by their size, which is the same on every frame and run.
        self.batches.sort_by_key(|Batch { layer, part, texture, .. }| {
            let image = &texture.image;
            let rank = (texture.is_ink(), !(image.width * image.height));
            (part.is_hud(), *layer, *part, Some(rank).filter(|_| !part.is_in_order()))
        });
    }

    /// Makes all that it holds a part of a larger screen, with its corner at `offset`.
    pub(super) fn inset(&mut self, offset: Vec2, screen: Vec2) {
        (self.size, self.corner) = (screen, self.corner - offset);
        if offset != Vec2::ZERO {
            for instance in self.batches.iter_mut().flat_map(|batch| &mut batch.instances) {
                instance.position = (instance.position() + offset).into();
            }
        }
    }

    /// The index of the batch for these, which is added if need be.
    pub(super) fn batch(&mut self, layer: i32, part: Part, texture: &Texture) -> usize {
        let fits =
            |batch: &Batch| batch.layer == layer && batch.part == part && batch.texture.is(texture);
        self.batches.iter().position(fits).unwrap_or_else(|| self.new_batch(layer, part, texture))
    }

    pub(super) fn new_batch(&mut self, layer: i32, part: Part, texture: &Texture) -> usize {
        let (instances, ids) = Default::default();
        self.batches.push(Batch { layer, part, texture: texture.clone(), instances, ids });
        self.batches.len() - 1
    }

    pub(super) fn style(&mut self, style: Style) -> u32 {
        if self.styles.last() != Some(&style) {
            self.styles.push(style);
        }
        self.styles.len() as u32 - 1
    }

    /// Whether a picture that reaches so far from a point of the screen can be seen.
    #[inline]
    pub(super) fn shows(&self, position: Vec2, reach: f32) -> bool {
        let beyond = (position - self.size / 2.0).abs() - self.size / 2.0;
        (beyond.x < reach) & (beyond.y < reach)
    }

    /// The instance for a picture with a style of its own, if it can be seen.
    pub(super) fn place(
        &mut self,
        position: Vec2,
        heading: Vec2,
        style: Style,
    ) -> Option<Instance> {
        let reach = style.half.length();
        (reach.is_finite() && self.shows(position, reach) && style.tint.0[3] > 0)
            .then(|| Instance::new(position, heading, self.style(style)))
    }

    /// The instance for a figure, if it can be seen.
    #[inline]
    pub(super) fn place_figure(
        &mut self,
        position: Vec2,
        heading: Vec2,
        figure: Figure,
    ) -> Option<Instance> {
        let (middle, half) = match figure.geometry {
            Geometry::Box { half, .. } => (position, half),
            Geometry::Triangle { corners: [a, b, c], .. } => {
                let (min, max) = (a.min(b).min(c), a.max(b).max(c));
                (position + min.midpoint(max), (max - min) / 2.0)
            }
        };
        let reach = half.length() + 1.0;
        let is_seen = half.min_element() > 0.0 && figure.tint.0[3] > 0;
        (is_seen && reach.is_finite() && self.shows(middle, reach)).then(|| {
            if self.figures.last() != Some(&figure) {
                self.figures.push(figure);
            }
            Instance::new(position, heading, Instance::FIGURE + self.figures.len() as u32 - 1)
        })
    }

    pub(super) fn add(&mut self, batch: usize, position: Vec2, heading: Vec2, style: Style) {
        let instance = self.place(position, heading, style);
        self.batches[batch].instances.extend(instance);
    }
}

pub(super) fn faded(Color([red, green, blue, alpha]): Color, opacity: f32) -> Color {
    Color([red, green, blue, (f32::from(alpha) * opacity + 0.5) as u8])
}

pub(super) fn mixed(from: Color, to: Color, share: f32) -> Color {
    let mix = |at: usize| f32::from(from.0[at]) * (1.0 - share) + f32::from(to.0[at]) * share;
    Color([0, 1, 2, 3].map(|at| (mix(at) + 0.5) as u8))
}

/// The colour's light multiplied by `share`.
pub(super) fn shaded(color: Color, share: f32) -> Color {
    mixed(Color([0, 0, 0, color.0[3]]), color, share)
}
