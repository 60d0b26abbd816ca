local function attack(self)
  while true do
    for _, kind in ipairs({ "curving", "splitting", "steered", "beam" }) do
      self:fire(kind, { angle = self:aim() + (kind == "beam" and 0 or math.random()) })
      wait(0.2)
    end
  end
end

return {
  update = function(self)
    self.vy = 40 * math.cos(self.age * 2)
  end,
  phases = {
    { name = "first", seconds = 1, run = attack },
    {
      name = "second",
      seconds = 1.5,
      run = function(self)
        bulletml(self, "spiral.xml", { bullet = "shot" }):join()
      end,
    },
    { name = "last", run = attack },
  },
}
