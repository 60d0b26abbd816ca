-- A rock that bobs in the heat. Its place in the map sets its timing.
local Floater = {}

---@param self Entity
function Floater.update(self)
  self.vy = 36 * math.cos(self.age * 1.8 + self.x)
end

return Floater
