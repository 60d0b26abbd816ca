//! A map's objects as entities and art.

use super::art::Stamp;
use super::layers::{Inherited, ONLY_ART};
use super::object::{Object, Shape};
use super::outline::{
    self, ONLY_POLYGONS, Pieces, around, corners, has_area, part_of, point_of, rounded,
};
use super::properties::{self, Properties, field_of};
use super::report::Problem;
use super::sources::Limit;
use super::terrain::{self, BOXED, Terrain};
use super::{Builder, convex, number};
use crate::components::{
    BehaviourComponent, ComponentType, HitboxComponent, Spec, SpriteComponent, TransformComponent,
};
use crate::diagnostics::unknown;
use crate::math::{Aabb, Vec2};
use crate::scene::Placed;
use crate::scene::reader::Place;
use crate::schema::{Map, Value};

const ONLY_QUARTER_TURNS: &str = "a solid tile object can be turned only by quarter turns";

/// An object where it stands, with what its properties and its layer make of it.
struct Standing<'a> {
    object: &'a Object,
    place: &'a Place,
    layer: &'a Inherited,
    terrain: Terrain,
    /// Those that are not its terrain's.
    properties: Properties,
    /// As seen from its position, before it is turned.
    area: Aabb,
}

fn points(corners: &[Vec2]) -> Value {
    Value::List(corners.iter().map(|at| Value::List(vec![number(at.x), number(at.y)])).collect())
}

