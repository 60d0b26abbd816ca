local Moth = {}

function Moth.init(self)
  self.perch_x, self.perch_y, self.beat = self.x, self.y, math.random() * 6
end

function Moth.update(self)
  local turn = self.beat + 2 * self.age
  self.vx = (self.perch_x - self.x) / 2 + 50 * math.sin(turn)
  self.vy = (self.perch_y - self.y) / 2 + 50 * math.cos(turn)
end

return Moth
