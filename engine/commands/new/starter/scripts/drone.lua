-- A monster that weaves to the left and shoots at the player.
local Drone = {}

---Runs on every tick.
---@param self Entity
function Drone.update(self)
  self.vx = -self.params.speed
  self.vy = 80 * math.cos(self.age * 3)
end

---A task: it may wait.
---@param self Entity
function Drone.run(self)
  while true do
    wait(1 + math.random())
    self:fire("pellet", { angle = self:aim() })
  end
end

return Drone
