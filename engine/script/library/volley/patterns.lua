---Bullet patterns. Each passes `options` on to `self:fire`, so the engine makes the missiles with
---no loop in Lua.
local patterns = {}

---@param options FireOptions?
---@param more FireOptions
---@return FireOptions
local function with(options, more)
  for name, value in pairs(options or {}) do
    more[name] = value
  end
  return more
end

---Fires `count` missiles evenly round a circle.
---@param self Entity
---@param prefab string
---@param count integer
---@param options FireOptions?
---@return integer id The id of the first missile.
function patterns.ring(self, prefab, count, options)
  return self:fire(prefab, with(options, { count = count }))
end

---Fires `count` missiles over an arc, at the nearest player unless `options` has an `angle`.
---@param self Entity
---@param prefab string
---@param count integer
---@param spread number
---@param options FireOptions?
---@return integer id The id of the first missile.
function patterns.fan(self, prefab, count, spread, options)
  return self:fire(prefab, with(options, { count = count, spread = spread, angle = self:aim() }))
end

---Fires `count` missiles in line, each faster than the last, at the nearest player unless
---`options` has an `angle`.
---@param self Entity
---@param prefab string
---@param count integer
---@param speed_step number
---@param options FireOptions?
---@return integer id The id of the first missile.
function patterns.stack(self, prefab, count, speed_step, options)
  local stack = { stack = count, speed_step = speed_step, angle = self:aim() }
  return self:fire(prefab, with(options, stack))
end

---Starts a task that fires a ring of `arms` missiles every `interval` seconds, each ring turned a
---little further. It returns the task at once.
---@param self Entity
---@param prefab string
---@param arms integer
---@param turn number Radians from one ring to the next.
---@param interval number
---@param options FireOptions?
---@return Task
function patterns.spiral(self, prefab, arms, turn, interval, options)
  local ring = with(options, { count = arms, angle = 0 })
  return self:task(function()
    while true do
      self:fire(prefab, ring)
      ring.angle = ring.angle + turn
      wait(interval)
    end
  end)
end

return patterns
