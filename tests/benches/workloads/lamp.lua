local Lamp = {}

function Lamp.update(self)
  self:fire("dart", { angle = self.age * 40 + self.id })
end

return Lamp
