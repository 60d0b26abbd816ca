-- A hero's shot, which chips at the wall that stops it.
local walls = require("dungeon.walls")

local Spark = {}

---@param self Entity
---@param reason string
function Spark.on_spent(self, reason)
  if reason == "solid" then
    local reach = self.hitbox.radius + 4
    walls.strike(self.x + self.missile.dir_x * reach, self.y + self.missile.dir_y * reach)
  end
end

return Spark
