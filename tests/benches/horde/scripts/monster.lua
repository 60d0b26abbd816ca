-- What every monster does: it chases, shows its wounds, is thrown by a nova and leaves a gem.
local monster = {}

local NUMBERS = 300

---@param self Entity
function monster.chase(self)
  local x, y = path_direction(self, self.prey)
  local speed = self.params.speed
  self.vx, self.vy = x * speed, y * speed
end

---@param self Entity
---@return boolean
function monster.sees_prey(self)
  return not raycast(self.x, self.y, self.prey.x, self.prey.y)
end

---Six times a second, as often as the released game makes its flow field.
---@param self Entity
local function choose_prey(self)
  while true do
    self.prey = nearest(self, "hero")
    wait(1 / 6)
  end
end

---@param script Behaviour
---@return Behaviour
function monster.script(script)
  function script.init(self)
    self.prey = nearest(self, "hero")
    self:task(choose_prey)
  end
  function script.on_hit(self, _, amount)
    local look = { anchor = "World", x = self.x, y = self.y - 12, size = 12, seconds = 0.5 }
    hud.text("wound" .. self.id % NUMBERS, amount, look)
  end
  function script.on_death(self)
    if count("gem") < 300 then
      spawn("gem", { x = self.x, y = self.y })
    end
  end
  return script
end

return monster
