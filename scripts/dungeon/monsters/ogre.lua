-- Charges on sight. It smashes through weak walls, and a strong one leaves it dazed.
local monster = require("dungeon.monster")
local move = require("volley.move")
local walls = require("dungeon.walls")

local SPEED, REACH = 420, 420

local Ogre = {}

---Says whether it ran into a wall that held.
---@param self Entity
---@param angle number
---@return boolean
local function charge(self, angle)
  for _ = 1, REACH / SPEED * scene.tick_rate do
    walls.smash(self.x, self.y, 44)
    move.linear(self, SPEED, angle)
    wait(0)
    local body = self.physics
    if body.on_floor or body.on_ceiling or body.on_left_wall or body.on_right_wall then
      return true
    end
  end
  return false
end

---@param self Entity
function Ogre.run(self)
  while true do
    local angle = move.angle(self, monster.hunt(self, 260))
    self.sprite.animation = "rage"
    play_sound("growl")
    monster.warn(self, angle, REACH, 40, 0.8)
    local is_dazed = charge(self, angle)
    self.sprite.animation = "ogre"
    monster.walk(self, nil)
    if is_dazed then
      play_effect("crumble", { scale = 1.5 })
    end
    wait(is_dazed and 2 or 0.8)
  end
end

---@param self Entity
function Ogre.on_death(self)
  emit("hit_stop", 0.1)
  spawn("heart", { x = self.x, y = self.y })
end

return Ogre
