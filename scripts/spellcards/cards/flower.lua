-- Rings that open and close again draw the outlines of petals.
local patterns = require("volley.patterns")

local RINGS = 14

---@param self Entity
---@param petal string
---@param curl number
local function bloom(self, petal, curl)
  local angle = math.random() * math.pi
  for ring = 1, RINGS do
    local width = 0.17 * math.sin(math.pi * (ring - 0.5) / RINGS)
    for side = -1, 1, 2 do
      patterns.ring(
        self,
        petal,
        9 * game.difficulty,
        { angle = angle + side * width, turn_rate = curl, radius = 30 }
      )
    end
    wait(0.08)
  end
end

---@type Card
local Flower = {
  title = "Night-Blooming Flower",
  tint = "#ff80c0",
  seconds = 40,
  health = 2800,
  run = function(self)
    while true do
      bloom(self, "petal", 0.3)
      patterns.ring(self, "pollen", 22, { angle = self:aim(), speed = 110, radius = 30 })
      wait(0.3)
      bloom(self, "pale_petal", -0.3)
      wait(0.3)
    end
  end,
}

return Flower
