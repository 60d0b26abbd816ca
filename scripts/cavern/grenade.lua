-- Gravity and bouncing are native. This is only the bang, on a hit or when the fuse runs out.
local move = require("volley.move")

local Grenade = {}

-- It would bounce off a crate, which is solid, so coming close to a target ends the fuse.
---@param self Entity
function Grenade.update(self)
  local target = nearest(self, "target")
  if target and move.distance(self, target) < 32 then
    self.missile.lifetime = 0
  end
end

---@param self Entity
---@param other Entity
function Grenade.on_touch(self, other)
  self.struck = other
end

---@param self Entity
function Grenade.on_spent(self)
  play_effect("explosion", { scale = 1.5, tint = "#ffb050" })
  for _, target in ipairs(find_all("target")) do
    if target == self.struck or move.distance(self, target) < self.params.reach then
      damage(target, self.params.damage)
    end
  end
end

return Grenade
