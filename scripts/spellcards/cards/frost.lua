-- Crystals fly out, freeze, and all turn on the player. The `steps` of "frost" do that.
local move = require("volley.move")
local patterns = require("volley.patterns")

---@type Card
local Frost = {
  title = "Held Breath",
  tint = "#80e0ff",
  seconds = 40,
  health = 2400,
  run = function(self)
    patterns.spiral(self, "snow", 14 * game.difficulty, 0.17, 0.45)
    while true do
      for ring = 1, 6 do
        patterns.ring(self, "frost", 30, { speed = 150 + ring * 30, angle = ring * 0.05 })
        wait(0.08)
      end
      wait(1.8)
      move.to(self, math.random(200, 400), math.random(150, 220), 1.4)
    end
  end,
}

return Frost
