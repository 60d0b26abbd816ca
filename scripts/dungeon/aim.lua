-- Where a hero aims: by the right stick, the aiming keys or the mouse, whichever was used last.
local monster = require("dungeon.monster")
local move = require("volley.move")

local aim = {}

---@param less string
---@param more string
---@param seat integer
---@return number
local function axis(less, more, seat)
  return (input.held(more, seat) and 1 or 0) - (input.held(less, seat) and 1 or 0)
end

---The angle to the nearest monster in sight, of those within `arc` of `angle`.
---@param hero Entity
---@param angle number
---@param arc number
---@return number
local function assisted(hero, angle, arc)
  for _, other in ipairs(find_near(hero.x, hero.y, 480, { tag = "monster", limit = 24 })) do
    local to = move.angle(hero, other)
    if math.cos(to - angle) >= math.cos(arc) and monster.sees(hero, other, math.huge) then
      return to
    end
  end
  return angle
end

---Returns the angle, and whether to shoot. The stick and the aiming keys shoot by themselves.
---@param hero Entity
---@return number
---@return boolean
function aim.read(hero)
  local seat = hero.player.seat
  local stick_x, stick_y = input.aim(seat)
  local keys_x, keys_y = axis("aim_left", "aim_right", seat), axis("aim_up", "aim_down", seat)
  if stick_x ~= 0 or stick_y ~= 0 then
    hero.by_mouse = false
    return math.atan2(stick_y, stick_x), true
  elseif keys_x ~= 0 or keys_y ~= 0 then
    -- Keys have only eight directions, so each covers its eighth of the circle.
    hero.by_mouse = false
    return assisted(hero, math.atan2(keys_y, keys_x), math.pi / 8), true
  end
  local is_firing = input.held("fire", seat)
  hero.by_mouse = hero.by_mouse or input.pointer_moved(seat) or input.held("MouseLeft", seat)
  if hero.by_mouse then
    local x, y = input.pointer(seat)
    return math.atan2(y - hero.y, x - hero.x), is_firing
  end
  local angle = hero.transform.rotation
  return is_firing and assisted(hero, angle, math.pi) or angle, is_firing
end

return aim
