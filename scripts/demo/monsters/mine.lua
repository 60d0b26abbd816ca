-- Bursts into a ring of shots when it is killed, or when a player comes near.
local move = require("volley.move")
local patterns = require("volley.patterns")

local Mine = {}

---@param self Entity
function Mine.run(self)
  wait_until(function()
    local ship = nearest(self, "ship")
    return ship and move.distance(self, ship) < 170
  end)
  self.sprite.spin, self.sprite.tint = 14, "#ffffff"
  wait(0.6)
  damage(self, self.health.max)
end

---@param self Entity
function Mine.on_death(self)
  patterns.ring(self, "monster_shot", 12 * game.difficulty)
end

return Mine
