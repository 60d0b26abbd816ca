-- Keeps its barrel on the nearest player, and fires in bursts. Its parent carries it.
local patterns = require("volley.patterns")

local Turret = {}

---@param self Entity
function Turret.update(self)
  self.transform.rotation = self:aim()
end

---@param self Entity
function Turret.run(self)
  wait(math.random())
  while true do
    wait(self.params.pause / game.difficulty)
    patterns.stack(self, "monster_shot", 3, 25, { radius = 22 })
  end
end

return Turret
