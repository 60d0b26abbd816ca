-- Swims after the nearest player, then tires and holds its course.
local move = require("volley.move")

local Squid = {}

---@param self Entity
function Squid.run(self)
  move.follow(self, { speed = self.params.speed, turn_rate = 1.5, seconds = 6 })
end

return Squid
