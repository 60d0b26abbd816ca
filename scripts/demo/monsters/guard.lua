-- Circles `params.ward` for as long as that lives, then rams the player.
local move = require("volley.move")

local Guard = {}

---@param self Entity
function Guard.run(self)
  local ward = self.params.ward
  local circling = self:task(function()
    move.orbit(self, ward, { rate = 2 })
  end)
  wait_until(function()
    return not ward:alive()
  end)
  circling:cancel()
  move.linear(self, 260, self:aim())
end

return Guard
