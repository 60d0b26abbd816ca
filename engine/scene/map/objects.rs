//! A map's objects as entities.

use roxmltree::Node;
use tiled::{Object, ObjectAlignment, ObjectShape};

use super::art::{Flips, Stamp, area_at};
use super::layers::Inherited;
use super::properties::override_field;
use super::terrain::Terrain;
use super::tiles::known;
use super::{Builder, Problem, number};
use crate::components::{
    BehaviourComponent, HitboxComponent, Spec, SpriteComponent, TransformComponent,
};
use crate::math::{Vec2, trig};
use crate::scene::Placed;
use crate::scene::reader::Place;
use crate::schema::{Map, Text, Value};

/// A polyline's or polygon's corners in the world. A polygon ends where it began.
fn corners(object: &Object, offset: Vec2) -> Option<Vec<Vec2>> {
    let (points, closing) = match &object.shape {
        ObjectShape::Polyline { points } => (points, None),
        ObjectShape::Polygon { points } => (points, points.first()),
        _ => return None,
    };
    Some(
        points
            .iter()
            .chain(closing)
            .map(|point| in_world(object, offset, (*point).into()))
            .collect(),
    )
}

fn in_world(object: &Object, offset: Vec2, local: Vec2) -> Vec2 {
    let turn = trig::direction(f64::from(object.rotation).to_radians());
    offset + Vec2::new(object.x, object.y) + turn.rotate(local)
}

fn points(corners: &[Vec2]) -> Value {
    Value::List(corners.iter().map(|at| Value::List(vec![number(at.x), number(at.y)])).collect())
}

/// What a property that refers to this object holds.
pub fn as_target(object: &Object, offset: Vec2) -> Option<Value> {
    let name = (!object.name.is_empty()).then(|| Value::text(&object.name));
    corners(object, offset).map(|corners| points(&corners)).or(name)
}

/// Its size, and its top left corner as seen from its position.
fn frame(object: &Object) -> (Vec2, Vec2) {
    use ObjectAlignment as At;
    let size = match object.shape {
        ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height } => {
            Vec2::new(width, height)
        }
        _ => Vec2::ZERO,
    };
    let Some(set) = object.get_tile().map(|tile| tile.get_tileset()) else {
        return (size, Vec2::ZERO);
    };
    let anchor = match set.object_alignment {
        At::TopLeft => (0.0, 0.0),
        At::Top => (0.5, 0.0),
        At::TopRight => (1.0, 0.0),
        At::Left => (0.0, 0.5),
        At::Center => (0.5, 0.5),
        At::Right => (1.0, 0.5),
        At::BottomLeft | At::Unspecified => (0.0, 1.0),
        At::Bottom => (0.5, 1.0),
        At::BottomRight => (1.0, 1.0),
    };
    (size, Vec2::new(set.offset_x as f32, set.offset_y as f32) - size * Vec2::from(anchor))
}

impl Builder<'_> {
    /// Makes an entity of an object, or returns a tile that is only art.
    pub fn object(
        &mut self,
        object: &Object,
        node: Node,
        layer: &Inherited,
    ) -> Result<Option<Stamp>, Problem> {
        let place = self.file.part(node.range());
        let tile =
            object.get_tile().map(|tile| known(tile.get_tileset(), tile.id())).transpose()?;
        let mut properties = Map::new();
        if let Some(tile) = &tile {
            properties = self.values.table(&tile.properties)?;
        }
        properties.extend(self.values.table(&object.properties)?);
        let mut terrain = take_terrain(&mut properties)?;
        let classes = [
            node.attribute("class"),
            Some(&object.user_type),
            tile.as_ref().map(|tile| &*tile.user_type),
        ];
        let class = classes.into_iter().flatten().find(|class| !class.is_empty());
        terrain.prefab = class.map(Text::from).or(terrain.prefab);
        let corners = corners(object, layer.offset);
        if corners.is_some() && terrain.prefab.is_none() {
            self.paths.push((object.id(), place));
            let has_more = !properties.is_empty() || terrain != Terrain::default();
            return if has_more {
                Err("a path needs a class to have properties".into())
            } else {
                Ok(None)
            };
        }
        let terrain = terrain.within(&layer.terrain);
        let name = (!object.name.is_empty()).then(|| Text::from(object.name.as_str()));
        let art = match terrain.prefab {
            None => self.tile_art(object, layer)?,
            Some(_) => None,
        };
        if name.is_none() && terrain.clone().plain().is_none() {
            return match art {
                Some(art) if properties.is_empty() => Ok(Some(art)),
                _ => Err("the object needs a class, which names its prefab, or a name".into()),
            };
        }
        layer.check_plays()?;
        let mut placed = Placed { name, prefab: terrain.prefab.clone(), own: Spec::default() };
        let keeps_hitbox = tile.is_some() && terrain.prefab.is_some();
        let from_shape = shape(object, layer, corners, &terrain, keeps_hitbox, &mut placed.own)?;
        terrain.apply(&mut placed.own);
        if placed.prefab.is_none() || !object.visible || !layer.visible {
            super::hide(&mut placed.own);
        }
        self.check_class(&placed)?;
        self.give_properties(&mut placed, from_shape, properties, &place)?;
        self.place(placed, place)?;
        Ok(art)
    }

    fn tile_art(&mut self, object: &Object, layer: &Inherited) -> Result<Option<Stamp>, Problem> {
        let Some(tile) = object.get_tile() else { return Ok(None) };
        if object.rotation != 0.0 || object.opacity != 1.0 {
            return Err(
                "rotation and opacity are not supported on a tile object with no class".into()
            );
        }
        let (size, corner) = frame(object);
        let stamp = Stamp {
            area: area_at(in_world(object, layer.offset, corner), size),
            tile: self.catalog.tile(tile.get_tileset(), tile.id())?,
            flips: Flips { diagonal: tile.flip_d, horizontal: tile.flip_h, vertical: tile.flip_v },
        };
        Ok(Some(stamp))
    }

    /// `params` holds what the shape tells a script, if there is one to tell.
    fn give_properties(
        &mut self,
        placed: &mut Placed,
        mut params: Map,
        properties: Map,
        place: &Place,
    ) -> Result<(), String> {
        let mut first_param = params.contains_key("points").then(|| Text::from("points"));
        for (name, value) in properties {
            if let Some(field) = name.split_once('.') {
                override_field(&mut placed.own, field, value, place, self.findings)?;
            } else {
                first_param.get_or_insert(name.clone());
                params.insert(name, value);
            }
        }
        if self.scene.spec_of(placed).has::<BehaviourComponent>() {
            if !params.is_empty() {
                let field = ("behaviour", "params");
                override_field(&mut placed.own, field, Value::Map(params), place, self.findings)?;
            }
        } else if let Some(name) = first_param {
            return Err(format!(
                "`{name}` would go into `params`, but the object's prefab has no `behaviour`; \
                 a property such as `health.max` sets a component's field"
            ));
        }
        Ok(())
    }
}

