-- The last card: two spirals of moths, and curved lasers of silk.
local patterns = require("volley.patterns")

---@type Card
local Moths = {
  title = "Moths to the Flame",
  tint = "#80ffc8",
  seconds = 45,
  health = 3200,
  run = function(self)
    local arms = 7 * game.difficulty
    patterns.spiral(self, "moth", arms, 0.21, 0.22, { turn_rate = -0.5, radius = 40 })
    patterns.spiral(self, "dusk_moth", arms, -0.21, 0.22, { turn_rate = 0.5, radius = 40 })
    while true do
      for side = -1, 1, 2 do
        wait(2.2)
        patterns.ring(self, "silk", 12, { angle = self:aim(), turn_rate = side * 1.5 })
        self:fire("silk", { angle = self:aim() })
      end
    end
  end,
}

return Moths
