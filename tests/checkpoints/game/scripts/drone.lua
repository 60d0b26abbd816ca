return {
  run = function(self)
    for step = 1, 4 do
      self.vy = math.random(-30, 30)
      self:fire("shot", { angle = self:aim(), count = step })
      wait(0.05)
    end
    self:despawn()
  end,
}
