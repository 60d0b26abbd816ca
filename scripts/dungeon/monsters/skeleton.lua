-- Chases the nearest hero round the walls. Its `separation` spreads the horde out.
local monster = require("dungeon.monster")

local Skeleton = { on_death = monster.drop_gem }

---@param self Entity
function Skeleton.update(self)
  monster.walk(self, nearest(self, "hero"))
end

return Skeleton
