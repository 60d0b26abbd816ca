local Fountain = {}

-- 200 pellets a second, one call each, and every other fountain's curve.
function Fountain.run(self)
  wait(self.id % 6 / 60)
  while true do
    for spoke = 1, 20 do
      self:fire(
        "pellet",
        { angle = self.age + spoke * math.pi / 10, turn_rate = self.id % 2 * 0.4 }
      )
    end
    wait(0.1)
  end
end

return Fountain
