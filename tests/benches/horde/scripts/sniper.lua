-- Stands when it sees its prey, and shoots after a second and a half of that.
local monster = require("monster")

return monster.script({
  defaults = { watched = 0 },
  update = function(self, dt)
    if not monster.sees_prey(self) then
      self.watched = 0
      return monster.chase(self)
    end
    self.vx, self.vy, self.watched = 0, 0, self.watched + dt
    if self.watched > 1.5 then
      self.watched = 0
      self:fire("slug", { angle = self:aim() })
    end
  end,
})
