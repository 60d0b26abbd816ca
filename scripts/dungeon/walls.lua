-- The tiles that change. Which ones break, and what they hold, is in the tileset's properties.
local walls = {}

local TILE = 32

---Hits the tile at a point, which may weaken it or break it.
---@param x number
---@param y number
function walls.strike(x, y)
  local tile = tile_at(x, y, "walls")
  if tile and tile.properties.weakens_to then
    set_tile(x, y, "walls", tile.properties.weakens_to)
    play_sound("rattle", { pitch = 0.5 })
  elseif tile and tile.properties.breaks then
    set_tile(x, y, "walls", nil)
    set_tile(x, y, "litter", "rubble")
    play_effect("crumble", { x = tile.x, y = tile.y })
    if tile.properties.holds then
      spawn(math.random() < 0.35 and tile.properties.holds or "gem", { x = tile.x, y = tile.y })
    end
  end
end

---Hits the tiles all round a point.
---@param x number
---@param y number
---@param reach number
function walls.smash(x, y, reach)
  for across = -1, 1, 0.5 do
    for down = -1, 1, 0.5 do
      walls.strike(x + across * reach, y + down * reach)
    end
  end
end

---Raises the gate, a tile at a time, from the marker at its left end. It waits.
function walls.open_gate()
  local gate = assert(find("gate"), "the map has no marker named gate")
  local tile = tile_at(gate.x, gate.y, "walls")
  while tile and tile.class == "gate" do
    set_tile(tile.x, tile.y, "walls", nil)
    play_effect("crumble", { x = tile.x, y = tile.y })
    wait(0.25)
    tile = tile_at(tile.x + TILE, tile.y, "walls")
  end
end

return walls
