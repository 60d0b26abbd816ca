-- A galaxy of over 10,000 bullets. The Queen cannot be hurt: follow a dark lane until time is up.
local patterns = require("volley.patterns")

local ARMS = 10
local STRANDS = { "star", "star", "star", "violet_star", "violet_star", "rose_star" }

---@type Card
local Stars = {
  title = "Ten Thousand Stars",
  tint = "#c0a0ff",
  seconds = 35,
  run = function(self)
    patterns.spiral(self, "nova", 9 * game.difficulty, 0.4, 1.6, { speed = 90 })
    for beat = 0, math.huge do
      local sway = 0.3 * math.sin(beat * 0.055)
      for strand, star in ipairs(STRANDS) do
        -- Each strand is one ring on either side of the arms, and they braid as they go.
        local offset = 0.026 * (#STRANDS + 0.5 - strand) * (0.75 + 0.25 * math.sin(beat * 0.3))
        for side = -1, 1, 2 do
          patterns.ring(
            self,
            star,
            ARMS,
            { angle = sway + side * offset, radius = 24, stack = 2, speed_step = 1.5 }
          )
        end
      end
      wait(0.1)
    end
  end,
}

return Stars
