local Censer = {}

-- 200 wisps a second, in rings.
function Censer.run(self)
  wait(self.id % 6 / 60)
  while true do
    self:fire("wisp", { angle = self.age, count = 20 })
    wait(0.1)
  end
end

return Censer
