-- Shoots only at a hero that it can see, and backs away from one that comes close.
local monster = require("dungeon.monster")
local move = require("volley.move")

local RANGE, TOO_CLOSE = 300, 190

local Archer = { on_death = monster.drop_gem }

---@param self Entity
function Archer.run(self)
  while true do
    local hero = monster.hunt(self, RANGE)
    local angle = move.angle(self, hero)
    self.sprite.animation = "draw"
    monster.warn(self, angle, 2 * RANGE, 2, 0.7)
    self.sprite.animation = "archer"
    if hero:alive() and monster.sees(self, hero, 2 * RANGE) then
      self:fire("arrow", { angle = angle })
      local is_close = move.distance(self, hero) < TOO_CLOSE
      local turn = is_close and math.pi or (self.id % 2 - 0.5) * math.pi
      move.linear(self, self.params.speed, angle + turn)
      wait(1.4)
    end
  end
end

return Archer
