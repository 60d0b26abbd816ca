-- Hangs about until a miner comes near, gives chase, and flies home.
local move = require("volley.move")

local Bat = {}

---@param self Entity
function Bat.init(self)
  self.roost = { x = self.x, y = self.y }
end

---@param self Entity
function Bat.run(self)
  while true do
    move.to(self, self.roost.x, self.roost.y, 1.5)
    wait_until(function()
      local hero = nearest(self, "hero")
      return hero and move.distance(self, hero) < 300
    end)
    move.follow(self, { speed = 130 * game.difficulty, turn_rate = 1.8, seconds = 3 })
  end
end

return Bat
