-- The red drones of the first wave. Change a number and save, while the game runs.
local HEIGHT = 60 -- how far they swing: try 200
local SPEED = 150
local RATE = 3

local Drone = {}

---@param self Entity
function Drone.update(self)
  self.vx = -SPEED
  self.vy = HEIGHT * RATE * math.cos(self.age * RATE)
end

---@param self Entity
function Drone.run(self)
  while true do
    wait(1 + math.random() * 12 / game.difficulty)
    self:fire("monster_shot", { angle = self:aim() })
  end
end

return Drone
