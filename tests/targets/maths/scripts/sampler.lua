-- An `update` that is a kernel.
local Sampler = {}

function Sampler.update(self)
  local a, b = self.a, self.b
  self.waves = math.sin(a * 200) * math.cos(b * 200) + math.tan(a * 20)
  self.angles = math.asin(a) * math.acos(b) + math.atan(a * 20) + math.atan2(a - 0.5, b - 0.5)
  self.powers = (a * 10) ^ (b * 6 - 3) + a ^ 2 + b ^ 0.5 + a ^ 3 + math.exp(a * 9) + math.log(b)
  self.others = math.lerp(a, b, a) + math.map(a, 0.1, 1.3, b, 9) + (a * 1000) % (b + 0.1)
  self.a, self.b = (a + 0.618034) % 1, (b + 0.414214) % 1 + 1e-9
end

return Sampler
