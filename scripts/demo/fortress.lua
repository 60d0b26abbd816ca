-- Terrain: towers that scroll by along the floor and the ceiling.
local fortress = {}

local WIDTH, HEIGHT, SPEED = 96, 256, 120 -- as the "tower" prefab has them
local STOREY = 40

---@param cell string A height, and perhaps a T.
---@param edge number The y of the edge that it grows from.
---@param grows number 1 is down and -1 is up.
local function build(cell, edge, grows)
  local storeys = tonumber(cell:sub(1, 1))
  if not storeys then
    return
  end
  local y = edge + grows * (storeys * STOREY - HEIGHT / 2)
  local sprite = { frame = math.random(0, 2), flip_y = grows > 0 }
  local tower = spawn("tower", { x = scene.width + WIDTH, y = y, sprite = sprite })
  if cell:sub(2) == "T" then
    spawn("turret", { parent = { id = tower, y = grows * (HEIGHT / 2 + 12) } })
  end
end

---Builds two rows of towers, each written as two characters a tower, as they come into view.
---@param rows { ceiling: string, floor: string }
function fortress.scroll(rows)
  for at = 1, math.max(#rows.ceiling, #rows.floor), 2 do
    build(rows.ceiling:sub(at, at + 1), 0, 1)
    build(rows.floor:sub(at, at + 1), scene.height, -1)
    wait(WIDTH / SPEED)
  end
end

return fortress
