-- The map's tiles.

local api = require("runtime.api")
local behaviour = require("runtime.behaviour")
local check = require("runtime.check")
local host = require("host")

---Returns the map's tile at a point, or nil if there is none.
---@param x number
---@param y number
---@param layer? string A tile layer's name. The default is the topmost that has a tile there, of those with no parallax.
---@return Tile?
function api.tile_at(x, y, layer)
  check.finite(x, "`x` of `tile_at`")
  check.finite(y, "`y` of `tile_at`")
  return host.tile_at(x, y, layer)
end

---@param value any
---@return boolean
local function is_id(value)
  return type(value) == "number" and value >= 0 and value < 2 ^ 32 and value % 1 == 0
end

---The number that a tile has in the map, or 0 for none.
---@param tile any
---@return integer
local function number_of(tile)
  if tile == nil then
    return 0
  elseif type(tile) == "string" then
    return host.tile_with_class(tile)
  end
  local given = type(tile) == "table" and tile or { id = tile }
  if not is_id(given.id) then
    local shown = check.show(given.id)
    check.fail("the id of `tile` of `set_tile` must be a whole number, 0 or more, not %s", shown)
  elseif given.tileset ~= nil then
    check.type(given.tileset, "string", "`tile.tileset` of `set_tile`")
  end
  return host.tile_with_id(given.id, given.tileset, is_id(given.gid) and given.gid or 0)
end

---Puts a tile in the cell at a point, or with nil takes the cell's tile away. The picture and the
---solids change at once, as if the map had been painted so.
---@param x number
---@param y number
---@param layer string A tile layer's name.
---@param tile? integer|string|table A tile's class; its id in the map's first tileset; a table of `id` and `tileset`; or what `tile_at` has returned.
function api.set_tile(x, y, layer, tile)
  check.acting("set_tile")
  check.finite(x, "`x` of `set_tile`")
  check.finite(y, "`y` of `set_tile`")
  check.type(layer, "string", "`layer` of `set_tile`")
  behaviour.die_all(host.set_tile(x, y, layer, number_of(tile)))
  behaviour.catch_up()
end
