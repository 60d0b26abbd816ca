---Easing curves for `move.to`. Each takes the fraction of the time that has passed, from 0 to 1,
---and returns the fraction of the distance covered.
local ease = {}

---Keeps a constant speed.
---@param t number
---@return number
function ease.linear(t)
  return t
end

---Starts slowly.
---@param t number
---@return number
function ease.accelerate(t)
  return t * t
end

---Ends slowly.
---@param t number
---@return number
function ease.decelerate(t)
  return t * (2 - t)
end

---Starts and ends slowly.
---@param t number
---@return number
function ease.smooth(t)
  return t * t * (3 - 2 * t)
end

---Goes a little too far, and comes back.
---@param t number
---@return number
function ease.overshoot(t)
  local left = t - 1
  return 1 + left * left * (2.7 * left + 1.7)
end

return ease
