//! Tiles that take part in the game, merged into few rectangles where they are no slopes.

use super::outline::{Collision, Pieces};
use super::properties::{self, Properties, TERRAIN, is_misspelt, restyled};
use super::report::Problem;
use super::{Builder, element, number};
use crate::components::{SolidComponent, Spec, TransformComponent};
use crate::diagnostics::unknown;
use crate::math::Aabb;
use crate::schema::{Text, Value};

/// What a layer, a tile or an object says that its area is.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Terrain {
    pub solid: Option<bool>,
    pub one_way: Option<bool>,
    pub prefab: Option<Text>,
}

impl Terrain {
    /// Takes its properties from among the others. Old releases of Tiled had only strings.
    pub fn take(properties: &mut Properties) -> Result<Self, Problem> {
        let mut flag = |name: &str| {
            let Some(property) = properties.remove(name) else { return Ok(None) };
            let wrong = || property.problem(format!("the property `{name}` must be a bool"));
            element::flag(properties::text(&property)).map(Some).ok_or_else(wrong)
        };
        let (solid, one_way) = (flag("solid")?, flag("one_way")?);
        let prefab = properties.remove("prefab");
        let prefab = prefab.as_deref().map(properties::text).filter(|name| !name.is_empty());
        Ok(Self { solid, one_way, prefab: prefab.map(Text::from) })
    }

    /// This, with whatever it leaves unsaid taken from the layer or group that it is in.
    pub fn within(self, outer: &Self) -> Self {
        Self {
            solid: self.solid.or(outer.solid),
            one_way: self.one_way.or(outer.one_way),
            prefab: self.prefab.or_else(|| outer.prefab.clone()),
        }
    }

    pub fn is_one_way(&self) -> bool {
        self.one_way == Some(true)
    }

    pub fn is_solid(&self) -> bool {
        self.solid.unwrap_or(self.is_one_way())
    }

    /// The same, spelt one way, or `None` if it is only art.
    pub fn plain(self) -> Option<Self> {
        let (solid, one_way) = (Some(self.is_solid()), Some(self.is_solid() && self.is_one_way()));
        (self.is_solid() || self.prefab.is_some()).then_some(Self { solid, one_way, ..self })
    }

    pub fn apply(&self, spec: &mut Spec) {
        if self.is_solid() {
            spec.set::<SolidComponent>("one_way", Value::Flag(self.is_one_way()));
        }
    }
}

impl Builder<'_> {
    /// The terrain of a layer or a painted tile, which can use no other property.
    pub fn terrain(
        &mut self,
        mut properties: Properties,
        holder: &str,
    ) -> Result<Terrain, Problem> {
        let terrain = Terrain::take(&mut properties)?;
        self.leave_out(&properties, holder)?;
        Ok(terrain)
    }

    /// Warns of properties that nothing reads, and refuses one that was meant to make terrain.
    pub fn leave_out(&mut self, properties: &Properties, holder: &str) -> Result<(), Problem> {
        for (name, property) in properties {
            if is_misspelt(name, TERRAIN) && restyled(name).is_none() {
                return Err(property.problem(unknown("property", name, TERRAIN)));
            }
        }
        properties::leave_out(properties, holder, &mut self.report);
        Ok(())
    }

    /// Whether the map or the prefab says in so many words that an area is solid.
    pub fn must_block(&self, terrain: &Terrain) -> bool {
        let prefab = terrain.prefab.as_ref().and_then(|name| self.scene.prefabs.get(name));
        terrain.is_solid() || prefab.is_some_and(Spec::has::<SolidComponent>)
    }

    /// The shares of a tile that are terrain, given what its properties say. A curve or a line is
    /// refused where it must block, since a body would fall through it.
    pub fn usable_shapes(
        &mut self,
        collision: &Collision,
        terrain: &Terrain,
    ) -> Result<Pieces, Problem> {
        let must_block = self.must_block(terrain);
        if let Some((_, place)) = collision.others.first()
            && terrain.prefab.is_some()
            && !must_block
        {
            self.report.warn(place, BOXED);
            return Ok(Pieces { rectangles: collision.boxes().collect(), polygons: Vec::new() });
        }
        match &collision.unusable {
            Some((place, why)) if must_block => {
                return Err(Problem::At(place.clone(), why.clone()));
            }
            Some((place, why)) => {
                self.report.warn(place, format!("a collision shape is left out: {why}"));
            }
            None => {}
        }
        Ok(Pieces {
            rectangles: collision.rectangles.clone(),
            polygons: collision.polygons.clone(),
        })
    }
}

pub const BOXED: &str = "a hitbox here is an upright rectangle or a circle, so this shape gives the upright box round it";

/// The position and hitbox of an entity that fills an area.
pub fn filling(area: Aabb) -> Spec {
    let (mut spec, centre) = (Spec::default(), (area.min + area.max) / 2.0);
    spec.set::<TransformComponent>("x", number(centre.x));
    spec.set::<TransformComponent>("y", number(centre.y));
    super::set_box(&mut spec, area.size());
    spec
}
