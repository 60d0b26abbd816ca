//! Reading and changing the map's tiles, for `runtime/api/tiles.lua`.

use std::sync::Arc;

use super::Binder;
use crate::diagnostics::unknown;
use crate::math::Vec2;
use crate::scene::map::TileData;
use crate::schema::{Value, weight_of};
use crate::script::host::Host;
use crate::script::watchdog;
use crate::world::tile_solids::set_tile;
use crate::world::{ScriptLink, TilePlace};

/// What making or removing one of a tile's entities counts for.
const WORK_PER_ENTITY: usize = 200;
const PASSED_PER_WORK: usize = 8;

impl Host {
    fn tiles(&self, name: &str) -> Result<Arc<TileData>, String> {
        let data = self.world.tile_data().cloned();
        data.ok_or_else(|| format!("`{name}` needs a scene whose `map` has a tile layer"))
    }

    fn describe_tile(&self, data: &TileData, at @ (layer, cell): TilePlace) -> Option<Value> {
        let (gid, centre) = (self.world.tile(at), data.centre_of(layer, cell));
        let kind = data.kind(gid)?;
        watchdog::charge(weight_of(&kind.properties) as i64 / 8);
        let numbers = [
            ("id", f64::from(kind.id)),
            ("gid", gid.into()),
            ("column", cell[0].into()),
            ("row", cell[1].into()),
            ("x", centre.x.into()),
            ("y", centre.y.into()),
        ];
        let others = [
            ("tileset", Value::Text(kind.tileset.clone())),
            ("layer", Value::Text(data.layers[layer].name.clone())),
            ("class", kind.class.clone().map_or(Value::None, Value::Text)),
            ("properties", Value::Map(kind.properties.clone())),
        ];
        let fields = numbers.map(|(name, it)| (name, Value::Number(it))).into_iter().chain(others);
        let fields = fields.filter(|(_, value)| *value != Value::None);
        Some(Value::Map(fields.map(|(name, value)| (name.into(), value)).collect()))
    }
}

fn number_of(data: &TileData, tileset: Option<String>, id: u32) -> Result<u32, String> {
    let names = || data.tilesets.iter().map(|(name, _)| &**name);
    let tileset = tileset.as_deref().or(names().next()).unwrap_or_default();
    if !names().any(|name| name == tileset) {
        return Err(unknown("tileset", tileset, names()));
    }
    data.number_of(tileset, id).ok_or_else(|| {
        format!(
            "tileset `{tileset}` has no tile {id} in an image that the map uses; if it has that \
             tile, paint it once on a hidden layer"
        )
    })
}

pub fn bind(binder: &Binder) -> mlua::Result<()> {
    binder.fallible("tile_at", |host, (x, y, layer): (f32, f32, Option<String>)| {
        if layer.is_none() && host.world.tile_data().is_none() {
            return Ok(None);
        }
        let data = host.tiles("tile_at")?;
        let on = |layer| host.describe_tile(&data, (layer, data.cell_at(layer, Vec2::new(x, y))));
        watchdog::charge(10 * data.layers.len() as i64);
        Ok(match layer {
            Some(name) => on(data.layer_named(&name)?),
            None => (0..data.layers.len()).rev().filter(|it| data.layers[*it].plays).find_map(on),
        })
    })?;
    binder.fallible("tile_with_class", |host, class: String| {
        let data = host.tiles("set_tile")?;
        let classes = || data.kinds().filter_map(|(gid, kind)| Some((gid, kind.class.as_deref()?)));
        let passed = data.kinds().take_while(|(_, kind)| kind.class.as_deref() != Some(&class));
        watchdog::charge((passed.count() / 2) as i64);
        let found = classes().find(|(_, other)| *other == class).map(|(gid, _)| gid);
        found.ok_or_else(|| unknown("tile class", &class, classes().map(|(_, class)| class)))
    })?;
    // A tile that was read from the map keeps its flips, unless the script has changed its id.
    binder.fallible("tile_with_id", |host, (id, tileset, gid): (u32, Option<String>, u32)| {
        let data = host.tiles("set_tile")?;
        let number = number_of(&data, tileset, id)?;
        let is_it = data.kind(gid).zip(data.kind(number)).is_some_and(|(a, b)| std::ptr::eq(a, b));
        Ok(if is_it { gid } else { number })
    })?;
    binder.fallible("set_tile", |host, (x, y, layer, gid): (f32, f32, String, u32)| {
        let (data, first) = (host.tiles("set_tile")?, host.world.next_id());
        let index = data.layer_named(&layer)?;
        let change = set_tile(&mut host.world, (index, data.cell_at(index, Vec2::new(x, y))), gid)
            .map_err(|cause| format!("that tile cannot be set on layer `{layer}`: {cause}"))?;
        let entities = (host.world.next_id() - first) as usize + change.removed.len();
        watchdog::charge((entities * WORK_PER_ENTITY + change.passed / PASSED_PER_WORK) as i64);
        let links = change.removed.iter().filter_map(|id| host.world.get::<ScriptLink>(*id));
        Ok(links.map(|link| link.slot).filter(|slot| *slot != 0).collect::<Vec<_>>())
    })
}
