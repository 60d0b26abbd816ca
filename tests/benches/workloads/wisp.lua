local SWAY = 0.7

local Wisp = {}

function Wisp.init(self)
  self.course = math.atan2(self.vy, self.vx)
end

-- It slows down for a second, and snakes about its course.
function Wisp.update(self)
  local angle = self.course + SWAY * math.sin(6 * self.age)
  local speed = self.age < 1 and 90 - 55 * self.age or 35
  self.vx, self.vy = speed * math.cos(angle), speed * math.sin(angle)
end

return Wisp
