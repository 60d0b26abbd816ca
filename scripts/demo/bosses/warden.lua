-- The mid-boss: an eye behind a ring of guards.
local move = require("volley.move")
local patterns = require("volley.patterns")

---@param self Entity
local function watch(self)
  move.to(self, 780, 270, 1.5)
  for index = 1, 8 do
    local angle = index * math.pi / 4
    local x, y = self.x + 85 * math.cos(angle), self.y + 85 * math.sin(angle)
    spawn("guard", { x = x, y = y, params = { ward = self } })
  end
  while true do
    for ring = 1, 3 do
      patterns.ring(self, "monster_shot", 20 * game.difficulty, { angle = ring * 0.16 })
      wait(0.4)
    end
    patterns.fan(self, "beam", 3, 0.7)
    wait(2)
    move.to(self, math.random(700, 840), math.random(140, 400), 1)
  end
end

local Warden = {
  phases = { { name = "watch", health = 2400, run = watch } },
}

---@param self Entity
function Warden.on_death(self)
  clear_missiles({ into = "gem" })
  spawn("power", { x = self.x, y = self.y })
end

return Warden