impl Builder<'_> {
    /// Notes what a property that refers to this object holds, and what its own refer to.
    pub fn note_references(&mut self, object: &Object, layer: &Inherited) {
        let path = self.path(object, layer).map(|path| points(&path));
        let target = path.or_else(|| object.name.clone().map(Value::Text));
        self.targets.extend(target.map(|target| (object.id, target)));
        for property in object.properties.values() {
            // Many objects share the properties of one tile or template.
            if self.searched.insert(std::rc::Rc::as_ptr(property)) {
                properties::references(property, &mut self.referred_to);
            }
        }
    }

    fn path(&self, object: &Object, layer: &Inherited) -> Option<Vec<Vec2>> {
        let in_world = |point| object.in_world(&self.grid, layer.offset, point);
        Some(object.path()?.into_iter().map(in_world).collect())
    }

    fn in_world(&self, it: &Standing, point: Vec2) -> Vec2 {
        rounded(it.object.in_world(&self.grid, it.layer.offset, point))
    }

    /// The upright box round a part of an object, in the world.
    fn box_round(&self, it: &Standing, part: Aabb) -> Aabb {
        around(corners(part).map(|at| self.in_world(it, at)))
    }

    /// Makes the entities that an object stands for, and returns its tile if that is art.
    pub fn object(
        &mut self,
        object: &Object,
        place: &Place,
        layer: &Inherited,
    ) -> Result<Option<Stamp>, Problem> {
        let mut properties = object.properties.clone();
        let mut own = Terrain::take(&mut properties)?;
        match &object.class {
            Some(class) if self.scene.prefabs.contains_key(class) => {
                own.prefab = Some(class.clone())
            }
            Some(class) if own.prefab.is_none() => {
                self.report.warn_of(&format!("class {class}"), place, || {
                    let cause = unknown("prefab", class, self.scene.prefabs.keys());
                    format!(
                        "the class `{class}` is left out, with its objects' properties: {cause}"
                    )
                });
                properties.clear();
            }
            _ => {}
        }
        let is_route = object.path().is_some() && self.referred_to.contains(&object.id);
        if is_route && own.clone().plain().is_none() {
            return self.leave_out(&properties, "a path with no class").map(|()| None);
        }
        if object.shape == Shape::Text {
            self.report.warn(place, "text objects are not drawn");
        }
        let (terrain, area) = (own.within(&layer.terrain), object.area(self.grid.is_isometric()));
        let it = Standing { object, place, layer, terrain, properties, area };
        if it.terrain.prefab.is_some() {
            return self.entity(&it).map(|()| None);
        }
        self.scenery(it)?;
        Ok(object.tile.as_ref().and_then(|(tile, flips)| {
            let centre = object.in_world(&self.grid, layer.offset, area.min.midpoint(area.max));
            let area = match object.rotation == 0.0 {
                true => {
                    super::art::moved(area, object.in_world(&self.grid, layer.offset, Vec2::ZERO))
                }
                false => Aabb::around(centre, area.size() / 2.0),
            };
            Some(Stamp {
                rotation: object.rotation.to_radians(),
                opacity: (object.opacity.unwrap_or(1.0) * 255.0).round() as u8,
                ..Stamp::new(area, tile.art?, *flips)
            })
        }))
    }

    /// An object with no prefab: solids, a marker, or nothing that plays.
    fn scenery(&mut self, mut it: Standing) -> Result<(), Problem> {
        let (object, place) = (it.object, it.place);
        let is_stated = it.terrain.is_solid();
        let pieces = self.solid_pieces(&it)?;
        if !pieces.is_empty() {
            it.layer.check_plays()?;
            it.terrain.solid = Some(true);
            self.placed_objects += usize::from(is_stated || object.name.is_some());
            return (pieces.into_iter())
                .try_for_each(|piece| self.finish_entity(&it, piece, Map::new()));
        }
        if !has_area(it.area) {
            it.terrain = Terrain::default();
        }
        let sets_fields = it.properties.keys().any(|name| !matches!(field_of(name), Ok(None)));
        if it.terrain.is_solid() || sets_fields || object.name.is_some() && it.layer.plays() {
            return self.entity(&it);
        }
        if object.name.is_some() {
            self.report.warn(place, format!("an object's name is left out: {ONLY_ART}"));
        } else if object.tile.is_none() && object.class.is_none() && object.shape != Shape::Text {
            let message = "an object with no class and no name is left out, unless it is a solid \
                           or a path that another refers to";
            self.report.warn(place, message);
            // That says enough of its properties, unless one was meant to make it solid.
            it.properties.retain(|name, _| {
                properties::is_misspelt(name, properties::TERRAIN)
                    || properties::restyled(name).is_some()
            });
        }
        self.leave_out(&it.properties, "an object with no prefab")
    }

    /// The solids of a polygon, or of a tile that has collision shapes.
    fn solid_pieces(&mut self, it: &Standing) -> Result<Vec<Spec>, Problem> {
        let is_stated = it.terrain.is_solid();
        if let Some(path) = self.path(it.object, it.layer).filter(|_| is_stated) {
            if path.len() <= 3 || path.first() != path.last() {
                return Err(ONLY_POLYGONS.into());
            }
            if let Some(pieces) = outline::rectangles(&path).filter(|all| !all.is_empty()) {
                return Ok(pieces.into_iter().map(terrain::filling).collect());
            }
            let pieces = convex::pieces(&path)?;
            return Ok(pieces.iter().filter_map(|piece| convex::filling(piece)).collect());
        }
        let shaped = it.object.tile.as_ref().filter(|(tile, _)| !tile.collision.is_empty());
        let Some((tile, flips)) = shaped.filter(|_| it.terrain.solid != Some(false)) else {
            return Ok(Vec::new());
        };
        let cause = match it.layer.plays() {
            true => Some(ONLY_QUARTER_TURNS).filter(|_| it.object.rotation % 90.0 != 0.0),
            false => Some(ONLY_ART),
        };
        match cause {
            Some(cause) if is_stated => return Err(cause.into()),
            Some(cause) => {
                self.report.warn(it.place, format!("collision shapes are left out: {cause}"));
                return Ok(Vec::new());
            }
            None => {}
        }
        let shapes = match tile.collision.others.first() {
            // A solid tile object blocks with its box, and its shapes can only narrow that.
            Some((_, place)) if is_stated => {
                let advice = "without `solid` on the object or its layer, a polygon is a slope";
                self.report.warn(place, format!("{BOXED}; {advice}"));
                Pieces { rectangles: tile.collision.boxes().collect(), polygons: Vec::new() }
            }
            _ => self.usable_shapes(&tile.collision, &it.terrain)?,
        };
        self.sources.spend(Limit::SHAPES, shapes.polygons.iter().map(Vec::len).sum())?;
        let boxes = shapes.rectangles.iter().map(|share| part_of(it.area, *share, *flips));
        let boxes = boxes.map(|part| self.box_round(it, part)).filter(|piece| has_area(*piece));
        let put = |share: &Vec2| self.in_world(it, point_of(it.area, *share, *flips));
        let slopes = shapes.polygons.iter().map(|piece| piece.iter().map(put).collect::<Vec<_>>());
        let slopes = slopes.filter_map(|corners| convex::filling(&corners));
        Ok(boxes.map(terrain::filling).chain(slopes).collect())
    }

    /// One entity, with the transform, the hitbox and the `params` that its shape gives.
    fn entity(&mut self, it: &Standing) -> Result<(), Problem> {
        let Standing { object, layer, area, .. } = *it;
        layer.check_plays()?;
        let (mut spec, path, size) = (Spec::default(), self.path(object, layer), area.size());
        let centre = object.in_world(&self.grid, layer.offset, area.min + size / 2.0);
        let position = path.as_ref().and_then(|all| all.first().copied()).unwrap_or(centre);
        spec.set::<TransformComponent>("x", number(position.x));
        spec.set::<TransformComponent>("y", number(position.y));
        if object.rotation != 0.0 && path.is_none() {
            spec.set::<TransformComponent>("rotation", number(object.rotation.to_radians()));
        }
        if let Some((_, flips)) = &object.tile {
            let both = [("flip_x", flips.horizontal), ("flip_y", flips.vertical)];
            for (field, _) in both.into_iter().filter(|(_, is_on)| *is_on) {
                spec.set::<SpriteComponent>(field, Value::Flag(true));
            }
        }
        if let Some(opacity) = object.opacity {
            spec.set::<SpriteComponent>("opacity", number(opacity));
        }
        if let (Some(path), Shape::Polygon(_)) = (&path, &object.shape)
            && self.must_block(&it.terrain)
            && !self.has_own_hitbox(it)
        {
            match convex::pieces(path).as_deref() {
                Ok([piece]) => convex::set_points(&mut spec, position, piece),
                _ => self
                    .report
                    .warn(it.place, "a prefab's polygon blocks nothing unless it is convex"),
            }
        }
        let mut params = Map::from_iter(path.map(|path| ("points".into(), points(&path))));
        if object.tile.is_some() && it.terrain.prefab.is_some() {
            self.hitbox_from_tile(it, centre, &mut spec)?;
        } else if has_area(area) {
            params.extend([("width".into(), number(size.x)), ("height".into(), number(size.y))]);
            if it.terrain.prefab.is_some() || it.terrain.is_solid() {
                self.hitbox_from_shape(it, centre, &mut spec)?;
            }
        }
        self.placed_objects += 1;
        self.finish_entity(it, spec, params)
    }

    fn hitbox_from_shape(
        &mut self,
        it: &Standing,
        centre: Vec2,
        spec: &mut Spec,
    ) -> Result<(), Problem> {
        let (object, size) = (it.object, it.area.size());
        let is_slanted = object.tile.is_none() && self.grid.vector(size) != size;
        match object.shape {
            Shape::Round if size.x == size.y && !is_slanted => {
                spec.set::<HitboxComponent>("radius", number(size.x / 2.0));
            }
            Shape::Rectangle if object.rotation % 90.0 == 0.0 && !is_slanted => {
                let is_on_its_side = object.rotation % 180.0 != 0.0;
                super::set_box(spec, if is_on_its_side { Vec2::new(size.y, size.x) } else { size });
            }
            Shape::Rectangle if self.must_block(&it.terrain) => {
                convex::set_points(spec, centre, &corners(it.area).map(|at| self.in_world(it, at)));
            }
            _ if self.must_block(&it.terrain) => {
                return Err(format!("{ONLY_POLYGONS}, or as a circle").into());
            }
            _ => {
                self.report.warn(it.place, BOXED);
                super::set_box(spec, self.box_round(it, it.area).size().max(Vec2::ONE));
            }
        }
        Ok(())
    }

    fn has_own_hitbox(&self, it: &Standing) -> bool {
        let prefab = it.terrain.prefab.as_ref().and_then(|name| self.scene.prefabs.get(name));
        prefab.is_some_and(Spec::has::<HitboxComponent>)
            || it.properties.keys().any(|name| name.starts_with("hitbox."))
    }

    /// A tile's collision shapes are the hitbox of a prefab that has none.
    fn hitbox_from_tile(
        &mut self,
        it: &Standing,
        centre: Vec2,
        spec: &mut Spec,
    ) -> Result<(), Problem> {
        let Some((tile, flips)) = it.object.tile.as_ref().filter(|_| !self.has_own_hitbox(it))
        else {
            return Ok(());
        };
        let Some(share) = tile.collision.boxes().reduce(Aabb::union) else { return Ok(()) };
        self.sources.spend(Limit::SHAPES, tile.collision.boxes().count())?;
        let is_exact = tile.collision.rectangles == [share] && it.object.rotation % 90.0 == 0.0;
        if !is_exact {
            self.report.warn(it.place, BOXED);
        }
        let area = self.box_round(it, part_of(it.area, share, *flips));
        let offset = rounded(area.min.midpoint(area.max) - centre);
        if has_area(area) {
            super::set_box(spec, area.size());
            spec.set::<HitboxComponent>("offset_x", number(offset.x));
            spec.set::<HitboxComponent>("offset_y", number(offset.y));
        }
        Ok(())
    }

    /// Adds the object's name, terrain and properties. `params` holds what its shape tells a script.
    fn finish_entity(&mut self, it: &Standing, own: Spec, mut params: Map) -> Result<(), Problem> {
        let mut placed =
            Placed { name: it.object.name.clone(), prefab: it.terrain.prefab.clone(), own };
        it.terrain.apply(&mut placed.own);
        if placed.prefab.is_none() || it.object.is_hidden || !it.layer.visible {
            super::hide(&mut placed.own);
        }
        let mut plain = Properties::new();
        for (name, property) in &it.properties {
            match field_of(name).map_err(|message| property.problem(message))? {
                Some(field) => match self.value(property)? {
                    Value::None => {}
                    value => self.override_field(&mut placed.own, field, value, it.place)?,
                },
                None => drop(plain.insert(name.clone(), property.clone())),
            }
        }
        if self.scene.spec_of(&placed).has::<BehaviourComponent>() {
            for (name, property) in plain {
                match self.value(&property)? {
                    Value::None => {}
                    value => drop(params.insert(name, value)),
                }
            }
            if !params.is_empty() {
                let field = (ComponentType::named("behaviour")?, "params");
                self.override_field(&mut placed.own, field, Value::Map(params), it.place)?;
            }
        } else if placed.prefab.is_none() {
            self.leave_out(&plain, "an object with no prefab")?;
        } else {
            properties::leave_out(
                &plain,
                "an object whose prefab has no `behaviour`",
                &mut self.report,
            );
            if params.contains_key("points") {
                let message = "a path's points are left out, since its prefab has no `behaviour`";
                self.report.warn(it.place, message);
            }
        }
        self.place(placed, it.place)
    }
}
