local Guard = {}

function Guard.run(self)
  while true do
    self.vx, self.vy = math.random(-20, 20), math.random(-20, 20)
    wait(0.5 + math.random() / 2)
    self:fire("dart", { angle = self:aim() })
  end
end

return Guard
