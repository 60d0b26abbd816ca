-- Drifts, and breaks into rubble.
local Boulder = {}

---@param self Entity
function Boulder.init(self)
  self.vx, self.vy = -math.random(90, 170), math.random(-20, 20)
end

---@param self Entity
function Boulder.on_death(self)
  for side = -1, 1 do
    spawn("rubble", { x = self.x, y = self.y, vx = self.vx - 30, vy = side * 90 })
  end
  spawn("gem", { x = self.x, y = self.y })
end

return Boulder
