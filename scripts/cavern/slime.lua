-- Walks to and fro, turning at walls and at the ends of its beat.
local Slime = { defaults = { heading = -1 } }

---@param self Entity
function Slime.init(self)
  self.home = self.x
end

---@param self Entity
function Slime.update(self)
  local range = self.params.range
  if self.physics.on_left_wall or self.x < self.home - range then
    self.heading = 1
  elseif self.physics.on_right_wall or self.x > self.home + range then
    self.heading = -1
  end
  self.vx = self.heading * self.params.speed * game.difficulty
end

return Slime
