-- Lobs spores at any miner in range.
local lob = require("cavern.lob")
local move = require("volley.move")

local Toadstool = {}

---@param self Entity
function Toadstool.run(self)
  while true do
    wait(2 / game.difficulty)
    local hero = nearest(self, "hero")
    if hero and move.distance(self, hero) < 440 then
      self.sprite.animation = "spit"
      self:fire("spore", lob(self, hero, 0.9))
      wait(0.4)
      self.sprite.animation = "toadstool"
    end
  end
end

return Toadstool
