-- The boss. To work on one phase: `volley run scenes/main.ron --phase boss/spiral`.
local move = require("volley.move")
local patterns = require("volley.patterns")

---@param self Entity
local function rings(self)
  move.to(self, 780, 270, 1.5)
  while true do
    patterns.ring(self, "pellet", 24, { angle = math.random() })
    wait(0.8)
  end
end

---@param self Entity
local function spiral(self)
  move.to(self, 700, 270, 1)
  patterns.spiral(self, "pellet", 3, 0.3, 0.1)
  while true do
    wait(2)
    patterns.fan(self, "pellet", 5, 0.6, { speed = 220 })
  end
end

local function clear()
  clear_missiles()
end

return {
  phases = {
    { name = "rings", run = rings, health = 400, on_end = clear },
    { name = "spiral", run = spiral, health = 600, on_end = clear },
  },
}
