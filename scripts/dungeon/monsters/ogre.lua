-- Charges on sight. It smashes through weak walls, and a strong one leaves it dazed.
local monster = require("dungeon.monster")
local move = require("volley.move")
local walls = require("dungeon.walls")

local SPEED, SECONDS = 420, 1

local Ogre = {}

---@param self Entity
function Ogre.run(self)
  while true do
    local angle = move.angle(self, monster.hunt(self, 260))
    self.sprite.animation = "rage"
    play_sound("growl")
    monster.warn(self, angle, SPEED * SECONDS, 40, 0.8)

    local stop_at = self.age + SECONDS
    self.has_crashed = false
    while self.age < stop_at and not self.has_crashed do
      walls.smash(self.x, self.y, 44)
      move.linear(self, SPEED, angle)
      wait(0)
    end

    self.sprite.animation = "ogre"
    monster.walk(self, nil)
    if self.has_crashed then
      play_effect("crumble", { scale = 1.5 })
    end
    wait(self.has_crashed and 2 or 0.8)
  end
end

---@param self Entity
function Ogre.on_blocked(self)
  self.has_crashed = true
end

---@param self Entity
function Ogre.on_death(self)
  emit("hit_stop", 0.1)
  spawn("heart", { x = self.x, y = self.y })
end

return Ogre
