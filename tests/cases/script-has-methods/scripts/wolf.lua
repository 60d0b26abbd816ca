local Wolf = {}

function Wolf:prowl(speed)
  self.vy = speed
end

function Wolf:update()
  self:prowl(120)
end

return Wolf
