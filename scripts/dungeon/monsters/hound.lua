-- Flanks: it circles out of the hero's line of fire, and pounces from the side or from behind.
local monster = require("dungeon.monster")
local move = require("volley.move")

local CIRCLE, PATIENCE = 150, 2.5

local Hound = { on_death = monster.drop_gem }

---@param self Entity
---@param hero Entity
local function flank(self, hero)
  local give_up = self.age + PATIENCE
  while hero:alive() and self.age < give_up do
    local bearing = move.angle(hero, self)
    local off_aim = (bearing - hero.transform.rotation + math.pi) % (2 * math.pi) - math.pi
    if math.abs(off_aim) > 1.6 and move.distance(self, hero) < CIRCLE + 20 then
      return
    end
    local further = bearing + (off_aim < 0 and -0.6 or 0.6)
    local x, y = hero.x + CIRCLE * math.cos(further), hero.y + CIRCLE * math.sin(further)
    monster.walk(self, raycast(hero.x, hero.y, x, y) and hero or { x = x, y = y })
    wait(0.1)
  end
end

---@param self Entity
function Hound.run(self)
  while true do
    flank(self, monster.hunt(self, 2 * CIRCLE))
    local angle = move.angle(self, monster.hunt(self, CIRCLE + 20))
    self.sprite.animation = "crouch"
    play_sound("growl", { pitch = 1.8, volume = 0.6 })
    monster.warn(self, angle, 200, 6, 0.45)
    self.sprite.animation = "hound"
    move.linear(self, 500, angle)
    wait(0.4)
    monster.walk(self, nil)
    wait(0.5)
  end
end

return Hound
