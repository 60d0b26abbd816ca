-- The Slime King leaps at the nearest miner. Hurt enough, he also spits and sheds slimes.
local lob = require("cavern.lob")

---@param self Entity
---@param strength number
local function leap(self, strength)
  local hero = nearest(self, "hero")
  self.vx, self.vy = hero and math.clamp(hero.x - self.x, -260, 260) or 0, -strength
  wait(0.1)
  wait_until(function()
    return self.physics.on_floor
  end)
  self.vx = 0
  shake_screen(7, 0.3)
  play_effect("splat", { y = self.y + 36, scale = 1.6 })
end

---@param self Entity
local function leaping(self)
  while true do
    wait(1.4 / game.difficulty)
    leap(self, 850)
  end
end

---@param self Entity
local function raging(self)
  self.sprite.tint = "#ffe070"
  while true do
    leap(self, 950)
    if count("target") < 4 then
      spawn("slime", { x = self.x, y = self.y, vy = -500, params = { range = 900 } })
    end
    wait(0.6)
    for side = -2, 2 do
      self:fire("spore", lob(self, { x = self.x + side * 150, y = self.y }, 0.95))
    end
    wait(1.4 / game.difficulty)
  end
end

local King = {
  phases = {
    { name = "leaping", health = 100, run = leaping },
    { name = "raging", health = 140, run = raging },
  },
}

---@param self Entity
function King.on_death(self)
  clear_missiles()
  for _, slime in ipairs(find_all("target")) do
    damage(slime, slime.health.max, self)
  end
end

return King
