-- Zigzags, and stings now and then.
local move = require("volley.move")

local Wasp = {}

---@param self Entity
function Wasp.run(self)
  self:task(function()
    while true do
      wait(1.8 / game.difficulty)
      self:fire("needle", { angle = self:aim() })
    end
  end)
  move.zigzag(self, { speed = 160, amplitude = 80, period = 1.8 })
end

return Wasp
