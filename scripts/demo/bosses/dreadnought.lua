-- The boss, in three phases. To work on one: volley run scenes/demo.ron --phase boss/core
local move = require("volley.move")
local patterns = require("volley.patterns")

local CANNONS = { { -40, -74 }, { -40, 74 }, { 36, -118 }, { 36, 118 } }

---@param self Entity
local function patrol(self)
  while true do
    move.to(self, 760, 200, 2.5)
    move.to(self, 760, 340, 2.5)
  end
end

-- Each cannon that is shot off takes a quarter of this phase's health with it.
---@param self Entity
local function cannons(self)
  self.sprite.frame = 0
  for _, at in ipairs(CANNONS) do
    local cannon = spawn("cannon", { parent = { id = self, x = at[1], y = at[2] } })
    self:task(function()
      wait_until(function()
        return not cannon:alive()
      end)
      damage(self, self.health.max / #CANNONS)
    end)
  end
  move.to(self, 760, 270, 2.5)
  self:task(patrol)
  while true do
    wait(3)
    self:fire("torpedo", { angle = math.pi, count = 4, spread = 3, radius = 50 })
  end
end

---@param self Entity
local function beams(self)
  self.sprite.frame = 1
  move.to(self, 760, 270, 1.5)
  while true do
    self:fire("beam", { angle = self:aim(), count = 5, spread = 1.3, radius = 40 })
    wait(1.2)
    self:fire("shell", { angle = math.pi, count = 2 * game.difficulty, spread = 0.9 })
    wait(0.8)
    for _, side in ipairs({ -1, 1 }) do
      self:fire(
        "whip",
        { angle = math.pi + side * 0.9, turn_rate = -side * 0.6, stack = 3, speed_step = 50 }
      )
    end
    move.to(self, 760, math.random(170, 370), 1.4)
  end
end

---@param self Entity
local function core(self)
  self.sprite.frame = 2
  move.to(self, 760, 270, 1.5)
  patterns.spiral(self, "monster_shot", 5 * game.difficulty, 0.19, 0.12, { radius = 30 })
  patterns.spiral(self, "needle", 4, -0.31, 0.2, { speed = 170, radius = 30 })
  while true do
    wait(2.6)
    patterns.fan(self, "whip", 3, 0.6)
  end
end

---@param self Entity
local function break_apart(self)
  for _, cannon in ipairs(find_all("cannon")) do
    damage(cannon, cannon.health.max)
  end
  clear_missiles({ into = "gem" })
  play_effect("blast")
  self.health.invulnerable = 1.5
end

local Dreadnought = {
  phases = {
    { name = "cannons", health = 3200, run = cannons, on_end = break_apart },
    { name = "beams", health = 3000, run = beams, on_end = break_apart },
    { name = "core", health = 3000, run = core, on_end = break_apart },
  },
}

function Dreadnought.on_death()
  play_effect("blast", { scale = 2.5 })
  shake_screen(16, 1.5)
end

return Dreadnought
