-- Flies in, stops, fires fans at the player, and leaves.
local ease = require("volley.ease")
local move = require("volley.move")
local patterns = require("volley.patterns")

local Gunner = {}

---@param self Entity
function Gunner.run(self)
  move.to(self, 780, self.y, 1.2, ease.overshoot)
  for _ = 1, 4 do
    patterns.fan(self, "monster_shot", 5 * game.difficulty, 0.8)
    wait(1.1)
  end
  move.to(self, -100, self.y, 3, ease.accelerate)
end

---@param self Entity
function Gunner.on_death(self)
  spawn("gem", { x = self.x, y = self.y })
end

return Gunner
