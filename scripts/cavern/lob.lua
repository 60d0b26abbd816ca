local GRAVITY = 1800 -- as the scenes have it

---The options of `fire` for an arc that comes down on a point after so many seconds.
---@param from Point
---@param to Point
---@param seconds number
---@return FireOptions
return function(from, to, seconds)
  local vx = (to.x - from.x) / seconds
  local vy = (to.y - from.y) / seconds - GRAVITY * seconds / 2
  return { angle = math.atan2(vy, vx), speed = math.sqrt(vx * vx + vy * vy) }
end
