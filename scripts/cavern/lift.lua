-- Shuttles between the ends of the line that it was drawn as in Tiled.
local move = require("volley.move")

local Lift = {}

---@param self Entity
function Lift.run(self)
  while true do
    for _, stop in ipairs(self.params.points) do
      local x, y = stop[1], stop[2]
      move.to(self, x, y, move.distance(self, { x = x, y = y }) / self.params.speed)
      wait(0.6)
    end
  end
end

return Lift