fn take_terrain(properties: &mut Map) -> Result<Terrain, String> {
    let mut flag = |name: &str| match properties.remove(name) {
        None => Ok(None),
        Some(Value::Flag(flag)) => Ok(Some(flag)),
        Some(_) => Err(format!("the property `{name}` must be a bool")),
    };
    let (solid, one_way) = (flag("solid")?, flag("one_way")?);
    let prefab = properties.remove("prefab").map(|name| name.as_text().cloned());
    let prefab =
        prefab.map(|name| name.ok_or("the property `prefab` must be a string")).transpose()?;
    Ok(Terrain { solid, one_way, prefab })
}

/// Sets the transform and hitbox that an object's shape gives, and returns its `params`.
fn shape(
    object: &Object,
    layer: &Inherited,
    corners: Option<Vec<Vec2>>,
    terrain: &Terrain,
    keeps_hitbox: bool,
    spec: &mut Spec,
) -> Result<Map, String> {
    let (size, corner) = frame(object);
    let centre = in_world(object, layer.offset, corner + size / 2.0);
    let position = corners.as_ref().and_then(|all| all.first().copied()).unwrap_or(centre);
    spec.set::<TransformComponent>("x", number(position.x));
    spec.set::<TransformComponent>("y", number(position.y));
    if object.rotation != 0.0 && corners.is_none() {
        spec.set::<TransformComponent>("rotation", number(object.rotation.to_radians()));
    }
    let mut params = Map::from_iter(corners.map(|corners| ("points".into(), points(&corners))));
    if let Some(tile) = object.get_tile() {
        for (field, _) in
            [("flip_x", tile.flip_h), ("flip_y", tile.flip_v)].into_iter().filter(|(_, on)| *on)
        {
            spec.set::<SpriteComponent>(field, Value::Flag(true));
        }
    }
    if object.opacity != 1.0 {
        spec.set::<SpriteComponent>("opacity", number(object.opacity));
    }
    if size.min_element() <= 0.0 || keeps_hitbox {
        return match terrain.is_solid() && terrain.prefab.is_none() {
            true => Err("a solid object needs a width and a height".into()),
            false => Ok(params),
        };
    }
    params.extend([("width".into(), number(size.x)), ("height".into(), number(size.y))]);
    if terrain.prefab.is_none() && !terrain.is_solid() {
        return Ok(params);
    }
    match object.shape {
        ObjectShape::Ellipse { .. } if size.x != size.y => {
            return Err("an ellipse is not supported as a hitbox; make it a circle".into());
        }
        ObjectShape::Ellipse { .. } => spec.set::<HitboxComponent>("radius", number(size.x / 2.0)),
        _ if object.rotation % 90.0 != 0.0 => {
            return Err("a rectangle is a hitbox, which can be turned only by quarters".into());
        }
        _ => {
            let is_on_its_side = object.rotation % 180.0 != 0.0;
            super::set_box(spec, if is_on_its_side { Vec2::new(size.y, size.x) } else { size });
        }
    }
    Ok(params)
}
