-- Flocks over the walls.
local monster = require("monster")

local NEIGHBOURS = { tag = "bat", limit = 8 }

return monster.script({
  update = function(self, dt)
    local x, y, vx, vy = self.x, self.y, self.vx, self.vy
    local flock, pull_x, pull_y = find_near(x, y, 40, NEIGHBOURS), 0, 0
    for _, bat in ipairs(flock) do
      pull_x, pull_y = pull_x + bat.x - x + bat.vx - vx, pull_y + bat.y - y + bat.vy - vy
    end
    local angle = self:aim()
    vx = vx + (2 * pull_x / #flock + 140 * math.cos(angle)) * dt
    vy = vy + (2 * pull_y / #flock + 140 * math.sin(angle)) * dt
    local scale = self.params.speed / math.max(math.sqrt(vx * vx + vy * vy), 1)
    self.vx, self.vy = vx * scale, vy * scale
  end,
})
