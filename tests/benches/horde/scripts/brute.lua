-- Charges when its prey is near and in sight.
local monster = require("monster")
local move = require("volley.move")

return monster.script({
  run = function(self)
    while true do
      while move.distance(self, self.prey) > 200 or not monster.sees_prey(self) do
        monster.chase(self)
        wait(0)
      end
      local angle = self:aim()
      move.linear(self, 0)
      wait(0.6)
      move.linear(self, 360, angle)
      wait(0.7)
    end
  end,
})
