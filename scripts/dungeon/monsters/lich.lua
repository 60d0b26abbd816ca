-- The boss. It casts only at what it sees, so the pillars are cover.
local monster = require("dungeon.monster")
local patterns = require("volley.patterns")

---@param self Entity
local function stalk(self)
  while true do
    monster.hunt(self, 280)
    for _ = 1, 3 do
      patterns.fan(self, "curse", 5, 1.1, { speed = 190 })
      wait(0.6)
    end
    patterns.ring(self, "curse", 20)
    wait(1.2)
  end
end

---@param self Entity
local function rage(self)
  while true do
    monster.hunt(self, 240)
    play_sound("growl", { pitch = 0.7 })
    for turn = 1, 16 do
      patterns.ring(self, "curse", 5, { angle = turn * 0.22 })
      wait(0.16)
    end
    for side = -2, 2 do
      spawn("bat", { x = self.x + 20 * side, y = self.y - 40 })
    end
    wait(1.5)
  end
end

local function stagger()
  clear_missiles({ into = "gem" })
  emit("hit_stop", 0.3)
end

return {
  phases = {
    { name = "stalking", run = stalk, health = 2600, on_end = stagger },
    { name = "raging", run = rage, health = 3400, on_end = stagger },
  },
}
