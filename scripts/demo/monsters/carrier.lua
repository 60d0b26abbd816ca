-- A slow ship with a ring of guards. It launches homing torpedoes.
local Carrier = {}

---@param self Entity
function Carrier.run(self)
  for index = 1, 4 do
    local angle = index * math.pi / 2
    local x, y = self.x + 75 * math.cos(angle), self.y + 75 * math.sin(angle)
    spawn("guard", { x = x, y = y, params = { ward = self } })
  end
  while true do
    wait(2.5 / game.difficulty)
    self:fire("torpedo", { angle = math.pi, count = 2, spread = 2.2 })
  end
end

return Carrier
