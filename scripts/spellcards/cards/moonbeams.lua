-- Lasers from the top corners cross into a cage, after a thin line of warning.
local patterns = require("volley.patterns")

---@type Card
local Moonbeams = {
  title = "Cage of Moonbeams",
  tint = "#90b0ff",
  seconds = 40,
  health = 2800,
  run = function(self)
    while true do
      local lean = 0.85 + math.random() * 0.2
      patterns.fan(self, "moonbeam", 7, 1.2, { x = 0, y = 60, angle = lean })
      patterns.fan(self, "moonbeam", 7, 1.2, { x = 600, y = 60, angle = math.pi - lean })
      for ring = 1, 4 do
        -- One is aimed, so that no corner of the cage is safe for long.
        local angle = ring == 4 and self:aim() or math.random() * math.pi
        patterns.ring(
          self,
          "crescent",
          20 * game.difficulty,
          { angle = angle, radius = 40, speed = 100, stack = 2, speed_step = 14 }
        )
        wait(0.7)
      end
    end
  end,
}

return Moonbeams
