local SPEED = 1
local keys = {}

return {
  update = function(self)
    keys["k" .. math.random(20)] = math.random() < 0.6 and math.random(9) or nil
    for _, value in pairs(keys) do
      self.vx = (self.vx * 3 + value * SPEED) % 11 - 5
    end
  end,
}
