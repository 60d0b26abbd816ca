-- Flies over the walls in a flock: it turns toward the hero, and the way that its neighbours go.
local monster = require("dungeon.monster")
local move = require("volley.move")

local Bat = { on_death = monster.drop_gem }

---@param self Entity
function Bat.run(self)
  while true do
    local toward = self:aim() + math.sin(self.age * 3 + self.id)
    local x, y = self.vx + 70 * math.cos(toward), self.vy + 70 * math.sin(toward)
    for _, other in ipairs(find_near(self.x, self.y, 80, { tag = "bat", except = self, limit = 4 })) do
      x, y = x + other.vx / 4, y + other.vy / 4
    end
    move.linear(self, self.params.speed * game.difficulty, math.atan2(y, x))
    wait(0.1)
  end
end

return Bat
