-- A harmless pod that leaves `params.gift` when it is shot open.
local move = require("volley.move")

local Supply = {}

---@param self Entity
function Supply.run(self)
  move.sine(self, { speed = 90, amplitude = 25 })
end

---@param self Entity
function Supply.on_death(self)
  spawn(self.params.gift, { x = self.x, y = self.y })
end

return Supply
